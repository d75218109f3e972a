//! Values as text that is safe for a terminal.

use clap::ValueEnum;
use shangmi_sm2::{PublicKey, elliptic_curve::sec1::ToSec1Point};
use std::{
    fmt::Display,
    io::{self, Write},
    time::SystemTime,
};

/// Writes one line to standard error. If that is closed, the work goes on.
pub(crate) fn note(line: impl Display) {
    let line = escape(line.to_string().as_bytes()) + "\n";
    let _ = io::stderr().write_all(line.as_bytes());
}

/// `bytes` on one line, with no control or invisible character.
pub(crate) fn escape(bytes: &[u8]) -> String {
    escape_but(bytes, &[])
}

/// The same, but that the characters in `kept` stay as they are.
pub(crate) fn escape_but(bytes: &[u8], kept: &[char]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character.is_ascii_graphic() || kept.contains(&character) {
                true => text.push(character),
                false => text.extend(character.escape_debug()),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}

/// 04 ‖ x ‖ y, in hex.
pub(crate) fn point(key: &PublicKey) -> String {
    hex(key.to_sec1_point(false).as_bytes())
}

/// In UTC, as RFC 3339 writes it.
pub(crate) fn time(time: SystemTime) -> String {
    der::DateTime::from_system_time(time).map_or_else(|_| "before 1970".into(), |it| it.to_string())
}

/// A flag's value, as it is typed.
pub(crate) fn value(value: impl ValueEnum) -> String {
    let value = value.to_possible_value();
    value.map_or_else(String::new, |value| value.get_name().into())
}

/// One line of a table of two columns.
pub(crate) fn row(label: &str, value: impl Display) -> String {
    format!("  {:<14}{value}\n", format!("{label}:"))
}
