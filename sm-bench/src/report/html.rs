//! A report as one HTML page that needs no other file and runs no script.

use super::{
    printable::printable,
    table::{Report, Table},
    value::Tone,
};
use crate::error::Result;
use std::fmt::Write;

const STYLE: &str = include_str!("style.css");

pub(crate) fn render(report: &Report) -> Result<String> {
    let title = escape(report.title);
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n<dl>\n"
    );
    for fact in &report.facts {
        writeln!(
            page,
            "<dt>{}</dt><dd>{}</dd>",
            escape(fact.label),
            escape(&fact.value)
        )?;
    }
    page += "</dl>\n";
    let mut tables: Vec<_> = report.tables.iter().collect();
    if report.builds_up {
        tables.reverse();
    }
    for table in tables {
        writeln!(page, "<h2>{}</h2>", escape(&table.title))?;
        grid(&mut page, table)?;
        for note in &table.notes {
            writeln!(page, "<p>{}</p>", with_code(note))?;
        }
        for chart in &table.charts {
            writeln!(page, "<figure>\n{}</figure>", chart.to_svg()?)?;
        }
    }
    Ok(page + "</body>\n</html>\n")
}

fn grid(page: &mut String, table: &Table) -> Result<()> {
    let columns = table.shown();
    let align = |numeric| if numeric { "number" } else { "text" };
    *page += "<div class=\"table\"><table>\n<tr>";
    for column in &columns {
        write!(
            page,
            "<th class=\"{}\">{}</th>",
            align(column.numeric),
            escape(column.heading)
        )?;
    }
    for row in &table.rows {
        *page += "</tr>\n<tr>";
        for column in &columns {
            let cell = &row[column.index];
            let tone = match cell.tone {
                Tone::Neutral | Tone::Muted => "",
                Tone::Good => " good",
                Tone::Middling => " middling",
                Tone::Bad => " bad",
            };
            let (align, text) = (align(column.numeric), escape(&cell.to_string()));
            write!(page, "<td class=\"{align}{tone}\">{text}</td>")?;
        }
    }
    *page += "</tr>\n</table></div>\n";
    Ok(())
}

/// Escapes a note, and marks what it has between backticks as code.
fn with_code(note: &str) -> String {
    let parts = note
        .split('`')
        .map(escape)
        .zip([false, true].into_iter().cycle());
    parts
        .map(|(part, is_code)| {
            if is_code {
                format!("<code>{part}</code>")
            } else {
                part
            }
        })
        .collect()
}

fn escape(text: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&#39;"),
    ];
    let replace = |text: String, (c, entity): (char, &str)| text.replace(c, entity);
    entities.into_iter().fold(printable(text), replace)
}
