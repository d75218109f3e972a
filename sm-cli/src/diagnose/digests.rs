//! The ways in which signers get from a message to the number e that they sign.

use crate::show;
use shangmi_sm2::{DEFAULT_ID, PublicKey, Scalar, dsa::VerifyingKey};
use shangmi_sm3::{Digest, Sm3};

/// The IDs in use, and what to call each.
const IDS: [(&[u8], &str); 8] = [
    (DEFAULT_ID.as_bytes(), "the standard ID"),
    (b"", "the empty ID"),
    (
        b"31323334353637383132333435363738",
        "the standard ID's hex, taken as text",
    ),
    (
        b"\x12\x34\x56\x78\x12\x34\x56\x78",
        "the standard ID, taken as hex",
    ),
    (b"1234567812345678\0", "the standard ID with C's final zero"),
    (b"12345678", "half of the standard ID"),
    (b"ALICE123@YAHOO.COM", "from the standard's examples"),
    (sm_rustls::HANDSHAKE_ID.as_bytes(), "TLS 1.3's"),
];

/// The longest message that is tried as a number, which is slow.
const NUMBER_LEN: usize = 64 << 10;

pub(super) enum Method {
    /// e = SM3(ZA ‖ message), as the standard says.
    Za {
        id: Vec<u8>,
        origin: &'static str,
        za: [u8; 32],
    },
    /// e = SM3(message).
    NoZa,
    /// e is the message, modulo n.
    Number,
    /// e is the start of a longer message, as ECDSA cuts a long digest.
    Start,
}

/// The likeliest first.
pub(super) fn methods(key: PublicKey, given: Option<&[u8]>) -> Vec<Method> {
    let mut ids: Vec<(Vec<u8>, &str)> = Vec::new();
    ids.extend(given.map(|id| (id.to_vec(), "as given")));
    ids.extend(IDS.map(|(id, origin)| (id.to_vec(), origin)));
    if let Some(id) = given {
        let gbk = str::from_utf8(id).map(|id| encoding_rs::GBK.encode(id).0.to_vec());
        ids.extend(gbk.map(|id| (id, "the given ID in GBK")));
        let decoded = base16ct::mixed::decode_vec(id);
        ids.extend(decoded.map(|id| (id, "the given ID, taken as hex")));
        ids.push((show::hex(id).into(), "the given ID's hex, taken as text"));
    }
    let is_new = |&i: &usize| ids[..i].iter().all(|earlier| earlier.0 != ids[i].0);
    let with_za = (0..ids.len()).filter(is_new).filter_map(|i| {
        let (id, origin) = ids[i].clone();
        let za = VerifyingKey::with_id_bytes(&id, key).ok()?.za();
        Some(Method::Za { id, origin, za })
    });
    with_za
        .chain([Method::NoZa, Method::Number, Method::Start])
        .collect()
}

impl Method {
    pub(super) fn digest(&self, message: &[u8]) -> Option<[u8; 32]> {
        match self {
            Self::Za { za, .. } => Some(
                Sm3::new_with_prefix(za)
                    .chain_update(message)
                    .finalize()
                    .into(),
            ),
            Self::NoZa => Some(Sm3::digest(message).into()),
            Self::Number => (message.len() <= NUMBER_LEN).then(|| {
                let digit = |e, &byte| e * Scalar::from(256_u64) + Scalar::from(u64::from(byte));
                message.iter().fold(Scalar::ZERO, digit).to_bytes().into()
            }),
            Self::Start => message.first_chunk().copied(),
        }
    }

    pub(super) fn id(&self) -> Option<&[u8]> {
        match self {
            Self::Za { id, .. } => Some(id),
            _ => None,
        }
    }

    pub(super) fn describe_id(&self) -> Option<String> {
        match self {
            Self::Za { id, origin, .. } => Some(format!("\"{}\" ({origin})", show::escape(id))),
            _ => None,
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Za { .. } => "SM3(ZA || message), as the standard says",
            Self::NoZa => "SM3(message), with no ZA",
            Self::Number => "the message itself, with no ZA and no hash",
            Self::Start => "the message's first 32 bytes, with no ZA and no hash",
        }
    }

    pub(super) fn warning(&self) -> Option<&'static str> {
        match self {
            Self::Za { .. } => None,
            Self::NoZa => Some("This is not standard SM2. Ask the partner to sign with ZA."),
            Self::Number | Self::Start => Some(
                "Unless you computed the message yourself as a digest, such a signature can be \
                 forged. Ask the partner to turn hashing on.",
            ),
        }
    }

    /// The libraries that do this unless told otherwise. docs/interop.md has the same facts.
    pub(super) fn libraries(&self, is_der: bool) -> &'static [&'static str] {
        match (self, is_der) {
            (Self::Za { id, .. }, true) if id.is_empty() => &["OpenSSL 3"],
            (Self::Za { id, .. }, _) if id != DEFAULT_ID.as_bytes() => &[],
            (Self::Za { .. }, true) => &["BouncyCastle", "OpenSSL 4", "gmsm"],
            (Self::Za { .. }, false) => &["sm-crypto", "Python gmssl's sign_with_sm3"],
            (Self::Start, _) => &[],
            (_, true) => &[
                "OpenSSL's pkeyutl without -rawin",
                "gmsm's Sign with nil options",
            ],
            (_, false) => &["sm-crypto 0.3", "Python gmssl's sign"],
        }
    }

    /// The statements that check `signature` on `message` under `key`.
    pub(super) fn rust(&self) -> String {
        let e = match self {
            Self::Za { id, .. } => {
                return format!(
                    "let key = sm2::dsa::VerifyingKey::with_id_bytes(b\"{}\", key)?;\n\
                     Ok(sm2::dsa::signature::Verifier::verify(&key, message, &signature)?)",
                    id.escape_ascii()
                );
            }
            Self::NoZa => "let e = Sm3::digest(message);",
            Self::Number => {
                "let number = |n: u64| sm2::Scalar::from(n);\n\
                 let e = message.iter().fold(number(0), |e, &b| e * number(256) + number(b.into()));\n\
                 let e = e.to_bytes();"
            }
            Self::Start => "let e: [u8; 32] = *message.first_chunk().ok_or(\"too short\")?;",
        };
        format!(
            "{e}\n\
             let key = sm2::dsa::VerifyingKey::new(\"\", key)?; // The ID plays no part.\n\
             Ok(sm2::dsa::signature::hazmat::PrehashVerifier::verify_prehash(&key, &e, &signature)?)"
        )
    }
}
