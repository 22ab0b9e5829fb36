use city_protocol::Actor;
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde_json::json;

use super::{schedule::Schedule, *};

const BERLIN: &str = "CET-1CEST,M3.5.0,M10.5.0/3";
const NEW_YORK: &str = "EST5EDT,M3.2.0,M11.1.0";

/// One routine, and a clock that moves only when it is told to.
struct Clock {
    routines: Routines,
    now: Timestamp,
    zone: TimeZone,
}

fn set(every: &str, at: &str) -> Result<Event> {
    let plan = json!({ "every": every, "at": at, "kind": "ask", "text": "What is new?" });
    Routines::default().set(None, serde_json::from_value(plan).unwrap(), Vec::new(), None)
}

impl Clock {
    fn new(every: &str, at: &str, now: &str) -> Self {
        let zone = TimeZone::posix(BERLIN).unwrap();
        let mut clock = Self { routines: Routines::default(), now: now.parse().unwrap(), zone };
        clock.enter(&set(every, at).unwrap());
        clock
    }

    fn enter(&mut self, event: &Event) {
        self.routines.apply(&Record { seq: 1, at: self.now.into(), actor: Actor::Core, event });
    }

    /// The local times of the runs, as the clock goes on by half hours.
    fn run_for(&mut self, hours: i64) -> Vec<String> {
        let mut runs = Vec::new();
        for _ in 0..hours * 2 {
            let due = self.routines.all[0].due(self.now.into(), &self.zone);
            if due.is_some() {
                self.enter(&Event::Ran {
                    id: RoutineId::nth(1),
                    due,
                    outcome: RunOutcome::Skipped,
                    tells: true,
                });
                runs.push(
                    self.now
                        .to_zoned_datetime(self.zone.clone())
                        .strftime("%m-%d %H:%M")
                        .to_string(),
                );
            }
            self.now += SignedDuration::from_mins(30);
        }
        runs
    }
}

#[test]
fn days_and_times_are_read_as_people_write_them() {
    for (every, at, read) in [
        ("Mondays", "9", "monday 09:00"),
        ("thurs and Tue", "5:30 pm", "tuesday, thursday 17:30"),
        ("mon,tue,wed,thu,fri", "12am", "weekday 00:00"),
        ("weekdays, weekend", "07.05", "day 07:05"),
        ("Every Friday", "17", "friday 17:00"),
        ("hour", "", "hour :00"),
        ("Hourly", "9:15", "hour :15"),
        ("hour", "45", "hour :45"),
        ("31st", "23:59", "31 23:59"),
    ] {
        let Event::Set { plan, .. } = set(every, at).unwrap() else { panic!() };
        assert_eq!(format!("{} {}", plan.every, plan.at), read);
    }
    for (every, at, field) in [("s", "9", "every"), ("32", "9", "every"), ("day", "25:00", "at")] {
        assert!(set(every, at).unwrap_err().message.starts_with(&format!("`{field}`")));
    }
}

#[test]
fn any_schedule_is_refused_or_reads_back_the_same_and_has_a_next_run() {
    let days = ["mon", "Sundays", "day", "weekend", "3", "1", "st", ",", " ", " ", "-", "İ", "語"];
    let times = ["0", "1", "2", "9", "60", ":", ".", " ", "pm", "AM", "-", "ß"];
    let mut random = fastrand::Rng::with_seed(9);
    let mut understood = 0;
    for _ in 0..5_000 {
        let [every, at] = [&days[..], &times[..]].map(|pieces| {
            let count = random.usize(1..4);
            (0..count).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>()
        });
        let Ok(Event::Set { plan, .. }) = set(&every, &at) else { continue };
        assert_eq!(Schedule::read(&plan.every, &plan.at), Schedule::read(&every, &at));
        let clock = Clock::new(&every, &at, "2027-01-31T23:30Z");
        assert!(clock.routines.all[0].next(clock.now.into(), &clock.zone).is_some(), "{plan:?}");
        understood += 1;
    }
    assert!(understood > 100, "{understood}");
}

#[test]
fn a_task_whose_title_could_never_be_opened_is_refused_at_once() {
    let plan = json!({ "every": "day", "at": "9", "kind": "task", "text": "a".repeat(1_001) });
    let set =
        Routines::default().set(None, serde_json::from_value(plan).unwrap(), Vec::new(), None);
    assert_eq!(set.unwrap_err().code, Code::TooLarge);
}

#[test]
fn nine_stays_nine_when_the_clocks_change() {
    let mut clock = Clock::new("monday", "09:00", "2027-03-20T00:00Z");
    assert_eq!(clock.run_for(24 * 14), ["03-22 09:00", "03-29 09:00"]);
}

#[test]
fn a_time_that_is_skipped_or_repeated_runs_once() {
    let mut spring = Clock::new("day", "02:30", "2027-03-27T12:00Z");
    assert_eq!(spring.run_for(48), ["03-28 03:30", "03-29 02:30"]);
    let mut autumn = Clock::new("day", "02:30", "2027-10-30T12:00Z");
    assert_eq!(autumn.run_for(48), ["10-31 02:30", "11-01 02:30"]);
}

