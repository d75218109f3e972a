//! What a command found, as tables and charts that print as text, JSON or HTML.

pub(crate) mod chart;
pub(crate) mod html;
pub(crate) mod json;
mod printable;
mod table;
pub(crate) mod text;
mod value;

pub(crate) use chart::{Bar, Chart};
pub(crate) use printable::printable;
pub(crate) use table::{Report, Table};
pub(crate) use value::{Cell, Tone, Unit};

#[cfg(test)]
mod tests;
