//! A file's typed tables, as a SQLite file. A row's id is its number in the sheet.

use std::path::Path;

use city_documents::{Customs, Grid, Unanswered};
use rusqlite::{Connection, types::ValueRef};
use serde::{Deserialize, Serialize};

use crate::{
    finding::{self, Kind, Table, Value},
    quoted, refused, unique,
};

/// No sheet's table begins with a space.
pub const ABOUT: &str = " about";

#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    /// A CSV has none.
    pub sheet: Option<String>,
    pub first_column: u32,
    /// How many rows it has, and where it is.
    pub summary: String,
    /// For every query that reads the table.
    pub notes: Vec<String>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub has_time: bool,
    /// Whether it holds `9:00` and `10:30`, or `9` and `010`, which text puts in the wrong order.
    pub is_misordered: bool,
    pub currencies: Vec<String>,
    /// The one that tells each row's currency, if there are several.
    pub currency_column: Option<String>,
    /// For every query that reads the column.
    pub notes: Vec<String>,
}

impl Field {
    pub fn new(name: String, kind: Kind) -> Self {
        let (has_time, is_misordered, currencies, currency_column, notes) = Default::default();
        Self { name, kind, has_time, is_misordered, currencies, currency_column, notes }
    }

    pub fn type_name(&self) -> &'static str {
        match self.kind {
            Kind::Number => "number",
            Kind::Day if self.has_time => "date and time",
            Kind::Day => "date",
            Kind::Truth => "true or false",
            Kind::Text => "text",
        }
    }
}

impl About {
    pub fn create(&self, name: &str) -> String {
        let column = |field: &Field| match field.kind {
            Kind::Number | Kind::Truth => format!("{} NUMERIC", quoted(&field.name)),
            Kind::Day | Kind::Text => format!("{} TEXT", quoted(&field.name)),
        };
        let columns: Vec<_> = self.fields.iter().map(column).collect();
        format!("CREATE TABLE {name} ({})", columns.join(", "))
    }

    /// The row's id, and then each column.
    pub fn column_list(&self) -> String {
        let names = self.fields.iter().map(|field| quoted(&field.name));
        ["_rowid_".to_owned()].into_iter().chain(names).collect::<Vec<_>>().join(", ")
    }
}

/// Finds the tables in a file's sheets, and keeps them at `store`.
pub fn tabulate(grids: Vec<Grid>, customs: Customs, store: &Path) -> Result<(), Unanswered> {
    let sheet_of = |grid: &Grid| {
        let name = grid.name.as_deref().map_or("sheet", str::trim).replace('\0', "");
        // SQLite keeps such names for itself.
        if name.to_lowercase().starts_with("sqlite_") { format!("_{name}") } else { name }
    };
    let mut taken: Vec<_> = grids.iter().map(sheet_of).collect();
    let mut all = Vec::<Table>::new();
    for grid in grids {
        let sheet = sheet_of(&grid);
        let mut tables = finding::tables(grid, customs)?;
        for (index, table) in tables.iter_mut().enumerate() {
            let is_free = all.iter().all(|it| !it.about.name.eq_ignore_ascii_case(&sheet));
            table.about.name = match index == 0 && is_free {
                true => sheet.clone(),
                false => unique(&sheet, '_', taken.iter().map(String::as_str)),
            };
            taken.push(table.about.name.clone());
        }
        if let [first, others @ ..] = &mut tables[..]
            && !others.is_empty()
        {
            let count = others.len();
            first.about.notes.push(format!(
                "Its sheet has {count} more under headers of their own. Leave `sql` out to see them."
            ));
        }
        all.extend(tables);
    }
    if all.is_empty() {
        let hint = "A query reads workbooks and CSVs. Read any other file instead.";
        return Err(refused("it has no table", hint));
    }
    let folder = store.parent().ok_or(Unanswered::Lost)?;
    let draft = tempfile::NamedTempFile::new_in(folder).or(Err(Unanswered::Lost))?.into_temp_path();
    write(&all, &draft).or(Err(Unanswered::Lost))?;
    // Another query may have made the same store meanwhile, and have it open.
    draft.persist(store).or_else(|_| store.exists().then_some(()).ok_or(Unanswered::Lost))
}

fn write(tables: &[Table], path: &Path) -> rusqlite::Result<()> {
    let store = Connection::open(path)?;
    store.execute_batch("PRAGMA page_size = 32768; PRAGMA journal_mode = OFF; BEGIN")?;
    store.execute(&format!("CREATE TABLE {} (about BLOB)", quoted(ABOUT)), [])?;
    for Table { about, rows, values } in tables {
        let name = quoted(&about.name);
        store.execute(&about.create(&name), [])?;
        let marks = ", ?".repeat(values.len());
        let insert = format!("INSERT INTO {name} ({}) VALUES (?{marks})", about.column_list());
        let mut insert = store.prepare(&insert)?;
        for (index, number) in rows {
            insert.raw_bind_parameter(1, number)?;
            for (at, (column, field)) in (2_usize..).zip(values.iter().zip(&about.fields)) {
                match &column[*index] {
                    Value::Null => insert.raw_bind_parameter(at, ValueRef::Null),
                    Value::Number(number) => insert.raw_bind_parameter(at, number),
                    Value::Text(text) => insert.raw_bind_parameter(at, &**text),
                    Value::Day(day) if field.has_time && !day.has_time() => {
                        insert.raw_bind_parameter(at, format!("{day} 00:00:00"))
                    }
                    Value::Day(day) => insert.raw_bind_parameter(at, day.to_string()),
                }?;
            }
            insert.raw_execute()?;
        }
        let about = postcard::to_stdvec(about).or(Err(rusqlite::Error::InvalidQuery))?;
        store.execute(&format!("INSERT INTO {} VALUES (?)", quoted(ABOUT)), [about])?;
    }
    store.execute_batch("COMMIT")
}

/// The tables of the store that is open under this name.
pub fn read(connection: &Connection, schema: &str) -> Result<Vec<About>, Unanswered> {
    let sql = format!("SELECT about FROM {schema}.{}", quoted(ABOUT));
    let mut select = connection.prepare(&sql).or(Err(Unanswered::Lost))?;
    let rows = select.query_map([], |row| row.get::<_, Vec<u8>>(0)).or(Err(Unanswered::Lost))?;
    rows.map(|bytes| postcard::from_bytes(&bytes.ok()?).ok())
        .collect::<Option<_>>()
        .ok_or(Unanswered::Lost)
}
