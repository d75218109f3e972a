//! The field as `elliptic_curve::hazmat` offers it to generic code. Nothing in this crate uses it.

#![allow(deprecated, reason = "primefield's macros call a deprecated method")]

use crate::{Sm2, U256, curve::params::P_HEX};
use elliptic_curve::{
    ff::PrimeField,
    hazmat::FieldArithmetic,
    ops::BatchInvert,
    subtle::{Choice, ConstantTimeEq, CtOption},
};

primefield::monty_field_params! {
    name: FieldParams,
    modulus: P_HEX,
    uint: U256,
    byte_order: primefield::ByteOrder::BigEndian,
    multiplicative_generator: 13,
    doc: "The parameters of [`FieldElement`]."
}

primefield::monty_field_element! {
    name: FieldElement,
    params: FieldParams,
    uint: U256,
    doc: "An integer modulo p."
}

primefield::monty_field_arithmetic! {
    name: FieldElement,
    params: FieldParams,
    uint: U256
}

impl BatchInvert for FieldElement {}

impl FieldArithmetic for Sm2 {
    type FieldElement = FieldElement;
}
