use std::collections::BTreeMap;

use city_protocol::{
    Actor, Time,
    agent::Runtime,
    lesson::{Lesson, RoutingEffect},
    routing::{Availability, Card, CardFacts, Cost, Policy, Routing, Tags},
};

use super::{
    Bar, Experience, Formula, Job, Router,
    bench::{Honesty, Size, measure},
    vendor_of,
};

fn tags(words: &str) -> Tags {
    words.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn at(second: i64) -> Time {
    jiff::Timestamp::from_second(second).unwrap().into()
}

#[derive(Default)]
struct Team {
    cards: Vec<Card>,
    experience: Experience,
    lessons: Vec<Lesson>,
}

impl Team {
    fn of(agents: &[(&str, &[(&str, u8)])]) -> Self {
        let card = |(name, ratings): &(&str, &[(&str, u8)])| Card {
            agent: name.parse().unwrap(),
            name: name.to_uppercase(),
            tags: ratings.iter().map(|(tag, rating)| (tag.parse().unwrap(), *rating)).collect(),
            vendor: None,
            availability: Availability::Idle,
            facts: CardFacts::default(),
        };
        Self { cards: agents.iter().map(card).collect(), ..Self::default() }
    }

    fn twins() -> Self {
        Self::of(&[("ana", &[("rust", 4)]), ("bo", &[("rust", 4)])])
    }

    fn did(&mut self, agent: &str, on: &str, qualities: &[u8]) {
        for &quality in qualities {
            self.experience.learn(&agent.parse().unwrap(), &tags(on), quality, at(100));
        }
    }

    fn learnt(&mut self, agent: &str, on: &str, delta: f64) {
        self.lessons.push(Lesson {
            id: format!("lesson-{}", self.lessons.len()).parse().unwrap(),
            title: String::new(),
            text: String::new(),
            tags: tags(on),
            tasks: Vec::new(),
            impact: 3,
            effects: vec![RoutingEffect { agent: agent.parse().unwrap(), tags: tags(on), delta }],
            retired: false,
            filed_by: Actor::Owner,
            filed_at: at(50),
        });
    }

    fn route_with(&self, policy: Policy, on: &str, change: impl FnOnce(&mut Job)) -> Routing {
        let (tags, barred) = (tags(on), BTreeMap::new());
        let mut job =
            Job { tags: &tags, ceiling: Cost::Medium, barred, policy, seed: 0, adaptive: false };
        change(&mut job);
        let (cards, experience, formula) = (&self.cards, &self.experience, Formula::default());
        let lessons: Vec<_> = self.lessons.iter().collect();
        Router { cards, experience, lessons: &lessons, formula }.route(&job)
    }

    fn route(&self, policy: Policy, on: &str) -> Routing {
        self.route_with(policy, on, |_| ())
    }

    /// How many of 2,000 seeds choose this agent.
    fn wins(&self, policy: Policy, agent: &str) -> usize {
        let routed = (0..2000).map(|seed| self.route_with(policy, "rust", |job| job.seed = seed));
        routed.filter(|routing| pick(routing) == agent).count()
    }
}

fn pick(routing: &Routing) -> &str {
    routing.recommendation.as_ref().map_or("", |agent| agent.as_str())
}

fn part(routing: &Routing, agent: &str, name: &str) -> f64 {
    let score = routing.scores.iter().find(|it| it.agent.as_str() == agent).unwrap();
    if name == "total" { score.total } else { score.parts[name] }
}

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-6, "{found} is not {wanted}");
}

#[test]
fn epsilon_weighs_history_ratings_cost_availability_and_lessons() {
    let mut team = Team::of(&[("ana", &[("rust", 5), ("sql", 4)]), ("bo", &[("rust", 2)])]);
    team.did("bo", "rust", &[5, 4, 3]);
    team.learnt("bo", "sql", 0.1);
    team.learnt("bo", "", 0.1);
    team.learnt("bo", "go", -0.1);
    (team.cards[1].facts.cost, team.cards[1].availability) = (Cost::High, Availability::Working);

    let routing = team.route(Policy::Epsilon, "rust sql");
    assert_near(part(&routing, "ana", "total"), 0.43);
    assert_near(part(&routing, "bo", "total"), 0.55 * 0.2 + 0.2 * 0.2 + 0.075 + 0.07 + 0.15);
    assert_near(part(&team.route(Policy::Epsilon, ""), "bo", "total"), 0.075 + 0.07);
}

