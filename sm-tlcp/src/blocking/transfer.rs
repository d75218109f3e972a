//! Moving bytes between the core and a transport. After an error of the transport, such as a
//! timeout, nothing is lost and the call can be made again.

use crate::{
    inbound::{Inbound, Notice, Progress},
    record::sender::Sender,
};
use std::io::{self, ErrorKind, Read, Write};

/// Reads until `inbound` has data, or the peer has closed.
pub(super) fn fill<S: Read>(
    inbound: &mut Inbound,
    io: &mut S,
    mut notify: impl FnMut(Notice, &mut S),
) -> io::Result<()> {
    loop {
        match inbound.advance()? {
            Progress::Ready => return Ok(()),
            Progress::Notice(notice) => notify(notice, io),
            Progress::Starved => {
                let inbox = &mut inbound.receiver.inbox;
                let count = io.read(inbox.space()).inspect_err(|_| inbox.rest())?;
                inbox.filled(count);
            }
        }
    }
}

/// Sends the alert for `notice`, if it can. The reader has its own outcome to report.
pub(super) fn answer(notice: &Notice, sender: &mut Sender, io: &mut impl Write) {
    notice.deliver(sender);
    let _ = flush(sender, io);
}

pub(super) fn write(sender: &mut Sender, io: &mut impl Write, data: &[u8]) -> io::Result<usize> {
    drain(sender, io)?;
    let count = sender.write(data)?;
    match drain(sender, io) {
        // The data is sealed and will go with the next call, so it must not be given again.
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
            Ok(count)
        }
        result => result.map(|()| count),
    }
}

pub(super) fn flush(sender: &mut Sender, io: &mut impl Write) -> io::Result<()> {
    drain(sender, io)?;
    io.flush()
}

fn drain(sender: &mut Sender, io: &mut impl Write) -> io::Result<()> {
    while !sender.outgoing().is_empty() {
        match retrying(|| io.write(sender.outgoing()))? {
            0 => return Err(ErrorKind::WriteZero.into()),
            count => sender.sent(count),
        }
    }
    Ok(())
}

/// Repeats a call that a signal has interrupted.
pub(super) fn retrying(mut call: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
