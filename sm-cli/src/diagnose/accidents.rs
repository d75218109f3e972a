//! What happens to a message between the signer's call and the verifier's file.

use super::step::Step;
use base64ct::Encoding as _;
use shangmi_sm3::{Digest as _, Sm3};

/// At most one step of each stage applies, in this order. Each turns our bytes into the signer's.
const STAGES: [&[Step]; 5] = [
    &[step!("as UTF-8 without a byte order mark",
        data => encoding_rs::UTF_8.decode(data).0.as_bytes().to_vec())],
    &[
        step!("without its final LF", data => data.strip_suffix(b"\n").ok_or("no LF")?.to_vec()),
        step!("without its final CRLF",
            data => data.strip_suffix(b"\r\n").ok_or("no CRLF")?.to_vec()),
        step!("with a final LF", data => [data, b"\n"].concat()),
        step!("with a final CRLF", data => [data, b"\r\n"].concat()),
        step!("without the blanks around it", data => data.trim_ascii().to_vec()),
        step!("with a final zero byte, as C ends a string", data => [data, b"\0"].concat()),
    ],
    &[
        step!("with LF in place of CRLF",
            data => data.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>()),
        step!("with CRLF in place of LF",
            data => data.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])),
    ],
    &[
        step!("in GBK in place of UTF-8",
            data => encoding_rs::GBK.encode(std::str::from_utf8(data)?).0.to_vec()),
        step!("in UTF-8 in place of GBK",
            data => encoding_rs::GBK.decode(data).0.as_bytes().to_vec()),
    ],
    &[
        step!("hashed first with SM3", data => Sm3::digest(data).to_vec()),
        step!("as lower-case hex text", data => base16ct::lower::encode_string(data).into_bytes()),
        step!("as upper-case hex text", data => base16ct::upper::encode_string(data).into_bytes()),
        step!("as base64 text", data => base64ct::Base64::encode_string(data).into_bytes()),
        step!("decoded from hex", data => base16ct::mixed::decode_vec(data.trim_ascii())?),
        step!("decoded from base64",
            data => base64ct::Base64::decode_vec(std::str::from_utf8(data)?.trim())?),
        step!("hashed first with SM3, as lower-case hex text",
            data => base16ct::lower::encode_string(&Sm3::digest(data)).into_bytes()),
        step!("hashed first with SM3, as upper-case hex text",
            data => base16ct::upper::encode_string(&Sm3::digest(data)).into_bytes()),
        step!("hashed first with SM3, as base64 text",
            data => base64ct::Base64::encode_string(&Sm3::digest(data)).into_bytes()),
        step!("hashed first with SHA-256",
            data => <sha2::Sha256 as sha2::Digest>::digest(data).to_vec()),
    ],
];

/// Every combination of up to `most` steps, the shortest first. The very first is empty.
pub(super) fn combinations(most: usize) -> Vec<Vec<&'static Step>> {
    let mut all = vec![Vec::new()];
    for stage in STAGES {
        let open = all.iter().filter(|steps| steps.len() < most);
        let longer = open.flat_map(|steps| stage.iter().map(|step| [&steps[..], &[step]].concat()));
        all.extend(longer.collect::<Vec<_>>());
    }
    all.sort_by_key(Vec::len);
    all
}

/// `message` after `steps`, unless one of them does not apply or changes nothing.
pub(super) fn apply(steps: &[&Step], message: &[u8]) -> Option<Vec<u8>> {
    steps.iter().try_fold(message.to_vec(), |before, step| {
        (step.function)(&before)
            .ok()
            .filter(|after| *after != before)
    })
}

pub(super) fn names() -> Vec<&'static str> {
    STAGES.into_iter().flatten().map(|step| step.name).collect()
}
