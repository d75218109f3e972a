//! SM3 on every back end, against the vectors and RustCrypto's implementation.

mod backends;
mod many;
mod memory;
mod secrets;
mod vectors;

/// `compatibility.rs` is one program, compiled against each crate in turn.
mod with_ours {
    use shangmi_sm3 as sm3;
    include!("compatibility.rs");
}

mod with_rustcrypto {
    use rustcrypto_sm3 as sm3;
    include!("compatibility.rs");
}

/// The digest by RustCrypto's implementation.
fn oracle(message: &[u8]) -> [u8; 32] {
    <rustcrypto_sm3::Sm3 as rustcrypto_sm3::Digest>::digest(message).into()
}