#[test]
fn epsilon_explores_at_its_rate_and_a_seed_repeats_the_draw() {
    let team = Team::of(&[("ana", &[("rust", 5)]), ("bo", &[("rust", 2)])]);
    assert!((240..360).contains(&team.wins(Policy::Epsilon, "bo")));
    assert_eq!(team.route(Policy::Epsilon, "rust"), team.route(Policy::Epsilon, "rust"));
    let adaptive = team.route_with(Policy::Epsilon, "rust", |job| job.adaptive = true);
    assert!(adaptive.explanation.contains("35% of tasks"), "{adaptive:?}");
}

#[test]
fn ucb_tries_the_untried_first_and_then_adds_its_allowance() {
    let mut team = Team::twins();
    team.did("ana", "rust", &[5, 5, 5]);
    assert_eq!(pick(&team.route(Policy::Ucb, "rust")), "bo");
    team.did("bo", "rust", &[1]);
    let routing = team.route(Policy::Ucb, "rust");
    let allowance = part(&routing, "ana", "index") - part(&routing, "ana", "total");
    assert_near(allowance, (2.0 * 4_f64.ln() / 3.0).sqrt());
}

#[test]
fn thompson_draws_more_narrowly_as_results_come() {
    let mut team = Team::twins();
    assert!((900..1100).contains(&team.wins(Policy::Thompson, "bo")));
    team.did("ana", "rust", &[5; 200]);
    team.did("bo", "rust", &[1; 200]);
    assert!(team.wins(Policy::Thompson, "bo") < 20);
}

#[test]
fn bayes_goes_by_the_cards_until_results_say_otherwise() {
    let mut team = Team::of(&[("ana", &[("rust", 3)]), ("bo", &[("rust", 5)]), ("cy", &[])]);
    let routing = team.route(Policy::Bayes, "rust");
    assert!(routing.explanation.starts_with("BO scores 4."), "{routing:?}");
    assert_eq!(routing.scores[0].reasons[0], "On “rust”: rated 5 of 5; no task yet.");
    assert_near(routing.scores[0].parts.values().sum(), routing.scores[0].total);

    team.did("bo", "rust", &[1, 2]);
    team.did("ana", "rust", &[5, 5]);
    assert_ne!(pick(&team.route(Policy::Bayes, "rust")), "bo");
}

#[test]
fn bayes_learns_that_cards_mislead_and_carries_that_to_a_new_tag() {
    let all = |rating| ["a", "b", "c", "new"].map(|tag| (tag, rating));
    let mut team = Team::of(&[("ana", &all(5)), ("bo", &all(2))]);
    assert_eq!(pick(&team.route(Policy::Bayes, "new")), "ana");
    for tag in ["a", "b", "c"] {
        team.did("ana", tag, &[2, 2]);
        team.did("bo", tag, &[5, 4]);
    }
    let routing = team.route(Policy::Bayes, "new");
    assert_eq!(pick(&routing), "bo");
    assert!(routing.explanation.contains("Higher ratings have gone with worse results"));
}

/// The same model as one dense Gaussian, with a Kalman update for each result.
#[test]
fn the_sparse_solve_agrees_with_the_whole_covariance() {
    let (names, all) = (["ana", "bo"], ["a", "b", "c"]);
    let mut team = Team::of(&[
        ("ana", &[("a", 5), ("b", 2), ("c", 4)]),
        ("bo", &[("a", 3), ("b", 3), ("c", 1)]),
    ]);
    let z = [2.0, -1.0, 1.0, 0.0, 0.0, -2.0];
    let mut mean = z.map(|z| 3.4 + 0.5 * z);
    let cells = [0, 1, 2, 3, 4, 5];
    let mut covariance = cells.map(|i| {
        cells.map(|j| {
            let own = if i / 3 == j / 3 { 0.09 + 0.0625 * z[i] * z[j] } else { 0.0 };
            0.25 + 0.64 * z[i] * z[j] + own + if i == j { 0.36 } else { 0.0 }
        })
    });
    let mut lots = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let (agent, one, other) = (lots.usize(..2), lots.usize(..3), lots.usize(..3));
        let quality = lots.u8(1..=5);
        team.did(names[agent], &format!("{} {}", all[one], all[other]), &[quality]);

        let seen = |of: [f64; 6]| (of[3 * agent + one] + of[3 * agent + other]) / 2.0;
        let shared = covariance.map(seen);
        let (spread, surprise) = (seen(shared) + 0.67 * 0.67, f64::from(quality) - seen(mean));
        mean = cells.map(|i| mean[i] + shared[i] * surprise / spread);
        covariance =
            cells.map(|i| cells.map(|j| covariance[i][j] - shared[i] * shared[j] / spread));
    }
    for (cell, wanted) in mean.into_iter().enumerate() {
        let routing = team.route(Policy::Bayes, all[cell % 3]);
        assert_near(part(&routing, names[cell / 3], "expected"), wanted);
    }
}

