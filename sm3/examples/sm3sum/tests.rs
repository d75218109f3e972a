use super::*;

/// The digest of "abc", from GB/T 32905.
const ABC: &str = "66c7f0f462eeedd9d1f2d46bdc10e4e24167c4875cf2f7a2297da02b8f4ba8e0";

/// A list in which only the first line is whole.
const DAMAGED: &str = "=@  a\n@\n@  \n@0  a\n\\@  a\\t\n\\@  a\\\nSM3 (a) = 00\n";

/// Files in memory. `=TEXT` holds TEXT, `damaged` is as above, `missing` is missing, and
/// any other holds "abc".
fn open(name: &[u8]) -> io::Result<Box<dyn Read>> {
    match name {
        [b'=', text @ ..] => Ok(Box::new(io::Cursor::new(text.to_vec()))),
        b"damaged" => open(DAMAGED.replace('@', ABC).as_bytes()),
        b"missing" | b"missing " => Err(io::Error::other("no such file")),
        _ => Ok(Box::new(&b"abc"[..])),
    }
}

/// Checks a run's success, output and error output. `@` stands for the digest of "abc".
#[track_caller]
fn expect(arguments: &[&str], ok: bool, out: &str, err: &str) {
    let arguments: Vec<_> = arguments
        .iter()
        .map(|text| text.replace('@', ABC).into_bytes())
        .collect();
    let (mut printed, mut complained) = (Vec::new(), Vec::new());
    let mut program = Program {
        open,
        out: &mut printed,
        err: &mut complained,
    };
    assert_eq!(program.run(&arguments).unwrap(), ok);
    assert_eq!(String::from_utf8(printed).unwrap(), out.replace('@', ABC));
    assert_eq!(String::from_utf8(complained).unwrap(), err);
}

#[test]
fn standard_input_is_the_default() {
    expect(&[], true, "@  -\n", "");
}

#[test]
fn an_unreadable_file_fails_the_run_but_not_the_other_files() {
    let err = "sm3sum: missing: no such file\n";
    expect(&["a", "missing", "--", "-c"], false, "@  a\n@  -c\n", err);
    expect(&["-c", "missing"], false, "", err);
}

#[test]
fn awkward_names_are_escaped_and_read_back() {
    expect(&["-c", "=\\@  a\\\\b\n"], true, "a\\b: OK\n", "");
    expect(&["a\\b\nc\r"], true, "\\@  a\\\\b\\nc\\r\n", "");
    expect(
        &["-c", "=\\@  a\\\\b\\nc\\r\n"],
        true,
        "a\\b\\nc\\r: OK\n",
        "",
    );
}

#[test]
fn a_name_need_not_be_utf_8() {
    let mut text = Vec::new();
    line::write(&mut text, &format!("{ABC}  "), b"\xff\n", "").unwrap();
    assert_eq!(line::parse(text.trim_ascii_end()).unwrap().1, b"\xff\n");
}

#[test]
fn every_form_of_line_is_checked() {
    let upper = ABC.to_uppercase();
    let list =
        format!("=# comment\n\n@  a\r\n@ *b\n@ c\nSM3 (d) = e) = @\n{upper}   f\nSM3(g)= @ \n@\th");
    expect(
        &["-c", &list],
        true,
        "a: OK\nb: OK\nc: OK\nd) = e: OK\n f: OK\ng: OK\nh: OK\n",
        "",
    );
}

#[test]
fn wrong_and_missing_files_are_reported_and_counted() {
    expect(
        &["--check", "--quiet", "=@  a\n@  =x\n@  missing\n@  =y\n"],
        false,
        "=x: FAILED\nmissing: FAILED open or read\n=y: FAILED\n",
        "sm3sum: missing: no such file\n\
         sm3sum: WARNING: 1 listed file could not be read\n\
         sm3sum: WARNING: 2 computed checksums did NOT match\n",
    );
}

#[test]
fn malformed_lines_fail_only_when_strict_or_alone() {
    let line =
        |n| format!("sm3sum: damaged: line {n} is improperly formatted, and was not checked\n");
    let err: String = (2..=7).map(line).collect();
    expect(&["-c", "damaged"], true, "a: OK\n", &err);
    expect(&["-c", "--strict", "damaged"], false, "a: OK\n", &err);
    expect(&["-c"], false, "", &format!("sm3sum: -: {NO_LINES}\n"));
    expect(&["-c", "="], false, "", &format!("sm3sum: =: {NO_LINES}\n"));
}

#[test]
fn a_list_saved_on_windows_is_read() {
    let text = format!("\u{feff}{ABC}  甲\r\n \r\n\u{feff}{ABC} *b\r\n");
    let utf_16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    for list in [
        utf_16(u16::to_le_bytes),
        utf_16(u16::to_be_bytes),
        text.clone().into_bytes(),
    ] {
        let list = line::decode(list);
        let names = line::entries(&list).map(|(_, text)| line::parse(text).unwrap().1);
        assert_eq!(names.collect::<Vec<_>>(), ["甲".as_bytes(), b"b"]);
    }
}

#[test]
fn a_space_after_a_name_is_pointed_out() {
    let err = "sm3sum: missing : no such file; the listed name ends in white space\n\
               sm3sum: WARNING: 1 listed file could not be read\n";
    let out = "missing : FAILED open or read\n";
    expect(&["-c", "=@  missing \n"], false, out, err);
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    expect(&["-c", "=@  \x1b[2J甲"], true, "\\u{1b}[2J甲: OK\n", "");
    assert_eq!(line::printable(b"a\xff"), "a\\xff");
}

#[test]
fn misused_options_are_refused() {
    expect(
        &["-x"],
        false,
        "",
        "sm3sum: -x: unknown option; try --help\n",
    );
    expect(&["--quiet"], false, "", "sm3sum: --quiet: needs --check\n");
}
