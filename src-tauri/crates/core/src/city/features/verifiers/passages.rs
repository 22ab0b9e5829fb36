//! What a verifier may read of the others' files: each cited passage, and what stands around it.

use city_protocol::{
    citation::CitedFile,
    committee::Step,
    document::{Part, ReadDocument},
};
use city_rules::{committee::Committee, text::cut};

use super::loans;
use crate::city::features::prelude::*;

const MAX_CHARS: usize = 16_000;

/// What others have cited in the committees that wait for this agent's verdict. An external agent
/// is in no conversation, and so is shown those of each.
pub fn cited_to_verifier(
    city: &CityView,
    verifier: &Slug,
    within: Option<&ConversationId>,
) -> Result<Vec<CitedFile>> {
    let waits = |committee: &&Committee| {
        let record = committee.record();
        let mut duties = record.waiting.iter();
        duties.any(|it| it.step == Step::Verify && it.actor.agent() == Some(verifier))
            && within.is_none_or(|it| it.committee().as_ref() == Some(&record.id))
    };
    let mut all: Vec<CitedFile> = Vec::new();
    for committee in city.committees().values().map(|it| &it.committee).filter(waits) {
        // It reads a result where that is lent, which may be a worktree.
        let lent = loans::lent(city, verifier, &committee.record().id)?;
        let executor = committee.latest_decision().map(|it| &it.executor);
        for file in committee.citations().filter(|it| it.found).filter_map(|it| it.file.as_ref()) {
            let is_lent = Some(&file.agent) == executor && is_in(&lent, file);
            let is_same = |it: &CitedFile| {
                (&it.agent, &it.path, &it.place) == (&file.agent, &file.path, &file.place)
            };
            if file.agent != *verifier && !is_lent && !all.iter().any(is_same) {
                all.push(file.clone());
            }
        }
    }
    Ok(all)
}

/// The reading, to be done off the writer, if a verifier asks for what another agent has cited.
pub fn read_around(
    city: &CityView,
    caller: &Caller,
    input: &ReadDocument,
) -> Result<Option<impl FnOnce() -> Result<Part> + Send + use<>>> {
    let Some(verifier) = caller.actor.agent().filter(|_| input.agent.is_none()) else {
        return Ok(None);
    };
    let within = caller.conversation.as_ref();
    let mut cited = cited_to_verifier(city, verifier, within)?;
    if cited.is_empty() {
        return Ok(None);
    }
    let own = city.reach(verifier, within);
    cited.retain(|file| {
        let is_passage =
            !file.place.is_empty() && input.path.ends_with(&format!("{}{}", file.path, file.place));
        is_passage || (*input.path == *file.path && !is_in(&own, file))
    });
    // The place that it asks for comes first, in case not all of them fit.
    cited.sort_by_key(|it| input.place.as_ref().is_some_and(|place| !it.place.ends_with(&**place)));
    let Some(path) = cited.first().map(|file| file.path.clone()) else { return Ok(None) };
    let with_reader =
        |file: CitedFile| (city.library().reader(city.reach(&file.agent, None)), file);
    let passages: Vec<_> = cited.into_iter().map(with_reader).collect();
    Ok(Some(move || -> Result<Part> {
        let mut texts = Vec::new();
        for (reader, file) in passages {
            let text = reader.read_around(&file)?;
            texts.push(format!("Around {}{}, of `{}`:\n{text}", file.path, file.place, file.agent));
        }
        let note = "This is another agent's file, so only what was cited of it is shown, with what \
                    stands around that.";
        let (text, notes) = (cut(&texts.join("\n\n"), MAX_CHARS), vec![note.to_owned()]);
        Ok(Part { path, text, part: 1, parts: 1, notes, picture: None })
    }))
}

fn is_in(mounts: &[Mount], file: &CitedFile) -> bool {
    mounts.iter().any(|mount| file.path.split('/').next() == Some(mount.name.as_str()))
}
