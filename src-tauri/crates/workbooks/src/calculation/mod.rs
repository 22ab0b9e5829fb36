//! Works out again the formulas that edits reach. One that cannot be worked out loses its result, as
//! do all that read it, so that no program shows an old result as current.

mod engine;
mod pivots;
mod readers;
mod texts;

use std::collections::HashMap;

use city_documents::{Refusal, Unread};

use self::readers::Readers;
use crate::{
    area::Area,
    book::Book,
    formula::resolving::{Resolved, Resolver},
    sheet::{Formula, Value},
    xml,
};

const EXAMPLES: usize = 8;
/// What follows `calcPr` in a workbook, in order.
const AFTER_CALCULATION: [&str; 10] = [
    "oleSize",
    "customWorkbookViews",
    "pivotCaches",
    "smartTagPr",
    "smartTagTypes",
    "webPublishing",
    "fileRecoveryPr",
    "webPublishObjects",
    "extLst",
    "workbook",
];

struct Job {
    sheet: usize,
    formula: Formula,
    resolved: Resolved,
    has_result: bool,
}

impl Job {
    fn area(&self) -> Area {
        self.formula.fills.unwrap_or(Area::cell(self.formula.cell.at))
    }

    fn key(&self) -> (usize, (u32, u32)) {
        (self.sheet, self.formula.cell.at)
    }
}

/// Whether a library may have written this for want of a result.
fn is_stand_in(value: &Value) -> bool {
    *value == Value::Number(0.0) || *value == Value::Text(String::new())
}

pub fn has_result(book: &Book, formula: &Formula) -> bool {
    formula.cell.value != Value::Blank && !(book.has_stand_ins && is_stand_in(&formula.cell.value))
}

fn jobs(book: &Book, resolver: &mut Resolver) -> Vec<Job> {
    let is_hiding = |sheet: &crate::sheet::Sheet| {
        sheet.rows.values().any(|it| xml::first(it, "row").is_some_and(|it| it.is_on("hidden")))
    };
    let mut hides = HashMap::new();
    let mut jobs = Vec::new();
    for (number, sheet) in book.sheets.iter().enumerate() {
        for formula in sheet.formulas() {
            let mut resolved = resolver.resolve(&formula.text, number, formula.cell.at);
            let mut sheets = resolved.reads.iter().map(|it| it.0).filter(|_| resolved.has_subtotal);
            if sheets.any(|it| *hides.entry(it).or_insert_with(|| is_hiding(&book.sheets[it]))) {
                resolved.obstacle = Some("it leaves filtered rows out".to_owned());
            } else if formula.fills.is_some_and(|area| !area.is_cell()) {
                resolved.obstacle = Some("it fills several cells".to_owned());
            }
            if book.rounds_as_shown {
                resolved.obstacle =
                    Some("the workbook rounds each result as it is shown".to_owned());
            }
            resolved.roams |= formula.text.is_empty();
            jobs.push(Job {
                sheet: number,
                has_result: has_result(book, &formula),
                formula,
                resolved,
            });
        }
    }
    jobs
}

