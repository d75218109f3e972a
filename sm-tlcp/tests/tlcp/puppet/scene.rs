//! The courses that a handshake can take.

use super::{Puppet, Step, Step::*};
use crate::common::{Side, client, open_server, server};
use sm_tlcp::Suite;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Course {
    Anonymous,
    Mutual,
    Resumed,
}

/// The puppet's side, the suite, and the course.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scene(pub(crate) Side, pub(crate) Suite, pub(crate) Course);

impl Scene {
    /// Each course from each side. Between them they have every suite.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [Side::Client, Side::Server].into_iter().flat_map(|side| {
            [
                Self(side, Suite::EccCbc, Course::Anonymous),
                Self(side, Suite::EccGcm, Course::Mutual),
                Self(side, Suite::EcdheCbc, Course::Mutual),
                Self(side, Suite::EcdheGcm, Course::Resumed),
            ]
        })
    }

    /// What an honest puppet says.
    pub(crate) fn script(self) -> Vec<Step> {
        let start: &[Step] = match (self.0, self.2) {
            (Side::Client, Course::Resumed) => &[ClientHello],
            (Side::Server, Course::Resumed) => &[ServerHello],
            (Side::Client, Course::Anonymous) => &[ClientHello, ClientKeyExchange],
            (Side::Client, Course::Mutual) => &[
                ClientHello,
                Certificate,
                ClientKeyExchange,
                CertificateVerify,
            ],
            (Side::Server, Course::Anonymous) => {
                &[ServerHello, Certificate, ServerKeyExchange, ServerHelloDone]
            }
            (Side::Server, Course::Mutual) => &[
                ServerHello,
                Certificate,
                ServerKeyExchange,
                CertificateRequest,
                ServerHelloDone,
            ],
        };
        [start, &[ChangeCipherSpec, Finished]].concat()
    }

    /// A puppet that has said nothing yet.
    pub(crate) fn start(self) -> Puppet {
        let Self(side, suite, course) = self;
        let client = client(suite);
        let server = match course {
            Course::Anonymous => open_server(),
            _ => server(),
        };
        let new = || match side {
            Side::Client => Puppet::client(suite, &server),
            Side::Server => Puppet::server(suite, &client),
        };
        if course != Course::Resumed {
            return new();
        }
        let mut first = new();
        first.play(&Self(side, suite, Course::Mutual).script());
        new().resuming(&first)
    }

    /// A puppet that is about to say `step`.
    pub(crate) fn before(self, step: Step) -> Puppet {
        let mut puppet = self.start();
        puppet.play(self.script().split(|&one| one == step).next().unwrap());
        puppet
    }

    /// A puppet that has made the whole handshake.
    pub(crate) fn connected(self) -> Puppet {
        self.before(Data)
    }

    /// A puppet that has made the whole handshake, but with `edit` to the body of `step`.
    pub(crate) fn edited(self, step: Step, edit: impl FnOnce(&mut Vec<u8>)) -> Puppet {
        let mut puppet = self.before(step);
        let mut body = puppet.body(step);
        edit(&mut body);
        puppet.send(step, &body);
        puppet.play(self.script().rsplit(|&one| one == step).next().unwrap());
        puppet
    }
}
