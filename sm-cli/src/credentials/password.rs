//! Passwords, from a file or a prompt and never from an argument.

use crate::{
    failure::{About, Failure, Result},
    files::input::{Input, SMALL},
    show,
};
use clap::Args;
use sm_formats::Buffer;
use std::{
    cell::OnceCell,
    fmt::Display,
    io::{self, IsTerminal},
};
use zeroize::Zeroizing;

const SPACE: &str = "the password file ends in white space, which counts as part of the password";

#[derive(Args)]
pub(crate) struct Password {
    /// Read the password from this file, less one final line end [default: ask, if one is needed]
    #[arg(long, value_name = "FILE")]
    password_file: Option<Input>,
    /// The file may be a pipe, and so is read once.
    #[arg(skip)]
    cache: OnceCell<Buffer>,
}

impl Password {
    pub(crate) fn is_given(&self) -> bool {
        self.password_file.is_some()
    }

    /// The password of the file, if that was given.
    pub(crate) fn given(&self) -> Result<Option<&[u8]>> {
        if let (Some(file), None) = (&self.password_file, self.cache.get()) {
            let _ = self.cache.set(read(file)?);
        }
        Ok(self.cache.get().map(|password| &password[..]))
    }

    /// Runs `open` on `file`, and again with a typed password if its error `is_locked`.
    pub(crate) fn unlock<T, E>(
        &self,
        file: &Input,
        open: impl Fn(Option<&[u8]>) -> std::result::Result<T, E>,
        is_locked: impl Fn(&E) -> bool,
    ) -> Result<std::result::Result<T, E>> {
        match open(self.given()?) {
            Err(error) if is_locked(&error) && !self.is_given() => {
                Ok(open(Some(&prompt(&format!("Password for {file}"))?)))
            }
            result => Ok(result),
        }
    }

    /// The failure of a wrong password, with a slip in its file that may be the cause.
    pub(crate) fn refused(&self, file: &Input, cause: impl Display) -> Failure {
        let slip = match self.cache.get() {
            Some(password) if password.is_empty() => "the password file is empty",
            Some(password) if ends_in_space(password) => SPACE,
            _ => return Failure::about(file, cause),
        };
        Failure::about(file, format_args!("{cause}; {slip}"))
    }

    /// The keystore's own error, or [`Self::refused`].
    pub(crate) fn explain(&self, file: &Input, error: &sm_pki::Error) -> Failure {
        match error.kind() {
            sm_pki::ErrorKind::WrongPassword => self.refused(file, error),
            _ => Failure::about(file, error),
        }
    }

    /// The password for a new file: that of `file`, or else this one, or else one typed twice.
    pub(crate) fn choose(&self, file: Option<&Input>) -> Result<Buffer> {
        let written = match file {
            Some(file) => Some(read(file)?),
            None => self.given()?.map(|password| password.to_vec().into()),
        };
        if let (Some(password), Some(file)) = (written, file.or(self.password_file.as_ref())) {
            if ends_in_space(&password) {
                show::note(format_args!("shangmi: warning: {file}: {SPACE}"));
            }
            return Ok(password);
        }
        let password = prompt("New password")?;
        match prompt("New password, again")? == password {
            true => Ok(password),
            false => Err(Failure::Input("the two passwords differ".into())),
        }
    }
}

fn ends_in_space(password: &[u8]) -> bool {
    password.last().is_some_and(u8::is_ascii_whitespace)
}

fn read(file: &Input) -> Result<Buffer> {
    let mut password = file.read(SMALL)?;
    // Notepad and PowerShell mark their text. Unmarked bytes are the password, in any encoding.
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&password) {
        let text = Zeroizing::new(encoding.decode(&password).0.into_owned());
        password = text.as_bytes().to_vec().into();
    }
    let ends = [&b"\r\n"[..], b"\n"];
    let line = ends.iter().find_map(|end| password.strip_suffix(*end));
    Ok(line.unwrap_or(&password).to_vec().into())
}

fn prompt(question: &str) -> Result<Buffer> {
    if !io::stderr().is_terminal() {
        let cause = "there is no terminal to ask at, so give --password-file";
        return Err(Failure::about(question, cause));
    }
    let typed = rpassword::prompt_password(show::escape(question.as_bytes()) + ": ");
    Ok(typed.about(question)?.into_bytes().into())
}
