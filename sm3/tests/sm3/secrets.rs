use crate::memory::state_after;
use shangmi_sm3::{
    Digest, HmacSm3, Sm3,
    digest::{KeyInit, Mac},
};
use testkit::SeededRng;
use testkit::assert_wiped;

#[test]
fn a_dropped_hasher_leaves_no_state_or_input() {
    let message = SeededRng(1).bytes(64 + 56);
    let hasher = Sm3::new_with_prefix(&message);
    assert_wiped(hasher, &[&state_after(&message), &message[64..]]);
}

#[test]
fn a_dropped_hmac_leaves_no_keyed_state_or_input() {
    let (key, message) = (SeededRng(2).array::<64>(), SeededRng(3).bytes(56));
    let [inner, outer] = [0x36, 0x5c].map(|pad| state_after(&key.map(|byte| byte ^ pad)));
    let mac = HmacSm3::new(&key.into()).chain_update(&message);
    assert_wiped(mac, &[&inner, &outer, &message]);
}

#[test]
fn an_hmac_s_debug_shows_no_state() {
    let mac = HmacSm3::new_from_slice(b"key")
        .unwrap()
        .chain_update(b"message");
    assert_eq!(format!("{mac:#?}"), "Hmac { ... }");
}
