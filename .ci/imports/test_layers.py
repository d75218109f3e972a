"""Planted faults, which the check must find, and look-alikes, which it must not."""

import tempfile
import unittest
from pathlib import Path

from layers import circles, upward_crates, upward_modules
from modules import imports

SOUND = {
    "lib": "mod low; mod high; pub use {high::High, low::Low};",
    "low": "pub struct Low;",
    "high": "use crate::Low; pub struct High(Low); pub fn help() {} macro_rules! aid { () => {} }",
}


def faults(**additions: str) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in SOUND.items():
            Path(folder, f"{name}.rs").write_text(f"{text}\n{additions.get(name, '')}")
        edges = imports(Path(folder, "lib.rs"))
    found = [*upward_modules(edges, [["low"]]), *circles(edges)]
    return {fault.partition(":")[0] for fault in found}


class Layers(unittest.TestCase):
    def test_every_spelling_of_an_import_is_seen(self) -> None:
        for text in [
            "use crate::high::High;",
            "use crate::High as Other;",
            "use super::{high::{self as h}}; fn f() { h::help() }",
            "use crate::high::*; fn f() { help() }",
            "use crate::*; fn f(_: High) {}",
            "pub use crate::High; fn f(_: High) {}",
            "use crate::high::MadeByAMacro;",
            "fn f() { let _ = '\"'; crate::high::help() }",
            "mod inner { use super::super::High; }",
            "macro_rules! m { () => { $crate::High } }",
            "aid!();",
        ]:
            with self.subTest(text):
                self.assertEqual(faults(low=text), {"upward", "circle"})

    def test_comments_strings_and_tests_import_nothing(self) -> None:
        for text in [
            "/// [`crate::High`]\n/* crate::High */",
            'const S: &str = r#"" crate::High"#;',
            "#[cfg(test)] mod tests { use crate::High; }",
        ]:
            with self.subTest(text):
                self.assertEqual(faults(low=text), set())

    def test_the_root_is_as_high_as_what_it_imports(self) -> None:
        low = "use crate::Shared;"
        self.assertEqual(faults(lib="type Shared = u8;", low=low), set())
        self.assertEqual(faults(lib="type Shared = High;", low=low), {"upward", "circle"})

    def test_crates_depend_downward_and_have_a_layer(self) -> None:
        layers = [["a"], ["b/*"]]
        self.assertFalse(list(upward_crates({"a": [], "b/c": ["a", "b/d"]}, layers)))
        self.assertTrue(list(upward_crates({"a": ["b/c"]}, layers)))
        self.assertTrue(list(upward_crates({"new": []}, layers)))
