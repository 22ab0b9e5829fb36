//! Tells a whole file from one that is still being written, and from another program's scraps.

/// What browsers, sync clients and copiers add to a name until they have finished.
const UNFINISHED: &str = "crdownload part partial download opdownload filepart aria2 !qb !ut !sync \
    crswap tmp temp";
const SCRAPS: &str = "lock lck swp laccdb ldb idlk";
const OF_THE_SYSTEM: [&str; 3] = ["thumbs.db", "desktop.ini", "icon\r"];
/// A zip's last record may be followed by a comment of this length.
const TAIL: usize = 66_000;

fn ends_in(name: &str, endings: &str) -> bool {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    endings.split(' ').any(|it| it.eq_ignore_ascii_case(ending))
}

/// Whether a file or folder of this name is no document of the owner's.
pub fn is_passing(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || ends_in(name, UNFINISHED)
        || ends_in(name, SCRAPS)
        || OF_THE_SYSTEM.iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// The name that a partial download will have. Firefox and aria2 put a file there at once.
pub fn claimed_by(path: &str) -> Option<&str> {
    path.rsplit_once('.').filter(|_| ends_in(path, UNFINISHED)).map(|(name, _)| name)
}

/// False if its format says that more is to come.
pub fn has_its_end(bytes: &[u8]) -> bool {
    let end: &[u8] = match bytes {
        [] => return false,
        // Some copiers make room for the whole file before they write it.
        _ if bytes.iter().all(|byte| *byte == 0) => return false,
        [b'%', b'P', b'D', b'F', ..] => b"%%EOF",
        [b'P', b'K', 3, 4, ..] => b"PK\x05\x06",
        [0x89, b'P', b'N', b'G', ..] => b"IEND",
        _ => return true,
    };
    // A PDF has this mark after each of its parts, so only its very end counts.
    let reach = if end.starts_with(b"%") { 1024 } else { TAIL };
    bytes.windows(end.len()).rev().take(reach).any(|it| it == end)
}
