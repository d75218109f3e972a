//! Keys and values with the leading bytes on which libraries stumble.

use shangmi_sm2::{PublicKey, SecretKey, elliptic_curve::sec1::ToSec1Point, generate_secret_key};
use std::iter;
use testkit::SeededRng;

pub(crate) struct Key {
    pub(crate) secret: SecretKey,
    pub(crate) public: PublicKey,
    pub(crate) d: Vec<u8>,
    /// 04 ‖ x ‖ y.
    pub(crate) point: Vec<u8>,
}

pub(crate) fn keys() -> [Key; 5] {
    let mut rng = SeededRng(1);
    let mut keys = iter::repeat_with(|| {
        let secret = generate_secret_key(&mut rng).expect("the source is sound");
        let public = secret.public_key();
        let (d, point) = (
            secret.to_bytes().to_vec(),
            public.to_sec1_point(false).as_bytes().into(),
        );
        Key {
            secret,
            public,
            d,
            point,
        }
    });
    let wanted: [fn(&Key) -> bool; 5] = [
        |key| key.d[0] >= 0x80,
        |key| key.d[0] == 0,
        |key| key.point[1] == 0,
        |key| key.point[1] == 4,
        |key| key.point[33] == 0,
    ];
    wanted.map(|is_wanted| keys.find(is_wanted).expect("the keys never end"))
}

/// Three values of `draw`, whose two 32-byte numbers start where `numbers` says. In DER both have
/// a sign byte, or the first is short, or the second is.
pub(crate) fn edge_cases<T>(mut draw: impl FnMut() -> T, numbers: fn(&T) -> &[u8]) -> [T; 3] {
    let wanted: [fn(&[u8]) -> bool; 3] = [
        |bytes| bytes[0] >= 0x80 && bytes[32] >= 0x80,
        |bytes| bytes[0] == 0 && bytes[1] < 0x80,
        |bytes| bytes[32] == 0 && bytes[33] < 0x80,
    ];
    let mut values = iter::repeat_with(&mut draw);
    wanted.map(|is_wanted| {
        values
            .find(|value| is_wanted(numbers(value)))
            .expect("the values never end")
    })
}

/// `bytes` with its last bit flipped.
pub(crate) fn altered(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    *bytes.last_mut().expect("there is a byte") ^= 1;
    bytes
}
