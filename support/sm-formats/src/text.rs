//! Undoing what editors, shells and web pages do to text.
//!
//! The branches here tell layout from content. All digits of hex and of standard base64 take the
//! same ones.

use super::buffer::Buffer;
use alloc::vec::Vec;

/// Stands for any character that is neither ASCII nor blank.
pub(super) const FOREIGN: u8 = b'?';

/// `data` as ASCII, whether it came as UTF-16, as UTF-8 or in another superset of ASCII.
pub fn to_ascii(data: &[u8]) -> Buffer {
    let mut ascii = Buffer::new(Vec::with_capacity(data.len()));
    if let Some(unit) = utf16_order(data) {
        let (pairs, odd_byte) = data.as_chunks();
        let units = pairs.iter().map(|&pair| unit(pair).into());
        let units = units.chain(odd_byte.iter().map(|&byte| byte.into()));
        ascii.extend(units.filter_map(narrow));
    } else {
        for chunk in data.utf8_chunks() {
            ascii.extend(chunk.valid().chars().map(u32::from).filter_map(narrow));
            ascii.extend(chunk.invalid().iter().map(|_| FOREIGN));
        }
    }
    ascii
}

/// How to read a code unit, if `data` is UTF-16.
fn utf16_order(data: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    // With no byte order mark, the sign is that the high byte of most units is zero.
    let zeros = |start| {
        data.iter()
            .skip(start)
            .step_by(2)
            .filter(|&&byte| byte == 0)
    };
    let [even, odd] = [0, 1].map(|start| zeros(start).count());
    let margin = data.len() / 4;
    if data.starts_with(&[0xff, 0xfe]) || odd > even + margin {
        Some(u16::from_le_bytes)
    } else if data.starts_with(&[0xfe, 0xff]) || even > odd + margin {
        Some(u16::from_be_bytes)
    } else {
        None
    }
}

fn narrow(code_point: u32) -> Option<u8> {
    if code_point.wrapping_sub(0x20) < 0x60 {
        return Some(code_point as u8);
    }
    match code_point {
        // C's and DOS's end marks, the soft hyphen, zero-width characters and the byte order mark.
        0 | 0x1a | 0xad | 0x200b..=0x200f | 0x2060 | 0xfeff => None,
        _ if char::from_u32(code_point).is_some_and(char::is_whitespace) => Some(b' '),
        _ => Some(FOREIGN),
    }
}

/// `ascii` without its spaces, and without the escapes and quotes of a string literal.
pub fn squeeze(ascii: &[u8]) -> Buffer {
    let mut kept = Buffer::new(Vec::with_capacity(ascii.len()));
    let mut rest = ascii;
    while let Some((&first, tail)) = rest.split_first() {
        rest = tail;
        if first == b'\\' {
            // Otherwise the backslash escapes a slash or the end of a line.
            if let [b'n' | b'r' | b't', tail @ ..] = rest {
                rest = tail;
            }
        } else if first > b'\'' || !b" \"'".contains(&first) {
            kept.push(first);
        }
    }
    kept
}

/// The text on either side of the first `marker`, in either case.
///
/// A marker starts with a character that is no digit, so that the search stops at none.
pub(super) fn split_once<'a>(ascii: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let is_marker = |window: &[u8]| window[0] == marker[0] && window.eq_ignore_ascii_case(marker);
    let start = ascii.windows(marker.len()).position(is_marker)?;
    Some((&ascii[..start], &ascii[start + marker.len()..]))
}

pub(super) fn contains(ascii: &[u8], marker: &[u8]) -> bool {
    split_once(ascii, marker).is_some()
}

/// Whether `bytes` are UTF-8 with no control character but blanks.
pub fn is_text(bytes: &[u8]) -> bool {
    let is_printed = |c: char| !c.is_control() || c.is_whitespace();
    str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_printed))
}
