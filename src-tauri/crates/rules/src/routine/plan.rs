//! Which plans can be kept, and how they are written down.

use city_protocol::routine::{RoutineKind, RoutinePlan};

use super::schedule::Schedule;
use crate::{limit::short, prelude::*, task::MAX_TITLE_CHARS};

const MAX_COLUMNS: usize = 20;
const MAX_NAME_CHARS: usize = 80;
/// The rest of a message is for the names of its files.
const MAX_TEXT_WITH_FILES: usize = 10_000;
const EVERY_FILE: &str = "file";

pub fn checked(mut plan: RoutinePlan) -> Result<RoutinePlan> {
    let is_register = plan.kind == RoutineKind::Register;
    let every = plan.every.trim().to_lowercase();
    let wants_files = is_register || every.trim_end_matches('s') == EVERY_FILE;
    if wants_files {
        (plan.every, plan.at) = (EVERY_FILE.to_owned(), String::new());
    } else {
        let schedule = Schedule::read(&plan.every, &plan.at)?;
        (plan.every, plan.at) = (schedule.days.to_string(), schedule.at());
    }
    let names = BTreeSet::from_iter(plan.columns.iter().map(|it| it.name.to_lowercase()));
    let fault = match plan.kind {
        _ if wants_files && plan.folder.is_none() => {
            Some(("`folder` is missing.", "Say in which folder the files are."))
        }
        _ if !wants_files && plan.folder.is_some() => Some((
            "A routine runs by the clock or when files arrive, and not both.",
            "Leave `folder` out, or give `every` as `file`.",
        )),
        RoutineKind::Register if plan.columns.is_empty() || plan.columns.len() > MAX_COLUMNS => {
            Some(("A register has 1 to 20 columns.", "Say what you want to know of each file."))
        }
        RoutineKind::Register if names.len() < plan.columns.len() => {
            Some(("Two columns have the same name.", "Give each a name of its own."))
        }
        _ if !is_register && !plan.columns.is_empty() => {
            Some(("Only a register has columns.", "Leave `columns` out."))
        }
        RoutineKind::Ask if plan.agents.len() > 1 => {
            Some(("A question goes to one agent.", "Name one, or none to ask the chair."))
        }
        RoutineKind::Task | RoutineKind::Register if wants_files && plan.agents.len() > 1 => {
            Some(("The files go to one agent.", "Name one that has the folder."))
        }
        RoutineKind::Task if !wants_files && !plan.agents.is_empty() => {
            Some(("A routine's task goes to the agent with the best record.", "Name no agent."))
        }
        RoutineKind::Committee if plan.agents.is_empty() || plan.done.is_empty() => Some((
            "A committee needs members, and a way to tell that it is done.",
            "Give both `agents` and `done`.",
        )),
        _ => None,
    };
    if let Some((message, hint)) = fault {
        return Err(Error::new(Code::InvalidInput, message, hint));
    }
    match plan.kind {
        RoutineKind::Task => short("text", &plan.text, MAX_TITLE_CHARS)?,
        RoutineKind::Register => short("text", &plan.text, MAX_NAME_CHARS)?,
        _ if wants_files => short("text", &plan.text, MAX_TEXT_WITH_FILES)?,
        _ => {}
    }
    plan.columns.iter().try_for_each(|it| short("columns", &it.name, MAX_NAME_CHARS))?;
    Ok(plan)
}
