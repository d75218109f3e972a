//! The settings that both sides have.

use crate::{
    error::{Error, Result},
    session::Cache,
    suite::Suite,
};

#[derive(Clone)]
pub(crate) struct Common {
    /// Each at most once, the most preferred first.
    pub(crate) suites: Vec<Suite>,
    /// The most preferred first.
    pub(crate) protocols: Vec<Box<[u8]>>,
    pub(crate) sessions: Cache,
}

impl Common {
    pub(super) fn set_suites(&mut self, suites: &[Suite]) {
        self.suites.clear();
        for suite in suites {
            if !self.suites.contains(suite) {
                self.suites.push(*suite);
            }
        }
    }

    pub(super) fn set_protocols(
        &mut self,
        names: impl IntoIterator<Item: AsRef<[u8]>>,
    ) -> Result<()> {
        self.protocols = names.into_iter().map(|name| name.as_ref().into()).collect();
        let is_sound = |name: &[u8]| matches!(name.len(), 1..=255);
        match self.protocols.len() <= 32 && self.protocols.iter().all(|name| is_sound(name)) {
            true => Ok(()),
            false => Err(Error::input("ALPN takes up to 32 names of 1 to 255 bytes")),
        }
    }
}

impl Default for Common {
    fn default() -> Self {
        Self {
            suites: Suite::ALL.to_vec(),
            protocols: Vec::new(),
            sessions: Cache::default(),
        }
    }
}
