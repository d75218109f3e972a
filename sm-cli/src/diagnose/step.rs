//! A change to some bytes that can both run and be printed as Rust.

use sm_formats::Buffer;
use std::error::Error;

pub(super) type Outcome = Result<Vec<u8>, Box<dyn Error>>;

pub(super) struct Step {
    /// What it does, in words.
    pub(super) name: &'static str,
    /// The expression in `function`, whose input is called `data`.
    pub(super) source: &'static str,
    pub(super) function: fn(&[u8]) -> Outcome,
}

/// Makes a [`Step`] from one expression, so that the code which is printed is the code that ran.
macro_rules! step {
    ($name:literal, $data:ident => $($code:tt)+) => {
        $crate::diagnose::step::Step {
            name: $name,
            source: stringify!($($code)+),
            function: |$data| {
                let changed = $($code)+;
                Ok(changed)
            },
        }
    };
}

impl Step {
    /// `None` if it does not apply.
    pub(super) fn apply(&self, data: &[u8]) -> Option<Buffer> {
        (self.function)(data).ok().map(Buffer::new)
    }

    /// A statement that applies it to the slice called `variable`.
    pub(super) fn rust(&self, variable: &str) -> String {
        let words: Vec<_> = self.source.split_whitespace().collect();
        let expression = words.join(" ").replace("data", variable);
        format!("let {variable}: &[u8] = &{expression};")
    }
}

/// A function that pastes into a program, after a line that names the crates it needs.
pub(super) fn function(signature: &str, body: &[String]) -> String {
    const CRATES: [(&str, &str); 9] = [
        ("sm2::", "sm2"),
        ("sm3::", "sm3"),
        ("sm4::", "sm4"),
        ("sha2::", "sha2"),
        ("cfb_mode::", "cfb-mode"),
        ("ofb::", "ofb"),
        ("encoding_rs::", "encoding_rs"),
        ("base16ct::", "base16ct (with alloc)"),
        ("Base64", "base64ct (with alloc)"),
    ];
    let has = |word| body.iter().any(|line| line.contains(word));
    let imports = [
        ("Base64", "use base64ct::Encoding as _;"),
        ("Sm3::", "use sm3::{Digest as _, Sm3};"),
    ];
    let imports = imports.iter().filter(|(word, _)| has(*word));
    let lines = imports
        .map(|it| it.1)
        .chain(body.iter().flat_map(|it| it.lines()));
    let lines: String = lines.flat_map(|line| ["    ", line, "\n"]).collect();
    let crates = CRATES.iter().filter(|(word, _)| lines.contains(word));
    let crates: Vec<_> = crates.map(|it| it.1).collect();
    format!(
        "// Needs {}.\nfn {signature} {{\n{lines}}}\n",
        crates.join(", ")
    )
}
