//! The colour behind each shape of a slide.

use std::collections::HashMap;

use super::{BOUNDS, SLIDE_ATOM, bounds, records::Record, role};
use crate::{
    bytes::Bytes,
    paint::{Ground, Paint, art, behind},
};

const SCHEME: u16 = 0x07f0;
const HAS_MASTER_S_SCHEME: u16 = 2;
const HAS_MASTER_S_BACKGROUND: u16 = 4;

#[derive(Default)]
pub struct Grounds<'a> {
    /// The colours that are referred to by number.
    pub scheme: Bytes<'a>,
    /// By where the shape's record is.
    behind: HashMap<*const u8, Paint>,
}

impl<'a> Grounds<'a> {
    pub fn of(slide: Record<'a>, master: Record<'a>) -> Self {
        let flags = slide.child(SLIDE_ATOM).and_then(|it| it.body.at(20).u16()).unwrap_or(0);
        let source = |flag: u16| if flags & flag == 0 { slide } else { master };
        let mut schemes = source(HAS_MASTER_S_SCHEME).children();
        let scheme = schemes.find(|it| (it.kind, it.instance) == (SCHEME, 1));
        let scheme = scheme.map(|it| it.body).unwrap_or_default();
        let mut shapes = source(HAS_MASTER_S_BACKGROUND).within(art::SHAPE).into_iter();
        let page = shapes.find(|it| art::is_background(*it)).map(|it| art::fill(it, scheme));
        let page = page.unwrap_or_default().or(|| Paint::WHITE);

        let fixed = master.within(art::SHAPE).into_iter().filter(|it| role(*it).is_none());
        let (mut grounds, mut all) = (Vec::new(), HashMap::new());
        for shape in fixed.chain(slide.within(art::SHAPE)).filter(|it| !art::is_background(*it)) {
            // A group has measures of its own.
            let bounds = shape.child(BOUNDS).and_then(|_| bounds(shape));
            let paint = art::fill(shape, scheme);
            all.insert(shape.body.0.as_ptr(), paint.or(|| behind(bounds, &grounds, page)));
            grounds.push(Ground { paint, bounds, is_opaque: false });
        }
        Self { scheme, behind: all }
    }

    pub fn behind(&self, shape: Record) -> Paint {
        self.behind.get(&shape.body.0.as_ptr()).copied().unwrap_or_default()
    }
}
