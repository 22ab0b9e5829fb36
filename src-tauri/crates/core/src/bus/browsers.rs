//! Single-use codes, and the tokens for which browsers trade them.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use city_protocol::Slug;

use crate::secret;

const CODE_LIFE: Duration = Duration::from_secs(10 * 60);

#[derive(Debug, Default)]
pub struct Browsers(Mutex<Issued>);

#[derive(Debug, Default)]
struct Issued {
    codes: HashMap<String, (Slug, Instant)>,
    tokens: HashMap<String, Slug>,
}

impl Browsers {
    pub fn issue_code(&self, owner: Slug) -> String {
        let code = secret();
        self.issued().codes.insert(code.clone(), (owner, Instant::now()));
        code
    }

    pub fn trade(&self, code: &str) -> Option<String> {
        let mut issued = self.issued();
        issued.codes.retain(|_, (_, at)| at.elapsed() < CODE_LIFE);
        let (owner, _) = issued.codes.remove(code)?;
        let token = secret();
        issued.tokens.insert(token.clone(), owner);
        Some(token)
    }

    pub fn owner_of(&self, token: &str) -> Option<Slug> {
        self.issued().tokens.get(token).cloned()
    }

    fn issued(&self) -> MutexGuard<'_, Issued> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
