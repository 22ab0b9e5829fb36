//! The commands about the city as a whole.

use city_protocol::{Nothing, Result, city::Overview, commands::WholeCall, frame::Event};
use serde_json::Value;

use crate::city::{
    OpenCity,
    features::{FEATURES, committees},
    setbacks, turns,
};

pub fn answer_whole(city: &mut OpenCity, call: WholeCall) -> Result<Value> {
    use WholeCall::*;
    let done = Nothing {};
    match call {
        CitiesCurrent(_, reply) => reply.with(city.fresh_files().city().clone()),
        CitiesRename(input, reply) => {
            let renamed = city.files.rename(&input.name)?;
            city.tell_owner(Event::CitiesChanged);
            reply.with(renamed)
        }
        CityStatus(_, reply) => reply.with(overview(city)),
        CityVerify(_, reply) => reply.with(setbacks::audit(city)?),
        CityPause(_, reply) => turns::pause(city).and(reply.with(done)),
        CityResume(_, reply) => turns::resume(city).and(reply.with(done)),
        UsageGet(input, reply) => reply.with(turns::usage(city, &input)?),
        BudgetSet(input, reply) => reply.with(turns::set_budget(city, &input)?),
        ChainAnswer(input, reply) => turns::answer_chain(city, &input).and(reply.with(done)),
    }
}

fn overview(city: &mut OpenCity) -> Overview {
    city.refresh();
    turns::turn_the_day(city);
    setbacks::notice_shortened_journals(city);
    Overview {
        city: city.files.city().clone(),
        seat: turns::status(city, city.files.seat()),
        agents: city.files.agents().iter().map(|agent| turns::status(city, agent)).collect(),
        committees: committees::sitting(city.view()),
        permissions: turns::permissions(city),
        faults: setbacks::faults(city),
        setbacks: setbacks::setbacks(city),
        paused: turns::paused(city),
        budget: turns::budget(city),
        chains: turns::chains(city),
        pending: FEATURES.iter().filter_map(|it| it.pending(city.view()).ok()).flatten().collect(),
        cage: city.hub.machine.host.known_cage(),
    }
}
