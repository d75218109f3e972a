//! Tongsuo's TLCP, driven through the program in `tongsuo/`.

use super::{
    peer::Peer,
    places,
    program::{self, Remote},
};
use crate::{
    child::Child,
    error::Result,
    measure::job::Job,
    work::{Task, Tlcp, Work, tlcp::Parties},
};
use shangmi_sm2::pkcs8::EncodePrivateKey;
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

const SOURCES: [(&str, &str); 1] = [("main.c", include_str!("../../tongsuo/main.c"))];

pub(super) struct Tongsuo {
    program: PathBuf,
    version: String,
}

impl Tongsuo {
    /// Links the program with the libraries that `install-peers` has built.
    pub(super) fn find() -> Result<Self> {
        let prefix = places::installed("tongsuo")?;
        let settings = fs::read_to_string(prefix.join("installed"))
            .map_err(|error| format!("{}: {error}", prefix.display()))?;
        let mut build = Command::new("cc");
        build.args(["-O2", "-pthread", "-o", "program", "main.c", "-I"]);
        build.args(["include", "lib/libssl.a", "lib/libcrypto.a"].map(|path| prefix.join(path)));
        let program = program::cached("tongsuo", &settings, &SOURCES, &mut build)?;
        let version = program::output(&mut Command::new(&program))?.trim().into();
        Ok(Self { program, version })
    }
}

fn write_parties(folder: &Path) -> Result<()> {
    let parties = Parties::new()?;
    fs::write(folder.join("root.der"), parties.root.as_der())?;
    for (party, identities) in [("client", parties.client), ("server", parties.server)] {
        for (ending, identity) in ["sign", "enc"].iter().zip(identities) {
            let path = folder.join(format!("{party}-{ending}"));
            let key = identity
                .key()
                .secret_key()
                .ok_or("the key is in a device")?;
            fs::write(path.with_extension("key"), key.to_pkcs8_der()?.as_bytes())?;
            fs::write(path.with_extension("der"), identity.certificate().as_der())?;
        }
    }
    Ok(())
}

impl Peer for Tongsuo {
    fn name(&self) -> String {
        format!("Tongsuo {}", self.version)
    }

    fn job(&self, _: &Task) -> Result<Option<Job>> {
        Ok(None)
    }

    fn tlcp_job(&self, work: Tlcp, message: &[u8]) -> Result<Option<Job>> {
        let folder = tempfile::tempdir()?;
        write_parties(folder.path())?;
        fs::write(folder.path().join("message"), message)?;

        let suite = work.suite().to_string().replace('_', "-");
        let mut command = Command::new(&self.program);
        command.current_dir(&folder).args([
            suite.replace("SM4", "SM2-SM4").as_str(),
            match work {
                Tlcp::Handshake(_) => "handshake",
                Tlcp::Record(_) => "record",
            },
            if work.is_mutual() {
                "mutual"
            } else {
                "anonymous"
            },
        ]);
        let mut child = Child::spawn(&mut command)?;
        // Once it answers, it has read the folder.
        child.ask("time 0")?;
        Ok(Some(Box::new(Remote(child))))
    }

    /// It has no vector SM4 for x86-64.
    fn uses_tables(&self, _: Work) -> bool {
        true
    }
}
