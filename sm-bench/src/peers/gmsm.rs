//! The Go module gmsm, driven through the program in `gmsm/`.

use super::{peer::Peer, places};
use crate::{
    child::Child,
    error::Result,
    machine,
    measure::job::{Job, Operation},
    sys::affinity,
    work::{IV, KEY, OTHER_SECRET, SECRET, TWEAK_KEY, Task, Work, Z, given},
};
use base16ct::lower as hex;
use digest::Digest;
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{self, Command},
    time::Duration,
};

const GO_MOD: &str = include_str!("../../gmsm/go.mod");
const SOURCES: [(&str, &str); 4] = [
    ("go.mod", GO_MOD),
    ("go.sum", include_str!("../../gmsm/go.sum")),
    ("main.go", include_str!("../../gmsm/main.go")),
    ("operations.go", include_str!("../../gmsm/operations.go")),
];

pub(super) struct Gmsm {
    program: PathBuf,
}

impl Gmsm {
    /// Builds the Go program, unless the cache has it from these sources and this version of Go.
    pub(super) fn find() -> Result<Self> {
        let mut identity = shangmi_sm3::Sm3::new_with_prefix(go(&["version"], Path::new("/"))?);
        SOURCES.iter().for_each(|(_, text)| identity.update(text));
        let name = format!("gmsm-{}", hex::encode_string(&identity.finalize()[..8]));
        let program = places::cache_folder()?.join(name);
        if !program.exists() {
            // A folder of its own and a rename keep two runs from seeing half of each other's work.
            let folder = program.with_extension(process::id().to_string());
            let built = build(&folder, &program);
            let _ = fs::remove_dir_all(&folder);
            built.map_err(|error| format!("building {}: {error}", program.display()))?;
        }
        Ok(Self { program })
    }
}

fn build(folder: &Path, program: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (name, text) in SOURCES {
        fs::write(folder.join(name), text)?;
    }
    go(&["build", "-buildvcs=false", "-o", "program", "."], folder)?;
    Ok(fs::rename(folder.join("program"), program)?)
}

fn go(arguments: &[&str], folder: &Path) -> Result<Vec<u8>> {
    let output = Command::new("go")
        .args(arguments)
        .current_dir(folder)
        .env("GOWORK", "off")
        .output();
    let output = output.map_err(|error| format!("cannot run go: {error}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().into()),
    }
}

impl Peer for Gmsm {
    fn name(&self) -> String {
        let mut words = GO_MOD
            .split_whitespace()
            .skip_while(|word| !word.ends_with("/gmsm"));
        format!(
            "gmsm {}",
            words.nth(1).unwrap_or_default().trim_start_matches('v')
        )
    }

    fn job(&self, task: &Task) -> Result<Option<Job>> {
        let inputs: [(_, &[u8]); _] = [
            ("message", &task.message),
            ("given", &given(task)?),
            ("key", &KEY),
            ("tweak-key", &TWEAK_KEY),
            ("iv", &IV),
            ("z", &Z),
            ("secret", &SECRET),
            ("other-secret", &OTHER_SECRET),
        ];
        let inputs = inputs.map(|(name, bytes)| format!("{name}={}", hex::encode_string(bytes)));
        let mut child = Child::spawn(&mut Command::new(&self.program))?;
        child.ask(&format!("prepare {:?} {}", task.work, inputs.join(" ")))?;
        // Go's monitor thread wakes so often that it would slow gmsm down on a shared core.
        affinity::move_side_threads_away(child.id());
        Ok(Some(Box::new(Remote(child))))
    }

    /// Single blocks go through tables: a chain's, GCM's tag mask, and XTS's tweak.
    fn uses_tables(&self, work: Work) -> bool {
        matches!(
            work,
            Work::CbcEncrypt | Work::CcmSeal | Work::GcmSeal | Work::GcmOpen | Work::Xts
        )
    }

    fn uses_gfni(&self) -> bool {
        machine::has_gfni() && env::var_os("DISABLE_GFNI").is_none_or(|value| value != "1")
    }
}

struct Remote(Child);

impl Operation for Remote {
    fn output(&mut self) -> Result<Vec<u8>> {
        Ok(hex::decode_vec(self.0.ask("output")?)?)
    }

    fn time(&mut self, count: u64) -> Result<Duration> {
        Ok(Duration::from_nanos(
            self.0.ask(&format!("time {count}"))?.parse()?,
        ))
    }
}
