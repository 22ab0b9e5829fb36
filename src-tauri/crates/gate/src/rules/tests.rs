use city_protocol::permission::Grant;
use futures_util::{FutureExt, future::join_all};
use tokio::sync::{mpsc, oneshot};

use super::*;

const COMMAND: Who = &|| Caller::Command;
const RUNTIME: Who = &|| Caller::Runtime;

type Questions = mpsc::UnboundedReceiver<(String, oneshot::Sender<Answer>)>;

fn at(text: &str) -> Address {
    Address::parse(text, Some(443)).unwrap()
}

fn in_a_turn() -> (Rules, watch::Sender<Permits>, Questions) {
    let (permits, (ask, asked)) = (watch::Sender::default(), mpsc::unbounded_channel());
    let ask = move |host| {
        let (answer, answered) = oneshot::channel();
        ask.send((host, answer)).unwrap();
        answered.map(|answer| answer.unwrap_or(Answer::Deny))
    };
    let owner = Owner::new(permits.subscribe(), ask, drop);
    let addresses = [at("model.test"), at("localhost:11434")].into();
    let (telemetry, downloads) = (vec!["*.logs.test".into()], vec!["tools.logs.test".into()]);
    let rules = Rules::new(Provider { addresses, telemetry, downloads }, owner);
    rules.begin_turn();
    (rules, permits, asked)
}

fn host(host: &str) -> Grant {
    Grant::Host { host: host.to_owned() }
}

#[test]
fn only_the_runtime_has_its_provider_and_only_its_telemetry_is_refused_quietly() {
    let (rules, permits, _) = in_a_turn();
    let both = |host| [RUNTIME, COMMAND].map(|who| rules.standing(&at(host), who));
    assert_eq!(both("model.test"), [Some(Ok(Pass::PROVIDER)), None]);
    let closed = Some(Err(Refusal::Local(at("localhost:11434"))));
    assert_eq!(both("localhost:11434"), [Some(Ok(Pass::PROVIDER)), closed.clone()]);
    let quiet = Some(Err(Refusal::Telemetry(at("eu.logs.test"))));
    assert_eq!(both("eu.logs.test"), [quiet.clone(), None]);
    rules.open_for_runtime("news.test");
    assert_eq!(both("news.test"), [Some(Ok(Pass::INTERNET)), None]);
    assert_eq!(both("tools.logs.test"), [Some(Ok(Pass::INTERNET)), None]);
    assert_eq!(rules.standing(&at("tools.logs.test"), &|| Caller::Unknown), None);

    permits.send_modify(|it| it.unasked = true);
    assert_eq!(both("eu.logs.test"), [quiet, Some(Ok(Pass::INTERNET))]);
    assert_eq!(both("localhost:11434")[1], closed);
}

#[test]
fn a_grant_covers_its_own_names_and_ports_and_no_others() {
    let (rules, permits, _) = in_a_turn();
    let grants = [host("a.test"), host("*.b.test"), host("git.test:22"), Grant::Registries];
    permits.send_modify(|it| it.grants = grants.into());
    for open in ["a.test", "A.test.:80", "x.y.b.test", "git.test:22", "pypi.org"] {
        assert_eq!(rules.standing(&at(open), COMMAND), Some(Ok(Pass::INTERNET)), "{open}");
    }
    for asked in
        ["a.test:22", "x.a.test", "xa.test", "b.test", "xb.test", "git.test", "pypi.org:80"]
    {
        assert_eq!(rules.standing(&at(asked), COMMAND), None, "{asked}");
    }
}

#[tokio::test]
async fn many_connections_make_one_question_whose_answer_lasts_for_the_turn() {
    let (rules, _permits, mut asked) = in_a_turn();
    let shop = at("shop.test");
    let all = join_all((0..20).map(|_| rules.ask(&shop, COMMAND)));
    let (passes, _) =
        tokio::join!(all, async { asked.recv().await.unwrap().1.send(Answer::Allow) });
    assert!(passes.iter().all(Result::is_ok) && asked.is_empty());
    let mut open = Box::pin(rules.withdrawn(&shop, COMMAND, Pass::INTERNET));
    assert_eq!((&mut open).now_or_never(), None);
    rules.end_turn();
    assert_eq!((open.now_or_never(), rules.standing(&shop, COMMAND)), (Some(()), None));
}

#[tokio::test]
async fn an_answer_between_turns_is_no_answer_for_the_next() {
    let (rules, _permits, mut asked) = in_a_turn();
    let shop = at("shop.test");
    for answer in [Answer::Allow, Answer::Deny] {
        rules.end_turn();
        let answered = async { asked.recv().await.unwrap().1.send(answer) };
        let (pass, _) = tokio::join!(rules.ask(&shop, COMMAND), answered);
        assert_eq!(pass.is_ok(), answer == Answer::Allow);
        rules.begin_turn();
        assert_eq!(rules.standing(&shop, COMMAND), None);
    }
}

#[tokio::test]
async fn an_always_that_is_revoked_in_the_same_turn_leaves_nothing_open() {
    let (rules, permits, mut asked) = in_a_turn();
    let shop = at("shop.test");
    let always = async {
        let (name, answer) = asked.recv().await.unwrap();
        permits.send_modify(|it| it.grants.push(host(&name)));
        answer.send(Answer::Allow).unwrap();
        rules.turn.subscribe().wait_for(|turn| turn.questions.is_empty()).await.unwrap();
    };
    assert!(tokio::join!(rules.ask(&shop, COMMAND), always).0.is_ok());
    permits.send_modify(|it| it.grants.clear());
    assert_eq!(rules.withdrawn(&shop, COMMAND, Pass::INTERNET).now_or_never(), Some(()));
}

#[tokio::test(start_paused = true)]
async fn questions_are_few_and_outlast_the_connections_that_tire_of_waiting() {
    let (rules, _permits, mut asked) = in_a_turn();
    let hosts: Vec<_> = (0..=MAX_QUESTIONS).map(|n| at(&format!("h{n}.test"))).collect();
    let ends = join_all(hosts.iter().map(|host| rules.ask(host, COMMAND))).await;
    assert_eq!(ends[0], Err(Refusal::Unanswered(hosts[0].clone())));
    assert_eq!(ends[MAX_QUESTIONS], Err(Refusal::TooManyQuestions(hosts[MAX_QUESTIONS].clone())));
    assert_eq!(asked.len(), MAX_QUESTIONS);

    let (name, answer) = asked.recv().await.unwrap();
    answer.send(Answer::Allow).unwrap();
    assert_eq!(rules.ask(&at(&name), COMMAND).await, Ok(Pass::INTERNET));
    assert_eq!(rules.end_turn().len(), MAX_QUESTIONS - 1);
    asked.recv().await.unwrap().1.closed().await;
}

#[test]
fn a_private_city_reaches_nothing_whatever_it_was_granted_and_asks_nobody() {
    let (rules, permits, _) = in_a_turn();
    let local = Grant::Local { address: "localhost:5432".into() };
    let grants = vec![host("shop.test"), local, Grant::Registries];
    rules.open_for_runtime("news.test");
    permits.send_replace(Permits { grants, unasked: true, private: true });
    let hosts = "model.test localhost:11434 shop.test localhost:5432 pypi.org news.test other.test";
    for address in hosts.split(' ').map(at) {
        for who in [RUNTIME, COMMAND] {
            assert_eq!(rules.standing(&address, who), Some(Err(Refusal::Private(address.clone()))));
        }
    }
    assert!(matches!(rules.standing(&at("tools.logs.test"), RUNTIME), Some(Err(_))));
}
