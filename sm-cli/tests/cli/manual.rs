use crate::folder::{Folder, succeeded};
use std::{env, path::Path, process::Command};

#[test]
fn the_manual_s_scripts_run() {
    let blocks = include_str!("../../../docs/cli.md")
        .split("```sh\n")
        .skip(1);
    let script: String = blocks.flat_map(|block| block.split("```").next()).collect();
    let ours = Path::new(env!("CARGO_BIN_EXE_shangmi")).parent().unwrap();
    let path = format!("{}:{}", ours.display(), env::var("PATH").unwrap());
    let folder = Folder::new();
    let mut shell = Command::new("sh");
    shell
        .args(["-ec", &script])
        .env("PATH", path)
        .current_dir(folder.path(""));
    let printed = succeeded(&script, shell.output().unwrap());
    // Once each from SM2, SM4 and PKCS #7.
    assert_eq!(
        String::from_utf8(printed)
            .unwrap()
            .matches(r#"{"amount":100}"#)
            .count(),
        3
    );
}
