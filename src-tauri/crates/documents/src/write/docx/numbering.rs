//! The bullets and numbers of lists.

/// Word has no more.
pub const LEVELS: usize = 9;
/// Of one level, in twentieths of a point.
pub const INDENT: usize = 425;

/// Every list has an entry of its own, or Word would go on counting from the one before.
#[derive(Default)]
pub struct Numbering {
    lists: Vec<(usize, Option<u64>)>,
}

impl Numbering {
    /// Gives the list's id. One with no `start` has bullets.
    pub fn add(&mut self, level: usize, start: Option<u64>) -> usize {
        self.lists.push((level, start));
        self.lists.len()
    }

    pub fn xml(&self) -> String {
        let mut xml = kind(0, |level| ("bullet", ["•", "◦", "▪"][level % 3].to_owned()));
        xml += &kind(1, |level| ("decimal", format!("%{}.", level + 1)));
        for (id, (level, start)) in (1..).zip(&self.lists) {
            let kind = u8::from(start.is_some());
            xml += &format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{kind}"/>"#);
            if let Some(start) = start {
                xml += &format!(
                    r#"<w:lvlOverride w:ilvl="{level}"><w:startOverride w:val="{start}"/></w:lvlOverride>"#
                );
            }
            xml += "</w:num>";
        }
        xml
    }
}

fn kind(id: u8, mark: impl Fn(usize) -> (&'static str, String)) -> String {
    let mut xml =
        format!(r#"<w:abstractNum w:abstractNumId="{id}"><w:multiLevelType w:val="multilevel"/>"#);
    for level in 0..LEVELS {
        let ((format, text), left) = (mark(level), (level + 1) * INDENT);
        xml += &format!(
            r#"<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/><w:lvlJc w:val="left"/><w:pPr><w:ind w:left="{left}" w:hanging="{INDENT}"/></w:pPr></w:lvl>"#
        );
    }
    xml + "</w:abstractNum>"
}
