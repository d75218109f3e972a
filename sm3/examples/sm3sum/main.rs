//! Prints or checks SM3 checksums, in the formats of `sha256sum`.

mod line;
#[cfg(test)]
mod tests;

use shangmi_sm3::{Digest, Sm3, digest::Output};
use std::{
    env,
    ffi::OsString,
    fs::File,
    io::{self, ErrorKind, Read, Write},
    process::ExitCode,
};

const USAGE: &str = "\
Usage: sm3sum [OPTION]... [FILE]...
Print or check SM3 checksums. With no FILE, or when FILE is -, read standard input.

  -c, --check   read checksums from the FILEs and check them
      --quiet   with --check, do not print OK for each file that matches
      --strict  with --check, fail on improperly formatted lines
  -h, --help    print this help";

const NO_LINES: &str = "no checksum lines found; each is 64 hex digits, two spaces and a file name";

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os()
        .skip(1)
        .map(OsString::into_encoded_bytes)
        .collect();
    let mut program = Program {
        open,
        out: &mut io::stdout(),
        err: &mut io::stderr(),
    };
    match program.run(&arguments) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
        Err(error) => _ = writeln!(program.err, "sm3sum: write error: {error}"),
    }
    ExitCode::FAILURE
}

fn open(name: &[u8]) -> io::Result<Box<dyn Read>> {
    if name == b"-" {
        return Ok(Box::new(io::stdin()));
    }
    #[cfg(unix)]
    let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name);
    #[cfg(not(unix))]
    let path = str::from_utf8(name).map_err(io::Error::other)?;
    Ok(Box::new(File::open(path)?))
}

/// The program's view of the world. Its commands return whether all went well, and fail only if
/// they cannot write.
struct Program<'a> {
    open: fn(&[u8]) -> io::Result<Box<dyn Read>>,
    out: &'a mut dyn Write,
    err: &'a mut dyn Write,
}

impl Program<'_> {
    fn run(&mut self, arguments: &[Vec<u8>]) -> io::Result<bool> {
        let (mut check, mut quiet, mut strict) = (false, false, false);
        let mut names = Vec::new();
        let mut arguments = arguments.iter().map(Vec::as_slice);
        while let Some(argument) = arguments.next() {
            match argument {
                b"-c" | b"--check" => check = true,
                b"--quiet" => quiet = true,
                b"--strict" => strict = true,
                b"-h" | b"--help" => return writeln!(self.out, "{USAGE}").map(|()| true),
                b"--" => names.extend(&mut arguments),
                [b'-', _, ..] => return self.fail(argument, "unknown option; try --help"),
                name => names.push(name),
            }
        }
        if !check && (quiet || strict) {
            let option = if quiet { "--quiet" } else { "--strict" };
            return self.fail(option.as_bytes(), "needs --check");
        }
        if names.is_empty() {
            names.push(b"-");
        }
        let mut ok = true;
        for name in names {
            ok &= if check {
                self.check(name, quiet, strict)?
            } else {
                self.print(name)?
            };
        }
        Ok(ok)
    }

    fn print(&mut self, name: &[u8]) -> io::Result<bool> {
        let digest = match self.hash(name) {
            Ok(digest) => digest,
            Err(error) => return self.fail(name, error),
        };
        let hex = base16ct::HexDisplay(&digest);
        line::write(self.out, &format!("{hex:x}  "), name, "")?;
        Ok(true)
    }

    fn check(&mut self, list: &[u8], quiet: bool, strict: bool) -> io::Result<bool> {
        let mut text = Vec::new();
        if let Err(error) = (self.open)(list).and_then(|mut file| file.read_to_end(&mut text)) {
            return self.fail(list, error);
        }
        let (mut listed, mut unreadable, mut wrong) = (0, 0, 0);
        let mut malformed = Vec::new();
        for (number, text) in line::entries(&line::decode(text)) {
            // Standard input cannot be both the list and a file in it.
            let entry = line::parse(text).filter(|(_, name)| name != b"-" || list != b"-");
            let Some((expected, name)) = entry else {
                malformed.push(number);
                continue;
            };
            listed += 1;
            let verdict = match self.hash(&name) {
                Ok(digest) if digest == expected && quiet => continue,
                Ok(digest) if digest == expected => ": OK",
                Ok(_) => {
                    wrong += 1;
                    ": FAILED"
                }
                Err(error) => {
                    unreadable += 1;
                    // A name may end in a space, but more often an editor left it there.
                    let hint = match name.last() {
                        Some(b' ' | b'\t') => "; the listed name ends in white space",
                        _ => "",
                    };
                    self.fail(&name, format!("{error}{hint}"))?;
                    ": FAILED open or read"
                }
            };
            writeln!(self.out, "{}{verdict}", line::printable(&name))?;
        }
        if listed == 0 {
            return self.fail(list, NO_LINES);
        }
        for number in &malformed {
            let reason = format!("line {number} is improperly formatted, and was not checked");
            self.fail(list, reason)?;
        }
        self.warn(
            unreadable,
            ["listed file", "listed files"],
            "could not be read",
        )?;
        self.warn(
            wrong,
            ["computed checksum", "computed checksums"],
            "did NOT match",
        )?;
        Ok(unreadable == 0 && wrong == 0 && (malformed.is_empty() || !strict))
    }

    fn hash(&self, name: &[u8]) -> io::Result<Output<Sm3>> {
        let mut file = (self.open)(name)?;
        let mut hasher = Sm3::new();
        let mut buffer = vec![0; 1 << 16];
        loop {
            match file.read(&mut buffer) {
                Ok(0) => return Ok(hasher.finalize()),
                Ok(length) => hasher.update(&buffer[..length]),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn fail(&mut self, subject: &[u8], reason: impl std::fmt::Display) -> io::Result<bool> {
        writeln!(self.err, "sm3sum: {}: {reason}", line::printable(subject))?;
        Ok(false)
    }

    fn warn(&mut self, count: u64, [one, many]: [&str; 2], problem: &str) -> io::Result<()> {
        match count {
            0 => Ok(()),
            1 => writeln!(self.err, "sm3sum: WARNING: 1 {one} {problem}"),
            _ => writeln!(self.err, "sm3sum: WARNING: {count} {many} {problem}"),
        }
    }
}
