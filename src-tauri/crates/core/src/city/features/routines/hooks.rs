//! Runs what is due, shapes a register's turns, and tells the owner what came of it all.

use city_protocol::commands::{Command, Declaration, RegisterFill};
use city_rules::{
    routine::Standing,
    text::{cut, one_line},
};
use city_store::database::Mail;
use jiff::tz::TimeZone;

use super::{Memory, arrivals, folders, is_approved, problem, registers, running, runs, table};
use crate::city::features::prelude::*;

const MAX_NAME_CHARS: usize = 80;
const MAX_DETAIL_CHARS: usize = 400;

pub struct RoutinesFeature;

impl Feature for RoutinesFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        registers::settle_tasks(city)?;
        let (now, zone) = (city.now(), TimeZone::system());
        let ids: Vec<_> = running(city)?.map(|it| it.id.clone()).collect();
        city.own_mut::<Memory>().keep_only(&ids);
        let mut next = Vec::new();
        for id in &ids {
            let routine = city.recorded()?.routines.get(id)?;
            if routine.plan.folder.is_some() {
                let routine = routine.clone();
                next.extend(logged(arrivals::tend(city, &routine)).flatten());
            } else if let Some(due) = routine.due(now, &zone) {
                let routine = routine.clone();
                runs::run_when_due(city, &routine, due)?;
            }
            next.extend(city.recorded()?.routines.get(id)?.next(now, &zone));
        }
        // No event marks the day on which a date comes near.
        let today = zone.to_datetime(now.into()).date();
        if !ids.is_empty() && city.own_mut::<Memory>().turn_to(today) {
            city.mark_changed(Topic::Routines, None);
        }
        Ok(next.into_iter().min())
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let routines = city.recorded()?.routines.iter();
        let all = routines.flat_map(|it| [hold_up(city, it), result(city, it), dates(city, it)]);
        Ok(all.flatten().collect())
    }

    /// A demo ends with its window, whatever it has set.
    fn keeps_watch(&self, city: &CityView) -> Result<bool> {
        Ok(!city.files().city().demo && running(city)?.next().is_some())
    }

    /// Nobody watches a register's agent read files from strangers, so it can change nothing.
    fn reach(&self, city: &CityView, reach: &mut Reach) -> Result<()> {
        if registers::filled_in(city, reach.conversation)?.is_some() {
            reach.make_read_only();
        }
        Ok(())
    }

    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        let conversation = outfit.conversation;
        if conversation.task().is_some()
            && registers::filled_in(city, Some(conversation))?.is_none()
        {
            outfit.withheld.extend(Declaration::find(RegisterFill::NAME)?.tool);
        }
        Ok(())
    }

    fn postscript(&self, city: &mut Effects, mail: &Mail) -> Result<Option<String>> {
        let register = registers::filled_in(city, Some(&mail.conversation))?;
        let told = |it: &Standing| {
            let context = json!({ "columns": it.plan.columns, "files": registers::left(it) });
            render("routines/fill.md", context)
        };
        register.filter(|it| folders::is_had_by(city, &it.plan, &mail.to)).map(told).transpose()
    }
}

fn about(routine: &Standing, said: &str) -> String {
    let name = cut(&one_line(&routine.plan.text), MAX_NAME_CHARS);
    cut(format!("“{name}” {}", one_line(said)).trim_end(), MAX_DETAIL_CHARS)
}

fn hold_up(city: &CityView, routine: &Standing) -> Option<Pending> {
    let (id, text) = (&routine.id, routine.plan.text.to_string());
    let (kind, title, detail) = match () {
        () if routine.proposed_in.is_some() => ("proposal", "The chair proposes a routine", text),
        () if routine.paused => return None,
        () if !is_approved(city, routine) => {
            ("routine", "A routine from elsewhere waits to be resumed", text)
        }
        () => (
            "routine",
            "A routine could not run",
            problem(city, routine)?.message_for_owner().to_owned(),
        ),
    };
    let key = format!("{kind}:{id}:{}", routine.count);
    Some(Pending::about(Matter::Routine(id.clone()), key, title, detail))
}

fn result(city: &CityView, routine: &Standing) -> Option<Pending> {
    let ended = runs::result(city, routine)?;
    let (id, key) = (routine.id.clone(), format!("result:{}:{}", routine.id, ended.number));
    if !routine.is_register() {
        return Some(Pending::about(
            Matter::Routine(id),
            key,
            ended.title,
            about(routine, &ended.said),
        ));
    }
    // One word is enough for all the runs that a large folder takes.
    let detail = about(routine, &table::summary(city, routine)?);
    Some(Pending::about(Matter::Register(id), key, "A register has been filled in", detail))
}

fn dates(city: &CityView, routine: &Standing) -> Option<Pending> {
    let coming = table::coming(city, routine);
    let (last, _) = coming.last_key_value()?;
    let title = match coming.len() {
        1 => "A date is coming up".to_owned(),
        count => format!("{count} dates are coming up"),
    };
    let key = format!("dates:{}:{}", routine.id, last.split(':').take(2).collect::<String>());
    let said = coming.values().take(3).cloned().collect::<Vec<_>>().join(" ");
    Some(Pending::about(Matter::Register(routine.id.clone()), key, &title, about(routine, &said)))
}
