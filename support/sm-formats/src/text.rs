//! Undoing what editors, shells and programs do to text.
//!
//! The branches here tell layout from content. All digits of hex and of standard base64 take the
//! same ones, unless they are escaped.

use super::buffer::Buffer;
use alloc::vec::Vec;
use encoding_rs::{CoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use hifijson::{SliceLexer, escape::Lex};
use zeroize::Zeroizing;

/// Stands for a character that is neither ASCII nor blank, and for an escape that JSON lacks.
pub(super) const FOREIGN: u8 = b'?';

/// `data` as ASCII with no escapes, from UTF-16, UTF-8 or another superset of ASCII.
pub fn to_ascii(data: &[u8]) -> Buffer {
    unescape(&decode(data))
}

fn decode(data: &[u8]) -> Buffer {
    let encoding = Encoding::for_bom(data).map_or_else(|| unmarked(data), |(marked, _)| marked);
    // A tool that knows no UTF-16 may have added a line end of one byte.
    let odd_len = if encoding == UTF_8 { 0 } else { data.len() % 2 };
    let (mut rest, odd_byte) = data.split_at(data.len() - odd_len);

    // In pieces, because the call that returns a `String` would free copies of it unwiped.
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut piece = Zeroizing::new(" ".repeat(1024));
    let mut ascii = Buffer::new(Vec::with_capacity(data.len()));
    loop {
        let (result, read, written, _) = decoder.decode_to_str(rest, &mut piece, true);
        ascii.extend(piece[..written].chars().filter_map(narrow));
        rest = &rest[read..];
        if result == CoderResult::InputEmpty {
            ascii.extend(odd_byte.iter().filter_map(|&byte| narrow(byte.into())));
            return ascii;
        }
    }
}

/// The encoding of text with no byte order mark. In UTF-16, ASCII has a zero in every second byte.
fn unmarked(data: &[u8]) -> &'static Encoding {
    let zeros = |place: usize| {
        data.as_chunks::<2>()
            .0
            .iter()
            .filter(|unit| unit[place] == 0)
            .count()
    };
    match [zeros(0), zeros(1)] {
        [even, odd] if even.abs_diff(odd) <= data.len() / 4 => UTF_8,
        [even, odd] if even > odd => UTF_16BE,
        _ => UTF_16LE,
    }
}

/// Undoes JSON's escapes, in text that need not be JSON.
fn unescape(ascii: &[u8]) -> Buffer {
    // What starts an escape in JSON, C or Python. Before anything else a backslash only quotes, as
    // in `\/`, a properties file's `\=` or a continued line, or starts an escape escaped again.
    const KINDS: &[u8] = b"01234567NUabefnrtuvx";

    let mut plain = Buffer::new(Vec::with_capacity(ascii.len()));
    let mut rest = ascii;
    while let Some((&byte, tail)) = rest.split_first() {
        rest = tail;
        if byte != b'\\' {
            plain.push(byte);
        } else if let Some((&kind, tail)) = tail.split_first()
            && KINDS.contains(&kind)
        {
            let mut lexer = SliceLexer::new(tail);
            let character = lexer.escape(kind).ok();
            // What only looks like an escape, as in `C:\usr`, takes nothing after it away.
            rest = character.map_or(tail, |_| lexer.as_slice());
            plain.extend(character.map_or(Some(FOREIGN), narrow));
        }
    }
    plain
}

fn narrow(character: char) -> Option<u8> {
    if u32::from(character).wrapping_sub(0x20) < 0x60 {
        return Some(character as u8);
    }
    match u32::from(character) {
        // C's and DOS's end marks, the soft hyphen, zero-width characters and the byte order mark.
        0 | 0x1a | 0xad | 0x200b..=0x200f | 0x2060 | 0xfeff => None,
        _ if character.is_whitespace() => Some(b' '),
        _ => Some(FOREIGN),
    }
}

/// `ascii` without its spaces, and without the quotes of string literals or a `+` that joins two.
pub fn squeeze(ascii: &[u8]) -> Buffer {
    let is_quote = |byte: &u8| b"\"'".contains(byte);
    let mut kept = Buffer::new(Vec::with_capacity(ascii.len()));
    let mut rest = ascii;
    while let Some((&first, tail)) = rest.split_first() {
        rest = tail;
        if first > b'\'' || first != b' ' && !is_quote(&first) {
            kept.push(first);
        } else if is_quote(&first)
            && let [b'+', after @ ..] = rest.trim_ascii_start()
            && let [next, after @ ..] = after.trim_ascii_start()
            && is_quote(next)
        {
            rest = after;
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

/// Whether `ascii` has `marker`, in either case. The marker must not start with a digit.
pub fn contains(ascii: &[u8], marker: &[u8]) -> bool {
    split_once(ascii, marker).is_some()
}

/// Whether `bytes` are UTF-8 with no control character but blanks.
pub fn is_text(bytes: &[u8]) -> bool {
    let is_printed = |c: char| !c.is_control() || c.is_whitespace();
    str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_printed))
}
