//! A table as a real chart, with the workbook in which PowerPoint lets its numbers be changed.

use city_documents::{
    Amount, Point, Refusal, Unwritten, column_letters,
    package::{SCHEMAS, escaped},
};
use rust_xlsxwriter::{Workbook, XlsxError};

use crate::blocks::{Table, plain};

/// More numbers than this would crowd each other, so the axis tells them.
const MAX_LABELS: usize = 16;
const AXES: &str = r#"<c:axId val="1"/><c:axId val="2"/>"#;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Columns,
    Bars,
    Line,
    Pie,
}

pub struct Chart {
    kind: Kind,
    /// The heading of the categories, and then those.
    categories: Vec<String>,
    series: Vec<(String, Vec<Option<Amount>>)>,
}

fn refused(cause: impl ToString) -> Refusal {
    let hint = "After a line `chart: bar`, `chart: line` or `chart: pie`, give a table with labels \
                in its first column and numbers in the others. A pie has one column of numbers.";
    Refusal::new(cause, hint)
}

impl Chart {
    pub fn of(table: &Table) -> Result<Self, Refusal> {
        let column = |index: usize| {
            Vec::from_iter(table.rows.iter().map(|row| plain(&row[index]).trim().to_owned()))
        };
        let categories = column(0);
        let series = (1..table.alignments.len()).map(|index| {
            let cells = column(index);
            Ok((cells[0].clone(), amounts(&cells[1..])?))
        });
        let series: Vec<_> = series.collect::<Result<_, Refusal>>()?;
        let letters: usize = categories.iter().skip(1).map(|it| it.chars().count()).sum();
        let kind = match table.chart.as_deref().unwrap_or_default() {
            _ if series.is_empty() || categories.len() < 2 => {
                return Err(refused("a chart has no numbers"));
            }
            "bar" if letters > 70 && categories.len() <= 13 => Kind::Bars,
            "bar" | "column" => Kind::Columns,
            "line" => Kind::Line,
            "pie" if series.len() > 1 => {
                return Err(refused("a pie has several columns of numbers"));
            }
            "pie" if series[0].1.iter().flatten().any(|it| it.to_f64() < 0.0) => {
                return Err(refused("a pie cannot show a number below zero"));
            }
            "pie" => Kind::Pie,
            other => return Err(refused(format!("`{other}` is no kind of chart"))),
        };
        Ok(Self { kind, categories, series })
    }

    pub fn workbook(&self) -> Result<Vec<u8>, Refusal> {
        let write = || -> Result<_, XlsxError> {
            let mut book = Workbook::new();
            let sheet = book.add_worksheet();
            sheet.write_column(0, 0, &self.categories)?;
            for (column, (name, amounts)) in (1..).zip(&self.series) {
                sheet.write_string(0, column, name)?;
                sheet.write_column(
                    1,
                    column,
                    amounts.iter().map(|it| it.as_ref().map(Amount::to_f64)),
                )?;
            }
            book.save_to_buffer()
        };
        write().map_err(|why| Unwritten::Failed(why.to_string()).into())
    }

