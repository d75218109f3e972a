//! What the readers of signatures, ciphertexts and keys share besides ASN.1.

/// The length of a number in the structures of GM/T 0016 and 0018, which have room for 512 bits.
pub(crate) const WIDE_LEN: usize = 64;

/// Writes a number as those structures hold it: 32 zero bytes, then the number, big-endian.
pub(crate) fn write_wide(number: &[u8; 32], out: &mut [u8; WIDE_LEN]) {
    out[..32].fill(0);
    out[32..].copy_from_slice(number);
}

/// Takes such a number off the front of `bytes`. Only the bytes before it are looked at.
pub(crate) fn read_wide(bytes: &[u8]) -> Option<(&[u8; 32], &[u8])> {
    bytes.strip_prefix(&[0; 32])?.split_first_chunk()
}

/// Whether public bytes that could not be read are ASCII, as UTF-8 or UTF-16, and so are hex,
/// base64 or PEM that nobody has decoded. Binary data has odds below 2⁻³² of passing.
pub(crate) fn is_still_text(bytes: &[u8]) -> bool {
    // A byte order mark has up to three bytes.
    let body = bytes.get(3..).unwrap_or_default();
    let is_blank = |byte: &u8| *byte == 0 || byte.is_ascii_whitespace();
    body.iter()
        .all(|byte| byte.is_ascii_graphic() || is_blank(byte))
        && body.iter().filter(|byte| !is_blank(byte)).count() >= 24
}
