//! The crate and its examples against Tongsuo and tjfoc/gmsm, on loopback.
//!
//! `.ci/tls` runs this. It builds the examples, and names the peers in `SM_TONGSUO` and `SM_GMTLS`.

mod examples;
mod files;
mod gmtls;
mod memory;
mod socket;
mod tongsuo;
