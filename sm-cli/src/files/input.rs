//! The files that a command reads.

use crate::failure::{self, About, Failure, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use sm_formats::Buffer;
use std::{
    ffi::OsString,
    fmt,
    fs::{self, File},
    io::{self, BufReader, IsTerminal, Read},
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

/// The most bytes in a key, a certificate, a keystore or a signature.
pub(crate) const SMALL: usize = 1 << 20;
/// The most bytes in a file of CRLs, or in one to diagnose.
pub(crate) const MEDIUM: usize = 64 << 20;
/// The most bytes of content that are held in memory.
pub(crate) const CONTENT: usize = 1 << 30;
/// Room for that content, encrypted or signed, as base64 in lines.
pub(crate) const MESSAGE: usize = 3 << 29;

/// The bytes that a stream takes at a time. They fit a core's own cache.
pub(crate) const PIECE: usize = 256 << 10;

static IS_STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
static OPENED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// How many of this run's inputs have been the file at `canonical`.
pub(super) fn times_opened(canonical: &Path) -> usize {
    let opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
    opened.iter().filter(|path| *path == canonical).count()
}

/// A file's name, or `-` for standard input.
#[derive(Clone)]
pub(crate) struct Input(PathBuf);

impl Input {
    pub(crate) fn stdin() -> Self {
        Self("-".into())
    }

    /// `None` for standard input.
    pub(crate) fn path(&self) -> Option<&Path> {
        (self.0.as_os_str() != "-").then_some(&self.0)
    }

    /// Reads it piece by piece, with a progress bar if that takes long.
    pub(crate) fn stream(&self) -> Result<BufReader<Reader>> {
        Ok(BufReader::with_capacity(PIECE, self.open()?))
    }

    /// Reads all of it, which may be up to `limit` bytes.
    pub(crate) fn read(&self, limit: usize) -> Result<Buffer> {
        let reader = self.open()?;
        let too_large = || {
            let cause = format!("larger than the limit of {} MiB", limit >> 20);
            Failure::about(self, cause)
        };
        // Room for any key from the start, since growing would leave a copy of it behind.
        let len = reader.len.unwrap_or(SMALL as u64);
        if len > limit as u64 {
            return Err(too_large());
        }
        let mut data = Buffer::new(Vec::with_capacity(len as usize + 1));
        match reader.take(limit as u64 + 1).read_to_end(&mut data)? {
            len if len > limit => Err(too_large()),
            _ => Ok(data),
        }
    }

    /// Reads it with no buffer and no limit.
    pub(crate) fn open(&self) -> Result<Reader> {
        let Some(path) = self.path() else {
            if IS_STDIN_TAKEN.swap(true, Ordering::Relaxed) {
                let message = "standard input (-) can stand for only one file";
                return Err(Failure::Usage(message.into()));
            }
            let mut reader = Reader::new(self, Box::new(io::stdin()), None);
            // Someone who types needs no progress bar.
            reader.is_watched &= !io::stdin().is_terminal();
            return Ok(reader);
        };
        let file = File::open(path).about(self)?;
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        opened.extend(fs::canonicalize(path));
        let metadata = file.metadata().about(self)?;
        let len = metadata.is_file().then_some(metadata.len());
        Ok(Reader::new(self, Box::new(file), len))
    }
}

impl From<OsString> for Input {
    fn from(path: OsString) -> Self {
        Self(path.into())
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            Some(path) => path.display().fmt(f),
            None => f.write_str("standard input"),
        }
    }
}

/// An open input, whose errors name it.
pub(crate) struct Reader {
    name: Input,
    source: Box<dyn Read + Send>,
    len: Option<u64>,
    is_watched: bool,
    start: Instant,
    /// Hidden at first, and cleared on drop.
    bar: ProgressBar,
}

impl Reader {
    fn new(name: &Input, source: Box<dyn Read + Send>, len: Option<u64>) -> Self {
        let template = match len {
            Some(_) => "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left",
            None => "{spinner} {bytes}, {bytes_per_sec}",
        };
        let style = ProgressStyle::with_template(template).expect("both templates are sound");
        Self {
            name: name.clone(),
            source,
            len,
            is_watched: io::stderr().is_terminal(),
            start: Instant::now(),
            bar: ProgressBar::with_draw_target(len, ProgressDrawTarget::hidden()).with_style(style),
        }
    }

    pub(crate) fn without_progress(mut self) -> Self {
        self.is_watched = false;
        self
    }

    /// Whether it is a regular file, which a second reader could read from the start.
    pub(crate) fn is_file(&self) -> bool {
        self.len.is_some()
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.source.read(buffer);
        let count = result.map_err(|error| failure::named(&self.name, &error))?;
        if self.is_watched {
            if self.bar.is_hidden() && self.start.elapsed() > Duration::from_millis(500) {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.inc(count as u64);
            if count == 0 {
                self.bar.finish_and_clear();
            }
        }
        Ok(count)
    }
}
