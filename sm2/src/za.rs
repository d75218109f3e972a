//! ZA, the hash that binds a user's ID to a public key (GB/T 32918.2 §5.5).

use crate::{
    AffinePoint,
    curve::params::{A_BYTES, B_BYTES, GX_BYTES, GY_BYTES},
};
use elliptic_curve::point::AffineCoordinates;
use shangmi_sm3::{Digest, Sm3};

pub(crate) const ID_TOO_LONG: &str = "the ID is longer than 8191 bytes";

/// ZA = SM3(ENTL ‖ ID ‖ a ‖ b ‖ xG ‖ yG ‖ xA ‖ yA), or `None` if the ID's length in bits does not
/// fit the two bytes of ENTL.
pub(crate) fn za(id: &[u8], key: &AffinePoint) -> Option<[u8; 32]> {
    let entl = u16::try_from(id.len()).ok()?.checked_mul(8)?;
    let hash = Sm3::new_with_prefix(entl.to_be_bytes())
        .chain_update(id)
        .chain_update([A_BYTES, B_BYTES, GX_BYTES, GY_BYTES].as_flattened())
        .chain_update(key.x())
        .chain_update(key.y());
    Some(hash.finalize().into())
}
