//! The commands about the city as a whole.

use city_protocol::{city::Overview, commands::WholeCall, frame::Event};

use crate::{
    city::{
        OpenCity,
        features::committees,
        pending::{self, Pending},
        setbacks,
        slow::Reply,
    },
    prelude::*,
};

pub fn answer_whole(city: &mut OpenCity, call: WholeCall) -> Result<Reply> {
    use WholeCall::*;
    let done = Nothing {};
    if matches!(call, CitiesCurrent(..) | CityResume(..) | UsageGet(..)) {
        city.refresh();
    }
    let OpenCity { base, turns, .. } = city;
    let now = match call {
        CitiesCurrent(_, reply) => reply.with(base.files.city().clone()),
        CitiesRename(input, reply) => {
            let renamed = base.files.rename(&input.name)?;
            base.tell_owner(Event::CitiesChanged);
            reply.with(renamed)
        }
        CitiesPrivate(input, reply) => reply.with(city.set_private(input.private)?),
        CityStatus(_, reply) => reply.with(overview(city).0),
        CityVerify(_, reply) => return setbacks::verify(city, reply),
        CityPause(_, reply) => turns.pause(base).and(reply.with(done)),
        CityResume(_, reply) => turns.resume(base).and(reply.with(done)),
        UsageGet(input, reply) => reply.with(turns.meter_mut().usage(base, &input)?),
        BudgetSet(input, reply) => {
            base.files.set_budget(&input)?;
            if input.turns.is_some() || input.tokens.is_some() || input.cost.is_some() {
                turns.meter_mut().forget_excused(base)?;
            }
            reply.with(turns.meter().status(base))
        }
        ChainAnswer(input, reply) => turns.answer_chain(base, &input).and(reply.with(done)),
    };
    now.map(Reply::Now)
}

pub fn overview(city: &mut OpenCity) -> (Overview, Vec<Pending>) {
    city.refresh();
    city.turns.meter_mut().turn_the_day(&city.base);
    setbacks::notice_shortened_journals(city);
    let (turns, faults, setbacks) = (&city.turns, setbacks::faults(city), setbacks::setbacks(city));
    let pending = pending::all(city, &setbacks, &faults);
    let overview = Overview {
        city: city.files.city().clone(),
        seat: turns.status(city, city.files.seat()),
        agents: city.files.agents().iter().map(|agent| turns.status(city, agent)).collect(),
        removed: city.files.removed().to_vec(),
        committees: committees::sitting(city.view()),
        permissions: turns.permissions(),
        faults,
        setbacks,
        paused: turns.meter().paused(city),
        budget: turns.meter().status(city),
        chains: turns.chains(city),
        pending: pending.iter().filter_map(Pending::as_matter).collect(),
        cage: city.hub.machine.host.known_cage(),
    };
    (overview, pending)
}
