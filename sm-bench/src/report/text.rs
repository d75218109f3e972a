//! A report as aligned text.

use super::{
    printable::printable,
    table::{Report, Table},
    value::Tone,
};

/// The width to which notes are wrapped.
const NOTE_WIDTH: usize = 100;

pub(crate) fn render(report: &Report, colour: bool) -> String {
    let paint = |style: &str, text: &str| match colour && !style.is_empty() {
        true => format!("\x1b[{style}m{text}\x1b[0m"),
        false => text.to_owned(),
    };
    let mut lines = vec![paint(BOLD, report.title)];
    for fact in &report.facts {
        lines.push(format!("  {:13} {}", fact.label, printable(&fact.value)));
    }
    for table in &report.tables {
        lines.extend([String::new(), paint(BOLD, &printable(&table.title))]);
        lines.extend(grid(table, paint));
        for note in &table.notes {
            lines.extend(wrap(&printable(note)));
        }
    }
    lines.join("\n") + "\n"
}

const BOLD: &str = "1";
const UNDERLINED: &str = "4";

fn style(tone: Tone) -> &'static str {
    match tone {
        Tone::Neutral | Tone::Muted => "",
        Tone::Good => "32",
        Tone::Middling => "33",
        Tone::Bad => "31",
    }
}

fn grid(table: &Table, paint: impl Fn(&str, &str) -> String) -> Vec<String> {
    let mut lines = vec![String::new(); table.rows.len() + 1];
    for column in table.shown() {
        let cells = table.rows.iter().map(|row| &row[column.index]);
        let mut texts = vec![(UNDERLINED, column.heading.to_owned())];
        texts.extend(cells.map(|cell| (style(cell.tone), printable(&cell.to_string()))));
        let widths: Vec<_> = texts.iter().map(|(_, text)| text.chars().count()).collect();
        let widest = widths.iter().max().unwrap_or(&0);
        for ((line, (style, text)), width) in lines.iter_mut().zip(&texts).zip(&widths) {
            let (text, padding) = (paint(style, text), " ".repeat(widest - width));
            *line += &match column.numeric {
                true => format!("  {padding}{text}"),
                false => format!("  {text}{padding}"),
            };
        }
    }
    let trimmed = lines.iter().map(|line| line.trim_end().to_owned());
    trimmed.filter(|line| !line.is_empty()).collect()
}

fn wrap(note: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::from("  *");
    for word in note.split(' ') {
        if line.chars().count() + word.chars().count() >= NOTE_WIDTH {
            lines.push(std::mem::replace(&mut line, "   ".into()));
        }
        line = line + " " + word;
    }
    lines.push(line);
    lines
}
