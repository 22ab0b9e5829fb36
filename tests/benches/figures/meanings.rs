//! What the model for meanings costs, as the core asks the worker for it.

use city_documents::Worker;
use city_tests::sandbox::{models, program};

use crate::timing::{percentile, timed};

const QUESTION: &str = "How much notice must the tenant give to end the lease?";
const SENTENCE: &str = "Either party may end this agreement with three months of written notice, \
    and the deposit of 4,350 euros is then returned. ";
const PASSAGES: usize = 200;

pub fn run() {
    let start = || {
        let worker = Worker::new(program("agents-city-worker"));
        worker.use_models(models());
        worker
    };
    let ask = |worker: &Worker| timed(|| worker.embed_question(QUESTION).unwrap()).0;
    let show = |what: &str, ms: f64| println!("  {what:<42} {ms:>8.2} ms");
    show(
        "a question, with no worker yet",
        percentile((0..7).map(|_| ask(&start())).collect(), 0.5),
    );

    let worker = start();
    ask(&worker);
    show(
        "a question, with a warm worker",
        percentile((0..101).map(|_| ask(&worker)).collect(), 0.5),
    );

    worker.embed(&[QUESTION]).unwrap();
    let (all, _) = timed(|| worker.embed(&vec![SENTENCE.repeat(8); PASSAGES]).unwrap());
    show("a passage of 170 words, in the background", all.as_secs_f64() * 1e3 / PASSAGES as f64);
}
