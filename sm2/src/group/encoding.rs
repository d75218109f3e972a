//! Points as bytes: SEC1's forms, which are those of GB/T 32918.1, clause 4.2.9.

use super::{AffinePoint, ProjectivePoint};
use crate::{CompressedPoint, FieldBytes, Sec1Point, Sm2};
use elliptic_curve::{
    Error,
    ctutils::{self, CtSelect},
    group::GroupEncoding,
    point::{AffineCoordinates, DecompactPoint, DecompressPoint},
    sec1::{Coordinates, FromSec1Point, ToCompactSec1Point, ToSec1Point},
    subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption},
};

impl AffinePoint {
    /// Reads a compressed, uncompressed or hybrid point. It is on the curve, and not the identity.
    pub(crate) fn from_sec1_vartime(bytes: &[u8]) -> Option<Self> {
        let (&tag, rest) = bytes.split_first()?;
        let (x, y) = rest.split_first_chunk::<32>()?;
        let y_is_odd = Choice::from(tag & 1);
        match tag {
            2 | 3 if y.is_empty() => Self::decompress(x.into(), y_is_odd).into(),
            4 | 6 | 7 => Self::from_coordinates(x.into(), y.try_into().ok()?)
                .into_option()
                .filter(|point| tag == 4 || bool::from(!(point.y_is_odd() ^ y_is_odd))),
            _ => None,
        }
    }
}

impl FromSec1Point<Sm2> for AffinePoint {
    fn from_sec1_point(point: &Sec1Point) -> ctutils::CtOption<Self> {
        match point.coordinates() {
            Coordinates::Identity => CtOption::new(Self::IDENTITY, 1.into()),
            Coordinates::Compact { x } => Self::decompact(x),
            Coordinates::Compressed { x, y_is_odd } => {
                Self::decompress(x, u8::from(y_is_odd).into())
            }
            Coordinates::Uncompressed { x, y } => Self::from_coordinates(x, y),
        }
        .into()
    }
}

impl FromSec1Point<Sm2> for ProjectivePoint {
    fn from_sec1_point(point: &Sec1Point) -> ctutils::CtOption<Self> {
        AffinePoint::from_sec1_point(point).map(Self::from)
    }
}

impl ToSec1Point<Sm2> for AffinePoint {
    fn to_sec1_point(&self, compress: bool) -> Sec1Point {
        Sec1Point::from_affine_coordinates(&self.x(), &self.y(), compress)
            .ct_select(&Sec1Point::identity(), self.is_identity().into())
    }
}

impl ToSec1Point<Sm2> for ProjectivePoint {
    fn to_sec1_point(&self, compress: bool) -> Sec1Point {
        self.to_affine().to_sec1_point(compress)
    }
}

impl ToCompactSec1Point<Sm2> for AffinePoint {
    /// The tag 05 and x, which stand for the point with that x and the smaller y.
    fn to_compact_encoded_point(&self) -> ctutils::CtOption<Sec1Point> {
        let point = Sec1Point::from_bytes(tagged(5, &self.x())).unwrap_or_default();
        let is_compact = self.compact().ct_eq(self) & !self.is_identity();
        ctutils::CtOption::new(point, is_compact.into())
    }
}

impl From<AffinePoint> for Sec1Point {
    fn from(point: AffinePoint) -> Self {
        point.to_sec1_point(false)
    }
}

impl TryFrom<&Sec1Point> for AffinePoint {
    type Error = Error;

    fn try_from(point: &Sec1Point) -> Result<Self, Error> {
        Self::from_sec1_point(point).into_option().ok_or(Error)
    }
}

impl TryFrom<Sec1Point> for AffinePoint {
    type Error = Error;

    fn try_from(point: Sec1Point) -> Result<Self, Error> {
        Self::try_from(&point)
    }
}

fn tagged(tag: u8, x: &FieldBytes) -> CompressedPoint {
    CompressedPoint::from_fn(|i| if i == 0 { tag } else { x[i - 1] })
}

/// The compressed form, with 33 zeros for the identity.
impl GroupEncoding for AffinePoint {
    type Repr = CompressedPoint;

    fn from_bytes(bytes: &CompressedPoint) -> CtOption<Self> {
        let [tag, x @ ..] = bytes.0;
        let point = Self::decompress(&x.into(), (tag & 1).into());
        let is_point = point.is_some() & (tag | 1).ct_eq(&3);
        let is_identity = bytes.as_slice().ct_eq(&[0; 33]);
        let point = point.unwrap_or(Self::IDENTITY);
        let point = Self::conditional_select(&point, &Self::IDENTITY, is_identity);
        CtOption::new(point, is_point | is_identity)
    }

    fn from_bytes_unchecked(bytes: &CompressedPoint) -> CtOption<Self> {
        Self::from_bytes(bytes)
    }

    fn to_bytes(&self) -> CompressedPoint {
        let tag = 2 | self.y_is_odd().unwrap_u8();
        tagged(
            u8::conditional_select(&tag, &0, self.is_identity()),
            &self.x(),
        )
    }
}

impl GroupEncoding for ProjectivePoint {
    type Repr = CompressedPoint;

    fn from_bytes(bytes: &CompressedPoint) -> CtOption<Self> {
        AffinePoint::from_bytes(bytes).map(Self::from)
    }

    fn from_bytes_unchecked(bytes: &CompressedPoint) -> CtOption<Self> {
        Self::from_bytes(bytes)
    }

    fn to_bytes(&self) -> CompressedPoint {
        self.to_affine().to_bytes()
    }
}

#[cfg(feature = "serde")]
mod serde {
    use crate::{AffinePoint, ProjectivePoint, Scalar, Sec1Point, Sm2};
    use elliptic_curve::{ScalarValue, sec1::ToSec1Point};
    use serdect::serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    impl Serialize for AffinePoint {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.to_sec1_point(true).serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for AffinePoint {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Self::try_from(Sec1Point::deserialize(deserializer)?)
                .map_err(|_| D::Error::custom("the point is not on the SM2 curve"))
        }
    }

    impl Serialize for ProjectivePoint {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.to_affine().serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for ProjectivePoint {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            AffinePoint::deserialize(deserializer).map(Self::from)
        }
    }

    impl Serialize for Scalar {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            ScalarValue::from(self).serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Scalar {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            ScalarValue::<Sm2>::deserialize(deserializer).map(Self::from)
        }
    }
}
