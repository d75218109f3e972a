//! Loading the peers, and naming those that are missing.

use super::{gcrypt, gmsm, openssl, peer::Peer, rustcrypto::RustCrypto};
use crate::{
    error::Result,
    report::{Cell, Table, Tone},
};
use std::path::Path;

/// The peers that are installed, and a table that also says how to get the others.
pub(super) fn find(openssl4: Option<&Path>) -> Result<(Vec<Box<dyn Peer>>, Table)> {
    fn boxed(peer: Result<impl Peer + 'static>) -> Result<Box<dyn Peer>> {
        Ok(Box::new(peer?))
    }
    let fourth = match (boxed(openssl::OpenSsl::find(4, openssl4)), openssl4) {
        (Err(error), Some(prefix)) => {
            return Err(format!("no OpenSSL 4 under {}: {error}", prefix.display()).into());
        }
        (peer, _) => peer,
    };
    let candidates = [
        (
            "libgcrypt",
            boxed(gcrypt::Libgcrypt::find()),
            "`apt install libgcrypt20` or `brew install libgcrypt`",
        ),
        (
            "OpenSSL 3",
            boxed(openssl::OpenSsl::find(3, None)),
            "`apt install libssl3` or `brew install openssl@3`",
        ),
        (
            "OpenSSL 4",
            fourth,
            "`micromamba create -p DIR -c conda-forge openssl=4`, then pass `--openssl4 DIR`",
        ),
        (
            "gmsm",
            boxed(gmsm::Gmsm::find()),
            "Go 1.25 or later, which fetches gmsm on the first run",
        ),
        ("RustCrypto", boxed(Ok(RustCrypto)), ""),
    ];
    let columns = [
        ("peer", "Peer"),
        ("found", "Found"),
        ("cause", ""),
        ("install", ""),
    ];
    let (mut peers, mut table) = (Vec::new(), Table::new("peers", "Peers", &columns));
    for (name, peer, install) in candidates {
        match peer {
            Ok(peer) => {
                table.row([
                    Cell::text(peer.name()),
                    Cell::flag(true),
                    Cell::NONE,
                    Cell::NONE,
                ]);
                peers.push(peer);
            }
            Err(cause) => {
                table.note(format!(
                    "{name} is missing ({cause}). To install it: {install}."
                ));
                let found = Cell::flag(false).toned(Tone::Bad);
                table.row([
                    Cell::text(name),
                    found,
                    Cell::text(cause),
                    Cell::text(install),
                ]);
            }
        }
    }
    Ok((peers, table))
}
