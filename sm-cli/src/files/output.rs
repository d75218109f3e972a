//! Where a result goes: a file that appears whole or not at all, or a stream.

use super::input::{self, Input};
use crate::{
    failure::{self, About, Failure, Result},
    show,
};
use atomic_write_file::AtomicWriteFile;
use clap::Args;
use std::{
    fs::{self, File},
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

#[derive(Args, Clone, Default)]
pub(crate) struct Out {
    /// Write the result to this file, whole or not at all
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[arg(skip)]
    is_private: bool,
    #[arg(skip)]
    replaceable: Option<PathBuf>,
}

impl Out {
    /// Lets only the owner read the file.
    pub(crate) fn private(&self) -> Self {
        Self {
            is_private: true,
            ..self.clone()
        }
    }

    /// Lets the result take the place of `input`. No other input is ever written over.
    pub(crate) fn replacing(&self, input: &Input) -> Self {
        Self {
            replaceable: input.path().and_then(|path| fs::canonicalize(path).ok()),
            ..self.clone()
        }
    }

    /// `None` for standard output.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| path.as_os_str() != "-")
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.path().is_none() && io::stdout().is_terminal()
    }

    pub(crate) fn write(&self, result: impl AsRef<[u8]>) -> Result<()> {
        let mut writer = self.open()?;
        writer.write_all(result.as_ref())?;
        writer.commit()
    }

    /// Call this once the inputs are open, so that it can protect them.
    pub(crate) fn open(&self) -> Result<Writer> {
        let (name, sink) = match self.path() {
            Some(path) => (path.display().to_string(), self.open_file(path)?),
            None if self.is_terminal() => ("standard output".into(), Sink::Terminal(io::stdout())),
            None => (
                "standard output".into(),
                Sink::Stream(Box::new(io::stdout())),
            ),
        };
        Ok(Writer { name, sink })
    }

    fn open_file(&self, path: &Path) -> Result<Sink> {
        let name = path.display();
        // A device or a named pipe must stay what it is.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            let device = File::options().write(true).open(path).about(name)?;
            return Ok(Sink::Stream(Box::new(device)));
        }
        // So must a link: it is the link's target that is replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        if input::times_opened(&target) > usize::from(self.replaceable.as_ref() == Some(&target)) {
            let cause = "this is also an input, which would be lost: give --out another name";
            return Err(Failure::about(name, cause));
        }
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut options = AtomicWriteFile::options();
        #[cfg(unix)]
        if self.is_private {
            use {atomic_write_file::unix::OpenOptionsExt as _, std::os::unix::fs::OpenOptionsExt};
            options.preserve_mode(false).mode(0o600);
        }
        options.open(&target).map(Sink::File).about(name)
    }
}

enum Sink {
    /// On Linux it has no name until it is committed, so even a kill leaves nothing behind.
    File(AtomicWriteFile),
    Stream(Box<dyn Write>),
    /// Control characters are escaped on their way to it.
    Terminal(io::Stdout),
}

/// An open output, whose errors name it. Dropping it leaves any file as it was.
pub(crate) struct Writer {
    name: String,
    sink: Sink,
}

impl Writer {
    /// Whether nobody sees what is written unless it is committed.
    pub(crate) fn is_revocable(&self) -> bool {
        matches!(self.sink, Sink::File(_))
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        self.flush()?;
        match self.sink {
            Sink::File(file) => file.commit().about(self.name),
            _ => Ok(()),
        }
    }
}

impl Write for Writer {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let result = match &mut self.sink {
            Sink::File(file) => file.write(data),
            Sink::Stream(stream) => stream.write(data),
            Sink::Terminal(terminal) => {
                let text = show::escape_but(data, &['\n', '\r', '\t']);
                let text = text.replace("\r\n", "\n").replace('\r', "\\r");
                terminal.write_all(text.as_bytes()).map(|()| data.len())
            }
        };
        result.map_err(|error| failure::named(&self.name, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = match &mut self.sink {
            Sink::File(file) => file.flush(),
            Sink::Stream(stream) => stream.flush(),
            Sink::Terminal(terminal) => terminal.flush(),
        };
        result.map_err(|error| failure::named(&self.name, &error))
    }
}
