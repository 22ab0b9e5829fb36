//! The user's country, which gives the size of paper, and tells apart old encodings that the bytes
//! alone cannot.

use std::{env, sync::OnceLock};

use serde::{Deserialize, Serialize};

/// Any country of Western Europe's encoding would do.
const UNKNOWN: &str = "us";
const WITH_LETTER: &str = "bz ca cl co cr gt mx ni pa ph pr sv us ve";

static REGION: OnceLock<String> = OnceLock::new();

/// Two small letters, such as `gb`.
pub fn region() -> &'static str {
    REGION.get_or_init(|| country(sys_locale::get_locale().unwrap_or_default().split('-').skip(1)))
}

/// For a child process, which has no environment to tell it.
pub fn adopt_region(region: &str) {
    REGION.get_or_init(|| country([region].into_iter()));
}

/// In twentieths of a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paper {
    pub width: usize,
    pub height: usize,
}

impl Paper {
    /// Its number among Excel's sizes.
    pub fn number_in_excel(self) -> u8 {
        if self.width == 12240 { 1 } else { 9 }
    }

    /// Letter in the countries that use it, and A4 anywhere else. A child process cannot tell.
    pub fn of_region() -> Self {
        static PAPER: OnceLock<Paper> = OnceLock::new();
        *PAPER.get_or_init(|| {
            let chosen = env::var("LC_PAPER").ok().filter(|it| !it.is_empty());
            let locale = chosen.or_else(sys_locale::get_locale).unwrap_or_default();
            let mut tags = locale.split(['-', '_', '.', '@']).skip(1);
            match tags.any(|tag| WITH_LETTER.split(' ').any(|it| it.eq_ignore_ascii_case(tag))) {
                true => Self { width: 12240, height: 15840 },
                false => Self { width: 11906, height: 16838 },
            }
        })
    }
}

fn country<'a>(mut tags: impl Iterator<Item = &'a str>) -> String {
    let is_country = |tag: &&str| tag.len() == 2 && tag.bytes().all(|it| it.is_ascii_alphabetic());
    tags.find(is_country).unwrap_or(UNKNOWN).to_ascii_lowercase()
}
