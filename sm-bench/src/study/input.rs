//! The data that the study hashes and encrypts.

use crate::{error::Result, work::random_bytes};
use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

/// The input is taken in pieces of this size, which stay in the cache and keep memory constant.
pub(super) const PIECE: u64 = 256 << 10;

const DEFAULT_SIZE: u64 = 4 << 20;

pub(super) struct Input {
    /// Where the bytes come from, unless they are random.
    pub(super) file: Option<PathBuf>,
    pub(super) size: u64,
}

impl Input {
    /// All of `file` or its first `size` bytes, or else random bytes.
    pub(super) fn new(file: Option<&Path>, size: Option<u64>) -> Result<Self> {
        let Some(file) = file else {
            return Ok(Self {
                file: None,
                size: size.unwrap_or(DEFAULT_SIZE),
            });
        };
        let metadata = fs::metadata(file).map_err(|error| unreadable(file, error))?;
        let problem = match (metadata.len(), size) {
            _ if !metadata.is_file() => "it is not a regular file".into(),
            (0, _) => "it is empty".into(),
            (len, Some(size)) if size > len => {
                format!("it has only {len} bytes, and --size asks for {size}")
            }
            (len, _) => {
                return Ok(Self {
                    file: Some(file.into()),
                    size: size.unwrap_or(len),
                });
            }
        };
        Err(unreadable(file, problem).into())
    }

    /// Calls `visit` with each piece in turn.
    pub(super) fn each_piece(&self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut source = match &self.file {
            Some(path) => Some((
                path,
                File::open(path).map_err(|error| unreadable(path, error))?,
            )),
            None => None,
        };
        let mut buffer = random_bytes(self.size.min(PIECE) as usize)?;
        let mut left = self.size;
        while left > 0 {
            let piece = &mut buffer[..left.min(PIECE) as usize];
            if let Some((path, file)) = &mut source {
                file.read_exact(piece)
                    .map_err(|error| unreadable(path, error))?;
            }
            visit(piece)?;
            left -= piece.len() as u64;
        }
        Ok(())
    }
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("cannot use {} as the input: {cause}", path.display())
}
