use super::{
    chart::{Bar, Chart},
    html, json,
    table::{Report, Table},
    text,
    value::{Cell, Tone, Unit},
};
use serde_json::json;

const HOSTILE: &str = "<script>alert('&\"')</script>\x1b[2J\u{202e}";

/// A report with outside text in every place that can hold some.
fn hostile_report() -> Report {
    let mut table = Table::new(
        "table",
        HOSTILE,
        &[("name", "Name"), ("seconds", "Time"), ("hidden", "")],
    );
    table.row([
        Cell::text(HOSTILE),
        Unit::Seconds.cell(1.5e-6).toned(Tone::Bad),
        Cell::flag(true),
    ]);
    table.row([
        Cell::NONE,
        Unit::Seconds.cell(f64::NAN),
        Unit::Count.cell(7.0),
    ]);
    table.note(HOSTILE);
    let mut chart = Chart::new(HOSTILE, HOSTILE, Unit::Ratio);
    chart.bars = vec![
        Bar::exact(HOSTILE, 2.0).remark(HOSTILE),
        Bar::exact("none", f64::NAN),
    ];
    table.charts = vec![chart, Chart::new("empty", "", Unit::Plain)];
    Report::new("test", "Title", vec![table]).fact("cpu", "CPU", HOSTILE)
}

#[test]
fn html_and_svg_escape_outside_text() {
    let page = html::render(&hostile_report()).unwrap();
    assert!(!page.contains("<script") && !page.contains(['\x1b', '\u{202e}']));
    // The fact, the title, the cell and the note, and the chart's title, axis, label and remark.
    assert_eq!(page.matches("&lt;script&gt;").count(), 8);
}

#[test]
fn text_has_escape_sequences_only_for_its_own_colours() {
    let report = hostile_report();
    let plain = text::render(&report, false);
    assert!(!plain.contains(['\x1b', '\u{202e}']));
    assert!(plain.contains(r"</script>\u{1b}[2J\u{202e}"));
    let coloured = text::render(&report, true);
    assert!(coloured.contains("\x1b[31m1.50 µs\x1b[0m") && !coloured.contains("\x1b[2J"));
}

#[test]
fn json_keeps_values_unscaled_and_text_unchanged() {
    let document: serde_json::Value =
        serde_json::from_str(&json::render(&hostile_report())).unwrap();
    let rows = json!([
        { "name": HOSTILE, "seconds": 1.5e-6, "hidden": true },
        { "name": null, "seconds": null, "hidden": 7 },
    ]);
    let table = json!({ "title": HOSTILE, "rows": rows, "notes": [HOSTILE] });
    let expected = json!({
        "version": 1,
        "command": "test",
        "facts": { "cpu": HOSTILE },
        "tables": { "table": table },
    });
    assert_eq!(document, expected);
}

#[test]
fn numbers_are_scaled_and_rounded_for_people() {
    for (unit, value, expected) in [
        (Unit::Seconds, 4.4e-7, "440 ns"),
        (Unit::Seconds, 0.9999e-3, "1.00 ms"),
        (Unit::Seconds, 12.34, "12.3 s"),
        (Unit::Bytes, 64.0, "64 B"),
        (Unit::Bytes, 1536.0, "1.5 KiB"),
        (Unit::Bytes, 10_485_760.0, "10 MiB"),
        (Unit::BytesPerSecond, 4.321e9, "4,321 MB/s"),
        (Unit::PercentChange, 2.93, "+2.93%"),
        (Unit::Count, 1_234_567.0, "1,234,567"),
        (Unit::Count, -123.0, "-123"),
        (Unit::Plain, 9.999, "10.0"),
    ] {
        assert_eq!(unit.format(value), expected);
    }
}
