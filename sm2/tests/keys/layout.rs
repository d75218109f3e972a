//! The same key, saved in the ways that editors, shells and other programs save it.

use crate::common::*;
use shangmi_sm2::keys::{self, ErrorKind::*};

/// The text as it is, and in each encoding that Windows offers.
fn encodings(text: &str) -> [Vec<u8>; 6] {
    let marked = format!("\u{feff}{text}");
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    [
        text.into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        marked.into(),
    ]
}

fn layouts(text: &str) -> Vec<String> {
    let text = format!("{}\n", text.trim_end());
    let line_ends = [
        "\n",
        "\r\n",
        "\r",
        " \t\n",
        "\n    ",
        "\n\n",
        " ",
        "\\n",
        "\\r\\n",
        "\u{a0}\n\u{3000}",
    ];
    let mut all = line_ends.map(|end| text.replace('\n', end)).to_vec();
    all.push(format!("\n\n\t{}", text.trim_end()));
    all.push(format!(
        "\"{}\"",
        text.replace('\n', "\\n").replace('/', "\\/")
    ));
    // As .NET and Gson escape it, once and twice.
    let escaped = text
        .replace('\n', "\\n")
        .replace('+', "\\u002B")
        .replace('=', "\\u003d");
    all.push(format!("\"\\\"{}\\\"\"", escaped.replace('\\', "\\\\")));
    all.push(format!("\"{escaped}\""));
    // In a properties file, and in Java's source.
    all.push(
        text.replace('=', "\\=")
            .replace(':', "\\:")
            .replace('\n', "\\\n  "),
    );
    all.push(format!("\"{}\"", text.replace('\n', "\\n\" +\n    \"")));
    all.push(format!("\u{200b}{text}\0"));
    all.push(format!("{text}\x1a"));
    all
}

fn spellings(der: &[u8], label: &str) -> Vec<String> {
    let block = pem(label, der);
    let lines: Vec<_> = der.chunks(48).map(base64).collect();
    let mut all = hex_spellings(der);
    all.extend([
        format!("密钥 (test) - 2026\nBag Attributes: none\n{block}-- \nsent from my phone"),
        pem(&label.to_lowercase(), der)
            .replace("BEGIN", "begin")
            .replace("END", "end"),
        block,
        lines.join("\n"),
        base64(der)
            .replace('+', "-")
            .replace('/', "_")
            .replace('=', ""),
    ]);
    all
}

fn hex_spellings(bytes: &[u8]) -> Vec<String> {
    let rows = bytes
        .chunks(15)
        .map(|row| row.chunks(1).map(hex).collect::<Vec<_>>().join(":"));
    vec![
        hex(bytes),
        format!("0x{}", hex(bytes).to_uppercase()),
        format!("0X{}", hex(bytes)),
        bytes.chunks(4).map(hex).collect::<Vec<_>>().join(" "),
        rows.collect::<Vec<_>>().join(":\n"),
    ]
}

fn for_each_file(spellings: &[String], check: impl Fn(&[u8], &str)) {
    for text in spellings.iter().flat_map(|spelling| layouts(spelling)) {
        encodings(&text).iter().for_each(|data| check(data, &text));
    }
}

#[test]
fn long_private_keys_load_however_they_were_saved() {
    let mut all = spellings(&file("openssl_pkcs8.der"), "PRIVATE KEY");
    all.extend(hex_spellings(&sample().bytes("d")));
    let bare = base64(&sample().bytes("d"));
    all.extend([
        bare.replace('+', "-").replace('/', "_").replace('=', ""),
        bare,
    ]);
    let expected = Ok(secret(sample(), "d"));
    for_each_file(&all, |data, text| {
        assert_eq!(keys::read_secret_key(data, None), expected, "{text:?}")
    });
}

