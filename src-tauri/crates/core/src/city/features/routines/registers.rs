//! A register's commands, and the end of each task in which its files are read.

use city_protocol::{
    Note, RoutineId,
    commands::Returns,
    committee::{Lapse, Verdict},
    document::Exported,
    register::{Cell, CellState, Column, CorrectCell, FillRow, Register, RowFilled, SaveRegister},
    task::TaskStatus,
};
use city_rules::{
    routine::{Cells, Event, FileState, Standing},
    task,
    text::{cut, one_line},
};

use super::{Memory, folders, runs, shown, table, workbook};
use crate::{city::features::prelude::*, exports};

const MAX_REASON_CHARS: usize = 200;

/// The register whose task has this conversation.
pub fn filled_in<'a>(
    city: &'a CityView,
    conversation: Option<&ConversationId>,
) -> Result<Option<&'a Standing>> {
    let Some(task) = conversation.and_then(ConversationId::task) else { return Ok(None) };
    Ok(city.recorded()?.routines.filled_in(&task))
}

/// The files of its task that have no row yet.
pub fn left(register: &Standing) -> Vec<String> {
    register.taken().map(|(path, _)| path.clone()).collect()
}

/// The core has checked each cell, so a task is over once it is handed in. So is one whose agent
/// will not hand it in, since the register would otherwise stand still.
pub fn settle_tasks(city: &mut Effects) -> Result<()> {
    let recorded = city.recorded()?;
    let registers = recorded.routines.iter().filter(|it| it.is_register());
    let settled = registers.filter_map(|register| {
        let task = recorded.tasks.get(register.task()?)?;
        let is_silent = task.waiting.as_ref()?.lapse == Some(Lapse::NoCall);
        (task.status == TaskStatus::Submitted || is_silent).then(|| {
            let result = if left(register).is_empty() { Verdict::Pass } else { Verdict::Fail };
            task::Event::Settled { task_id: task.id.clone(), result, settlement: None, owner: None }
        })
    });
    settled.collect::<Vec<_>>().into_iter().try_for_each(|event| city.enter(&Actor::Core, event))
}

pub fn end_task(city: &mut Effects, id: &RoutineId) -> Result<()> {
    let register = city.recorded()?.routines.register(id).ok();
    let task = register.filter(|it| runs::is_under_way(city, it)).and_then(Standing::task).cloned();
    let Some(task_id) = task else { return Ok(()) };
    let reason = "Its register was removed.".parse().map_err(Error::internal)?;
    city.enter(&Actor::Owner, task::Event::Abandoned { task_id, reason })
}

pub fn show(city: &CityView, id: &RoutineId) -> Result<Register> {
    let register = city.recorded()?.routines.register(id)?;
    let table::Table { rows, unread, waiting, totals } = table::of(city, register);
    let task_id = register.task().filter(|_| runs::is_under_way(city, register)).cloned();
    let (routine, looking) = (shown(city, register), city.own::<Memory>().is_looking(id));
    Ok(Register { routine, rows, unread, waiting, task_id, looking, totals })
}

fn column<'a>(register: &'a Standing, name: &str) -> Result<&'a Column> {
    let columns = &register.plan.columns;
    columns.iter().find(|it| it.name.to_lowercase() == name.to_lowercase()).ok_or_else(|| {
        let names: Vec<_> = columns.iter().map(|it| &*it.name).collect();
        let message = format!("The register has no column “{}”.", cut(name, 80));
        Error::new(Code::InvalidInput, message, format!("Use: {}.", names.join(", ")))
    })
}

/// The register of the caller's task, and that task's files that are still as they were given.
fn given<'a>(
    city: &'a CityView,
    caller: &Caller,
    named: Option<&RoutineId>,
) -> Result<(&'a Standing, Vec<&'a String>)> {
    let recorded = city.recorded()?;
    let is_meant = |register: &&Standing| {
        let task = register.task().and_then(|id| recorded.tasks.get(id));
        let is_theirs = task.is_some_and(|task| {
            let own = ConversationId::of_task(&task.id);
            let is_within = caller.conversation.as_ref().is_none_or(|it| *it == own);
            !task.is_over() && task.owner.as_ref() == caller.actor.agent() && is_within
        });
        register.is_register()
            && is_theirs
            && named.is_none_or(|id| *id == register.id)
            && folders::is_had_by(city, &register.plan, &caller.slug())
    };
    let register = recorded.routines.iter().find(is_meant).ok_or_else(|| {
        let hint = "Only its agent fills one in, in the task for that. The owner corrects cells.";
        Error::new(Code::Forbidden, "You have no register to fill in now.", hint)
    })?;
    let files = register.files.present().filter(|(_, file)| {
        register.took_last(file) && !matches!(file.state, FileState::Waiting | FileState::Unread(_))
    });
    Ok((register, files.map(|(path, _)| path).collect()))
}

fn filled(register: &Standing, problems: Vec<String>) -> RowFilled {
    let left = left(register);
    let next = match (problems.is_empty(), left.is_empty()) {
        (false, _) => {
            "Those cells are marked for the owner. To mend them, send the whole row again."
        }
        (true, false) => "Go on with the files that are left.",
        (true, true) => "That was all. End your turn by calling `task_submit`.",
    };
    RowFilled { problems, left, next: next.to_owned() }
}

