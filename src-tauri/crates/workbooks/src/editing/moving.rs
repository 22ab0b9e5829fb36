//! Makes room for new rows. What covered a whole list then covers them too, and all that points below
//! it follows what has moved.

use std::cell::RefCell;

use city_documents::{MAX_ROWS, Place, Refusal, Unread};

use crate::{
    area::{Area, At},
    book::{Book, same},
    formula::{self, Reference, sheet_name},
    xml,
};

const EXAMPLES: usize = 8;
/// The elements whose text is a formula, in a sheet's settings, a table or a chart.
const FORMULAS: [&str; 6] =
    ["f", "formula", "formula1", "formula2", "calculatedColumnFormula", "totalsRowFormula"];
/// The elements that name cells of their sheet, the attribute that does, and whether those grow.
const PLACES: [(&str, &str, bool); 14] = [
    ("dimension", "ref", true),
    ("table", "ref", true),
    ("autoFilter", "ref", true),
    ("sortState", "ref", true),
    ("sortCondition", "ref", true),
    ("conditionalFormatting", "sqref", true),
    ("dataValidation", "sqref", true),
    ("ignoredError", "sqref", true),
    ("protectedRange", "sqref", true),
    ("mergeCell", "ref", false),
    ("hyperlink", "ref", false),
    ("comment", "ref", false),
    ("threadedComment", "ref", false),
    ("location", "ref", false),
];

pub struct Growth {
    pub sheet: usize,
    /// The rows of data as they are. The new ones follow them.
    pub list: Area,
    pub count: u32,
    /// Whether the rows below move down.
    pub inserts: bool,
}

impl Growth {
    fn row(&self, row: u32) -> u32 {
        if self.inserts && row > self.list.bottom { (row + self.count).min(MAX_ROWS) } else { row }
    }

    fn follow(&self, reference: &mut Reference, may_grow: bool) {
        let grows = may_grow && self.ends(&reference.area());
        for (row, _) in reference.corners().filter_map(|corner| corner.row.as_mut()) {
            *row = self.row(*row);
        }
        if grows && let Some((row, _)) = &mut reference.last.get_or_insert(reference.first).row {
            *row += self.count;
        }
    }

    /// A list of areas, as an attribute has it.
    fn areas(&self, areas: &str, grows: bool) -> String {
        formula::with_references(areas, |it| {
            self.follow(it, grows && (it.last.is_some() || it.area().top == self.list.top))
        })
    }

    /// `home` is the name of the formula's own sheet, and `at` its cell if it has one. With whether it
    /// reads the list's last row, and none of the new ones.
    fn formula(
        &self,
        name: &str,
        text: &str,
        home: Option<&str>,
        at: Option<At>,
    ) -> (String, bool) {
        let own = at.filter(|at| home == Some(name) && self.list.holds(*at));
        let mut falls_short = false;
        let text = formula::with_references(text, |it| {
            if sheet_name(it.sheet).as_deref().or(home).is_some_and(|sheet| same(sheet, name)) {
                // A range of some of the rows, or a running sum's, ends where it does for a reason.
                let area = it.area();
                let is_fixed = it.last.and_then(|last| last.row).is_some_and(|row| row.1);
                let is_running = !is_fixed && own.is_some_and(|at| at.0 == area.bottom);
                // The first row may be an opening balance, or a line of units.
                let top = self.list.top + u32::from(area.bottom - area.top > 1);
                let is_whole = it.last.is_some() && area.top <= top;
                let is_a_row = area.top == area.bottom && area.left != area.right;
                let may_grow = is_whole && !is_a_row && !is_running;
                falls_short |= !may_grow && own.is_none() && self.ends(&area);
                self.follow(it, may_grow);
            }
        });
        (text, falls_short)
    }

    fn ends(&self, area: &Area) -> bool {
        area.bottom == self.list.bottom && area.shares_columns(&self.list)
    }

    fn change_formulas(&self, book: &mut Book, name: &str) -> Result<(), Unread> {
        let short = RefCell::new(Vec::new());
        change_formulas(book, |text, home, at| {
            let (text, falls_short) = self.formula(name, text, home, at);
            if let Some((home, (row, column))) = home.zip(at).filter(|_| falls_short) {
                let row = if home == name { self.row(row) } else { row };
                let place = Place::Cell { sheet: home.to_owned(), row, column };
                short.borrow_mut().push(format!("{place} (={text})"));
            }
            text
        })?;
        let short = short.into_inner();
        if !short.is_empty() {
            let some = short[..short.len().min(EXAMPLES)].join(", ");
            book.note(format!(
                "These formulas read the old last row and no new one, so check them: {some}."
            ));
        }
        Ok(())
    }

    fn places(&self, text: &str) -> String {
        let text =
            xml::replace(text, "sqref", |it| Some(it.with_text(&self.areas(&it.text(), true))));
        PLACES.iter().fold(text, |text, (name, attribute, grows)| {
            xml::replace(&text, name, |it| {
                let old = it.get(attribute)?;
                let new = Some(self.areas(&old, *grows)).filter(|new| *new != old)?;
                Some(it.with(&[(attribute, Some(&new))]))
            })
        })
    }

    /// Drawings count their rows from 0.
    fn anchors(&self, text: &str) -> String {
        let moved = |number: &str| {
            number
                .trim()
                .parse()
                .ok()
                .map(|row: u32| (self.row(row.saturating_add(1)) - 1).to_string())
        };
        let text = ["row", "Row"].iter().fold(text.to_owned(), |text, name| {
            xml::replace(&text, name, |it| {
                moved(it.inner).filter(|new| new != it.inner).map(|new| it.with_text(&new))
            })
        });
        xml::replace(&text, "Anchor", |it| {
            let each = it.inner.split(',').enumerate();
            let each = each.map(|(at, number)| {
                moved(number).filter(|_| at % 4 == 2).unwrap_or(number.to_owned())
            });
            Some(it.with_text(&each.collect::<Vec<_>>().join(",")))
        })
    }

