//! Hooks for this project's constant-time checks and fuzz targets. Outside the public API.

use crate::{
    connection::Connection,
    premaster,
    record::{
        cbc::OpeningKey,
        header::{Content, Label},
    },
};

/// Opens `body` as the first CBC record of data under these keys, and gives the plaintext's length.
#[inline(never)]
pub fn open_cbc(mac_key: &[u8; 32], key: &[u8; 16], body: &mut [u8]) -> Option<usize> {
    let label = Label {
        sequence: 0,
        content: Content::Data,
    };
    let plaintext = OpeningKey::new((mac_key, key)).open(label, body)?;
    Some(plaintext.len())
}

/// Overwrites `premaster` with `decrypted` if that has the right version.
#[inline(never)]
pub fn adopt_premaster(premaster: &mut [u8; 48], decrypted: &[u8; 48]) {
    premaster::adopt_if_good(premaster, decrypted);
}

/// Seals any record at all, as a hostile peer can. The low two bits of `kind` choose its type.
pub fn send_record(connection: &mut Connection, kind: u8, fragment: &[u8]) {
    use Content::*;
    let content = [ChangeCipherSpec, Alert, Handshake, Data][usize::from(kind % 4)];
    connection.sender.record(content, fragment).unwrap();
}
