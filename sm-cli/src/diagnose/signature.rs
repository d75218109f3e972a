//! `diagnose signature`.

use super::{
    accidents,
    digests::{self, Method},
    layers::Layers,
    numbers,
    report::{Report, ReportOut},
    step::{self, Step},
};
use crate::{
    credentials::{certificates::Use, id::Id, keys, password::Password},
    failure::{About, Failure, Result},
    files::input::{Input, MEDIUM, SMALL},
    show,
};
use clap::Args;
use shangmi_sm2::{
    PublicKey,
    dsa::{Signature, VerifyingKey, signature::hazmat::PrehashVerifier},
    keys::read_public_key,
};
use shangmi_sm3::{Digest, Sm3};
use sm_pki::Item;

/// A longer message is tried with one accident at a time, and a shorter one with three.
const SHORT: usize = 64 << 10;

const HEAD: &str = "verify(key: sm2::PublicKey, message: &[u8], signature: &[u8]) \
                    -> Result<(), Box<dyn std::error::Error>>";

/// Find the convention under which an SM2 signature verifies
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi diagnose signature order.json --key bank.cer --signature order.sig
  shangmi diagnose signature order.json --key public.hex --signature order.sig --id M1001 --json")]
pub(crate) struct Command {
    /// The message, as you have it
    file: Input,
    /// The signer's public key or certificate
    #[arg(long, value_name = "FILE")]
    key: Input,
    /// The signature, as you received it
    #[arg(long, value_name = "FILE")]
    signature: Input,
    #[command(flatten)]
    id: Id,
    #[command(flatten)]
    password: Password,
    #[command(flatten)]
    out: ReportOut,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Layout {
    Der,
    Raw,
    Other,
}

/// One way to read the signature's bytes.
struct Reading {
    signature: Signature,
    layout: Layout,
    name: String,
    rust: Option<String>,
}

/// One way to read the key's file, and what was wrong with it.
struct Key(PublicKey, Option<String>);

impl Command {
    pub(super) fn run(self) -> Result<()> {
        self.out.print(&self.signature, self.diagnose())
    }

    fn diagnose(&self) -> Result<Report> {
        let keys = self.keys()?;
        let message = self.file.read(MEDIUM)?;
        let data = self.signature.read(SMALL)?;
        if let Ok([Item::Signed(_)]) = sm_pki::inspect(&data).as_deref() {
            let cause = "this is a PKCS #7 signature, which `shangmi cms verify` checks";
            return Err(Failure::about(&self.signature, cause));
        }
        let layers = Layers::peel(&data).about(&self.signature)?;
        let readings = readings(&layers);
        if readings.is_empty() {
            let (len, cause) = (layers.bytes.len(), Signature::from_any(&layers.bytes).err());
            let cause = cause.map(|it| it.to_string()).unwrap_or_default();
            return Err(Failure::about(
                &self.signature,
                format!("{cause} (it has {len} bytes)"),
            ));
        }

        let combinations = accidents::combinations(if message.len() <= SHORT { 3 } else { 1 });
        for key in &keys {
            let verifier = VerifyingKey::new("", key.0).about(&self.key)?;
            let methods = digests::methods(key.0, self.id.given());
            for steps in &combinations {
                let Some(signed) = accidents::apply(steps, &message) else {
                    continue;
                };
                let digests = methods
                    .iter()
                    .filter_map(|it| Some((it, it.digest(&signed)?)));
                for (method, e) in digests {
                    let fits = |it: &&Reading| verifier.verify_prehash(&e, &it.signature).is_ok();
                    if let Some(reading) = readings.iter().find(fits) {
                        return Ok(found(key, method, steps, reading, &layers));
                    }
                }
            }
        }
        Ok(not_found(keys[0].0, self.id.given(), &message, &readings))
    }

