//! Outside text, made safe to show.

/// Spells out the characters with which outside text could steer a terminal or reorder a line.
pub(crate) fn printable(text: &str) -> String {
    let is_bidirectional = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut out = String::new();
    for c in text.chars() {
        match c.is_control() || is_bidirectional(c) {
            true => out.extend(c.escape_default()),
            false => out.push(c),
        }
    }
    out
}
