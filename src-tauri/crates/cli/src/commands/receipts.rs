//! What an agent read, and which hosts it tried: in one turn, and in all.

use city_client::Client;
use city_protocol::{
    Result,
    agent::WhichAgent,
    commands::AgentsReceipts,
    network::{Passage, Visit},
    permission::Grant,
    receipt::{HostTotal, Receipt},
};

use crate::{
    layout::{grouped, local, one_line, table},
    report::Report,
};

pub fn described(receipt: &Receipt) -> String {
    let documents = receipt.documents.iter().map(|path| format!("Read {}", one_line(path)));
    let hosts = receipt.hosts.iter().map(|Visit { host, passage, sent }| {
        format!("{host}: {}, {} bytes sent", outcome(*passage), grouped(*sent))
    });
    let more = receipt.cut_short.then(|| "There were more than a receipt can name.".to_owned());
    let private = receipt.private.then(|| "Nothing left this computer.".to_owned());
    documents.chain(hosts).chain(more).chain(private).collect::<Vec<_>>().join("\n")
}

pub async fn sum(client: &Client, which: &WhichAgent) -> Result<Report> {
    let sum = client.call::<AgentsReceipts>(which).await?;
    let documents =
        sum.documents.iter().map(|it| [it.path.clone(), it.turns.to_string(), local(it.last_at)]);
    let hosts = sum.hosts.iter().map(|HostTotal { visit, turns, last_at, grant }| {
        let grant = match grant {
            Some(Grant::Host { host }) => format!("--host {}", shell_words::quote(host)),
            Some(Grant::Local { address }) => format!("--local {}", shell_words::quote(address)),
            _ => String::new(),
        };
        let (host, outcome) = (visit.host.clone(), outcome(visit.passage).to_owned());
        [host, outcome, grouped(visit.sent), turns.to_string(), local(*last_at), grant]
    });
    let headings = ["Host", "Outcome", "Bytes sent", "Turns", "Last", "Grant"];
    let mut parts = vec![
        table(["Document", "Turns", "Last"], documents, "It has read no document with our tools."),
        table(headings, hosts, "No host is on its receipts."),
    ];
    if sum.hosts.iter().any(|it| it.grant.is_some()) {
        let agent = shell_words::quote(&which.agent);
        parts.push(format!("`agents-city agents revoke --agent {agent} GRANT` takes one back."));
    }
    let parts: Vec<_> = parts.iter().map(|part| part.trim_end()).collect();
    Report::new(&sum, parts.join("\n\n"))
}

fn outcome(passage: Passage) -> &'static str {
    match passage {
        Passage::Provider => "its provider",
        Passage::Reached => "reached",
        Passage::Refused => "refused",
        Passage::Telemetry => "telemetry, refused",
    }
}
