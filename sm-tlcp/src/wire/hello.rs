//! ClientHello and ServerHello (6.4.5.2), with SNI (RFC 6066), ALPN (RFC 7301) and RFC 5746.

use super::codec::{Reader, Writer};

/// In a list of suites, this stands for an empty renegotiation_info.
pub(crate) const RENEGOTIATION_SIGNAL: u16 = 0x00ff;

pub(crate) const NO_COMPRESSION: u8 = 0;

const SERVER_NAME: u16 = 0;
const ALPN: u16 = 16;
const RENEGOTIATION_INFO: u16 = 0xff01;

const HOST_NAME: u8 = 0;

pub(crate) struct ClientHello<'a> {
    pub(crate) version: [u8; 2],
    pub(crate) random: [u8; 32],
    pub(crate) session_id: &'a [u8],
    pub(crate) suites: &'a [[u8; 2]],
    pub(crate) compressions: &'a [u8],
    pub(crate) extensions: Extensions<'a>,
}

impl<'a> ClientHello<'a> {
    pub(crate) fn read(body: &'a [u8]) -> Option<Self> {
        Reader::all(body, |reader| {
            Some(Self {
                version: reader.array()?,
                random: reader.array()?,
                session_id: session_id(reader)?,
                suites: match reader.vector::<2>()?.as_chunks() {
                    (suites @ [_, ..], []) => suites,
                    _ => return None,
                },
                compressions: reader.vector::<1>().filter(|list| !list.is_empty())?,
                extensions: Extensions::read(reader)?,
            })
        })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.version);
        out.extend(self.random);
        out.vector::<1>(self.session_id);
        out.vector::<2>(self.suites.as_flattened());
        out.vector::<1>(self.compressions);
        self.extensions.write(out);
    }

    /// The place of `suite` in the client's order, if it is offered.
    pub(crate) fn rank(&self, suite: u16) -> Option<usize> {
        self.suites.iter().position(|&it| it == suite.to_be_bytes())
    }
}

pub(crate) struct ServerHello<'a> {
    pub(crate) version: [u8; 2],
    pub(crate) random: [u8; 32],
    pub(crate) session_id: &'a [u8],
    pub(crate) suite: u16,
    pub(crate) compression: u8,
    pub(crate) extensions: Extensions<'a>,
}

impl<'a> ServerHello<'a> {
    pub(crate) fn read(body: &'a [u8]) -> Option<Self> {
        Reader::all(body, |reader| {
            Some(Self {
                version: reader.array()?,
                random: reader.array()?,
                session_id: session_id(reader)?,
                suite: reader.u16()?,
                compression: reader.array::<1>()?[0],
                extensions: Extensions::read(reader)?,
            })
        })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.version);
        out.extend(self.random);
        out.vector::<1>(self.session_id);
        out.extend(self.suite.to_be_bytes());
        out.push(self.compression);
        self.extensions.write(out);
    }
}

fn session_id<'a>(reader: &mut Reader<'a>) -> Option<&'a [u8]> {
    reader.vector::<1>().filter(|id| id.len() <= 32)
}

/// The extensions that we know. Others are passed over.
#[derive(Default, PartialEq)]
pub(crate) struct Extensions<'a> {
    /// Empty where a server acknowledges the client's.
    pub(crate) server_name: Option<&'a [u8]>,
    /// Never an empty list.
    pub(crate) protocols: Option<Vec<&'a [u8]>>,
    /// The Finished of an earlier handshake, so empty in a first one.
    pub(crate) renegotiated: Option<&'a [u8]>,
}

impl<'a> Extensions<'a> {
    fn read(hello: &mut Reader<'a>) -> Option<Self> {
        let mut known = Self::default();
        if !hello.is_empty() {
            Reader::all(hello.vector::<2>()?, |list| {
                while !list.is_empty() {
                    known.add(list.u16()?, list.vector::<2>()?)?;
                }
                Some(())
            })?;
        }
        Some(known)
    }

    fn add(&mut self, kind: u16, data: &'a [u8]) -> Option<()> {
        match kind {
            SERVER_NAME if data.is_empty() => once(&mut self.server_name, data),
            SERVER_NAME => once(&mut self.server_name, host_name(data)?),
            ALPN => {
                let list = Reader::all(data, Reader::list::<2, 1>);
                once(&mut self.protocols, list.filter(|list| !list.is_empty())?)
            }
            RENEGOTIATION_INFO => {
                let finished = Reader::all(data, Reader::vector::<1>)?;
                once(&mut self.renegotiated, finished)
            }
            _ => Some(()),
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        if *self == Self::default() {
            return;
        }
        out.nested::<2>(|out| {
            if let Some(name) = self.server_name {
                out.extend(SERVER_NAME.to_be_bytes());
                out.nested::<2>(|out| write_host_name(name, out));
            }
            if let Some(protocols) = &self.protocols {
                out.extend(ALPN.to_be_bytes());
                out.nested::<2>(|out| out.list::<2, 1>(protocols));
            }
            if let Some(finished) = self.renegotiated {
                out.extend(RENEGOTIATION_INFO.to_be_bytes());
                out.nested::<2>(|out| out.vector::<1>(finished));
            }
        });
    }
}

/// Fills `slot`, unless the extension has come before.
fn once<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.replace(value).is_none().then_some(())
}

/// The list may hold one name of each type, and only one type exists.
fn host_name(data: &[u8]) -> Option<&[u8]> {
    Reader::all(Reader::all(data, Reader::vector::<2>)?, |list| {
        list.array().filter(|&kind| kind == [HOST_NAME])?;
        list.vector::<2>()
    })
}

fn write_host_name(name: &[u8], out: &mut Vec<u8>) {
    if !name.is_empty() {
        out.nested::<2>(|out| {
            out.push(HOST_NAME);
            out.vector::<2>(name);
        });
    }
}