    /// Its workbook is the link `data`.
    pub fn xml(&self) -> String {
        let series: String = (0..self.series.len()).map(|index| self.series(index)).collect();
        let plot = match self.kind {
            Kind::Pie => format!(
                r#"<c:pieChart><c:varyColors val="1"/>{series}<c:firstSliceAng val="0"/></c:pieChart>"#
            ),
            Kind::Line => format!(
                r#"<c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>{series}<c:marker val="1"/>{AXES}</c:lineChart>{}"#,
                self.axes()
            ),
            kind => format!(
                r#"<c:barChart><c:barDir val="{}"/><c:grouping val="clustered"/><c:varyColors val="0"/>{series}<c:gapWidth val="70"/>{AXES}</c:barChart>{}"#,
                if kind == Kind::Bars { "bar" } else { "col" },
                self.axes()
            ),
        };
        let title = match self.series.as_slice() {
            [(name, _)] if !name.is_empty() => format!(
                r#"<c:title><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:rPr sz="1600" b="1"/><a:t>{}</a:t></a:r></a:p></c:rich></c:tx><c:overlay val="0"/></c:title><c:autoTitleDeleted val="0"/>"#,
                escaped(name)
            ),
            _ => r#"<c:autoTitleDeleted val="1"/>"#.to_owned(),
        };
        let legend = match self.series.len() {
            1 => "",
            _ => r#"<c:legend><c:legendPos val="b"/><c:overlay val="0"/></c:legend>"#,
        };
        format!(
            r#"<c:chartSpace xmlns:c="{SCHEMAS}/drawingml/2006/chart" {}><c:roundedCorners val="0"/><c:chart>{title}<c:plotArea><c:layout/>{plot}</c:plotArea>{legend}<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart><c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr><c:txPr><a:bodyPr/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="1400"/></a:pPr></a:p></c:txPr><c:externalData r:id="data"><c:autoUpdate val="0"/></c:externalData></c:chartSpace>"#,
            super::spaces()
        )
    }

