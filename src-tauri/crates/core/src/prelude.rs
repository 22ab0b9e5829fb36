//! What nearly every file of the core names.

pub use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

pub use city_protocol::{
    Actor, CityId, Code, ConversationId, DeliberationId, EnvelopeId, Error, Json, Nothing, Result,
    Slug, TaskId, Text, Time,
    agent::{Access, Agent, Mount},
};
pub use serde_json::{Value, json};

pub(crate) use crate::{locked, logged, random};
