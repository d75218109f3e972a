//! Reads the JSON files under each crate's `tests/vectors/`; our `README.md` gives the format.

use serde_json::Value;

/// One test case. The accessors panic, naming the case, if a field is missing.
#[derive(Clone, Debug)]
pub struct Case(Value);

/// The cases of a vector file, which is never empty.
pub fn cases(json: &str) -> Vec<Case> {
    let mut file: Value = serde_json::from_str(json).expect("a vector file is JSON");
    let Value::Array(cases) = file["cases"].take() else {
        panic!("a vector file has a `cases` array");
    };
    assert!(!cases.is_empty(), "the vector file has no cases");
    cases.into_iter().map(Case).collect()
}

/// Decodes hex in either letter case.
pub fn unhex(text: &str) -> Vec<u8> {
    base16ct::mixed::decode_vec(text).expect("valid hex")
}

impl Case {
    /// The case's identifier.
    pub fn id(&self) -> &str {
        self.0["id"].as_str().unwrap_or("a case with no id")
    }

    /// Whether the case has `field`.
    pub fn has(&self, field: &str) -> bool {
        !self.0[field].is_null()
    }

    /// Whether an implementation must accept the case.
    pub fn is_valid(&self) -> bool {
        self.text("result") == "valid"
    }

    /// Whether a sound library may decide the other way.
    pub fn is_debatable(&self) -> bool {
        self.0["debatable"] == true
    }

    /// A text field.
    pub fn text(&self, field: &str) -> &str {
        self.0[field].as_str().unwrap_or_else(|| self.lacks(field))
    }

    /// A field that is a list of texts.
    pub fn texts(&self, field: &str) -> Vec<&str> {
        let list = self.0[field]
            .as_array()
            .unwrap_or_else(|| self.lacks(field));
        list.iter()
            .map(|item| item.as_str().unwrap_or_else(|| self.lacks(field)))
            .collect()
    }

    /// A whole-number field.
    pub fn number(&self, field: &str) -> usize {
        self.0[field].as_u64().unwrap_or_else(|| self.lacks(field)) as usize
    }

    /// A hex field, decoded.
    pub fn bytes(&self, field: &str) -> Vec<u8> {
        unhex(self.text(field))
    }

    /// A hex field of exactly `N` bytes.
    pub fn array<const N: usize>(&self, field: &str) -> [u8; N] {
        let bytes = self.bytes(field);
        bytes.try_into().unwrap_or_else(|_| self.lacks(field))
    }

    fn lacks(&self, field: &str) -> ! {
        panic!("{} has no usable `{field}`", self.id())
    }
}
