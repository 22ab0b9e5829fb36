//! Evidence that only one member had. No member can know this, but the core knows every mount.

use std::path::PathBuf;

use city_protocol::{
    agent::Agent,
    citation::{Citation, CitedFile},
    committee::SoleEvidence,
};

use super::Vault;
use crate::prelude::*;

pub(super) fn find(positions: &Vault, members: &[Slug], roster: &[Agent]) -> Vec<SoleEvidence> {
    let is_sole = |member: &Slug, citation: &Citation| {
        let Some(file) = citation.file.as_ref().filter(|_| citation.found) else { return false };
        let path = real_path(file, roster);
        let could_read = |other: &Slug| {
            let mut mounts = roster.iter().filter(|it| it.slug == *other).flat_map(|it| &it.mounts);
            file.agent == *other
                || path.as_ref().is_some_and(|path| mounts.any(|it| path.starts_with(&it.target)))
        };
        let has_cited = |other: &Slug| {
            let mut theirs = positions.get(other).into_iter().flat_map(|it| &it.position.citations);
            theirs.any(|theirs| is_copy(citation, file, theirs))
        };
        let mut others = members.iter().filter(|other| *other != member);
        members.len() > 1 && !others.any(|other| could_read(other) || has_cited(other))
    };
    let cited = positions.iter().flat_map(|(member, sealed)| {
        sealed.position.citations.iter().map(move |citation| (member, citation))
    });
    cited
        .filter(|(member, citation)| is_sole(member, citation))
        .map(|(member, it)| SoleEvidence {
            member: member.clone(),
            reference: it.reference.clone(),
        })
        .collect()
}

/// None for a file that its agent was sent, which is in no other agent's reach.
fn real_path(file: &CitedFile, roster: &[Agent]) -> Option<PathBuf> {
    let (name, within) = file.path.split_once('/').unwrap_or((&file.path, ""));
    let mounts = &roster.iter().find(|agent| agent.slug == file.agent)?.mounts;
    let mount = mounts.iter().find(|mount| mount.name.as_str() == name)?;
    Some(mount.target.join(within))
}

/// Whether another citation shows that its author has the same file, or the same words elsewhere.
fn is_copy(citation: &Citation, file: &CitedFile, other: &Citation) -> bool {
    let words = if file.quotation.is_empty() { &citation.excerpt } else { &file.quotation };
    other.found
        && (other.excerpt == citation.excerpt
            || other.excerpt.contains(words.as_str())
            || other.file.as_ref().is_some_and(|it| it.fingerprint == file.fingerprint))
}
