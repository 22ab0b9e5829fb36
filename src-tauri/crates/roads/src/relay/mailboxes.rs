//! Each owner's stream on the relay, and the consumer through which they empty it.

use std::time::Duration;

use async_nats::{
    ConnectOptions,
    jetstream::{
        self,
        consumer::{AckPolicy, pull},
        stream::{self, DiscardPolicy, RetentionPolicy, StorageType},
    },
};
use city_protocol::{Code, Error, Result, Slug};

use super::plan::Plan;
use crate::{connection::connect, names};

const MAILBOX_BYTES: i64 = 128 << 20;
/// The longest letter, if JSON has to escape every character of it.
const PARCEL_BYTES: i32 = 512 << 10;
/// How long a parcel that was handed to a core that then died holds up the next.
const TAKING_TIME: Duration = Duration::from_secs(3);

/// Makes those that are missing, and brings the limits of the rest up to date.
pub async fn make(plan: &Plan) -> Result<()> {
    let admin = plan.credential(plan.id.clone(), plan.admin.clone())?;
    let context = jetstream::new(connect(&admin, ConnectOptions::new()).await?);
    for name in plan.owners.keys() {
        make_one(&context, plan, name).await.map_err(|cause| {
            let message = format!("The relay could not make the mailbox of {name}: {cause}.");
            let hint =
                "Check that every node runs and has room on its disk, then reload the relay.";
            Error::new(Code::Unavailable, message, hint)
        })?;
    }
    Ok(())
}

async fn make_one(
    context: &jetstream::Context,
    plan: &Plan,
    name: &Slug,
) -> Result<(), async_nats::Error> {
    let stream = stream::Config {
        name: names::stream(name),
        subjects: vec![names::subject(name.as_str(), "*")],
        storage: StorageType::File,
        retention: RetentionPolicy::WorkQueue,
        // Without both, a full mailbox would drop its oldest letter in silence.
        discard: DiscardPolicy::New,
        discard_new_per_subject: true,
        max_messages_per_subject: plan.mailbox_letters.into(),
        max_bytes: MAILBOX_BYTES,
        max_message_size: PARCEL_BYTES,
        num_replicas: plan.nodes.len(),
        ..Default::default()
    };
    let consumer = pull::Config {
        durable_name: Some(name.to_string()),
        description: Some(plan.id.to_string()),
        ack_policy: AckPolicy::Explicit,
        ack_wait: TAKING_TIME,
        // One at a time keeps them in order, even when the core that reads them dies.
        max_ack_pending: 1,
        ..Default::default()
    };
    context.create_or_update_stream(stream).await?;
    let stream = context.get_stream(names::stream(name)).await?;
    stream.get_or_create_consumer(name.as_str(), consumer).await?;
    Ok(())
}