pub fn run(book: &mut Book) -> Result<(), Refusal> {
    let mut resolver = Resolver::of(book)?;
    let jobs = jobs(book, &mut resolver);
    let mut due = Readers::new(&jobs);
    due.spread(book.touched.clone());
    due.add(|job| job.resolved.roams || (!job.has_result && book.sheets[job.sheet].is_changed));
    let changed: Vec<_> =
        due.all().map(|job| (job.sheet, job.area())).chain(book.touched.clone()).collect();
    let pivots = pivots::outdate(book, &mut resolver, &changed)?;
    due.spread(pivots.clone());
    if !pivots.is_empty() {
        due.add(|job| job.formula.text.contains("GETPIVOTDATA"));
    }

    // Those without a result may be read, and a subtotal must know another when it meets one.
    let has_subtotal = due.all().any(|job| job.resolved.has_subtotal);
    let is_needed = |job: &Job| {
        !job.has_result
            || (has_subtotal && job.resolved.has_subtotal && job.resolved.obstacle.is_none())
    };
    let any_due = due.reached.contains(&true);
    let wanted = jobs
        .iter()
        .zip(&due.reached)
        .filter(|(job, is_due)| **is_due || (any_due && is_needed(job)));
    let wanted: Vec<_> = wanted.map(|it| it.0).collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let failed = |why| {
        Refusal::new(format!("its formulas could not be calculated ({why})"), "Tell the owner.")
    };
    let results = engine::results(book, &mut resolver, &wanted).map_err(failed)?;
    let results = wanted
        .iter()
        .zip(results)
        .map(|(job, result)| (job.key(), job.resolved.obstacle.clone().map_or(result, Err)));
    let results: HashMap<_, _> = results.collect();

    let mut stale = Readers::new(&jobs);
    stale.add(|job| results.get(&job.key()).is_some_and(Result::is_err));
    let has_stale = !pivots.is_empty() || stale.reached.contains(&true);
    stale.spread(pivots);
    stale.add(|job| has_stale && job.resolved.roams);

    let mut report = Report::default();
    for (number, job) in jobs.iter().enumerate().filter(|(number, _)| due.reached[*number]) {
        let (sheet, cell) = (&mut book.sheets[job.sheet], &job.formula.cell);
        let place = sheet.place(cell.at);
        match results.get(&job.key()) {
            Some(Ok(value)) if !stale.reached[number] => {
                report.has_zero |= is_stand_in(value);
                if !job.has_result || differs(value, &cell.value) {
                    sheet.put(cell, value);
                    report.add(&place.to_string(), value);
                }
            }
            result => {
                let why = result
                    .and_then(|it| it.as_ref().err())
                    .map_or("it reads a stale cell", String::as_str);
                report.stale.push(format!("{place} ({why})"));
                let rows: Vec<_> =
                    sheet.rows.range(job.area().top..=job.area().bottom).map(|it| *it.0).collect();
                for row in rows {
                    for cell in sheet
                        .cells(row)
                        .iter()
                        .filter(|it| job.area().holds(it.at) && it.value != Value::Blank)
                    {
                        sheet.put(cell, &Value::Blank);
                    }
                }
            }
        }
    }
    if !report.stale.is_empty() || (book.has_stand_ins && report.has_zero) {
        let is_left = |(job, is_due): (&Job, &bool)| {
            !is_due && !job.has_result && job.formula.cell.value != Value::Blank
        };
        ask_for_calculation(book, !jobs.iter().zip(&due.reached).any(is_left))?;
    }
    report.tell(book);
    Ok(())
}

fn differs(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Number(new), Value::Number(old)) => (new - old).abs() > old.abs() * 1e-14,
        _ => new != old,
    }
}

/// Excel then calculates when it opens the file. Libraries ask for that too, and write a zero for each
/// result; that a calculation was begun tells our reader that these zeros are true.
fn ask_for_calculation(book: &mut Book, are_zeros_true: bool) -> Result<(), Unread> {
    book.change(&book.main.clone(), |text| {
        let mut text = text.to_owned();
        if xml::first(&text, "calcPr").is_none()
            && let Some(next) = AFTER_CALCULATION.iter().find_map(|name| xml::first(&text, name))
        {
            let is_root = next.whole.trim_end().ends_with("workbook>");
            let (at, new) = (
                if is_root { next.within.end } else { next.at.start },
                xml::prefixed("<calcPr/>", next.prefix()),
            );
            text.insert_str(at, &new);
        }
        let settings =
            [("fullCalcOnLoad", Some("1")), ("calcCompleted", are_zeros_true.then_some("0"))];
        xml::replace(&text, "calcPr", |it| Some(it.with(&settings)))
    })
}

#[derive(Default)]
struct Report {
    results: Vec<String>,
    errors: Vec<String>,
    stale: Vec<String>,
    has_zero: bool,
}

impl Report {
    fn add(&mut self, place: &str, value: &Value) {
        match value {
            Value::Error(error) => self.errors.push(format!("{place} is {error}")),
            Value::Number(number) => self.results.push(format!("{place} = {number}")),
            Value::Truth(truth) => self.results.push(format!("{place} = {truth}")),
            Value::Text(text) => self
                .results
                .push(format!("{place} = “{}”", String::from_iter(text.chars().take(40)))),
            Value::Blank | Value::Shared(_) => {}
        }
    }

    fn tell(mut self, book: &mut Book) {
        // Totals come last, and matter most.
        self.results.reverse();
        for (what, all) in [
            ("Calculated", self.results),
            ("Formulas that give an error", self.errors),
            ("Stale, with no result until Excel opens the file", self.stale),
        ] {
            let more =
                all.len().checked_sub(EXAMPLES + 1).map(|it| format!(" and {} more", it + 1));
            if !all.is_empty() {
                book.note(format!(
                    "{what}: {}{}.",
                    all[..all.len().min(EXAMPLES)].join(", "),
                    more.unwrap_or_default()
                ));
            }
        }
    }
}
