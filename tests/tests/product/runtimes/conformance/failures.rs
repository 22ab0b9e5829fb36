//! Each cause of a failure is told from the others.

use city_protocol::Code;
use city_tests::{
    model::{Fault, Reply},
    vendors,
};

use super::rig::Rig;
use crate::runtimes::bench::DENIES;

async fn assert_named(rig: &Rig, faults: &[(Fault, Code)]) {
    let mut session = rig.bench.start().await;
    for &(fault, code) in faults {
        let seen = rig.play(&mut session, vec![Reply::Fault(fault); 200], DENIES).await;
        assert_eq!(seen.end.as_ref().map_err(|it| it.code), Err(code), "{fault:?}: {:?}", seen.end);
    }
}

pub async fn names_each_refusal(rig: &mut Rig) {
    let faults = [
        (Fault::NoCredit, Code::NoCredit),
        (Fault::ModelGone, Code::ModelGone),
        (Fault::ContextFull, Code::ContextFull),
    ];
    assert_named(rig, &faults).await;
}

pub async fn names_an_outage(rig: &mut Rig) {
    assert_named(rig, &[(Fault::Overloaded, Code::Overloaded), (Fault::Cut, Code::Offline)]).await;

    // Its maker's own address, which nothing here leads to.
    vendors::move_online(&rig.bench.home, rig.runtime());
    let error = rig.play(&mut rig.bench.start().await, [], DENIES).await.failed();
    assert_eq!(error.code, Code::Offline, "{error}");
    rig.sign_in();
}
