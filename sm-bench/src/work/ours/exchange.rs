//! The key exchange.

pub(in crate::work) fn initiator_point() -> crate::Result<Vec<u8>> {
    Err("SM2 is not available".into())
}

pub(in crate::work) fn initiator_agrees(_: &[u8]) -> bool {
    false
}
