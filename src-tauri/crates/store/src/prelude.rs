//! What nearly every file of the store names.

pub use std::{
    fs,
    path::{Path, PathBuf},
};

pub use city_protocol::{
    CityId, Code, ConversationId, Error, Result, Slug,
    agent::Agent,
    city::{City, Fault},
};
pub use serde::{Deserialize, Serialize};

pub(crate) use crate::{Home, files, flat, names, targets};
