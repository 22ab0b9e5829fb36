//! An invitation and a credential as messages to a person, each with the steps that they must take.

use crate::{Credential, Invitation};

const WIDTH: usize = 64;
const OPEN_THE_FORM: &str = "In City Hall, open More and then Roads, press \"Add a road\" and choose \"Someone else’s city\".";

impl Invitation {
    pub fn message(&self) -> String {
        format!(
            "I would like a road between my city, {name}, and yours, so that they can exchange \
             letters. Nothing else is shared.\n\n\
             1. {OPEN_THE_FORM}\n\
             2. If it asks for a relay, join the one that I use. Ask me for a credential: it is \
             secret, so it comes separately.\n\
             3. Paste this whole message under \"Accept theirs\".\n\
             4. Send me your own invitation, from the same place.\n\
             5. When we both have the road, we compare its safety code, by phone or in person.\n\n\
             {line}\n",
            name = self.name,
            line = wrapped(&self.line()),
        )
    }
}

impl Credential {
    /// It is as secret as the credential.
    pub fn message(&self) -> city_protocol::Secret {
        format!(
            "This lets you join my relay, where letters between our cities wait. It is for you \
             alone: show it to nobody.\n\n\
             1. Be on the same network as my computer.\n\
             2. {OPEN_THE_FORM}\n\
             3. Paste this whole message as your credential, and press \"Join the relay\".\n\
             4. Delete this message, and send me the invitation that City Hall then shows.\n\n\
             {line}\n",
            line = wrapped(self.line().expose()),
        )
        .into()
    }
}

/// In lines so short that no mail program breaks or shortens them.
fn wrapped(line: &str) -> String {
    let lines: Vec<_> = line.as_bytes().chunks(WIDTH).map(String::from_utf8_lossy).collect();
    lines.join("\n")
}
