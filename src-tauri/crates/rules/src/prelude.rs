//! What nearly every rule names.

pub use std::collections::{BTreeMap, BTreeSet};

pub use city_protocol::{
    Actor, Code, ConversationId, Error, List, Note, Result, Slug, TaskId, Text, Time,
    matter::Matter,
};
pub use serde::{Deserialize, Serialize};

pub use crate::{
    Record,
    recorded::{Deed, Projection},
};
