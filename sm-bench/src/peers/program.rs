//! Peers that are driven through a small program of ours, which is built on the first run.

use super::places;
use crate::{child::Child, error::Result, measure::job::Operation};
use base16ct::lower as hex;
use digest::Digest;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{self, Command},
    time::Duration,
};

/// Runs `build` among `sources` to make the file `program`, unless the cache has it from these
/// sources and this `version` of whatever else goes into it.
pub(super) fn cached(
    name: &str,
    version: &str,
    sources: &[(&str, &str)],
    build: &mut Command,
) -> Result<PathBuf> {
    let mut identity = shangmi_sm3::Sm3::new_with_prefix(version);
    sources.iter().for_each(|(_, text)| identity.update(text));
    let name = format!("{name}-{}", hex::encode_string(&identity.finalize()[..8]));
    let program = places::cache_folder()?.join(name);
    if !program.exists() {
        // A folder of its own and a rename keep two runs from seeing half of each other's work.
        let folder = program.with_extension(process::id().to_string());
        let built = build_in(&folder, sources, build, &program);
        let _ = fs::remove_dir_all(&folder);
        built.map_err(|error| format!("building {}: {error}", program.display()))?;
    }
    Ok(program)
}

fn build_in(
    folder: &Path,
    sources: &[(&str, &str)],
    build: &mut Command,
    program: &Path,
) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (name, text) in sources {
        fs::write(folder.join(name), text)?;
    }
    output(build.current_dir(folder))?;
    Ok(fs::rename(folder.join("program"), program)?)
}

/// What `command` prints, if it succeeds.
pub(super) fn output(command: &mut Command) -> Result<String> {
    let output = command.output();
    let name = command.get_program().display();
    let output = output.map_err(|error| format!("cannot run {name}: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout)?),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().into()),
    }
}

/// A running program that is ready for its work. It reads its own clock.
pub(super) struct Remote(pub(super) Child);

impl Operation for Remote {
    fn output(&mut self) -> Result<Vec<u8>> {
        Ok(hex::decode_vec(self.0.ask("output")?)?)
    }

    fn time(&mut self, count: u64) -> Result<Duration> {
        let nanoseconds = self.0.ask(&format!("time {count}"))?.parse()?;
        Ok(Duration::from_nanos(nanoseconds))
    }
}
