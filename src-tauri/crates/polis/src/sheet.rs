//! Which file is which, what each should say, and what can be learnt from each.

use city_protocol::{
    amendment::{Amendment, AmendmentStatus},
    lesson::{Guardrail, Lesson},
    routing::Availability,
    task::TaskState,
};
use city_rules::{routing::Formula, task::Outside};
use serde::{Deserialize, Serialize};

use crate::{
    Flaw,
    document::Document,
    format::{
        amendment,
        card::Card,
        config,
        contract::{self, Contract},
        lesson,
        pages::{self, Index, Review, Status},
        reservations::{self, Row},
        stats::Stats,
        token,
    },
    yaml::{self, Yaml},
};

pub const CONSTITUTION: &str = "CONSTITUTION.md";
pub const CHRONICLE: &str = "chronicle.md";
pub const CONFIG: &str = "polis.yml";
const README: &str = include_str!("../../../../templates/ledger/README.md");

/// In the order in which they are taken in: a citizen comes before what names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Config,
    Constitution,
    Card,
    Status,
    Contract,
    Lesson,
    Guardrail,
    Amendment,
    Reservations,
    Review,
    Inbox,
    Journal,
    Stats,
    Index,
    Readme,
}

const SINGLE: [(Kind, &str); 6] = [
    (Kind::Config, CONFIG),
    (Kind::Constitution, CONSTITUTION),
    (Kind::Reservations, "reservations.yml"),
    (Kind::Stats, "contracts/routing_stats.yml"),
    (Kind::Index, "index.md"),
    (Kind::Readme, "README.md"),
];

const OF_CITIZEN: [(Kind, &str); 4] = [
    (Kind::Card, "capability_card.yml"),
    (Kind::Status, "status.md"),
    (Kind::Inbox, "inbox.md"),
    (Kind::Journal, "journal.md"),
];

/// A record, whichever folder its file is in. `id` is empty for one of which there is only one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub kind: Kind,
    pub id: String,
}

impl Key {
    pub fn new(kind: Kind, id: impl ToString) -> Self {
        Self { kind, id: id.to_string() }
    }

    /// None for a file that is no part of the ledger.
    pub fn of(path: &str) -> Option<Self> {
        let kind_of = |table: &[(Kind, &str)], name| Some(table.iter().find(|it| it.1 == name)?.0);
        let parts: Vec<_> = path.split('/').collect();
        let kind = match parts[..] {
            ["citizens", citizen, name] => {
                return Some(Self::new(kind_of(&OF_CITIZEN, name)?, citizen));
            }
            ["contracts", "open" | "settled" | "abandoned", _] => Kind::Contract,
            ["lessons", _, ..] => Kind::Lesson,
            ["guardrails", _] => Kind::Guardrail,
            ["reviews", _] => Kind::Review,
            ["amendments", "proposed" | "ratified", _] => Kind::Amendment,
            _ => return Some(Self::new(kind_of(&SINGLE, path)?, "")),
        };
        let stem =
            parts.last()?.strip_suffix(".md").filter(|it| !it.eq_ignore_ascii_case("readme"))?;
        Some(Self::new(kind, if kind == Kind::Review { stem.to_owned() } else { token(stem) }))
    }

