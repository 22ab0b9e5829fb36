//! What an agent says and does in one turn, on its way into the transcript.

use std::collections::HashMap;

use super::prelude::*;

#[derive(Default)]
pub struct Output {
    /// All that it has said.
    said: String,
    /// The entry into which text is streaming. It is stored when it is complete.
    saying: Option<Entry>,
    /// The entries of its tools, by the runtime's id for each.
    tools: HashMap<String, Entry>,
}

impl Output {
    pub fn said(&self) -> &str {
        self.said.trim()
    }

    pub fn saying(&self) -> Option<&Entry> {
        self.saying.as_ref()
    }

    pub fn say(&mut self, city: &Base, mail: &Mail, text: String) -> Result<()> {
        let (agent, conversation) = (mail.to.clone(), mail.conversation.clone());
        if let Some(Entry { id, revision, body: EntryBody::Said { text: so_far, .. }, .. }) =
            &mut self.saying
        {
            self.said.push_str(&text);
            so_far.push_str(&text);
            *revision += 1;
            if !city.journals.is_sealed(&agent, &conversation) {
                let (id, revision) = (*id, *revision);
                city.tell_owner(Event::EntryGrew { agent, conversation, id, revision, text });
            }
        } else if !text.trim().is_empty() {
            self.said.push_str(if self.said.is_empty() { "" } else { "\n\n" });
            self.said.push_str(&text);
            let body = EntryBody::said(text);
            self.saying = Some(transcript::add_entry(city, &agent, &conversation, body)?);
        }
        Ok(())
    }

    pub fn tool(&mut self, city: &Base, mail: &Mail, id: String, body: EntryBody) -> Result<()> {
        if let Some(entry) = self.tools.get_mut(&id) {
            (entry.body, entry.revision) = (body, entry.revision + 1);
            return transcript::put_entry(city, &mail.to, &mail.conversation, entry);
        }
        self.stop_saying(city, mail)?;
        self.tools.insert(id, transcript::add_entry(city, &mail.to, &mail.conversation, body)?);
        Ok(())
    }

    /// Stores the text that was streaming, and ends the tools that never reported their end.
    pub fn close(&mut self, city: &Base, mail: &Mail) -> Result<()> {
        self.stop_saying(city, mail)?;
        self.tools.drain().try_for_each(|(_, entry)| transcript::fail_if_running(city, mail, entry))
    }

    pub fn stop_saying(&mut self, city: &Base, mail: &Mail) -> Result<()> {
        let Some(said) = self.saying.take() else { return Ok(()) };
        city.unchecked.note(&mail.to, &mail.conversation, &said);
        city.database.put_entry(&mail.to, &mail.conversation, &said)
    }
}
