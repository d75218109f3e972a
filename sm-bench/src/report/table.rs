//! A report's facts and tables.

use super::{
    chart::Chart,
    value::{Cell, Value},
};
use crate::measure::Meter;

/// Everything that one command prints.
pub(crate) struct Report {
    pub(crate) command: &'static str,
    pub(crate) title: &'static str,
    pub(crate) facts: Vec<Fact>,
    pub(crate) tables: Vec<Table>,
    /// Whether the tables build up to the main one. A terminal shows its end first, and a page its
    /// start, so a page then has them in reverse.
    pub(super) builds_up: bool,
}

/// A condition of the run, such as the CPU.
pub(crate) struct Fact {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) value: String,
}

impl Report {
    pub(crate) fn new(command: &'static str, title: &'static str, tables: Vec<Table>) -> Self {
        Self {
            command,
            title,
            facts: Vec::new(),
            tables,
            builds_up: false,
        }
    }

    pub(crate) fn building_up(self) -> Self {
        Self {
            builds_up: true,
            ..self
        }
    }

    pub(crate) fn fact(
        mut self,
        key: &'static str,
        label: &'static str,
        value: impl ToString,
    ) -> Self {
        self.facts.push(Fact {
            key,
            label,
            value: value.to_string(),
        });
        self
    }

    /// Says where the report's cycle figures come from.
    pub(crate) fn cycles_from(self, meter: &Meter) -> Self {
        let source = match meter.counts_cycles() {
            true => "counted by the CPU",
            false => "estimated from the time and the clock rate, since no counter can be read",
        };
        self.fact("cycles", "Cycles", source)
    }
}

/// One table. In JSON, its rows are objects under the columns' keys.
pub(crate) struct Table {
    pub(crate) key: &'static str,
    pub(crate) title: String,
    /// The key and the heading of each column. A column without a heading is in JSON only.
    pub(crate) columns: Vec<(&'static str, &'static str)>,
    pub(crate) rows: Vec<Vec<Cell>>,
    pub(crate) notes: Vec<String>,
    pub(crate) charts: Vec<Chart>,
}

impl Table {
    pub(crate) fn new(
        key: &'static str,
        title: impl Into<String>,
        columns: &[(&'static str, &'static str)],
    ) -> Self {
        Self {
            key,
            title: title.into(),
            columns: columns.to_vec(),
            rows: Vec::new(),
            notes: Vec::new(),
            charts: Vec::new(),
        }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let cells: Vec<_> = cells.into_iter().collect();
        assert_eq!(cells.len(), self.columns.len(), "in table {}", self.key);
        self.rows.push(cells);
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// The columns that people see, which are those with a heading and some content.
    pub(super) fn shown(&self) -> Vec<ShownColumn> {
        let columns = self.columns.iter().enumerate();
        let shown = columns.filter_map(|(index, &(_, heading))| {
            let mut values = self.rows.iter().map(|row| &row[index].value);
            let first = values.find(|value| !matches!(value, Value::None))?;
            let numeric = matches!(first, Value::Number(..));
            (!heading.is_empty()).then_some(ShownColumn {
                index,
                heading,
                numeric,
            })
        });
        shown.collect()
    }
}

pub(super) struct ShownColumn {
    pub(super) index: usize,
    pub(super) heading: &'static str,
    pub(super) numeric: bool,
}
