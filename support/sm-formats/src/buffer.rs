//! The one kind of heap memory that holds a file's contents.

use alloc::vec::Vec;
use zeroize::Zeroizing;

/// Bytes that may be secret. Each is given its full capacity at once: growing would leave a copy.
pub type Buffer = Zeroizing<Vec<u8>>;