    fn series(&self, index: usize) -> String {
        let ((name, amounts), column) = (&self.series[index], column_letters(index as u32 + 2));
        let (last, format) = (self.categories.len(), number_format(amounts));
        let own = colour(index);
        let look = match self.kind {
            Kind::Line => format!(
                r#"<c:spPr><a:ln w="34925">{own}</a:ln></c:spPr><c:marker><c:symbol val="circle"/><c:size val="7"/><c:spPr>{own}</c:spPr></c:marker>"#
            ),
            Kind::Pie => String::from_iter((0..amounts.len()).map(|it| {
                format!(
                    r#"<c:dPt><c:idx val="{it}"/><c:bubble3D val="0"/><c:spPr>{}</c:spPr></c:dPt>"#,
                    colour(it)
                )
            })),
            _ => format!(r#"<c:spPr>{own}</c:spPr><c:invertIfNegative val="0"/>"#),
        };
        let is_labelled = match self.kind {
            Kind::Pie => true,
            Kind::Line => self.series.len() == 1 && amounts.len() <= MAX_LABELS / 2,
            _ => {
                self.series.len() * amounts.len()
                    <= if self.series.len() == 1 { MAX_LABELS } else { MAX_LABELS / 2 }
            }
        };
        let labels = is_labelled.then(|| {
            format!(
                r#"<c:dLbls><c:numFmt formatCode="{format}" sourceLinked="0"/><c:dLblPos val="{}"/><c:showLegendKey val="0"/><c:showVal val="1"/><c:showCatName val="{}"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/><c:separator>: </c:separator></c:dLbls>"#,
                if self.kind == Kind::Line { "t" } else { "outEnd" },
u8::from(self.kind == Kind::Pie)
            )
        });
        format!(
            r#"<c:ser><c:idx val="{index}"/><c:order val="{index}"/><c:tx><c:strRef><c:f>Sheet1!${column}$1</c:f><c:strCache>{}</c:strCache></c:strRef></c:tx>{look}{}<c:cat><c:strRef><c:f>Sheet1!$A$2:$A${last}</c:f><c:strCache>{}</c:strCache></c:strRef></c:cat><c:val><c:numRef><c:f>Sheet1!${column}$2:${column}${last}</c:f><c:numCache><c:formatCode>{format}</c:formatCode>{}</c:numCache></c:numRef></c:val>{}</c:ser>"#,
            points(&[Some(name.clone())]),
            labels.unwrap_or_default(),
            points(&Vec::from_iter(self.categories.iter().skip(1).cloned().map(Some))),
            points(&Vec::from_iter(amounts.iter().map(|it| Some(it.as_ref()?.value.to_string())))),
            if self.kind == Kind::Line { r#"<c:smooth val="0"/>"# } else { "" }
        )
    }

    fn axes(&self) -> String {
        let (order, sides, meeting) = match self.kind {
            Kind::Bars => ("maxMin", ["l", "b"], "max"),
            _ => ("minMax", ["b", "l"], "autoZero"),
        };
        let all = || self.series.iter().flat_map(|it| it.1.iter().flatten());
        // Bars that began elsewhere would overstate their differences.
        let starts_at_zero = self.kind != Kind::Line && all().all(|it| it.to_f64() >= 0.0);
        let least = if starts_at_zero { r#"<c:min val="0"/>"# } else { "" };
        let format = match all().map(|it| it.to_f64().abs()).fold(0.0, f64::max) {
            most if all().all(|it| it.is_percent) => {
                if most < 0.1 {
                    "0.0%"
                } else {
                    "0%"
                }
            }
            100.0.. => "#,##0",
            _ => "General",
        };
        let faint = r#"<c:spPr><a:ln w="9525"><a:solidFill><a:srgbClr val="D9DDE2"/></a:solidFill></a:ln></c:spPr>"#;
        let ticks = r#"<c:majorTickMark val="none"/><c:minorTickMark val="none"/>"#;
        format!(
            r#"<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="{order}"/></c:scaling><c:delete val="0"/><c:axPos val="{}"/>{ticks}<c:tickLblPos val="low"/>{faint}<c:crossAx val="2"/><c:crosses val="autoZero"/></c:catAx><c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/>{least}</c:scaling><c:delete val="0"/><c:axPos val="{}"/><c:majorGridlines>{faint}</c:majorGridlines><c:numFmt formatCode="{format}" sourceLinked="0"/>{ticks}<c:tickLblPos val="nextTo"/><c:spPr><a:ln><a:noFill/></a:ln></c:spPr><c:crossAx val="1"/><c:crosses val="{meeting}"/><c:crossBetween val="between"/></c:valAx>"#,
            sides[0], sides[1]
        )
    }
}

/// One column is written in one way, so a cell that can be read in both follows the others.
fn amounts(cells: &[String]) -> Result<Vec<Option<Amount>>, Refusal> {
    let is_gap = |cell: &str| !cell.contains(char::is_alphanumeric);
    let read = |point| {
        let read = |cell: &String| match Amount::with_point(cell, point) {
            None if !is_gap(cell) => {
                Err(refused(format!("a chart has “{cell}”, which is no number")))
            }
            amount => Ok(amount),
        };
        cells.iter().map(read).collect::<Result<Vec<_>, _>>()
    };
    let usual = Point::of_region();
    read(usual).or_else(|why| read(usual.other()).or(Err(why)))
}

fn number_format(amounts: &[Option<Amount>]) -> String {
    let Some(first) = amounts.iter().flatten().next() else { return "General".to_owned() };
    let decimals = amounts.iter().flatten().map(|it| it.value.scale()).max().unwrap_or(0);
    let digits = match decimals.saturating_sub(if first.is_percent { 2 } else { 0 }) {
        0 => "#,##0".to_owned(),
        decimals => format!("#,##0.{}", "0".repeat(decimals as usize)),
    };
    escaped(&match first.currency {
        _ if first.is_percent => format!("{digits}%"),
        Some("$") => format!("\"$\"{digits}"),
        Some("EUR") => format!("\"€\"{digits}"),
        Some("GBP") => format!("\"£\"{digits}"),
        Some(currency) => format!("{digits}\" {currency}\""),
        None => digits,
    })
}

fn points(values: &[Option<String>]) -> String {
    let point = |(index, value): (usize, &Option<String>)| {
        Some(format!(r#"<c:pt idx="{index}"><c:v>{}</c:v></c:pt>"#, escaped(value.as_ref()?)))
    };
    let all: String = values.iter().enumerate().filter_map(point).collect();
    format!(r#"<c:ptCount val="{}"/>{all}"#, values.len())
}

/// The theme's six, and then paler ones.
fn colour(index: usize) -> String {
    let paler =
        if index / 6 % 2 == 1 { r#"<a:lumMod val="50000"/><a:lumOff val="50000"/>"# } else { "" };
    format!(
        r#"<a:solidFill><a:schemeClr val="accent{}">{paler}</a:schemeClr></a:solidFill>"#,
        index % 6 + 1
    )
}
