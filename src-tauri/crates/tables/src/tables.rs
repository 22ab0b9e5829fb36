//! The tables that one query may read, and the connection that can do nothing else.

use std::{
    collections::BTreeSet,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use city_documents::{Tabulated, Unanswered};
use rusqlite::{
    Connection, ErrorCode, OpenFlags,
    config::DbConfig,
    hooks::{AuthAction, AuthContext, Authorization},
    limits::Limit,
};

use crate::{
    quoted, refused, some_of,
    sql::functions,
    store::{self, ABOUT, About},
    unique,
};

const MAX_TIME: Duration = Duration::from_secs(20);
const MAX_MEMORY: usize = 512 << 20;
const MAX_VALUE_BYTES: i32 = 4 << 20;

pub struct Known {
    /// As a query names it.
    pub name: String,
    pub path: String,
    pub about: About,
}

pub struct Tables {
    pub connection: Connection,
    pub known: Vec<Known>,
    pub gaps: Arc<functions::Gaps>,
    /// The names of each table and column that a statement has been allowed to read.
    read: Arc<Mutex<BTreeSet<(String, String)>>>,
}

impl Tables {
    /// SQLite can attach only ten files, so further files' tables are copied if they are `wanted`.
    pub fn open(files: &[Tabulated], wanted: impl Fn(&str) -> bool) -> Result<Self, Unanswered> {
        let main = files.first().filter(|it| it.is_main);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let path = main.map_or(Path::new(":memory:"), |it| &it.store);
        let connection = Connection::open_with_flags(path, flags).or(Err(Unanswered::Lost))?;
        let (known, gaps, read) = Default::default();
        let mut tables = Self { connection, known, gaps, read };
        tables.run(&format!(
            "PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = {MAX_MEMORY}; \
             PRAGMA mmap_size = {MAX_MEMORY}"
        ))?;
        for file in files {
            if file.is_main {
                let all = store::read(&tables.connection, "main")?.into_iter();
                let known = |about: About| Known {
                    name: about.name.clone(),
                    path: file.path.clone(),
                    about,
                };
                tables.known.extend(all.map(known));
            } else {
                tables.copy(file, &wanted)?;
            }
        }
        tables.confine().map_err(|cause| tables.refusal(&cause))?;
        Ok(tables)
    }

    fn run(&self, sql: &str) -> Result<(), Unanswered> {
        self.connection.execute_batch(sql).map_err(|cause| self.refusal(&cause))
    }

    fn copy(&mut self, file: &Tabulated, wanted: impl Fn(&str) -> bool) -> Result<(), Unanswered> {
        let attached = self.connection.execute("ATTACH ? AS other", [file.store.to_string_lossy()]);
        attached.or(Err(Unanswered::Lost))?;
        let all = store::read(&self.connection, "other")?;
        let stem = Path::new(&file.path).file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.trim().replace("sqlite_", "sqlite ");
        let is_alone = all.len() == 1;
        for about in all {
            let name = if is_alone { stem.clone() } else { format!("{stem}_{}", about.name) };
            let name = unique(&name, '_', self.known.iter().map(|it| it.name.as_str()));
            if wanted(&name) {
                let (copy, columns) = (format!("temp.{}", quoted(&name)), about.column_list());
                self.run(&format!(
                    "{}; INSERT INTO {copy} ({columns}) SELECT {columns} FROM other.{}",
                    about.create(&copy),
                    quoted(&about.name)
                ))?;
            }
            self.known.push(Known { name, path: file.path.clone(), about });
        }
        self.run("DETACH other")
    }

    fn confine(&mut self) -> rusqlite::Result<()> {
        let connection = &mut self.connection;
        functions::add(connection, &self.gaps)?;
        // Otherwise a misspelt "name" is taken for a string.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
        let until = Instant::now() + MAX_TIME;
        connection.progress_handler(10_000, Some(move || Instant::now() > until))?;
        let names: Vec<_> = self.known.iter().map(|it| it.name.clone()).collect();
        let read = self.read.clone();
        connection.authorizer(Some(move |asked: AuthContext<'_>| {
            let is_allowed = match asked.action {
                AuthAction::Select | AuthAction::Recursive => true,
                AuthAction::Function { function_name: name } => {
                    !["load_extension", "fts", "sqlite_"].iter().any(|it| name.starts_with(it))
                }
                AuthAction::Read { table_name, column_name } => {
                    let known = names.iter().find(|it| it.eq_ignore_ascii_case(table_name));
                    let mut read = read.lock().unwrap_or_else(PoisonError::into_inner);
                    read.extend(known.map(|name| (name.clone(), column_name.to_owned())));
                    // Counting the rows of a `WITH` is reported as reading no column of it.
                    let is_own = |it: &&str| table_name.to_lowercase().starts_with(it);
                    let own = ["sqlite_", "pragma_", "dbstat", ABOUT];
                    known.is_some() || (column_name.is_empty() && !own.iter().any(is_own))
                }
                _ => false,
            };
            if is_allowed { Authorization::Allow } else { Authorization::Deny }
        }))
    }

    /// Each table that has been read so far, with those of its columns that have.
    pub fn read(&self) -> Vec<(&Known, Vec<&store::Field>)> {
        let read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let tables = self.known.iter().filter(|table| read.iter().any(|it| it.0 == table.name));
        tables
            .map(|table| {
                let fields = table.about.fields.iter();
                (
                    table,
                    fields
                        .filter(|it| read.contains(&(table.name.clone(), it.name.clone())))
                        .collect(),
                )
            })
            .collect()
    }

    pub fn refusal(&self, cause: &rusqlite::Error) -> Unanswered {
        let only_reads = || {
            let hint = "Write one SELECT over the tables. Leave `sql` out to see them.";
            refused("it can only read the sheets' tables, in one statement", hint)
        };
        let why = match cause {
            rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
            rusqlite::Error::MultipleStatement => return only_reads(),
            other => other.to_string(),
        };
        match cause.sqlite_error_code() {
            Some(ErrorCode::OperationInterrupted) => {
                Unanswered::TooMuch(format!("it took over {} seconds", MAX_TIME.as_secs()))
            }
            Some(ErrorCode::OutOfMemory | ErrorCode::TooBig) => {
                Unanswered::TooMuch("it needs too much memory".to_owned())
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Unanswered::Lost,
            _ if why.contains("not authorized") || why.contains("prohibited") => only_reads(),
            _ => refused(why.chars().take(300).collect::<String>(), self.hint(&why)),
        }
    }

    fn hint(&self, why: &str) -> String {
        if why.starts_with("no such table") {
            return format!(
                "The tables are {}.",
                some_of(self.known.iter().map(|it| quoted(&it.name)), 40)
            );
        } else if why.starts_with("no such column") {
            let columns = |table: &Known| {
                let names = table.about.fields.iter().map(|it| quoted(&it.name));
                format!("{} has {}", quoted(&table.name), some_of(names, 40))
            };
            return format!(
                "{}. Text goes in 'single quotes'.",
                some_of(self.known.iter().map(columns), 6)
            );
        } else if why.contains(functions::NO_NUMBER) {
            return "Leave `sql` out to see the types. julianday() makes a number of a date."
                .into();
        }
        "The SQL is SQLite's. Names go in \"double quotes\", and a month is strftime('%Y-%m', date)."
            .to_owned()
    }
}