    pub fn make(&self, book: &mut Book) -> Result<(), Refusal> {
        let name = book.sheets[self.sheet].name.clone();
        let is_cut = |area: Area| area.top <= self.list.bottom && area.bottom > self.list.bottom;
        if self.inserts
            && book.sheets[self.sheet].formulas().iter().any(|it| it.fills.is_some_and(is_cut))
        {
            let cause = "the new rows would cut through cells that a single formula fills";
            return Err(Refusal::new(cause, "Ask the owner to insert the rows in Excel."));
        }
        self.change_formulas(book, &name)?;
        let sheet = &mut book.sheets[self.sheet];
        (sheet.head, sheet.tail, sheet.is_changed) =
            (self.places(&sheet.head), self.places(&sheet.tail), true);
        for kind in ["table", "comments", "threadedComment", "pivotTable"] {
            for part in book.on_sheet(self.sheet, kind)? {
                book.change(&part, |text| self.places(text))?;
            }
        }
        for cache in book.parts_like("/pivotCacheDefinition") {
            book.change(&cache, |text| {
                xml::replace(text, "worksheetSource", |it| {
                    let old = it
                        .get("ref")
                        .filter(|_| it.get("sheet").is_some_and(|it| same(&it, &name)))?;
                    Some(it.with(&[("ref", Some(&self.areas(&old, true)))]))
                })
            })?;
        }
        if self.inserts { Ok(self.move_down(book)?) } else { Ok(()) }
    }

    fn move_down(&self, book: &mut Book) -> Result<(), Unread> {
        let sheet = &mut book.sheets[self.sheet];
        // A shared formula is told from where its cells are, so one that moves is shared no longer.
        let formulas = sheet.formulas();
        let moving: Vec<_> = formulas
            .iter()
            .filter(|it| it.cell.at.0 > self.list.bottom)
            .filter_map(|it| it.shared)
            .collect();
        for formula in formulas.iter().filter(|it| it.shared.is_some_and(|id| moving.contains(&id)))
        {
            sheet.rewrite(formula, &formula.text);
        }
        let moved = |it: &xml::Element, name: &str| {
            Some(it.with(&[(name, Some(&self.areas(&it.get(name)?, false)))]))
        };
        for (number, row) in sheet.rows.split_off(&(self.list.bottom + 1)) {
            let row = xml::replace(&xml::replace(&row, "f", |it| moved(it, "ref")), "c", |it| {
                moved(it, "r")
            });
            let number = self.row(number);
            sheet.rows.insert(
                number,
                xml::replace(&row, "row", |it| Some(it.with(&[("r", Some(&number.to_string()))]))),
            );
        }
        sheet.tail = xml::replace(&self.anchors(&sheet.tail), "rowBreaks", |list| {
            let moved = |it: &xml::Element| {
                Some(it.with(&[("id", Some(&self.row(it.number("id")?).to_string()))]))
            };
            Some(xml::replace(list.whole, "brk", moved))
        });
        for (_, area) in book.touched.iter_mut().filter(|it| it.0 == self.sheet) {
            (area.top, area.bottom) = (self.row(area.top), self.row(area.bottom));
        }
        for part in
            [book.on_sheet(self.sheet, "drawing")?, book.on_sheet(self.sheet, "vmlDrawing")?]
                .concat()
        {
            book.change(&part, |text| self.anchors(text))?;
        }
        book.drop_calculation_chain()
    }
}

/// Changes every formula, wherever it is. `change` is also given its sheet's name and its cell.
pub fn change_formulas(
    book: &mut Book,
    change: impl Fn(&str, Option<&str>, Option<At>) -> String,
) -> Result<(), Unread> {
    let within = |text: &str, names: &[&str], home: Option<&str>| {
        names.iter().fold(text.to_owned(), |text, name| {
            xml::replace(&text, name, |it| {
                let old = Some(it.text()).filter(|_| !it.inner.contains('<'))?;
                Some(change(&old, home, None))
                    .filter(|new| *new != old)
                    .map(|new| it.with_text(&new))
            })
        })
    };
    for number in 0..book.sheets.len() {
        let (name, sheet) = (book.sheets[number].name.clone(), &mut book.sheets[number]);
        let formulas = sheet.formulas();
        let changed: Vec<_> =
            formulas.iter().map(|it| change(&it.text, Some(&name), Some(it.cell.at))).collect();
        let both = || formulas.iter().zip(&changed);
        let unshared: std::collections::HashSet<_> =
            both().filter(|(old, new)| old.text != **new).filter_map(|it| it.0.shared).collect();
        for (old, new) in both().filter(|(old, new)| {
            old.text != **new || old.shared.is_some_and(|id| unshared.contains(&id))
        }) {
            sheet.rewrite(old, new);
        }
        let tail = within(&sheet.tail, &FORMULAS, Some(&name));
        sheet.is_changed |= tail != sheet.tail;
        sheet.tail = tail;
        for table in book.on_sheet(number, "table")? {
            book.change(&table, |text| within(text, &FORMULAS, Some(&name)))?;
        }
    }
    for chart in book.parts_like("/charts/chart") {
        book.change(&chart, |text| within(text, &FORMULAS, None))?;
    }
    book.change(&book.main.clone(), |text| within(text, &["definedName"], None))
}
