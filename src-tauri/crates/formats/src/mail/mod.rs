//! A message: its heading and its body are paragraphs, and each attachment is read within it.

pub mod mime;
pub mod outlook;

use city_documents::{Place, Reading, Unread};

use crate::{
    html,
    members::{self, Names, Nesting},
    pictures::Pictures,
    prose::{Look, Prose},
    rtf,
};

#[derive(Default)]
pub struct Message {
    /// Such as `From`, with what it says.
    heading: Vec<(&'static str, String)>,
    bodies: Vec<Body>,
    attachments: Vec<(String, Result<Vec<u8>, Unread>)>,
    names: Names,
}

enum Body {
    Text(String),
    Html(String),
    Rtf(Vec<u8>),
}

impl Message {
    fn attach(&mut self, name: &str, bytes: Result<Vec<u8>, Unread>) {
        self.attachments.push((self.names.unique(&name.replace(['/', '\\'], "_")), bytes));
    }

    pub fn read(mut self, nesting: Nesting, reading: &mut Reading) -> Result<(), Unread> {
        let mut prose = Prose::default();
        let names: Vec<_> = self.attachments.iter().map(|(name, _)| name.as_str()).collect();
        crate::shapes::mail_heading(&self.heading);
        self.heading.push(("Attachments", names.join(", ")));
        for (name, text) in self.heading.iter().filter(|(_, text)| !text.trim().is_empty()) {
            prose.write(&format!("{name}: {}\n", text.trim()), Look::default());
        }
        prose.end_paragraph("");
        self.write_bodies(&mut prose)?.tell(reading, &mut prose.omissions);
        prose.finish(reading)?;
        for (name, bytes) in self.attachments {
            members::read(&name, bytes, nesting, reading)?;
        }
        Ok(())
    }

    /// Gives the pictures that are written out in them.
    fn write_bodies(&self, prose: &mut Prose) -> Result<Pictures<Vec<u8>>, Unread> {
        let mut all = Pictures::default();
        for body in &self.bodies {
            let pictures = match body {
                Body::Html(page) => html::write(page, prose),
                Body::Rtf(bytes) => rtf::write(bytes, prose)?,
                Body::Text(text) => {
                    for line in text.lines() {
                        match line.trim_end() {
                            "" => prose.end_paragraph(""),
                            line => prose.write(&format!("{line}\n"), Look::default()),
                        }
                    }
                    Pictures::default()
                }
            };
            prose.end_paragraph("");
            all.found.extend(pictures.found);
            all.drawings |= pictures.drawings;
        }
        Ok(all)
    }

    /// The bytes of the attachment that a place is within, or of the picture that it is.
    pub fn part(self, place: &Place) -> Option<Vec<u8>> {
        match place {
            Place::Picture(number) => {
                self.write_bodies(&mut Prose::default()).ok()?.numbered(*number)
            }
            Place::Within { name, .. } => {
                self.attachments.into_iter().find(|it| it.0 == *name)?.1.ok()
            }
            _ => None,
        }
    }
}

/// As in `Accounts <accounts@example.com>`.
fn person(name: &str, address: &str) -> String {
    match (name, address) {
        ("", only) | (only, "") => only.to_owned(),
        _ if name == address => name.to_owned(),
        _ => format!("{name} <{address}>"),
    }
}
