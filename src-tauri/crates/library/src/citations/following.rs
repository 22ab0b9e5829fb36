//! Finds a cited file again after it has been moved or renamed.

use city_mounts::{Found, Problem};
use city_protocol::{
    Code, Error, Result, Slug,
    citation::{CitedFile, Followed},
};
use sha2::{Digest, Sha256};

use super::quotations::Haystack;
use crate::{Reader, indexer::MAX_ENTRIES, reader::Within};

const HASHED_BYTES: u64 = 1 << 20;
/// Of the files that have its name, how many are read to see whether one is it, edited.
const MAX_NAMESAKES: usize = 8;

pub fn fingerprint(file: &Within) -> Result<String, Problem> {
    let size = city_mounts::stamp(&file.mount.target, &file.path)?.size;
    let start = city_mounts::read_start(&file.mount.target, &file.path, HASHED_BYTES)?;
    Ok(format!("{size}-{}", hex::encode(&Sha256::digest(start)[..16])))
}

impl Reader {
    /// Looks through these agents' mounts, in this order. Another file may have taken the old name,
    /// so that is trusted only while it still reads as it was cited, or when nothing else does.
    pub fn follow(readers: &[(Slug, Self)], cited: &CitedFile, excerpt: &str) -> Result<Followed> {
        let is_same = |file: &Within| fingerprint(file).is_ok_and(|it| it == cited.fingerprint);
        let reads_so = |reader: &Self, file: &Within| {
            let reference = format!("{}{}", file.name(), cited.place);
            let there = reader.first_citation(&reference).and_then(|(_, span)| {
                let document = reader.document_for(file, Some(&span)).ok()?;
                Some(Haystack::of(super::checking::texts(&document, &span)))
            });
            !excerpt.is_empty() && there.is_some_and(|it| it.holds(excerpt))
        };
        let followed = |agent: &Slug, file: &Within| Followed {
            agent: agent.clone(),
            reference: format!("{}{}", file.name(), cited.place),
            moved: file.name() != cited.path,
        };

        let in_place = readers.iter().filter_map(|it| Some((it, it.1.find(&cited.path).ok()?)));
        let in_place: Vec<_> = in_place.collect();
        let unmoved = in_place.iter().find(|(it, file)| is_same(file) || reads_so(&it.1, file));
        if let Some(((agent, _), file)) = unmoved {
            return Ok(followed(agent, file));
        }

        let name = cited.path.rsplit('/').next().unwrap_or_default();
        let (mut walked, mut twins, mut namesakes) = (Vec::new(), Vec::new(), Vec::new());
        for (agent, reader) in readers {
            for mount in &reader.mounts {
                if walked.contains(&&mount.target) {
                    continue;
                }
                walked.push(&mount.target);
                let walk = city_mounts::walk(&mount.target, reader.library.hidden(), MAX_ENTRIES);
                for entry in walk.unwrap_or_default().entries {
                    let Found::File(stamp) = entry.found else { continue };
                    let is_namesake = entry.path.file_name().is_some_and(|it| it == name);
                    let is_as_large = cited.fingerprint.starts_with(&format!("{}-", stamp.size));
                    if !is_namesake && !is_as_large {
                        continue;
                    }
                    let path = entry.path.to_str().filter(|_| mount.target.is_dir());
                    let written = crate::reader::named(mount, path.unwrap_or_default());
                    let Ok(file) = reader.find(&written) else { continue };
                    if is_as_large && is_same(&file) {
                        twins.push((!is_namesake, followed(agent, &file)));
                    } else if is_namesake {
                        namesakes.push((agent, reader, file));
                    }
                }
            }
        }
        let twin = twins.into_iter().min_by_key(|it| it.0).map(|it| it.1);
        let edited = || {
            let mut all = namesakes.iter().take(MAX_NAMESAKES);
            all.find(|(_, reader, file)| reads_so(reader, file)).map(|it| followed(it.0, &it.2))
        };
        let changed = || in_place.first().map(|((agent, _), file)| followed(agent, file));
        twin.or_else(edited).or_else(changed).ok_or_else(|| {
            let message = format!("{name} is no longer in any of the city's folders.");
            Error::new(Code::NotFound, message, "If it was moved elsewhere, add that folder.")
        })
    }
}
