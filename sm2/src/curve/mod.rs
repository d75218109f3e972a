//! Plain types and formulas, which know of no back end.

pub(crate) mod types;

#[cfg(feature = "arithmetic")]
mod field;
#[cfg(feature = "arithmetic")]
mod formulas;
#[cfg(feature = "arithmetic")]
pub(crate) mod params;
#[cfg(feature = "arithmetic")]
mod points;
#[cfg(feature = "arithmetic")]
mod ring;
#[cfg(feature = "arithmetic")]
mod sqrt;
#[cfg(feature = "arithmetic")]
pub(crate) mod uint;

#[cfg(feature = "arithmetic")]
pub(crate) use self::{
    field::Fe,
    formulas::Chord,
    points::{Affine, COMB_WIDTH, Jacobian, Row, ShortProduct, Xyzz},
    ring::{FieldOps, Lanes, Ring},
};
#[cfg(feature = "arithmetic")]
#[allow(unused_imports, reason = "some builds have no lanes and no comb")]
pub(crate) use ring::{LANE_TERMS, MulPair};
