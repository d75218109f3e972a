//! `diagnose ciphertext`.

use super::{
    evidence,
    layers::Layers,
    report::{Report, ReportOut},
    step::{self, Step},
};
use crate::{
    credentials::{certificates::Use, keys, password::Password},
    failure::{About, Failure, Result},
    files::input::{Input, MEDIUM},
    show,
};
use clap::Args;
use shangmi_sm2::{
    PublicKey,
    pke::{
        C1Form::{Bare, Compressed, Uncompressed},
        Cipher, DecryptingKey,
        Format::{self, Asn1, Asn1C1C2C3, Device, Plain},
        Mode::{C1C2C3, C1C3C2},
    },
};
use sm_formats::Buffer;
use sm_pki::Item;

const HEAD: &str = "decrypt(key: sm2::SecretKey, ciphertext: &[u8]) \
                    -> Result<Vec<u8>, Box<dyn std::error::Error>>";

/// A format, its name, and the libraries that have it as their default, as in docs/interop.md.
struct Layout(Option<Format>, &'static str, &'static [&'static str]);

/// The last, with no format, is whatever else `decrypt_any` reads.
const LAYOUTS: [Layout; 10] = [
    Layout(
        Some(Plain(C1C3C2, Uncompressed)),
        "C1C3C2, with 04",
        &["gmsm"],
    ),
    Layout(
        Some(Plain(C1C2C3, Uncompressed)),
        "C1C2C3, with 04",
        &["BouncyCastle"],
    ),
    Layout(
        Some(Plain(C1C3C2, Bare)),
        "C1C3C2, without 04",
        &["sm-crypto"],
    ),
    Layout(
        Some(Plain(C1C2C3, Bare)),
        "C1C2C3, without 04",
        &["Python gmssl"],
    ),
    Layout(
        Some(Plain(C1C3C2, Compressed)),
        "C1C3C2, with C1 compressed",
        &[],
    ),
    Layout(
        Some(Plain(C1C2C3, Compressed)),
        "C1C2C3, with C1 compressed",
        &[],
    ),
    Layout(
        Some(Asn1),
        "ASN.1, as in GM/T 0009",
        &["OpenSSL", "gmsm's EncryptASN1"],
    ),
    Layout(Some(Asn1C1C2C3), "ASN.1, with C2 before C3", &[]),
    Layout(
        Some(Device),
        "a hardware module's structure (GM/T 0016 and 0018)",
        &[],
    ),
    Layout(None, "ASN.1 with badly padded INTEGERs", &[]),
];

const ACCIDENTS: &[Step] = &[
    step!("a needless 04 before it",
        data => data.strip_prefix(&[4]).ok_or("no 04")?.to_vec()),
    step!("an LF after it", data => data.strip_suffix(b"\n").ok_or("no LF")?.to_vec()),
    step!("a CRLF after it", data => data.strip_suffix(b"\r\n").ok_or("no CRLF")?.to_vec()),
];

/// Find the layout of an SM2 ciphertext. The plaintext is described, and not shown
#[derive(Args)]
#[command(after_help = "Example:\n  shangmi diagnose ciphertext pin.enc --key shop.pem")]
pub(crate) struct Command {
    /// The ciphertext, as you received it
    file: Input,
    /// The private key, or a keystore
    #[arg(long, value_name = "FILE")]
    key: Input,
    #[command(flatten)]
    password: Password,
    #[command(flatten)]
    out: ReportOut,
}

impl Command {
    pub(super) fn run(self) -> Result<()> {
        self.out.print(&self.file, self.diagnose())
    }

    fn diagnose(&self) -> Result<Report> {
        let secret = keys::secret_key(&self.key, Use::Encryption, &self.password)?;
        let (public, key) = (secret.public_key(), DecryptingKey::new(secret));
        let data = self.file.read(MEDIUM)?;
        if let Ok([Item::Enveloped(_)]) = sm_pki::inspect(&data).as_deref() {
            let cause = "this is a PKCS #7 envelope, which `shangmi cms decrypt` opens";
            return Err(Failure::about(&self.file, cause));
        }
        let layers = Layers::peel(&data).about(&self.file)?;

        let mended = ACCIDENTS
            .iter()
            .filter_map(|it| Some((Some(it), it.apply(&layers.bytes)?)));
        for (accident, bytes) in [(None, layers.bytes.clone())].into_iter().chain(mended) {
            for layout in &LAYOUTS {
                let message = match layout.0 {
                    Some(format) => key.decrypt_as(format, &bytes),
                    None => key.decrypt_any(&bytes),
                };
                if let Ok(message) = message.map(Buffer::new) {
                    let is_hybrid =
                        matches!((layout.0, bytes[0]), (Some(Plain(_, Uncompressed)), 6 | 7));
                    return Ok(found(layout, is_hybrid, accident, &layers, &message));
                }
            }
        }
        Ok(not_found(&public, &layers))
    }
}

fn found(
    &Layout(format, name, libraries): &Layout,
    is_hybrid: bool,
    accident: Option<&Step>,
    layers: &Layers,
    message: &[u8],
) -> Report {
    let mut body = layers.rust("ciphertext");
    body.extend(accident.map(|step| step.rust("ciphertext")));
    let call = match format {
        Some(format) => {
            let format = match format {
                Plain(mode, form) => {
                    format!("Plain(sm2::pke::Mode::{mode:?}, sm2::pke::C1Form::{form:?})")
                }
                other => format!("{other:?}"),
            };
            body.push(format!("let format = sm2::pke::Format::{format};"));
            "decrypt_as(format, ciphertext)"
        }
        None => "decrypt_any(ciphertext)",
    };
    body.push(format!("Ok(sm2::pke::DecryptingKey::new(key).{call}?)"));

    let name = match is_hybrid {
        true => name.replace("with 04", "with C1 hybrid"),
        false => name.into(),
    };
    let mut report = Report::new(true, "The ciphertext decrypts under this convention:")
        .fact("Layout", &name)
        .fact("Encoding", &layers.name());
    if let Some(step) = accident {
        report = report.fact("Fault", step.name);
    }
    report
        .fact("Plaintext", &evidence::describe(message))
        .libraries(if is_hybrid { &[] } else { libraries })
        .rust(&step::function(HEAD, &body))
}

fn not_found(key: &PublicKey, layers: &Layers) -> Report {
    let len = layers.bytes.len();
    // A compressed C1 is on the curve by chance half of the time, so it shows nothing.
    let has_c1 = Cipher::readings(&layers.bytes).any(|it| len - it.c2().len() != 33 + 32);
    let cause = match has_c1 {
        true => "C1 is sound, so the key is wrong, or C2 or C3 was changed or cut",
        false if len <= 96 => "it is too short to hold C1, C2 and C3",
        false => "no uncompressed C1 is on the curve, so it is damaged or is no SM2 ciphertext",
    };
    let layouts = LAYOUTS.iter().map(|layout| layout.1.to_owned());
    let accidents = ACCIDENTS
        .iter()
        .map(|step| format!("each of those, with {}", step.name));
    let questions = [
        format!(
            "the public key that they encrypt to. Yours is {}",
            show::point(key)
        ),
        format!("the ciphertext as their library gave it, in hex. Yours has {len} bytes"),
        "their library, its version and the call that encrypts".into(),
    ];
    Report::new(
        false,
        "The ciphertext decrypts under no convention that we know.",
    )
    .fact("Encoding", &layers.name())
    .fact("Likely cause", cause)
    .list(
        "tried_layouts",
        "These layouts were tried",
        &Vec::from_iter(layouts.chain(accidents)),
    )
    .list("ask", "Ask the partner for", &questions)
}
