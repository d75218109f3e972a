//! The fixed-width INTEGERs of GM/T 0009's signatures and ciphertexts.

use der::{
    Decode, Reader, Tag, Tagged,
    asn1::{AnyRef, UintRef},
};

/// Which encodings of an INTEGER to accept. Tags and lengths are DER in both.
#[derive(Clone, Copy)]
pub(crate) enum Integers {
    /// The shortest two's complement form alone.
    Strict,
    /// Also what an encoder writes if it copies a fixed-width number into the field, with or
    /// without one 00 byte before it: needless zeros, or no sign byte.
    Lenient,
}

impl Integers {
    /// Reads a non-negative INTEGER into `out`, big-endian and padded on the left.
    pub(crate) fn read<'a>(self, reader: &mut impl Reader<'a>, out: &mut [u8]) -> der::Result<()> {
        let digits = match self {
            Self::Strict => UintRef::decode(reader)?.as_bytes(),
            Self::Lenient => {
                let field = AnyRef::decode(reader)?;
                field.tag().assert_eq(Tag::Integer)?;
                match field.value() {
                    [] => return Err(Tag::Integer.length_error().into()),
                    [0, digits @ ..] | digits => digits,
                }
            }
        };
        let padding = out.len().checked_sub(digits.len());
        let (zeros, rest) = out.split_at_mut(padding.ok_or(Tag::Integer.length_error())?);
        zeros.fill(0);
        rest.copy_from_slice(digits);
        Ok(())
    }
}

/// Runs `fields` over the contents of `der`, which must be one SEQUENCE that `fields` uses up.
pub(crate) fn read_sequence<'a, T>(
    der: &'a [u8],
    fields: impl FnOnce(&mut der::SliceReader<'a>) -> der::Result<T>,
) -> der::Result<T> {
    AnyRef::from_der(der)?.sequence(fields)
}
