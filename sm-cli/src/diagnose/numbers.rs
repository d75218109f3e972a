//! The ways in which programs get r ‖ s, or x ‖ y, wrong.

/// Two numbers of 32 bytes, as they should have been written.
pub(super) struct Repair {
    pub(super) pair: [u8; 64],
    /// What was wrong.
    pub(super) name: &'static str,
    /// The statements that mend `pair`, if one rule always does.
    pub(super) rust: Option<&'static str>,
}

/// What these hex digits may have been meant to be.
pub(super) fn repairs(digits: &str) -> Vec<Repair> {
    let mut all = Vec::new();
    let mut add = |pair, name, rust| all.push(Repair { pair, name, rust });
    if let (128, Some(mut pair)) = (digits.len(), split(digits, 64)) {
        pair.rotate_left(32);
        add(pair, "in the opposite order", Some("pair.rotate_left(32);"));
        pair.reverse();
        let rust = "pair.chunks_mut(32).for_each(<[u8]>::reverse);";
        add(pair, "each little-endian", Some(rust));
    }
    // Java's BigInteger drops leading zeros and adds a sign byte, so the seam can be anywhere.
    for seam in (58..=66).filter(|&seam| (seam, digits.len()) != (64, 128)) {
        if let Some(pair) = split(digits, seam) {
            add(pair, "with a leading zero lost or a sign byte added", None);
        }
    }
    all
}

fn split(digits: &str, seam: usize) -> Option<[u8; 64]> {
    let (first, second) = digits.split_at_checked(seam)?;
    (58..=66).contains(&second.len()).then_some(())?;
    let [first, second] = [first, second].map(|number| number.trim_start_matches('0'));
    let pair = base16ct::lower::decode_vec(format!("{first:0>64}{second:0>64}"));
    pair.ok()?.try_into().ok()
}
