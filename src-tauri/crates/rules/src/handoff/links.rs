//! `[[Wiki links]]`, as note-taking programs write them: `[[name#heading|label]]`.

use std::path::Path;

/// What stands between the brackets of each link, with no repeat.
pub fn links_in<'t>(texts: impl IntoIterator<Item = &'t str>, most: usize) -> Vec<&'t str> {
    let mut links = Vec::new();
    for after in texts.into_iter().flat_map(|text| text.split("[[").skip(1)) {
        let inside = after.split_once("]]").map(|(inside, _)| inside.trim_start_matches('['));
        let is_link = |it: &&str| !it.contains(['[', ']', '\n']) && !name_of(it).is_empty();
        links.extend(inside.filter(is_link).filter(|link| !links.contains(link)));
        if links.len() == most {
            break;
        }
    }
    links
}

/// A link without its heading and its label.
pub fn name_of(link: &str) -> &str {
    link.split(['|', '#']).next().unwrap_or_default().trim()
}

/// The same for names that differ only in case, or in what parts their words.
pub fn folded(name: &str) -> String {
    let name = name.to_lowercase().replace('\\', "/");
    let words = name.split([' ', '-', '_']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// The two folded spellings of a file's path, by whose end a link can name it.
pub fn spellings(path: &str) -> [String; 2] {
    let bare = Path::new(path).with_extension("");
    [path, &bare.to_string_lossy()].map(|path| format!("/{}", folded(path)))
}
