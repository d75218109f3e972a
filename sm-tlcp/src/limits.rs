//! What a peer may make us hold or do.

/// The plaintext of a record (6.3.3.2).
pub(crate) const PLAINTEXT: usize = 1 << 14;

/// A protected record, without its header (6.3.3.4).
pub(crate) const CIPHERTEXT: usize = PLAINTEXT + 2048;

/// The body of a handshake message.
pub(crate) const MESSAGE: usize = 1 << 16;

/// The certificates in a Certificate message: two paths of sm-pki's greatest length.
pub(crate) const CERTIFICATES: usize = 16;

/// The bytes of a peer's certificates that a session may keep. With more, it is not cached.
pub(crate) const CACHED_CERTIFICATES: usize = 1 << 14;

/// Empty records with no data between them. OpenSSL and its forks send one before each CBC record.
pub(crate) const EMPTY_RECORDS: u8 = 32;

/// Warnings with no data between them.
pub(crate) const WARNINGS: u8 = 4;

/// The data that may wait in each direction, less the records' own overhead.
pub(crate) const BUFFERED: usize = 4 * PLAINTEXT;
