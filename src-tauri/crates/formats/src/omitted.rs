//! What a reader met in a file and did not read. Every format says it in the same words.

use std::collections::BTreeSet;

use city_documents::Reading;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omitted {
    HiddenText,
    Drawings,
    Pictures,
    Objects,
    Charts,
    Controls,
    Comments,
    TextBoxes,
    ConditionalFormats,
    Results,
}

#[derive(Default)]
pub struct Omissions(BTreeSet<Omitted>);

impl Omissions {
    pub fn add(&mut self, what: Omitted) {
        self.0.insert(what);
    }

    pub fn tell(self, reading: &mut Reading) {
        for what in self.0 {
            reading.gap(match what {
                Omitted::HiddenText => "It has hidden text, which is not read.",
                Omitted::Drawings => "Its drawings (such as EMF, WMF or SVG) are not read.",
                Omitted::Pictures => "Some of its pictures are not read.",
                Omitted::Objects => "The objects from other programs in it are not read.",
                Omitted::Charts => "Its charts are not read.",
                Omitted::Controls => "Some of its check boxes, lists or buttons are not read.",
                Omitted::Comments => "Its comments are not read.",
                Omitted::TextBoxes => "Its text boxes are not read.",
                Omitted::ConditionalFormats => {
                    "Its conditional formats may strike cells out or show numbers differently, \
                     and are not applied."
                }
                Omitted::Results => {
                    "Some formulas were saved without a result, so the formula itself is shown."
                }
            });
        }
    }
}
