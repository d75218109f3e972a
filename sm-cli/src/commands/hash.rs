//! `hash`.

use crate::{
    failure::Result,
    files::{input::Input, output::Out},
    show,
};
use clap::Args;
use shangmi_sm3::{Digest, Sm3};
use std::io::BufRead;

/// Print the SM3 digest of each file
#[derive(Args)]
#[command(after_help = "Examples:\n  shangmi hash *.iso\n  printf abc | shangmi hash")]
pub(crate) struct Hash {
    /// The files
    #[arg(default_value = "-")]
    files: Vec<Input>,
    #[command(flatten)]
    out: Out,
}

impl Hash {
    pub(crate) fn run(self) -> Result<()> {
        let mut lines = String::new();
        for file in &self.files {
            let name = file.path().map(|path| path.as_os_str().as_encoded_bytes());
            let name = show::escape(name.unwrap_or(b"-"));
            lines += &format!("{}  {name}\n", show::hex(&digest(&[], file)?));
        }
        self.out.write(lines)
    }
}

/// SM3(`prefix` ‖ `file`), in constant memory.
pub(super) fn digest(prefix: &[u8], file: &Input) -> Result<[u8; 32]> {
    let (mut hash, mut reader) = (Sm3::new_with_prefix(prefix), file.stream()?);
    while let piece @ [_, ..] = reader.fill_buf()? {
        hash.update(piece);
        let len = piece.len();
        reader.consume(len);
    }
    Ok(hash.finalize().into())
}