    /// Where it is, if that never changes.
    pub fn fixed_path(&self) -> Option<String> {
        let name_in =
            |table: &[(Kind, &'static str)]| Some(table.iter().find(|it| it.0 == self.kind)?.1);
        let of_citizen = name_in(&OF_CITIZEN).map(|name| format!("citizens/{}/{name}", self.id));
        of_citizen.or(name_in(&SINGLE).map(str::to_owned))
    }
}

/// The files that a new ledger has, with those of its first citizen.
pub fn first_files(citizen: Option<&str>) -> Vec<String> {
    let own = citizen.iter().flat_map(|id| OF_CITIZEN.map(|(kind, _)| Key::new(kind, id)));
    let single = SINGLE.iter().map(|it| it.1).chain([CHRONICLE]).map(str::to_owned);
    single.chain(own.filter_map(|key| key.fixed_path())).collect()
}

/// What the journal says that one file should hold.
#[derive(Debug, Clone, PartialEq)]
pub enum Sheet {
    Config(Formula),
    Constitution(String),
    Card(Box<Card>),
    Status(Status),
    Contract(Box<Contract>),
    Lesson(Box<Lesson>),
    Guardrail(Box<Guardrail>),
    Amendment(Box<Amendment>),
    Reservations(Vec<Row>),
    Review(Box<Review>),
    /// An inbox or a journal.
    Listing(Vec<String>),
    Stats(Stats),
    Index(Index),
    Readme,
}

impl Sheet {
    /// A file keeps the name that it has, and a lesson its folder too.
    pub fn path(&self, key: &Key, was: Option<&str>) -> String {
        let folder = match self {
            Self::Contract(contract) => format!("contracts/{}", contract.state()),
            Self::Amendment(it) => match it.status {
                AmendmentStatus::Ratified | AmendmentStatus::Repealed => "amendments/ratified",
                _ => "amendments/proposed",
            }
            .to_owned(),
            Self::Lesson(lesson) => match was {
                Some(was) => return was.to_owned(),
                None => format!(
                    "lessons/{}",
                    lesson.tags.first().map_or("general".into(), |it| token(it))
                ),
            },
            Self::Guardrail(_) => "guardrails".to_owned(),
            Self::Review(_) => "reviews".to_owned(),
            _ => return key.fixed_path().unwrap_or_default(),
        };
        match was.and_then(|was| was.rsplit_once('/')) {
            Some((_, name)) => format!("{folder}/{name}"),
            None => format!("{folder}/{}.md", key.id),
        }
    }

    /// The file's new text, which keeps all of `was` that is not the journal's to say.
    pub fn over(&self, key: &Key, was: Option<&str>) -> String {
        match self {
            Self::Config(formula) => was.map_or_else(|| config::over(formula, None), str::to_owned),
            Self::Constitution(text) => was
                .filter(|was| was.trim() == text.trim())
                .map_or(format!("{text}\n"), str::to_owned),
            Self::Card(card) => card.over(was),
            Self::Status(status) => status.over(&key.id, was),
            Self::Contract(contract) => contract.over(was),
            Self::Lesson(lesson) => lesson::lesson_over(lesson, was),
            Self::Guardrail(guardrail) => lesson::guardrail_over(guardrail, was),
            Self::Amendment(it) => amendment::over(it, was),
            Self::Reservations(rows) => reservations::over(rows, was),
            Self::Review(review) => review.text(&key.id),
            Self::Listing(items) => {
                let file_type = if key.kind == Kind::Inbox { "inbox" } else { "journal" };
                pages::listing(file_type, &key.id, items, was)
            }
            Self::Stats(stats) => yaml::plain(&Yaml::of(stats.fields())),
            Self::Index(index) => index.over(was),
            Self::Readme => was.unwrap_or(README).to_owned(),
        }
    }
}

/// What a file claims.
#[derive(Debug)]
pub enum Reading {
    Formula(Formula),
    Constitution(String),
    Card(Box<Card>),
    Status(Availability),
    /// `stranger` is whether it gives the time of its opening, and the core never wrote it.
    Contract {
        file: Box<Outside>,
        stranger: bool,
    },
    Lesson(Box<Lesson>),
    Guardrail(Box<Guardrail>),
    Amendment(Box<Amendment>),
    Reservations(Vec<Row>),
    /// Nothing is ever taken from this sort of file.
    Nothing,
}

impl Reading {
    pub fn of(key: &Key, path: &str, text: &str) -> Result<Self, Flaw> {
        fn id<Id: std::str::FromStr<Err = String>>(key: &Key) -> Result<Id, Flaw> {
            key.id.parse().map_err(Flaw::new)
        }
        Ok(match key.kind {
            Kind::Config => Self::Formula(config::read(text)?),
            Kind::Constitution => Self::Constitution(text.trim().to_owned()),
            Kind::Card => Self::Card(Card::read(&key.id, text)?.into()),
            Kind::Status => Self::Status(Status::read(text)?),
            Kind::Contract => {
                let folder = path.split('/').nth(1).and_then(|folder| folder.parse().ok());
                let file =
                    contract::read(id(key)?, folder.unwrap_or(TaskState::Open), text)?.into();
                let front = Document::read(text)?.front;
                Self::Contract {
                    file,
                    stranger: front.get("opened_at").time().is_some() && !front.has("verified"),
                }
            }
            Kind::Lesson => Self::Lesson(lesson::read_lesson(id(key)?, text)?.into()),
            Kind::Guardrail => Self::Guardrail(lesson::read_guardrail(id(key)?, text)?.into()),
            Kind::Amendment => Self::Amendment(amendment::read(id(key)?, text)?.into()),
            Kind::Reservations => Self::Reservations(reservations::read(text)?),
            Kind::Index => Document::read(text).and(Ok(Self::Nothing))?,
            Kind::Review | Kind::Inbox | Kind::Journal | Kind::Stats | Kind::Readme => {
                Self::Nothing
            }
        })
    }
}
