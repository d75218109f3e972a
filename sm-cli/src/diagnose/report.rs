//! A diagnosis, for a person or as JSON.

use crate::{
    failure::{Failure, Result},
    files::{input::Input, output::Out},
    show,
};
use clap::Args;
use serde_json::{Map, Value, json};

/// Each call adds to the text and to the JSON alike.
pub(super) struct Report {
    is_found: bool,
    text: String,
    json: Map<String, Value>,
}

impl Report {
    pub(super) fn new(is_found: bool, summary: &str) -> Self {
        let report = Self {
            is_found,
            text: format!("{summary}\n"),
            json: Map::new(),
        };
        report.data("found", is_found).data("summary", summary)
    }

    /// For the JSON alone.
    pub(super) fn data(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.json.insert(key.into(), value.into());
        self
    }

    /// For the text alone.
    pub(super) fn line(mut self, label: &str, value: &str) -> Self {
        self.text += &show::row(label, value);
        self
    }

    /// The key is the label in snake case.
    pub(super) fn fact(self, label: &str, value: &str) -> Self {
        let key = label.to_lowercase().replace(' ', "_");
        self.line(label, value).data(&key, value)
    }

    pub(super) fn libraries(self, names: &[&str]) -> Self {
        let line = match names {
            [] => "no library that we know".into(),
            _ => names.join(", "),
        };
        self.line("Default in", &line).data("libraries", names)
    }

    pub(super) fn list(mut self, key: &str, heading: &str, items: &[impl AsRef<str>]) -> Self {
        let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
        if !items.is_empty() {
            self.text += &format!("\n{heading}:\n  - {}\n", items.join("\n  - "));
        }
        self.data(key, items)
    }

    pub(super) fn rust(mut self, code: &str) -> Self {
        self.text += &format!("\nThis Rust accepts it:\n\n{code}");
        self.data("rust", code)
    }
}

#[derive(Args)]
pub(super) struct ReportOut {
    /// Print one JSON object, whose `found` is true if the exit status is 0
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    out: Out,
}

impl ReportOut {
    /// Prints the report on `subject`. It is a failed check unless something was found.
    pub(super) fn print(&self, subject: &Input, report: Result<Report>) -> Result<()> {
        let (text, verdict) = match report {
            Ok(report) => {
                let nothing = Failure::about(subject, "no convention that we know fits");
                let text = match self.json {
                    true => format!("{:#}\n", Value::from(report.json)),
                    false => report.text,
                };
                (text, report.is_found.then_some(()).ok_or(nothing))
            }
            Err(Failure::Input(error)) if self.json => {
                let text = format!("{:#}\n", json!({ "found": false, "error": error }));
                (text, Err(Failure::Input(error)))
            }
            Err(failure) => return Err(failure),
        };
        // The verdict stands even if nobody reads it.
        match self.out.write(text) {
            Ok(()) | Err(Failure::ClosedPipe) => verdict,
            Err(failure) => Err(failure),
        }
    }
}
