//! A changed role, for the runtimes whose conversations keep the one that they began with.

use city_protocol::Result;
use sha2::{Digest, Sha256};

use crate::Launch;

/// What to tell a conversation at its start, if it did not begin with this role.
///
/// After one change it is told at every start, since we cannot know which telling it last heard.
pub async fn reminder(
    launch: &Launch,
    conversation: &str,
    resumed: bool,
) -> Result<Option<String>> {
    let name = format!("role-of-{}", digest(conversation));
    let role = digest(&launch.instructions);
    let began_with = tokio::fs::read_to_string(launch.scratch.join(&name)).await;
    let changed = resumed && began_with.ok().as_ref() != Some(&role);
    launch.write(&name, if changed { "" } else { &role }).await?;
    Ok(changed.then(|| {
        let role = &launch.instructions;
        format!("Your role and folders are now as follows. This replaces earlier ones.\n\n{role}")
    }))
}

fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}
