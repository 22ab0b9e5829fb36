//! The user's country, which tells apart old encodings that the bytes alone cannot.

use std::sync::OnceLock;

/// Any country of Western Europe's encoding would do.
const UNKNOWN: &str = "us";

static REGION: OnceLock<String> = OnceLock::new();

/// Two small letters, such as `gb`.
pub fn region() -> &'static str {
    REGION.get_or_init(|| country(sys_locale::get_locale().unwrap_or_default().split('-').skip(1)))
}

/// For a child process, which has no environment to tell it.
pub fn adopt_region(region: &str) {
    REGION.get_or_init(|| country([region].into_iter()));
}

fn country<'a>(mut tags: impl Iterator<Item = &'a str>) -> String {
    let is_country = |tag: &&str| tag.len() == 2 && tag.bytes().all(|it| it.is_ascii_alphabetic());
    tags.find(is_country).unwrap_or(UNKNOWN).to_ascii_lowercase()
}
