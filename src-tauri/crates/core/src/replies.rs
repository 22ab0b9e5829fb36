//! The replies to the last requests that made or moved a city, so that one sent again after a
//! dropped connection has no second effect. A city's own requests are kept in its database.

use std::{collections::VecDeque, fs};

use city_store::files;
use tokio::sync::Mutex;

use crate::{hub::blocking, prelude::*};

const KEPT: usize = 64;

pub struct Replies(Mutex<PathBuf>);

impl Replies {
    pub fn new(path: PathBuf) -> Self {
        Self(Mutex::new(path))
    }

    pub async fn once(
        &self,
        key: String,
        answer: impl Future<Output = Result<Json>>,
    ) -> Result<Json> {
        let alone = self.0.lock().await;
        let (from, to) = (alone.clone(), alone.clone());
        let stored = blocking(move || Ok(fs::read(from).unwrap_or_default())).await?;
        let mut kept: VecDeque<(String, Json)> =
            serde_json::from_slice(&stored).unwrap_or_default();
        if let Some((_, reply)) = kept.iter().find(|(known, _)| *known == key) {
            return Ok(reply.clone());
        }
        let reply = answer.await?;
        kept.push_front((key, reply.clone()));
        kept.truncate(KEPT);
        let json = serde_json::to_vec(&kept).map_err(Error::internal)?;
        logged(blocking(move || files::write_private(&to, &json)).await);
        Ok(reply)
    }
}
