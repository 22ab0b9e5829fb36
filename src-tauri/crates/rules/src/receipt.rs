//! Adding to a turn's receipt, and summing up an agent's.

use city_protocol::{
    network::{Address, Passage, Visit},
    permission::Grant,
    receipt::{DocumentTotal, HostTotal, MAX_NAMED, Receipt, Receipts},
};

use crate::prelude::*;

/// Something for a receipt.
#[derive(Debug, Clone)]
pub enum Item {
    Read(Vec<String>),
    Visit(Visit),
}

/// Says whether the receipt now names more than it did.
pub fn add(receipt: &mut Receipt, item: Item) -> bool {
    let named = |it: &Receipt| (it.documents.len(), it.hosts.len(), it.cut_short);
    let before = named(receipt);
    match item {
        Item::Read(paths) => paths.into_iter().for_each(|path| add_document(receipt, path)),
        Item::Visit(visit) => add_visit(receipt, visit),
    }
    named(receipt) != before
}

fn add_document(receipt: &mut Receipt, path: String) {
    if receipt.documents.contains(&path) {
        return;
    }
    match receipt.documents.len() < MAX_NAMED {
        true => receipt.documents.push(path),
        false => receipt.cut_short = true,
    }
}

/// Each passage has room of its own, so that a flood of refusals cannot hide a host that was reached.
fn add_visit(receipt: &mut Receipt, visit: Visit) {
    // A program that was running when its city became private may report afterwards.
    receipt.private &= !has_left(&visit);
    let count = receipt.hosts.iter().filter(|it| it.passage == visit.passage).count();
    let is_same = |it: &&mut Visit| (&it.host, it.passage) == (&visit.host, visit.passage);
    match receipt.hosts.iter_mut().find(is_same) {
        Some(known) => known.sent = known.sent.saturating_add(visit.sent),
        None if count < MAX_NAMED => receipt.hosts.push(visit),
        None => receipt.cut_short = true,
    }
}

fn has_left(visit: &Visit) -> bool {
    match visit.passage {
        Passage::Reached => true,
        Passage::Provider => !Address::parse(&visit.host, None).is_ok_and(|it| it.is_loopback()),
        Passage::Refused | Passage::Telemetry => false,
    }
}

pub fn sum(receipts: impl IntoIterator<Item = (Time, Receipt)>, grants: &[Grant]) -> Receipts {
    let (mut documents, mut hosts) = (BTreeMap::new(), BTreeMap::new());
    for (last_at, receipt) in receipts {
        for path in receipt.documents {
            let total =
                documents.entry(path.clone()).or_insert(DocumentTotal { path, turns: 0, last_at });
            (total.turns, total.last_at) = (total.turns + 1, total.last_at.max(last_at));
        }
        for visit in receipt.hosts {
            let total = hosts.entry((visit.host.clone(), visit.passage)).or_insert_with(|| {
                let (grant, visit) =
                    (grant_for(&visit, grants), Visit { sent: 0, ..visit.clone() });
                HostTotal { visit, turns: 0, last_at, grant }
            });
            total.visit.sent = total.visit.sent.saturating_add(visit.sent);
            (total.turns, total.last_at) = (total.turns + 1, total.last_at.max(last_at));
        }
    }
    let mut sum = Receipts {
        documents: documents.into_values().collect(),
        hosts: hosts.into_values().collect(),
    };
    sum.documents.sort_by_key(|it| std::cmp::Reverse(it.last_at));
    sum.hosts.sort_by_key(|it| std::cmp::Reverse(it.last_at));
    sum
}

fn grant_for(visit: &Visit, grants: &[Grant]) -> Option<Grant> {
    let address = Address::parse(&visit.host, Some(443)).ok()?;
    let covers = |grant: &&Grant| match grant {
        Grant::Host { host: pattern } | Grant::Local { address: pattern } => {
            address.matches(pattern)
        }
        _ => false,
    };
    grants.iter().find(covers).filter(|_| visit.passage == Passage::Reached).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visit(host: &str, passage: Passage, sent: u64) -> Visit {
        Visit { host: host.into(), passage, sent }
    }

    #[test]
    fn reports_of_one_host_add_up_and_refusals_cannot_crowd_it_out() {
        let mut receipt = Receipt::default();
        for number in 0..=MAX_NAMED {
            add(&mut receipt, Item::Visit(visit(&format!("h{number}.test"), Passage::Refused, 0)));
        }
        let reached = |sent| Item::Visit(visit("h0.test", Passage::Reached, sent));
        assert_eq!([add(&mut receipt, reached(5)), add(&mut receipt, reached(7))], [true, false]);
        assert_eq!(receipt.hosts[MAX_NAMED..], [visit("h0.test", Passage::Reached, 12)]);
        assert!(receipt.cut_short);
    }

    #[test]
    fn a_receipt_is_private_only_while_nothing_on_it_has_left() {
        let stays_private = |host, passage| {
            let mut receipt = Receipt { private: true, ..Receipt::default() };
            add(&mut receipt, Item::Visit(visit(host, passage, 9)));
            receipt.private
        };
        assert!(stays_private("127.0.0.1:11434", Passage::Provider));
        assert!(stays_private("shop.test", Passage::Refused));
        assert!(!stays_private("model.test", Passage::Provider));
        assert!(!stays_private("localhost:3128", Passage::Reached));
    }

    #[test]
    fn a_sum_counts_turns_and_bytes_and_names_the_grant_that_covers_a_host() {
        let turn = |at: &str, documents: &[&str], hosts: Vec<Visit>| {
            let mut receipt = Receipt { hosts, ..Receipt::default() };
            add(&mut receipt, Item::Read(documents.iter().map(|&it| it.to_owned()).collect()));
            (Time::try_from(at.to_owned()).unwrap(), receipt)
        };
        let shop = |passage, sent| visit("api.shop.test", passage, sent);
        let receipts = [
            turn("2030-01-02T00:00:00Z", &["books/b.md"], vec![shop(Passage::Reached, 10)]),
            turn(
                "2030-01-01T00:00:00Z",
                &["books/a.md", "books/b.md", "books/a.md"],
                vec![shop(Passage::Refused, 0), shop(Passage::Reached, 5)],
            ),
        ];
        let grant = Grant::Host { host: "*.shop.test".into() };
        let Receipts { documents, hosts } = sum(receipts, std::slice::from_ref(&grant));
        let documents: Vec<_> = documents.iter().map(|it| (it.path.as_str(), it.turns)).collect();
        assert_eq!(documents, [("books/b.md", 2), ("books/a.md", 1)]);
        let hosts: Vec<_> = hosts.into_iter().map(|it| (it.visit, it.turns, it.grant)).collect();
        let reached = (shop(Passage::Reached, 15), 2, Some(grant));
        assert_eq!(hosts, [reached, (shop(Passage::Refused, 0), 1, None)]);
    }
}