#[test]
fn a_year_of_missed_runs_is_made_up_once_and_a_pause_never() {
    let mut clock = Clock::new("day", "09:00", "2026-01-10T12:00Z");
    clock.now = "2027-01-10T12:00Z".parse().unwrap();
    assert_eq!(clock.run_for(24), ["01-10 13:00", "01-11 09:00"]);
    clock.enter(&Event::Paused { id: RoutineId::nth(1), paused: true });
    assert!(clock.run_for(48).is_empty());
    clock.enter(&Event::Paused { id: RoutineId::nth(1), paused: false });
    assert_eq!(clock.run_for(24), ["01-14 09:00"]);
}

#[test]
fn travel_and_a_clock_set_back_repeat_no_run_and_end_none() {
    let mut clock = Clock::new("day", "09:00", "2027-01-10T07:00Z");
    assert_eq!(clock.run_for(2), ["01-10 09:00"]);
    clock.now -= SignedDuration::from_hours(3);
    assert!(clock.run_for(3).is_empty());
    clock.zone = TimeZone::posix(NEW_YORK).unwrap();
    assert_eq!(clock.run_for(36), ["01-11 09:00"]);
    clock.now = "2020-06-01T00:00Z".parse().unwrap();
    assert_eq!(clock.run_for(48), ["06-01 09:00", "06-02 09:00"]);
}

#[test]
fn an_hourly_routine_runs_once_in_each_hour_that_passes_and_makes_up_once() {
    let mut autumn = Clock::new("hour", ":30", "2027-10-30T23:00Z");
    assert_eq!(autumn.run_for(4), ["10-31 01:30", "10-31 02:30", "10-31 02:30", "10-31 03:30"]);
    autumn.now += SignedDuration::from_hours(72);
    assert_eq!(autumn.run_for(1), ["11-03 04:00", "11-03 04:30"]);
    autumn.now -= SignedDuration::from_hours(24);
    assert_eq!(autumn.run_for(2), ["11-02 05:30", "11-02 06:30"]);

    let mut india = Clock::new("hour", "", "2027-01-10T07:00Z");
    india.zone = TimeZone::posix("IST-5:30").unwrap();
    assert_eq!(india.run_for(2), ["01-10 13:00", "01-10 14:00"]);
}

#[test]
fn a_plan_of_the_first_release_reads_back_letter_for_letter() {
    let stored = r#"{"every":"monday","at":"09:00","kind":"ask","text":"New?","agents":[],"done":[],"tags":[]}"#;
    assert_eq!(json!(serde_json::from_str::<RoutinePlan>(stored).unwrap()).to_string(), stored);
}

#[test]
fn a_file_that_waits_still_does_when_the_routine_is_given_a_smaller_folder() {
    let mut clock = Clock::new("day", "09:00", "2027-01-10T07:00Z");
    let seen = |path: &str, state| {
        let (path, content) = (path.to_owned(), path.to_owned());
        Sighting { path, content, state: Some(state), ..Sighting::default() }
    };
    let watch = |folder: &str, present| {
        let plan = json!({ "every": "file", "kind": "ask", "text": "File it", "folder": folder });
        let plan = serde_json::from_value(plan).unwrap();
        Event::Set { id: RoutineId::nth(1), plan, present, proposed_in: None }
    };
    clock.enter(&watch("post", Vec::new()));
    let files = vec![seen("post/new/a.txt", FileState::Waiting)];
    clock.enter(&Event::Saw { id: RoutineId::nth(1), files, gone: Vec::new() });
    let present = ["post/new/a.txt", "post/new/old.txt"].map(|it| seen(it, FileState::Passed));
    clock.enter(&watch("post/new", present.to_vec()));
    let states = clock.routines.all[0].files.present().map(|(_, file)| file.state.clone());
    assert_eq!(states.collect::<Vec<_>>(), [FileState::Waiting, FileState::Passed]);
}

#[test]
fn what_led_to_a_run_is_still_known_once_the_next_has_begun() {
    let mut clock = Clock::new("day", "09:00", "2027-01-10T07:00Z");
    let [id, other] = [1, 2].map(RoutineId::nth);
    let mut run = |seq, path: &str, causes| {
        let (path, state) = (path.to_owned(), Some(FileState::Waiting));
        let files = vec![Sighting { path: path.clone(), state, causes, ..Sighting::default() }];
        let outcome = RunOutcome::Asked { envelope_id: city_protocol::EnvelopeId::from_random(1) };
        for event in &[
            Event::Saw { id: id.clone(), files, gone: Vec::new() },
            Event::Took { id: id.clone(), files: vec![path] },
            Event::Ran { id: id.clone(), due: None, outcome, tells: true },
        ] {
            clock.routines.apply(&Record { seq, at: clock.now.into(), actor: Actor::Core, event });
        }
        clock.now += SignedDuration::from_mins(2);
        Time::from(clock.now - SignedDuration::from_mins(1))
    };
    let ends = [run(2, "post/made.txt", [other.clone()].into()), run(3, "post/new.txt", [].into())];
    let causes =
        ends.map(|at| clock.routines.causes_of(&ConversationId::of_routine(&id), at).cloned());
    assert_eq!(causes, [Some([id.clone(), other].into()), Some([id].into())]);
}

#[test]
fn a_short_month_has_its_run_on_the_last_day() {
    let mut clock = Clock::new("31", "09:00", "2027-02-26T00:00Z");
    assert_eq!(clock.run_for(24 * 4), ["02-28 09:00"]);
    let next = clock.routines.all[0].next(clock.now.into(), &clock.zone).unwrap();
    assert_eq!(next.to_string(), "2027-03-31T07:00:00.000Z");
}