    /// There is at least one. Only a point of the curve passes, which no wrong repair is.
    fn keys(&self) -> Result<Vec<Key>> {
        let data = self.key.read(SMALL)?;
        let failure = match keys::parse_public_key(&data, &self.key, Use::Signing, &self.password) {
            Ok(key) => return Ok(vec![Key(key, None)]),
            Err(failure) => failure,
        };
        let Ok(layers) = Layers::peel(&data) else {
            return Err(failure);
        };
        let digits = layers.digits();
        let bare = [
            Some(&digits[..]),
            digits.strip_prefix("04"),
            digits.strip_prefix('4'),
        ];
        let repairs = bare.into_iter().flatten().flat_map(numbers::repairs);
        let repairs =
            repairs.map(|it| (read_public_key(&it.pair), format!("x and y, {}", it.name)));
        let peeled = (read_public_key(&layers.bytes), layers.name());
        let all = [peeled].into_iter().chain(repairs);
        let keys: Vec<_> = all
            .filter_map(|(key, fault)| Some(Key(key.ok()?, Some(fault))))
            .collect();
        if keys.is_empty() {
            Err(failure)
        } else {
            Ok(keys)
        }
    }
}

fn readings(layers: &Layers) -> Vec<Reading> {
    let bytes = &layers.bytes[..];
    let lenient = Signature::from_der_lenient(bytes).ok();
    let sound = [
        (
            Signature::from_der(bytes).ok(),
            Layout::Der,
            "DER",
            "from_der",
        ),
        (
            lenient,
            Layout::Other,
            "DER with badly padded INTEGERs",
            "from_der_lenient",
        ),
        (
            Signature::from_slice(bytes).ok(),
            Layout::Raw,
            "r and s in 64 bytes",
            "from_slice",
        ),
        (
            Signature::from_device_bytes(bytes).ok(),
            Layout::Other,
            "a hardware module's 128 bytes",
            "from_device_bytes",
        ),
    ];
    let sound = sound.into_iter().map(|(signature, layout, name, call)| {
        let rust = format!("let signature = sm2::dsa::Signature::{call}(signature)?;");
        (signature, layout, name.to_owned(), Some(rust))
    });
    let repaired = numbers::repairs(&layers.digits())
        .into_iter()
        .map(|repair| {
            let rust = repair.rust.map(|mend| {
                format!(
                    "let mut pair: [u8; 64] = signature.try_into()?;\n{mend}\n\
                 let signature = sm2::dsa::Signature::from_slice(&pair)?;"
                )
            });
            let signature = Signature::from_slice(&repair.pair).ok();
            (
                signature,
                Layout::Other,
                format!("r and s, {}", repair.name),
                rust,
            )
        });

    let mut all: Vec<Reading> = Vec::new();
    for (signature, layout, name, rust) in sound.chain(repaired) {
        let signature = signature.filter(|new| all.iter().all(|known| known.signature != *new));
        all.extend(signature.map(|signature| Reading {
            signature,
            layout,
            name,
            rust,
        }));
    }
    all
}

fn found(
    key: &Key,
    method: &Method,
    steps: &[&Step],
    reading: &Reading,
    layers: &Layers,
) -> Report {
    let names: Vec<_> = steps.iter().map(|step| step.name).collect();
    let message = match steps {
        [] => "as it is".into(),
        _ => names.join(", then "),
    };
    let id = method.id().unwrap_or_default();
    let mut report = Report::new(true, "The signature verifies under this convention:")
        .data("za", method.id().is_some())
        .data("id", String::from_utf8_lossy(id))
        .data("id_hex", show::hex(id))
        .line("ID", method.describe_id().as_deref().unwrap_or("none"))
        .fact("Digest", method.name())
        .fact("Message", &message)
        .fact("Signature", &reading.name)
        .fact("Encoding", &layers.name())
        .libraries(match reading.layout {
            Layout::Other => &[],
            layout => method.libraries(layout == Layout::Der),
        });

    let mut advice = Vec::from_iter(method.warning().map(String::from));
    if let Key(key, Some(fault)) = key {
        report = report.fact("Key", fault);
        advice.push(format!("Save the key as {}.", show::point(key)));
    }
    if reading.rust.is_none() {
        advice.push(format!(
            "No rule splits such signatures, so ask the partner to write r and s in exactly 32 bytes \
             each. This one should be {}.",
            show::hex(&reading.signature.to_bytes())
        ));
    }
    report = report.list("advice", "Advice", &advice);
    let Some(parse) = &reading.rust else {
        return report;
    };
    let mut body: Vec<_> = steps.iter().map(|step| step.rust("message")).collect();
    body.extend(layers.rust("signature"));
    body.extend([parse.clone(), method.rust()]);
    report.rust(&step::function(HEAD, &body))
}

fn not_found(key: PublicKey, id: Option<&[u8]>, message: &[u8], readings: &[Reading]) -> Report {
    let methods = digests::methods(key, id);
    let ids: Vec<_> = methods.iter().filter_map(Method::describe_id).collect();
    let mut digests: Vec<_> = methods.iter().map(Method::name).collect();
    digests.dedup();
    let mut layouts: Vec<_> = readings.iter().map(|reading| &reading.name).collect();
    layouts.dedup();
    let changes = match message.len() {
        ..=SHORT => "The message was tried as it is, and with up to three of these changes",
        _ => "The message was tried as it is, and with each of these changes",
    };
    let questions = [
        format!("their public key. Yours is {}", show::point(&key)),
        format!(
            "the exact bytes that they sign, in hex. Yours are {} long, with the SM3 {}",
            message.len(),
            show::hex(&Sm3::digest(message))
        ),
        "their ID (user ID, distid), to give here as --id".into(),
        "their library, its version and the call that signs".into(),
    ];
    Report::new(
        false,
        "The signature verifies under no convention that we know.",
    )
    .list("tried_ids", "These IDs were tried", &ids)
    .list("tried_digests", "These digests were tried", &digests)
    .list("tried_messages", changes, &accidents::names())
    .list("tried_signatures", "The signature was read as", &layouts)
    .list("ask", "Ask the partner for", &questions)
}
