//! The experiments, with the figures of Table IV in Bergman Martinkauppi, He and Ilie, "On the
//! Design and Performance of Chinese OSCCA-approved Cryptographic Algorithms".

use crate::{
    western::Western,
    work::Work::{self, *},
};

/// What one worker process runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contender {
    Ours,
    Western(Western),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    Signature,
    Hash,
    Cipher,
}

impl Family {
    pub(super) fn ours(self) -> &'static str {
        match self {
            Self::Signature => "SM2",
            Self::Hash => "SM3",
            Self::Cipher => "SM4",
        }
    }

    /// The algorithms that ours would replace, in the order of [`Experiment::paper`].
    pub(super) fn rivals(self) -> &'static [Western] {
        match self {
            Self::Signature => &[Western::Rsa, Western::Ecdsa],
            Self::Hash => &[Western::Sha256, Western::Sha3],
            Self::Cipher => &[
                Western::AesSoftware,
                Western::AesAwsLc,
                Western::AesRustCrypto,
            ],
        }
    }
}

pub(super) struct Experiment {
    pub(super) name: &'static str,
    pub(super) family: Family,
    pub(super) work: Work,
    /// The message's size, or `None` for the study's input.
    pub(super) size: Option<u64>,
    /// The paper's percentage changes for each rival: in GmSSL or OpenSSL, and in Botan.
    paper: &'static [[f64; 2]],
}

impl Experiment {
    pub(super) fn contenders(&self) -> Vec<Contender> {
        let rivals = self
            .family
            .rivals()
            .iter()
            .filter(|rival| rival.runs_here());
        [Contender::Ours]
            .into_iter()
            .chain(rivals.copied().map(Contender::Western))
            .collect()
    }

    pub(super) fn is_in_paper(&self) -> bool {
        !self.paper.is_empty()
    }

    pub(super) fn paper(&self, rival: Western) -> Option<[f64; 2]> {
        let position = self
            .family
            .rivals()
            .iter()
            .position(|other| other.name() == rival.name());
        self.paper.get(position?).copied()
    }
}

const fn experiment(
    name: &'static str,
    work: Work,
    size: Option<u64>,
    paper: &'static [[f64; 2]],
) -> Experiment {
    let family = match work {
        KeyGen | Sign | Verify => Family::Signature,
        Hash => Family::Hash,
        _ => Family::Cipher,
    };
    Experiment {
        name,
        family,
        work,
        size,
        paper,
    }
}

#[rustfmt::skip]
pub(super) const EXPERIMENTS: &[Experiment] = &[
    experiment("Key generation",   KeyGen,     Some(32),   &[[-97.72, -99.95], [-4.00, 40.30]]),
    experiment("Sign",             Sign,       Some(32),   &[[-51.92, -97.45], [0.10, -24.69]]),
    experiment("Verify",           Verify,     Some(32),   &[[2.93, -48.22], [-0.40, 5.47]]),
    experiment("Hash",             Hash,       None,       &[[80.68, 15.85]]),
    experiment("ECB encrypt",      EcbEncrypt, None,       &[[139.30, 85.29], [817.69, 360.41]]),
    experiment("CBC encrypt",      CbcEncrypt, None,       &[[149.89, 117.99], [483.01, 285.57]]),
    experiment("CTR encrypt",      Ctr,        None,       &[[247.84, 83.85], [852.69, 316.94]]),
    experiment("ECB decrypt",      EcbDecrypt, None,       &[[108.09, 55.81], [805.09, 351.86]]),
    experiment("CBC decrypt",      CbcDecrypt, None,       &[[206.86, 51.39], [849.97, 325.36]]),
    experiment("CTR decrypt",      Ctr,        None,       &[[252.39, 77.05], [915.61, 304.44]]),
    experiment("GCM seal",         GcmSeal,    None,       &[]),
    experiment("GCM open",         GcmOpen,    None,       &[]),
    experiment("Hash, 64 B",       Hash,       Some(64),   &[]),
    experiment("Hash, 1 KiB",      Hash,       Some(1024), &[]),
    experiment("GCM seal, 64 B",   GcmSeal,    Some(64),   &[]),
    experiment("GCM seal, 1 KiB",  GcmSeal,    Some(1024), &[]),
];
