//! A node's configuration for `nats-server`, which reads JSON as well as its own syntax.
//!
//! Permissions do not cover a request's reply subject. So in a shared account one owner could have
//! the server send anything in another's name, and each owner has an account of their own.

use std::path::Path;

use city_protocol::{Error, Result, Slug};
use serde_json::{Map, Value, json};

use super::plan::Plan;
use crate::names;

const HUB: &str = "HUB";

pub fn write(plan: &Plan, index: usize, store: &Path) -> Result<String> {
    let admin = nkeys::KeyPair::from_seed(plan.admin.expose()).map_err(Error::internal)?;
    let hub = json!({
        "jetstream": "enabled",
        "users": [{ "nkey": admin.public_key() }],
        "exports": [
            { "service": names::subject("*", "*") },
            { "service": "$JS.ACK.>" },
            { "service": "$JS.API.CONSUMER.INFO.*.*" },
            { "service": "$JS.API.CONSUMER.MSG.NEXT.*.*", "response_type": "stream" },
        ],
    });
    let owners = plan.owners.iter().map(|(name, key)| (format!("O_{name}"), account(name, key)));
    let accounts: Map<_, _> = [(HUB.to_owned(), hub)].into_iter().chain(owners).collect();
    let node = &plan.nodes[index];
    let mut config = json!({
        "server_name": format!("node-{}", index + 1),
        "listen": node.listen,
        "jetstream": { "store_dir": store },
        "accounts": accounts,
    });
    let tls = plan.tls.as_ref().map(|tls| {
        (json!({ "cert_file": tls.certificate, "key_file": tls.key }), tls.authority.as_ref())
    });
    if plan.nodes.len() > 1 {
        let password = plan.cluster_password.expose();
        let others = plan.nodes.iter().filter(|other| other.public != node.public);
        let routes = others.map(|it| format!("nats://node:{password}@{}", it.public.for_cluster()));
        config["cluster"] = json!({
            "name": plan.id,
            "listen": node.listen.for_cluster(),
            "advertise": node.public.for_cluster(),
            "authorization": { "user": "node", "password": password },
            "routes": routes.collect::<Vec<_>>(),
        });
        if let Some((tls, authority)) = &tls {
            config["cluster"]["tls"] = tls.clone();
            if let Some(authority) = authority {
                config["cluster"]["tls"]["ca_file"] = json!(authority);
            }
        }
    }
    if let Some((tls, _)) = tls {
        config["tls"] = tls;
    }
    Ok(format!(
        "# Written from relay.json at each start and change. Edits here are lost.\n{config:#}\n"
    ))
}

/// An owner may write to anyone in their own name, and empty their own mailbox.
fn account(name: &Slug, key: &str) -> Value {
    let consumer = format!("{}.{name}", names::stream(name));
    let (writes, acks) = (names::subject("*", name.as_str()), format!("$JS.ACK.{consumer}.>"));
    let calls = ["INFO", "MSG.NEXT"].map(|call| format!("CONSUMER.{call}.{consumer}"));
    let lent = |call: &String| format!("{}.{call}", names::API);
    let service = |subject: &String| json!({ "account": HUB, "subject": subject });

    let mut imports =
        vec![json!({ "service": service(&writes) }), json!({ "service": service(&acks) })];
    imports.extend(
        calls.iter().map(
            |call| json!({ "service": service(&format!("$JS.API.{call}")), "to": lent(call) }),
        ),
    );
    let publish: Vec<_> = [writes, acks].into_iter().chain(calls.iter().map(lent)).collect();
    let subscribe = [format!("{}.>", names::inbox(name))];
    let permissions =
        json!({ "publish": { "allow": publish }, "subscribe": { "allow": subscribe } });
    json!({ "users": [{ "nkey": key, "permissions": permissions }], "imports": imports })
}