#[test]
fn long_public_keys_load_however_they_were_saved() {
    let point = point(sample());
    let compressed = [&[2 | point[64] & 1], &point[1..33]].concat();
    let expected = Ok(public(sample()));
    for bytes in [&file("openssl_spki.der"), &point, &point[1..], &compressed] {
        assert_eq!(keys::read_public_key(bytes), expected);
        let all = spellings(bytes, "PUBLIC KEY");
        for_each_file(&all, |data, text| {
            assert_eq!(keys::read_public_key(data), expected, "{text:?}")
        });
    }
}

#[test]
fn a_label_does_not_decide_the_form() {
    for (label, name) in [
        ("PRIVATE KEY", "openssl_sec1.der"),
        ("EC PRIVATE KEY", "openssl_pkcs8.der"),
    ] {
        let key = keys::read_secret_key(pem(label, &file(name)).as_bytes(), None);
        assert_eq!(key, Ok(secret(sample(), "d")));
    }
}

#[test]
fn text_in_gbk_may_surround_a_block() {
    let data = [b"\xc3\xdc\xd4\xbf\n", &file("openssl_pkcs8.pem")[..]].concat();
    assert_eq!(
        keys::read_secret_key(&data, None),
        Ok(secret(sample(), "d"))
    );
}

#[test]
fn only_blanks_may_follow_der() {
    let read =
        |tail: &[u8]| keys::read_secret_key(&[&file("openssl_pkcs8.der"), tail].concat(), None);
    assert_eq!(read(b"\r\n\0"), Ok(secret(sample(), "d")));
    assert_refused(read(b"x"), Malformed, "other data follows");
}

#[test]
fn a_bare_number_is_read_only_as_text_of_the_right_length() {
    let d = sample().bytes("d");
    let read = |data: &[u8]| keys::read_secret_key(data, None);
    assert_refused(read(&d), Unsupported, "write them as hex");
    assert_refused(
        read(base64(&[b'a'; 32]).as_bytes()),
        Malformed,
        "encoded again",
    );
    assert_refused(
        read(base64(hex(&d).as_bytes()).as_bytes()),
        Malformed,
        "encoded again",
    );
    for count in [1, 32, 44, 60, 61, 65, 67, 68, 88, 126, 129, 132] {
        let digits = &hex(&d).repeat(3)[..count];
        assert_refused(
            read(digits.as_bytes()),
            Malformed,
            &format!("{count} hex digits"),
        );
    }
}

#[test]
fn base64_of_a_number_may_have_what_java_adds_or_drops_and_no_other_change() {
    let read = |text: &str| {
        keys::read_secret_key(text.as_bytes(), None).map(|key| key.to_bytes().to_vec())
    };
    let d = report("report-043").bytes("d");
    let (plain, signed) = (base64(&d), base64(&[&[0], &d[..]].concat()));
    assert_eq!(read(&signed), Ok(d.clone()));
    assert_eq!(read(&base64(&d[1..])), Ok([&[0], &d[1..]].concat()));
    // A web form turns a `+` into a space.
    for text in [&plain, &signed] {
        for place in 2..43 {
            for other in [" ", "AA"] {
                let altered = format!("{}{other}{}", &text[..place], &text[place + 1..]);
                assert!(read(&altered).is_err(), "{altered}");
            }
        }
    }
    let ambiguous = [&[0], &d[..31]].concat();
    let unpadded = &base64(&ambiguous)[..43];
    assert_refused(read(unpadded), Malformed, "end it with one `=`");
    assert_eq!(read(&format!("{unpadded}=")), Ok(ambiguous));
}

