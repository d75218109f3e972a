//! The comparisons, and the ratios that the project holds itself to.

use crate::work::Work::{self, *};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// What a bulk SM4 row requires where a peer runs it on GFNI or AVX-512.
pub(super) const REQUIRED_AGAINST_GFNI: f64 = 1.2;

pub(crate) struct Row {
    pub(crate) key: &'static str,
    pub(crate) name: &'static str,
    pub(crate) work: Work,
    pub(crate) size: usize,
    pub(crate) required: f64,
    pub(crate) goal: f64,
}

impl Row {
    pub(super) fn is_bulk_sm4(&self) -> bool {
        self.work.is_sm4() && !matches!(self.work, CbcEncrypt | CcmSeal) && self.size >= 16 * KIB
    }
}

const fn row(
    key: &'static str,
    name: &'static str,
    work: Work,
    size: usize,
    required: f64,
    goal: f64,
) -> Row {
    Row {
        key,
        name,
        work,
        size,
        required,
        goal,
    }
}

#[rustfmt::skip]
pub(crate) const ROWS: &[Row] = &[
    row("sm4-ctr",             "SM4-CTR, 16 KiB",             Ctr,            16 * KIB,  1.6,  2.3),
    row("sm4-cbc-decrypt",     "SM4-CBC decrypt, 16 KiB",     CbcDecrypt,     16 * KIB,  1.6,  2.3),
    row("sm4-ecb",             "SM4-ECB, 16 KiB",             EcbEncrypt,     16 * KIB,  1.6,  2.3),
    row("sm4-xts",             "SM4-XTS, 16 KiB",             Xts,            16 * KIB,  1.8,  2.8),
    row("sm4-gcm-seal-16k",    "SM4-GCM seal, 16 KiB",        GcmSeal,        16 * KIB,  1.5,  2.2),
    row("sm4-gcm-open-16k",    "SM4-GCM open, 16 KiB",        GcmOpen,        16 * KIB,  1.5,  2.2),
    row("sm4-gcm-seal-1k",     "SM4-GCM seal, 1 KiB",         GcmSeal,        KIB,       1.3,  2.0),
    row("sm4-gcm-seal-64",     "SM4-GCM seal, 64 B",          GcmSeal,        64,        1.2,  1.8),
    row("sm4-cbc-encrypt",     "SM4-CBC encrypt, 16 KiB",     CbcEncrypt,     16 * KIB,  1.0,  1.25),
    row("sm4-ccm-seal",        "SM4-CCM seal, 16 KiB",        CcmSeal,        16 * KIB,  1.3,  1.7),
    row("sm3-16k",             "SM3, 16 KiB",                 Hash,           16 * KIB,  1.0,  1.2),
    row("sm3-64",              "SM3, 64 B",                   Hash,           64,        1.0,  1.2),
    row("sm3-many",            "SM3, 64 messages of 4 KiB",   HashMany,       256 * KIB, 2.5,  3.5),
    row("kdf",                 "KDF, 8 KiB from 64 B",        Kdf,            8 * KIB,   1.25, 1.7),
    row("sm2-keygen",          "SM2 key generation",          KeyGen,         0,         1.4,  2.0),
    row("sm2-sign",            "SM2 sign",                    Sign,           32,        2.0,  3.0),
    row("sm2-verify",          "SM2 verify",                  Verify,         32,        1.35, 1.7),
    row("sm2-verify-prepared", "SM2 verify, prepared key",    VerifyPrepared, 32,        4.0,  7.0),
    row("sm2-encrypt-32",      "SM2 encrypt, 32 B",           Encrypt,        32,        1.15, 1.4),
    row("sm2-decrypt-32",      "SM2 decrypt, 32 B",           Decrypt,        32,        1.15, 1.4),
    row("sm2-encrypt-1m",      "SM2 encrypt, 1 MiB",          Encrypt,        MIB,       1.4,  2.0),
    row("sm2-decrypt-1m",      "SM2 decrypt, 1 MiB",          Decrypt,        MIB,       1.4,  2.0),
    row("sm2-exchange",        "SM2 key exchange, one side",  Exchange,       0,         1.4,  1.8),
];
