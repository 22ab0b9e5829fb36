//! The way of every tool that changes files: past reservations and the owner, into a checkpoint.

use city_library::Prepared;
use city_protocol::{agent::ToolKind, city::Answer, commands::Returns, permission::Allowance};
use serde::Serialize;

use super::{changes, prelude::*, reservations};

/// `prepare` works the change out, off the writer's thread, and writes nothing.
pub fn write<T: Serialize + Send + 'static>(
    caller: &Caller,
    agent: Slug,
    reply: Returns<T>,
    prepare: impl FnOnce() -> Result<Prepared<T>> + Send + 'static,
) -> Result<Reply> {
    staged(caller, prepare, |city, caller, prepared| {
        reservations::refuse_held(city, caller, &agent, &prepared.paths)?;
        // An agent in a terminal or an editor is asked about by that, and the owner by nobody.
        if !caller.is_driven || !city.asks_before_changes(&agent) {
            return carry_out(city, caller, &agent, reply, prepared);
        }
        let allowance = allowance(city, caller, &prepared.paths);
        let answer = city.ask_permission(&agent, &prepared.title, &prepared.detail, allowance);
        let wait = move || match answer.blocking_recv() {
            Ok(Answer::Allow) => Ok(()),
            _ => Err(Error::new(
                Code::Forbidden,
                "The owner did not allow this, so nothing was changed.",
                "Carry on without it, and say so.",
            )),
        };
        staged(caller, wait, move |city, caller, ()| {
            reservations::refuse_held(city, caller, &agent, &prepared.paths)?;
            carry_out(city, caller, &agent, reply, prepared)
        })
    })
}

fn carry_out<T: Serialize + Send + 'static>(
    city: &CityView,
    caller: &Caller,
    agent: &Slug,
    reply: Returns<T>,
    Prepared { paths, write, .. }: Prepared<T>,
) -> Result<Reply> {
    let writing = changes::writing(city, agent, caller.conversation.as_ref());
    staged(caller, || writing.at(paths, write), |_, _, done| reply.with(done).map(Reply::Now))
}

/// The one mount that holds all of the paths, as for a runtime's own edit.
fn allowance(city: &CityView, caller: &Caller, paths: &[PathBuf]) -> Option<Allowance> {
    let mounts = city.reach(&caller.slug(), caller.conversation.as_ref());
    let mount_of = |path: &PathBuf| {
        let around = mounts.iter().map(|it| &it.target).filter(|it| path.starts_with(it));
        around.max_by_key(|it| it.iter().count())
    };
    let first = mount_of(paths.first()?)?;
    let place = first.to_str().filter(|_| paths.iter().all(|it| mount_of(it) == Some(first)))?;
    Some(Allowance { kind: ToolKind::Edit, place: place.to_owned() })
}