/// With no public half, and zeros at its end, nothing else in this file would show a misreading.
#[test]
fn an_escape_or_a_joint_inside_the_number_never_gives_another_key() {
    let d = [&sample().bytes("d")[..28], &[0; 4]].concat();
    let sec1 = sequence(&[&integer(1), &octets(&d)]);
    let text = base64(&sequence(&[
        &integer(0),
        &algorithm(EC_KEY, &oid(SM2)),
        &octets(&sec1),
    ]));
    for (place, digit) in text.bytes().enumerate() {
        let read = |spelling: String| {
            let text = format!("\"{}{spelling}{}\"", &text[..place], &text[place + 1..]);
            keys::read_secret_key(text.as_bytes(), None).map(|key| key.to_bytes().to_vec())
        };
        assert_eq!(read(format!("\\u{digit:04X}")).as_ref(), Ok(&d));
        assert_eq!(read(format!("\" + \"{}", digit as char)).as_ref(), Ok(&d));
        for unknown in [
            format!("\\x{digit:02x}"),
            format!("\\{digit:o}"),
            format!("\\U{digit:08x}"),
        ] {
            assert!(read(unknown).is_err());
        }
    }
}

#[test]
fn a_backslash_around_a_block_is_no_escape() {
    let pem = text("openssl_pkcs8.pem");
    for data in [
        format!("C:\\users\\keys\\\n{pem}\\u12"),
        format!("C:\\u{pem}"),
        format!("\\ud800{pem}"),
        // A continued line that has lost its line end.
        pem.replacen("\nM", "\\M", 1),
    ] {
        assert_eq!(
            keys::read_secret_key(data.as_bytes(), None),
            Ok(secret(sample(), "d"))
        );
    }
}

#[test]
fn utf16_may_end_in_a_line_end_of_one_byte() {
    for data in &encodings(sample().text("d"))[1..5] {
        let data = [data, &b"\n"[..]].concat();
        assert_eq!(
            keys::read_secret_key(&data, None),
            Ok(secret(sample(), "d"))
        );
    }
}

#[test]
fn the_expected_public_key_catches_a_cut_number() {
    let digits = sample().text("d").as_bytes();
    let read = |data| keys::read_key_pair(data, None, &public(sample()));
    assert_eq!(read(digits), Ok(secret(sample(), "d")));
    assert!(keys::read_secret_key(&digits[..63], None).is_ok());
    assert_refused(read(&digits[..63]), Mismatch, "lost digits");
}

#[test]
fn damaged_text_is_refused_with_its_cause() {
    let block = text("openssl_pkcs8.pem");
    let without_line = |n| {
        let lines = block.lines().enumerate().filter(|&(i, _)| i != n);
        lines
            .map(|(_, line)| format!("{line}\n"))
            .collect::<String>()
    };
    let certificate = text("openssl_root.pem");
    for (data, kind, words) in [
        (String::new(), Malformed, "empty"),
        ("\u{feff} \r\n".into(), Malformed, "empty"),
        ("/etc/keys/server.pem".into(), Malformed, "no key found"),
        (r#"{"kty": "EC"}"#.into(), Malformed, "no key found"),
        (without_line(0), Truncated, "BEGIN line"),
        (without_line(0) + &certificate, Truncated, "BEGIN line"),
        (block[1..].into(), Truncated, "BEGIN line"),
        (without_line(2), Truncated, "cut short"),
        (without_line(4) + &certificate, Truncated, "END line"),
        (
            block.replace("\nMIGH", "\n> MIGH"),
            Malformed,
            "not valid base64",
        ),
        (text("bc_pkcs8.b64")[..120].into(), Truncated, "cut short"),
        (base64(block.as_bytes()), Malformed, "encoded again"),
    ] {
        assert_refused(keys::read_secret_key(data.as_bytes(), None), kind, words);
    }
}

#[test]
fn long_files_may_have_one_mebibyte_and_no_more() {
    let mut data = file("openssl_pkcs8.pem");
    data.resize(1 << 20, b'-');
    assert_eq!(
        keys::read_secret_key(&data, None),
        Ok(secret(sample(), "d"))
    );
    data.push(b'\n');
    assert_refused(keys::read_secret_key(&data, None), Limit, "1 MiB");
    assert_refused(keys::read_public_key(&data), Limit, "1 MiB");
    assert_refused(
        keys::open_envelope(&data, &secret(sample(), "d")),
        Limit,
        "1 MiB",
    );
}