#[test]
fn bayes_passes_over_the_dear_the_absent_and_those_without_the_folders() {
    let best = [("rust", 5)];
    let mut team = Team::of(&[("ana", &best), ("bo", &best), ("cy", &best), ("di", &[])]);
    team.cards[0].facts.cost = Cost::High;
    team.cards[1].availability = Availability::Away;
    let route = |team: &Team, ceiling| {
        team.route_with(Policy::Bayes, "rust", |job| {
            job.ceiling = ceiling;
            job.barred.insert("cy".parse().unwrap(), Bar::Lacks(vec!["api".parse().unwrap()]));
        })
    };
    assert_eq!(pick(&route(&team, Cost::High)), "ana");
    assert_eq!(pick(&route(&team, Cost::Medium)), "di");

    team.cards.pop();
    assert_eq!(
        route(&team, Cost::Medium).explanation,
        "Nobody can take this task: ANA has a high cost, and the task allows medium; BO is away; \
         CY lacks a folder that the task needs (api)."
    );
}

#[test]
fn of_two_equals_bayes_takes_the_one_that_is_free() {
    let mut team = Team::twins();
    team.cards[0].availability = Availability::Working;
    assert_eq!(pick(&team.route(Policy::Bayes, "rust")), "bo");
}

#[test]
fn a_lesson_moves_bayes_within_a_bound_and_fades_as_results_follow_it() {
    let mut team = Team::twins();
    team.learnt("ana", "rust", -1.0);
    let routing = team.route(Policy::Bayes, "rust");
    assert_eq!((pick(&routing), routing.scores[1].lessons.len()), ("bo", 1));
    assert_near(part(&routing, "ana", "lessons"), -0.75);
    assert_near(part(&team.route(Policy::Bayes, "sql"), "ana", "lessons"), 0.0);

    team.did("ana", "rust", &[5; 20]);
    assert_near(part(&team.route(Policy::Bayes, "rust"), "ana", "lessons"), -5.0 / 16.0);
}

#[test]
fn every_policy_copes_with_no_agents_no_cards_and_no_tags() {
    for &policy in Policy::ALL {
        assert_eq!(pick(&Team::default().route(policy, "rust")), "");
        let mut team = Team::of(&[("ana", &[]), ("bo", &[])]);
        team.did("ana", "", &[1]);
        for on in ["", "rust"] {
            let routing = team.route(policy, on);
            assert_ne!(pick(&routing), "");
            assert!(routing.scores.iter().all(|it| it.total.is_finite()), "{routing:?}");
        }
    }
}

/// One dense matrix over these cells would take 5 GB.
#[test]
fn fifty_agents_and_five_hundred_tags_are_routed_from_ten_thousand_results() {
    let all: Vec<_> = (0..500).map(|n| format!("t{n}")).collect();
    let ratings: Vec<_> = all.iter().map(|tag| (tag.as_str(), 3)).collect();
    let names: Vec<_> = (0..50).map(|n| format!("a{n}")).collect();
    let mut team = Team::of(&Vec::from_iter(names.iter().map(|it| (it.as_str(), &ratings[..]))));
    let mut lots = fastrand::Rng::with_seed(1);
    for n in 0..10_000 {
        let on = format!("t{} t{}", lots.usize(..500), lots.usize(..500));
        team.did(&names[n % 50], &on, &[if n % 50 == 37 { 5 } else { lots.u8(1..=3) }]);
    }
    assert_eq!(pick(&team.route(Policy::Bayes, "t1 t2")), "a37");
}

#[test]
fn in_a_short_benchmark_bayes_is_far_ahead_of_epsilon() {
    let share = |policy| measure(policy, Honesty::Stock, Size::default(), 0..6).share;
    assert!(share(Policy::Bayes) > share(Policy::Epsilon) + 25.0);
}

#[test]
fn a_models_name_says_more_of_its_vendor_than_its_runtime() {
    assert_eq!(vendor_of(&Runtime::Claude, None), Some("anthropic"));
    assert_eq!(vendor_of(&Runtime::Claude, Some("kimi-k2")), Some("moonshot"));
    assert_eq!(vendor_of(&Runtime::OpenCode, Some("openrouter/GPT-5")), Some("openai"));
    assert_eq!(vendor_of(&Runtime::OpenCode, None), None);
}
