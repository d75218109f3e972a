//! The end under test, driven as an application would drive it.

use crate::common::{deliver_into, sent};
use sm_tlcp::{Connection, Error, Handshake};

pub(crate) struct Victim {
    handshake: Option<Handshake>,
    pub(crate) connection: Option<Connection>,
    pub(crate) error: Option<Error>,
    /// All that the application has read.
    pub(crate) data: Vec<u8>,
}

impl Victim {
    pub(super) fn new(handshake: Handshake) -> Self {
        Self {
            handshake: Some(handshake),
            connection: None,
            error: None,
            data: Vec::new(),
        }
    }

    /// Gives it `bytes`, and takes its answer. It goes on after an error, which must be final.
    pub(super) fn exchange(&mut self, bytes: &[u8]) -> Vec<u8> {
        let (outcome, read) = (self.work(bytes), self.data.len());
        if let Some(first) = &self.error {
            assert_eq!(outcome.unwrap_err().to_string(), first.to_string());
        } else if let Err(error) = outcome {
            assert!(self.work(&[]).is_err() && self.data.len() == read);
            self.error = Some(error);
        }
        let Some(handshake) = &mut self.handshake else {
            return sent(self.connection.as_mut().unwrap());
        };
        let answer = handshake.outgoing().to_vec();
        handshake.sent(answer.len());
        answer
    }

    fn work(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        if let Some(handshake) = &mut self.handshake {
            bytes = &bytes[handshake.receive(bytes)?..];
        }
        if let Some(done) = self.handshake.take_if(|handshake| handshake.is_done()) {
            self.connection = Some(done.finish()?);
        }
        match &mut self.connection {
            Some(connection) => deliver_into(bytes, connection, &mut self.data),
            None => Ok(()),
        }
    }
}
