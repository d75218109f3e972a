//! The two orders of C2 and C3.

use super::error::Error;
use core::ops::Range;

/// The order of a plain ciphertext's parts.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub enum Mode {
    /// The hash comes last, as in the 2010 edition of SM2. Only this order can be streamed.
    C1C2C3,
    /// The hash comes before the message, as in GB/T 32918.4.
    #[default]
    C1C3C2,
}

impl Mode {
    /// Where C2 and C3 lie among the bytes that follow C1.
    pub(super) fn ranges(self, c2_len: usize, c3_len: usize) -> [Range<usize>; 2] {
        let end = c2_len + c3_len;
        match self {
            Self::C1C2C3 => [0..c2_len, c2_len..end],
            Self::C1C3C2 => [c3_len..end, 0..c3_len],
        }
    }

    /// Splits the bytes that follow C1 into C2, which must not be empty, and C3.
    pub(super) fn split(self, body: &[u8], c3_len: usize) -> Result<[&[u8]; 2], Error> {
        match body.len().saturating_sub(c3_len) {
            0 => Err(Error::Malformed),
            c2_len => Ok(self.ranges(c2_len, c3_len).map(|range| &body[range])),
        }
    }
}
