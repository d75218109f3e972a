//! A report as JSON.

use super::{
    table::{Report, Table},
    value::{Cell, Unit, Value},
};
use serde_json::{Map, Value as Json, json};

/// Rises when a key is removed or changes its meaning, but not when one is added.
const VERSION: u32 = 1;

pub(crate) fn render(report: &Report) -> String {
    let facts = report
        .facts
        .iter()
        .map(|fact| (fact.key.into(), json!(fact.value)));
    let tables = report
        .tables
        .iter()
        .map(|each| (each.key.into(), table(each)));
    let document = json!({
        "version": VERSION,
        "command": report.command,
        "facts": facts.collect::<Map<_, _>>(),
        "tables": tables.collect::<Map<_, _>>(),
    });
    format!("{document:#}\n")
}

fn table(table: &Table) -> Json {
    let object = |row: &Vec<Cell>| -> Map<_, _> {
        let keys = table.columns.iter().map(|&(key, _)| key.to_owned());
        keys.zip(row.iter().map(cell)).collect()
    };
    let rows: Vec<_> = table.rows.iter().map(object).collect();
    json!({ "title": table.title, "rows": rows, "notes": table.notes })
}

fn cell(cell: &Cell) -> Json {
    match &cell.value {
        Value::None => Json::Null,
        Value::Flag(flag) => json!(flag),
        Value::Text(text) => json!(text),
        Value::Number(value, Unit::Count | Unit::Bytes) => json!(value.round() as i64),
        Value::Number(value, _) => json!(value),
    }
}
