//! What mounting something would give, asked before there is an agent to give it to.

use city_protocol::agent::{Access, Mount};

use super::CityFiles;
use crate::prelude::*;

pub struct Offer {
    pub mount: Mount,
    /// Why write access would be refused.
    pub read_only: Option<Error>,
}

impl CityFiles {
    /// Refuses whatever [`mount`](Self::mount) would refuse to let an agent read.
    pub fn consider(&self, src: &Path) -> Result<Offer> {
        let target = targets::resolve(&self.home, src)?;
        let bounds = self.bounds();
        bounds.check_mount(&target, Access::Read)?;
        let read_only = bounds.check_mount(&target, Access::Write).err();
        let name = targets::label(&target, |_| false);
        Ok(Offer { mount: targets::inspect(name, target, Access::Read), read_only })
    }
}
