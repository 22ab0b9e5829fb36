//! Markdown as slides: one for each heading of the first two levels.

mod chart;
mod fitting;
mod shapes;

use city_documents::{
    Refusal, Written,
    package::{
        CONTENT_TYPES, DECLARATION, SCHEMAS, content_type, content_types, links_of, pack,
        relationship, relationships,
    },
};

use self::{
    chart::Chart,
    fitting::{BODY, Item, Page, Shape, height},
    shapes::Slide,
};
use crate::{
    blocks::{Block, Paragraph, Text, emboldened, plain},
    refusing::quoted,
};

const LAYOUTS: [(&str, &str); 3] = [
    (r#"type="title" showMasterSp="0""#, include_str!("cover.xml")),
    (r#"type="obj""#, include_str!("content.xml")),
    (r#"type="titleOnly""#, include_str!("title.xml")),
];
/// The sizes that a title may have and the height of its place: on a cover, and above content.
const COVER_TITLE: ([f32; 4], f32) = ([44.0, 38.0, 32.0, 24.0], 170.0);
const TITLE: ([f32; 4], f32) = ([30.0, 26.0, 22.0, 18.0], 76.0);
const SUBTITLE: (f32, f32) = (20.0, 140.0);
const GROUP: &str =
    r#"<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>"#;

#[derive(Default)]
struct Deck {
    parts: Vec<(String, Vec<u8>)>,
    types: String,
    slides: usize,
    charts: usize,
}

fn spaces() -> String {
    format!(
        r#"xmlns:a="{SCHEMAS}/drawingml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships" xmlns:p="{SCHEMAS}/presentationml/2006/main""#
    )
}

pub fn write(blocks: Vec<Block>) -> Result<Written, Refusal> {
    let (mut deck, mut notes) = (Deck::default(), Vec::new());
    for (index, (title, items)) in topics(blocks).iter().enumerate() {
        let name = quoted(&plain(title));
        let added = match cover(items).filter(|lines| index == 0 || lines.is_empty()) {
            Some(lines) if !title.is_empty() => deck.cover(title, &lines),
            _ => fitting::pages(items).and_then(|pages| {
                if pages.len() > 1 {
                    notes
                        .push(format!("{name} did not fit on one slide, and has {}.", pages.len()));
                }
                pages.iter().try_for_each(|page| deck.content(title, page))
            }),
        };
        added.map_err(|Refusal { cause, hint }| {
            Refusal::new(format!("under {name}, {cause}"), hint)
        })?;
    }
    notes.push(format!("It has {} slide{}.", deck.slides, if deck.slides == 1 { "" } else { "s" }));
    Ok(Written { bytes: deck.finish()?, notes })
}

/// Each title, with what stands under it. A rule begins a slide with no title, unless one follows.
fn topics(blocks: Vec<Block>) -> Vec<(Text, Vec<Item>)> {
    let levels = blocks
        .iter()
        .filter_map(|it| if let Block::Heading(level, _) = it { Some(*level) } else { None });
    let deepest = levels.min().unwrap_or(0).max(2);
    let mut all = vec![(Text::new(), Vec::new())];
    for block in blocks {
        let item = match block {
            Block::Heading(level, title) if level <= deepest => {
                all.push((title, Vec::new()));
                continue;
            }
            Block::Rule => {
                all.push(Default::default());
                continue;
            }
            Block::Heading(_, text) => {
                Item::Paragraph(Paragraph { text: emboldened(&text), ..Paragraph::default() })
            }
            Block::Paragraph(paragraph) => Item::Paragraph(paragraph),
            Block::Table(table) => Item::Table(table),
        };
        if let Some((_, items)) = all.last_mut() {
            items.push(item);
        }
    }
    all.retain(|(title, items)| !title.is_empty() || !items.is_empty());
    all
}

/// The lines under a cover's title, if these are few and plain.
fn cover(items: &[Item]) -> Option<Vec<&Text>> {
    let lines = items.iter().map(|item| match item {
        Item::Paragraph(Paragraph { text, depth: 0, .. }) => Some(text),
        _ => None,
    });
    let lines: Vec<_> = lines.collect::<Option<_>>()?;
    let needed: f32 = lines.iter().map(|it| height(it, SUBTITLE.0, BODY.width) + 6.0).sum();
    (needed <= SUBTITLE.1).then_some(lines)
}

fn titled(title: &Text, role: &str, (sizes, room): ([f32; 4], f32)) -> Result<Slide, Refusal> {
    let size = sizes.into_iter().find(|it| height(&emboldened(title), *it, BODY.width) <= room);
    let size =
        size.ok_or_else(|| Refusal::new("the title is too long for a slide", "Shorten it."))?;
    let mut slide = Slide::default();
    if !title.is_empty() {
        let line = slide.line(title, size);
        slide.text("Title", Some(role), None, &line);
    }
    Ok(slide)
}

impl Deck {
    fn cover(&mut self, title: &Text, lines: &[&Text]) -> Result<(), Refusal> {
        let mut slide = titled(title, r#"type="ctrTitle""#, COVER_TITLE)?;
        if !lines.is_empty() {
            let lines: String = lines.iter().map(|it| slide.line(it, SUBTITLE.0)).collect();
            slide.text("Subtitle", Some(r#"type="subTitle" idx="1""#), None, &lines);
        }
        self.slide(slide, 1);
        Ok(())
    }

    fn content(&mut self, title: &Text, page: &Page) -> Result<(), Refusal> {
        let (mut slide, mut body) = (titled(title, r#"type="title""#, TITLE)?, Some(r#"idx="1""#));
        for (area, shape) in page {
            match shape {
                Shape::Text { paragraphs, size } => {
                    let paragraphs = slide.paragraphs(paragraphs, *size);
                    slide.text("Text", body.take(), Some(*area), &paragraphs);
                }
                Shape::Table { table, rows, widths, size } => {
                    let table = slide.table(table, rows, widths, *size);
                    slide.frame("table", *area, &table);
                }
                Shape::Chart(table) => {
                    let id =
                        slide.link("chart", &format!("../{}", self.chart(&Chart::of(table)?)?));
                    let chart = format!(
                        r#"<c:chart xmlns:c="{SCHEMAS}/drawingml/2006/chart" r:id="{id}"/>"#
                    );
                    slide.frame("chart", *area, &chart);
                }
            }
        }
        let number = format!(
            r#"<a:p><a:fld id="{{7B1E5C52-3F0A-4D68-9C41-2A6D8E0B5F13}}" type="slidenum"><a:rPr/><a:t>{}</a:t></a:fld></a:p>"#,
            self.slides + 1
        );
        slide.text("Slide number", Some(r#"type="sldNum" sz="quarter" idx="12""#), None, &number);
        self.slide(slide, if body.is_none() { 2 } else { 3 });
        Ok(())
    }

    /// Gives the name of its part, within `ppt`.
    fn chart(&mut self, chart: &Chart) -> Result<String, Refusal> {
        self.charts += 1;
        let (name, data) = (
            format!("charts/chart{}.xml", self.charts),
            format!("embeddings/chart{}.xlsx", self.charts),
        );
        self.add(
            &name,
            "drawingml.chart",
            chart.xml(),
            &relationship("data", "package", &format!("../{data}")),
        );
        self.types += &content_type(&format!("ppt/{data}"), "spreadsheetml.sheet");
        self.parts.push((format!("ppt/{data}"), chart.workbook()?));
        Ok(name)
    }

    fn slide(&mut self, mut slide: Slide, layout: usize) {
        self.slides += 1;
        slide.link("slideLayout", &format!("../slideLayouts/slideLayout{layout}.xml"));
        let xml = format!(
            "<p:sld {}><p:cSld><p:spTree>{GROUP}{}</p:spTree></p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sld>",
            spaces(),
            slide.shapes
        );
        self.add(
            &format!("slides/slide{}.xml", self.slides),
            "presentationml.slide",
            xml,
            &slide.links,
        );
    }

    fn add(&mut self, name: &str, kind: &str, xml: String, links: &str) {
        let name = format!("ppt/{name}");
        self.types += &content_type(&name, &format!("{kind}+xml"));
        if !links.is_empty() {
            self.parts
                .push((links_of(&name), format!("{DECLARATION}{}", relationships(links)).into()));
        }
        self.parts.push((name, format!("{DECLARATION}{xml}").into()));
    }

    fn finish(mut self) -> Result<Vec<u8>, Refusal> {
        let (spaces, master) = (spaces(), "slideMasters/slideMaster1.xml");
        let mut links = relationship("theme", "theme", "../theme/theme1.xml");
        for (number, (kind, xml)) in (1..).zip(LAYOUTS) {
            let name = format!("slideLayouts/slideLayout{number}.xml");
            let xml = format!("<p:sldLayout {spaces} {kind}>{xml}</p:sldLayout>");
            let link = relationship("master", "slideMaster", &format!("../{master}"));
            self.add(&name, "presentationml.slideLayout", xml, &link);
            links +=
                &relationship(&format!("layout{number}"), "slideLayout", &format!("../{name}"));
        }
        let xml = format!("<p:sldMaster {spaces}>{}</p:sldMaster>", include_str!("master.xml"));
        self.add(master, "presentationml.slideMaster", xml, &links);
        let xml =
            format!(r#"<a:theme {spaces} name="Plain">{}</a:theme>"#, include_str!("theme.xml"));
        self.add("theme/theme1.xml", "theme", xml, "");
        self.add(
            "presProps.xml",
            "presentationml.presProps",
            format!("<p:presentationPr {spaces}/>"),
            "",
        );

        let mut links = relationship("master", "slideMaster", master)
            + &relationship("theme", "theme", "theme/theme1.xml")
            + &relationship("settings", "presProps", "presProps.xml");
        let mut slides = String::new();
        for number in 1..=self.slides {
            links += &relationship(
                &format!("slide{number}"),
                "slide",
                &format!("slides/slide{number}.xml"),
            );
            slides += &format!(r#"<p:sldId id="{}" r:id="slide{number}"/>"#, 255 + number);
        }
        let xml = format!(
            r#"<p:presentation {spaces}><p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="master"/></p:sldMasterIdLst><p:sldIdLst>{slides}</p:sldIdLst><p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/></p:presentation>"#
        );
        self.add("presentation.xml", "presentationml.presentation.main", xml, &links);
        let main = relationships(&relationship("main", "officeDocument", "ppt/presentation.xml"));
        let lists = [(CONTENT_TYPES, content_types(&self.types)), ("_rels/.rels", main)];
        let lists =
            lists.map(|(name, xml)| (name.to_owned(), format!("{DECLARATION}{xml}").into_bytes()));
        Ok(pack(lists.into_iter().chain(self.parts))?)
    }
}
