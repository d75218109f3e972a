//! Integers modulo the group's order n.

#![allow(deprecated, reason = "primefield's macros call a deprecated method")]

use crate::{
    FieldBytes, Sm2, U256,
    curve::{
        params::N,
        types::ORDER_HEX,
        uint::{from_uint, to_uint},
    },
};
use elliptic_curve::{
    ff::PrimeField,
    ops::Reduce,
    scalar::{FromUintUnchecked, IsHigh},
    subtle::{Choice, ConstantTimeEq, ConstantTimeGreater, CtOption},
};
use primefield::MontyFieldElement;
use sm_low::int::{self, Limbs, limbs};

// These macros give the type and its trait implementations, which call the arithmetic below.
primefield::monty_field_params! {
    name: ScalarParams,
    modulus: ORDER_HEX,
    uint: U256,
    byte_order: primefield::ByteOrder::BigEndian,
    multiplicative_generator: 3,
    doc: "The parameters of [`Scalar`]."
}

primefield::monty_field_element! {
    name: Scalar,
    params: ScalarParams,
    uint: U256,
    doc: "An integer modulo the order n of the curve."
}

elliptic_curve::scalar_impls!(Sm2, Scalar);
wnaf::impl_wnaf_size_for_scalar!(Scalar);

impl Scalar {
    #[inline]
    const fn from_montgomery(limbs: &Limbs) -> Self {
        Self(MontyFieldElement::from_montgomery(to_uint(limbs)))
    }

    #[inline]
    const fn montgomery(&self) -> Limbs {
        from_uint(self.0.as_montgomery())
    }

    /// Any 256-bit number, reduced modulo n.
    pub(crate) const fn from_uint_unchecked(uint: U256) -> Self {
        Self::from_montgomery(&N.multiply_by_r(&from_uint(&uint)))
    }

    pub(crate) const fn to_limbs(self) -> Limbs {
        N.divide_by_r(&self.montgomery())
    }

    /// The value as an integer below n.
    pub const fn to_canonical(self) -> U256 {
        to_uint(&self.to_limbs())
    }

    /// `self + rhs`.
    pub const fn add(&self, rhs: &Self) -> Self {
        Self::from_montgomery(&N.add(&self.montgomery(), &rhs.montgomery()))
    }

    /// `self + self`.
    #[must_use]
    pub const fn double(&self) -> Self {
        self.add(self)
    }

    /// `self - rhs`.
    pub const fn sub(&self, rhs: &Self) -> Self {
        Self::from_montgomery(&N.sub(&self.montgomery(), &rhs.montgomery()))
    }

    /// `-self`.
    pub const fn neg(&self) -> Self {
        Self::sub(&Self::ZERO, self)
    }

    /// `self * rhs`.
    pub const fn multiply(&self, rhs: &Self) -> Self {
        Self::from_montgomery(&N.mul(&self.montgomery(), &rhs.montgomery()))
    }

    /// `self * self`.
    #[must_use]
    pub const fn square(&self) -> Self {
        self.multiply(self)
    }

    /// The inverse, which zero lacks.
    pub fn invert(&self) -> CtOption<Self> {
        let inverse = int::invert(&self.montgomery(), &N);
        CtOption::new(Self::from_montgomery(&inverse), !self.is_zero())
    }

    /// The inverse of a public value, which zero lacks.
    pub fn invert_vartime(&self) -> CtOption<Self> {
        self.invert()
    }

    /// The inverse, for computing constants.
    ///
    /// # Panics
    ///
    /// If the value is zero.
    pub const fn const_invert(&self) -> Self {
        Self(self.0.const_invert())
    }
}

impl AsRef<Self> for Scalar {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl FromUintUnchecked for Scalar {
    type Uint = U256;

    fn from_uint_unchecked(uint: U256) -> Self {
        Self::from_uint_unchecked(uint)
    }
}

impl Reduce<U256> for Scalar {
    fn reduce(uint: &U256) -> Self {
        Self::from_uint_unchecked(*uint)
    }
}

impl Reduce<FieldBytes> for Scalar {
    fn reduce(bytes: &FieldBytes) -> Self {
        Self::from_montgomery(&N.multiply_by_r(&limbs::from_be_bytes(bytes.as_ref())))
    }
}

impl IsHigh for Scalar {
    fn is_high(&self) -> Choice {
        const HALF_ORDER: U256 = to_uint(&N.value).shr_vartime(1);
        self.to_canonical().ct_gt(&HALF_ORDER)
    }
}
