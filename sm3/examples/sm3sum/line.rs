//! The lines of a checksum list. File names are bytes, since they need not be UTF-8.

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

/// Reads `DIGEST  NAME`, `DIGEST *NAME` or `SM3 (NAME) = DIGEST`.
pub(crate) fn parse(line: &[u8]) -> Option<([u8; 32], Vec<u8>)> {
    let line = line.trim_ascii_start();
    let rest = line.strip_prefix(b"\\").unwrap_or(line);
    let (hex, name) = if let Some(tagged) = rest.strip_prefix(b"SM3 (") {
        let (name, hex) = tagged.split_last_chunk::<64>()?;
        (hex, name.strip_suffix(b") = ")?)
    } else {
        match rest.split_first_chunk::<64>()? {
            (hex, [b' ', b' ' | b'*', name @ ..] | [b' ', name @ ..]) => (hex, name),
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
