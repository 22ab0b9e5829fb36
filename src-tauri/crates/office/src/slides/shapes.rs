//! The markup of what stands on one slide.

use city_documents::package::{SCHEMAS, escaped, relationship};

use super::fitting::{Area, INDENT, PADDING, SPACING, indent, size_at};
use crate::blocks::{Alignment, Look, Mark, Paragraph, Run, Table, Text, emboldened};

/// PowerPoint's own Medium Style 2. Each cell also has its look, since not every program knows that.
const TABLE_STYLE: &str = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}";

#[derive(Default)]
pub struct Slide {
    pub shapes: String,
    pub links: String,
    count: usize,
}

fn emu(points: f32) -> i64 {
    (points * 12_700.0).round() as i64
}

fn hundredths(points: f32) -> i64 {
    (points * 100.0).round() as i64
}

fn bounds(Area { x, y, width, height }: Area) -> String {
    let [x, y, width, height] = [x, y, width, height].map(emu);
    format!(r#"<a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/>"#)
}

fn fill(colour: &str) -> String {
    format!(r#"<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>"#)
}

/// By its first letter that has a direction.
fn direction(text: &Text) -> &'static str {
    match unicode_bidi::get_base_direction(crate::blocks::plain(text).as_str()) {
        unicode_bidi::Direction::Rtl => r#" rtl="1" algn="r""#,
        _ => "",
    }
}

impl Slide {
    fn number(&mut self) -> usize {
        self.count += 1;
        self.count + 1
    }

    pub fn link(&mut self, kind: &str, target: &str) -> String {
        let id = format!("rId{}", self.number());
        self.links += &relationship(&id, kind, target);
        id
    }

    /// `role` is the attributes of its placeholder. With no `area` it stands where the layout says.
    pub fn text(&mut self, name: &str, role: Option<&str>, area: Option<Area>, paragraphs: &str) {
        let id = self.number();
        let place = area.map(|it| {
            format!(
                r#"<a:xfrm>{}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>"#,
                bounds(it)
            )
        });
        let (kind, frame) = match role {
            Some(role) => (
                format!(
                    r#"<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph {role}/></p:nvPr>"#
                ),
                "",
            ),
            None => (
                r#"<p:cNvSpPr txBox="1"/><p:nvPr/>"#.to_owned(),
                r#" wrap="square" lIns="0" tIns="0" rIns="0" bIns="0""#,
            ),
        };
        self.shapes += &format!(
            r#"<p:sp><p:nvSpPr><p:cNvPr id="{id}" name="{name}"/>{kind}</p:nvSpPr><p:spPr>{}</p:spPr><p:txBody><a:bodyPr{frame}/><a:lstStyle/>{paragraphs}</p:txBody></p:sp>"#,
            place.unwrap_or_default()
        );
    }

    /// A paragraph that takes all but its size from the layout.
    pub fn line(&mut self, text: &Text, size: f32) -> String {
        format!("<a:p><a:pPr{}/>{}</a:p>", direction(text), self.runs(text, size, ""))
    }

    pub fn paragraphs(&mut self, paragraphs: &[Paragraph], size: f32) -> String {
        let (mut xml, mut starts) = (String::new(), Vec::new());
        for paragraph @ Paragraph { text, depth, mark, is_quoted, .. } in paragraphs {
            // A list counts on for as long as its items name the same start.
            starts.resize(*depth, None);
            let bullet = match (mark, starts.last_mut()) {
                (Some(Mark::Number(number)), Some(start)) => {
                    let start = *start.get_or_insert((*number).clamp(1, 32_767));
                    format!(
                        r#"<a:buFont typeface="+mj-lt"/><a:buAutoNum type="arabicPeriod" startAt="{start}"/>"#
                    )
                }
                (Some(_), _) => format!(
                    r#"<a:buFont typeface="Arial"/><a:buChar char="{}"/>"#,
                    if depth % 2 == 1 { '•' } else { '–' }
                ),
                (None, _) => "<a:buNone/>".to_owned(),
            };
            let (own, hanging) =
                (size_at(size, *depth), if mark.is_some() { INDENT * size } else { 0.0 });
            let mut text = text.clone();
            text.iter_mut().for_each(|run| run.look.italic |= is_quoted);
            xml += &format!(
                r#"<a:p><a:pPr marL="{}" lvl="{}" indent="{}"{}><a:spcBef><a:spcPts val="{}"/></a:spcBef>{bullet}</a:pPr>{}</a:p>"#,
                emu(indent(size, paragraph)),
                depth.saturating_sub(1).min(8),
                -emu(hanging),
                direction(&text),
                hundredths(own * SPACING),
                self.runs(&text, own, "")
            );
        }
        xml
    }

    fn runs(&mut self, text: &Text, size: f32, colour: &str) -> String {
        let (mut xml, size) = (String::new(), hundredths(size));
        for Run { text, look: Look { bold, italic, code, struck, link } } in text {
            let switches =
                [(bold, r#" b="1""#), (italic, r#" i="1""#), (struck, r#" strike="sngStrike""#)];
            let switches: String = switches.iter().filter(|it| *it.0).map(|it| it.1).collect();
            let font = if *code { r#"<a:latin typeface="Courier New"/>"# } else { "" };
            let link = link
                .as_ref()
                .map(|it| format!(r#"<a:hlinkClick r:id="{}"/>"#, self.link("hyperlink", it)));
            let look = format!(
                r#"<a:rPr sz="{size}"{switches}>{colour}{font}{}</a:rPr>"#,
                link.unwrap_or_default()
            );
            let lines = text
                .split('\n')
                .map(|line| format!("<a:r>{look}<a:t>{}</a:t></a:r>", escaped(line)));
            xml +=
                &lines.collect::<Vec<_>>().join(&format!(r#"<a:br><a:rPr sz="{size}"/></a:br>"#));
        }
        xml + &format!(r#"<a:endParaRPr sz="{size}"/>"#)
    }

    /// `kind` is `table` or `chart`.
    pub fn frame(&mut self, kind: &str, area: Area, content: &str) {
        let (id, bounds) = (self.number(), bounds(area));
        self.shapes += &format!(
            r#"<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="{id}" name="{kind} {id}"/><p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr/></p:nvGraphicFramePr><p:xfrm>{bounds}</p:xfrm><a:graphic><a:graphicData uri="{SCHEMAS}/drawingml/2006/{kind}">{content}</a:graphicData></a:graphic></p:graphicFrame>"#
        );
    }

    pub fn table(
        &mut self,
        table: &Table,
        rows: &[(usize, f32)],
        widths: &[f32],
        size: f32,
    ) -> String {
        let grid: String =
            widths.iter().map(|it| format!(r#"<a:gridCol w="{}"/>"#, emu(*it))).collect();
        let mut xml = format!(
            r#"<a:tbl><a:tblPr firstRow="1" bandRow="1"><a:tableStyleId>{TABLE_STYLE}</a:tableStyleId></a:tblPr><a:tblGrid>{grid}</a:tblGrid>"#
        );
        let [beside, above] = PADDING.map(|it| emu(it * size));
        for (place, &(index, height)) in rows.iter().enumerate() {
            xml += &format!(r#"<a:tr h="{}">"#, emu(height));
            for (text, alignment) in table.rows[index].iter().zip(&table.alignments) {
                let (text, ink, ground) = match place {
                    0 => (emboldened(text), "bg1", "tx2"),
                    _ => (text.clone(), "tx1", if place.is_multiple_of(2) { "bg2" } else { "bg1" }),
                };
                let alignment = match alignment {
                    Alignment::Right => r#" algn="r""#,
                    Alignment::Center => r#" algn="ctr""#,
                    _ => direction(&text),
                };
                xml += &format!(
                    r#"<a:tc><a:txBody><a:bodyPr/><a:lstStyle/><a:p><a:pPr{alignment}/>{}</a:p></a:txBody><a:tcPr marL="{beside}" marR="{beside}" marT="{above}" marB="{above}" anchor="ctr">{}</a:tcPr></a:tc>"#,
                    self.runs(&text, size, &fill(ink)),
                    fill(ground)
                );
            }
            xml += "</a:tr>";
        }
        xml + "</a:tbl>"
    }
}
