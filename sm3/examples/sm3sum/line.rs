//! The lines of a checksum list. File names are bytes, since they need not be UTF-8.

use encoding_rs::Encoding;
use std::io::{self, Write};

/// The bytes that a name cannot hold as they are, and the letter after the backslash for each.
const ESCAPES: [(u8, u8); 3] = [(b'\\', b'\\'), (b'\n', b'n'), (b'\r', b'r')];

/// Writes `name` between `before` and `after`. A line with an escape starts with a backslash.
pub(crate) fn write(out: &mut dyn Write, before: &str, name: &[u8], after: &str) -> io::Result<()> {
    let mut escaped = Vec::new();
    for &byte in name {
        match ESCAPES.iter().find(|(raw, _)| *raw == byte) {
            Some(&(_, letter)) => escaped.extend([b'\\', letter]),
            None => escaped.push(byte),
        }
    }
    let mark = if escaped == name { "" } else { "\\" };
    write!(out, "{mark}{before}")?;
    out.write_all(&escaped)?;
    writeln!(out, "{after}")
}

/// `name` for a message, with no control character that a terminal would obey.
pub(crate) fn printable(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() {
                text.extend(character.escape_default());
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// A list as UTF-8 if it starts with a byte order mark, as on Windows, and else as it is.
pub(crate) fn decode(list: Vec<u8>) -> Vec<u8> {
    match Encoding::for_bom(&list) {
        Some((encoding, _)) => encoding.decode(&list).0.into_owned().into_bytes(),
        None => list,
    }
}

/// The lines that are neither blank nor comments, with their numbers.
pub(crate) fn entries(list: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = list.split(|&byte| byte == b'\n').map(|line| {
        // Joining two lists leaves the second one's byte order mark inside.
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line).trim_ascii_start()
    });
    (1..)
        .zip(lines)
        .filter(|(_, line)| !matches!(line, [] | [b'#', ..]))
}

/// Reads `DIGEST  NAME`, `DIGEST *NAME`, `SM3 (NAME) = DIGEST` or OpenSSL's `SM3(NAME)= DIGEST`.
pub(crate) fn parse(line: &[u8]) -> Option<([u8; 32], Vec<u8>)> {
    let rest = line.strip_prefix(b"\\").unwrap_or(line);
    let (hex, name) = if let Some(tagged) = rest.strip_prefix(b"SM3") {
        let (name, hex) = tagged.trim_ascii().split_last_chunk::<64>()?;
        let name = name.trim_ascii_end().strip_suffix(b"=")?.trim_ascii_end();
        (hex, name.strip_prefix(b"(")?.strip_suffix(b")")?)
    } else {
        match rest.split_first_chunk::<64>()? {
            (hex, [b' ', b' ' | b'*', name @ ..] | [b' ' | b'\t', name @ ..]) => (hex, name),
            _ => return None,
        }
    };
    let mut digest = [0; 32];
    base16ct::mixed::decode(hex, &mut digest).ok()?;
    let name = if rest == line {
        name.to_vec()
    } else {
        unescape(name)?
    };
    (!name.is_empty()).then_some((digest, name))
}

fn unescape(escaped: &[u8]) -> Option<Vec<u8>> {
    let mut name = Vec::new();
    let mut bytes = escaped.iter().copied();
    while let Some(mut byte) = bytes.next() {
        if byte == b'\\' {
            let next = bytes.next()?;
            byte = ESCAPES.iter().find(|(_, letter)| *letter == next)?.0;
        }
        name.push(byte);
    }
    Some(name)
}
