//! The cells of a table, and how their numbers are written.

use std::fmt;

/// What a number measures. JSON holds the number itself; people see it scaled and rounded.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unit {
    Seconds,
    Bytes,
    BytesPerSecond,
    Ratio,
    PercentChange,
    /// A whole number, written in full.
    Count,
    /// Any other number, written to three digits.
    Plain,
}

impl Unit {
    pub(crate) fn format(self, value: f64) -> String {
        match self {
            Self::Seconds => match value {
                ..0.9995e-6 => three_digits(value * 1e9) + " ns",
                ..0.9995e-3 => three_digits(value * 1e6) + " µs",
                ..0.9995 => three_digits(value * 1e3) + " ms",
                _ => three_digits(value) + " s",
            },
            Self::Bytes => {
                let power = (value.max(1.0).log2() as usize / 10).min(3);
                let scaled = format!("{:.1}", value / 1024f64.powi(power as i32));
                format!(
                    "{} {}",
                    scaled.trim_end_matches(".0"),
                    ["B", "KiB", "MiB", "GiB"][power]
                )
            }
            Self::BytesPerSecond => three_digits(value / 1e6) + " MB/s",
            Self::Ratio => format!("{value:.2}×"),
            Self::PercentChange => format!("{value:+.2}%"),
            Self::Count => grouped(value),
            Self::Plain => three_digits(value),
        }
    }

    pub(crate) fn cell(self, value: f64) -> Cell {
        let value = if value.is_finite() {
            Value::Number(value, self)
        } else {
            Value::None
        };
        Cell {
            value,
            tone: Tone::Neutral,
        }
    }

    pub(crate) fn optional(self, value: Option<f64>) -> Cell {
        self.cell(value.unwrap_or(f64::NAN))
    }
}

fn three_digits(value: f64) -> String {
    match value.abs() {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => grouped(value),
    }
}

/// A rounded number with commas between its thousands.
fn grouped(value: f64) -> String {
    let mut text = format!("{value:.0}");
    let first_digit = usize::from(text.starts_with('-'));
    for position in (first_digit + 1..text.len().saturating_sub(2))
        .rev()
        .step_by(3)
    {
        text.insert(position, ',');
    }
    text
}

/// A verdict's colour. The words beside it always say the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tone {
    Neutral,
    /// For a bar that is only there to compare with.
    Muted,
    Good,
    Middling,
    Bad,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    None,
    Flag(bool),
    Text(String),
    Number(f64, Unit),
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub(crate) value: Value,
    pub(crate) tone: Tone,
}

impl Cell {
    pub(crate) const NONE: Self = Self {
        value: Value::None,
        tone: Tone::Neutral,
    };

    pub(crate) fn text(text: impl ToString) -> Self {
        Self {
            value: Value::Text(text.to_string()),
            ..Self::NONE
        }
    }

    pub(crate) fn flag(flag: bool) -> Self {
        Self {
            value: Value::Flag(flag),
            ..Self::NONE
        }
    }

    pub(crate) fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::None => f.write_str("-"),
            Value::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Value::Text(text) => f.write_str(text),
            Value::Number(value, unit) => f.write_str(&unit.format(*value)),
        }
    }
}