pub fn fill(
    city: &mut Effects,
    caller: &Caller,
    FillRow { routine_id, file, cells, skip }: FillRow,
    reply: Returns<RowFilled>,
) -> Result<Reply> {
    let (register, files) = given(city, caller, routine_id.as_ref())?;
    let Some(file) = file else { return reply.with(filled(register, Vec::new())).map(Reply::Now) };
    let folder = folders::of(city, &register.plan)?;
    let mounts = vec![folder.mount];
    let not_given = |file: &str| {
        let message =
            format!("`{}` is not one of this task's files, or has changed.", cut(file, 300));
        Error::new(Code::NotFound, message, "Leave `file` out to be told which are left.")
    };
    let place = city_mounts::locate::locate(&mounts, &file);
    let named = place.map(|it| format!("{}/{}", it.mount.name, it.within.replace('\\', "/")));
    // A prompt shows a name with a line break in it on one line.
    let is_it = |path: &&String| named.iter().any(|it| one_line(it) == one_line(path));
    let path = files.iter().copied().find(|it| ***it == *file);
    let path =
        path.or_else(|| files.iter().copied().find(is_it)).ok_or_else(|| not_given(&file))?;
    if cells.is_empty() && skip.is_none() {
        let hint = "Give its `cells`, or say in `skip` why it should have no row.";
        return Err(Error::new(Code::InvalidInput, "`cells` is missing.", hint));
    }
    let cells =
        cells.into_iter().map(|it| Ok((column(register, &it.column)?.name.to_string(), it)));
    let cells = cells.collect::<Result<BTreeMap<_, _>>>()?;
    let skip = skip.filter(|_| cells.is_empty()).map(|it| cut(&one_line(&it), MAX_REASON_CHARS));

    let (id, columns, path) = (register.id.clone(), register.plan.columns.clone(), path.clone());
    let (reader, file) = (city.library().reader(mounts), path.clone());
    let check = move || {
        let checked = columns.iter().filter_map(|Column { name, holds }| {
            Some((name.to_string(), reader.check_cell(&path, *holds, cells.get(&**name)?)))
        });
        Ok(checked.collect::<Cells>())
    };
    staged(caller, check, move |city, caller, cells| {
        let unfound = cells.iter().filter(|(_, cell)| cell.state == CellState::NotFound);
        let problems = unfound.map(|(name, cell)| format!("{name}: {}.", cell.problem)).collect();
        city.enact(caller, |city, _| match given(city, caller, Some(&id))?.1.contains(&&file) {
            true => Ok(Event::Filled { id: id.clone(), file, cells, skip }),
            false => Err(not_given(&file)),
        })?;
        reply.with(filled(city.recorded()?.routines.get(&id)?, problems)).map(Reply::Now)
    })
}

pub fn correct(city: &mut Effects, caller: &Caller, input: CorrectCell) -> Result<Cell> {
    let CorrectCell { routine_id: id, file, column: name, value } = input;
    let register = city.recorded()?.routines.register(&id)?;
    let folder = register.plan.folder.as_deref().unwrap_or_default();
    let mut paths = [file.to_string(), format!("{folder}/{file}")].into_iter();
    let (file, known) =
        paths.find_map(|it| Some((it.clone(), register.files.get(&it)?))).ok_or_else(|| {
            let message = format!("The register has no file `{}`.", cut(&file, 300));
            Error::new(Code::NotFound, message, "Write it as the register shows it.")
        })?;
    let column = column(register, &name)?.clone();
    let read = |value: Note| {
        let read = city_library::read_typed(column.holds, &value).map_err(|why| {
            let message = format!("“{}” was not saved: {why}.", cut(&value, 80));
            Error::new(Code::InvalidInput, message, "Write it that way, and try again.")
        })?;
        // An owner who mends only the figure means the same money.
        let currency = match read.currency.is_empty() && !read.value.is_empty() {
            true => table::cell(known, &column).currency,
            false => read.currency.clone(),
        };
        let agent_s = known.cells.get(&*column.name).map(Cell::said).unwrap_or_default();
        Ok::<_, Error>(Cell { state: CellState::Corrected, currency, read: agent_s, ..read })
    };
    let (cell, name) = (value.map(read).transpose()?, column.name.to_string());
    let corrected = Event::Corrected { id: id.clone(), file: file.clone(), column: name, cell };
    city.enact(caller, |_, _| Ok(corrected))?;
    let known = city.recorded()?.routines.get(&id)?.files.get(&file);
    Ok(known.map(|known| table::cell(known, &column)).unwrap_or_default())
}

pub fn save(city: &CityView, input: SaveRegister, reply: Returns<Exported>) -> Result<Reply> {
    let register = city.recorded()?.routines.register(&input.routine_id)?;
    let (title, rows) = (register.plan.text.clone(), workbook::rows(city, register));
    later(move || {
        let bytes = city_documents::xlsx(workbook::SHEET, &rows, false).map_err(|why| {
            let message = format!("It could not be made a workbook: {why}.");
            Error::new(Code::TooLarge, message, "Correct that cell, and save it again.")
        })?;
        let name = exports::file_name(&title, "Register", "xlsx");
        reply.with(exports::hand_over(name, &bytes, input.to.as_deref(), input.replace)?)
    })
}
