//! `diagnose sm4`.

use super::{
    evidence,
    layers::Layers,
    report::{Report, ReportOut},
    sm4_readings::{self, Iv, Reading},
    step,
};
use crate::{
    failure::{Failure, Result},
    files::input::{Input, MEDIUM, SMALL},
    show,
    symmetric::scheme::{BLOCK_LEN, Mode, Padding, Scheme},
};
use clap::{Args, ValueEnum};
use sm_formats::Buffer;
use std::io::Read;

const HEAD: &str = "decrypt(key: &[u8], ciphertext: &[u8]) \
                    -> Result<Vec<u8>, Box<dyn std::error::Error>>";

/// Among a few hundred wrong guesses, one scores this many bits about once in 50,000 runs.
const LIKELY: f64 = 24.0;
/// A guess with less than this is not worth listing. One byte of padding has 8.
const POSSIBLE: f64 = 7.0;
/// The bytes at the start of a long message by which it is judged.
const SAMPLE: usize = 4096;

/// Rank the modes, paddings, keys and IVs under which an SM4 ciphertext may decrypt
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi diagnose sm4 reply.txt --key key.txt
  shangmi diagnose sm4 reply.txt --key key.txt --iv 0123456789abcdef")]
pub(crate) struct Command {
    /// The ciphertext, as you received it. The start of each guess at its plaintext is shown
    file: Input,
    /// The key, as you received it
    #[arg(long, value_name = "FILE")]
    key: Input,
    /// The IV or nonce, as you received it: hex, base64 or text
    #[arg(long, allow_hyphen_values = true)]
    iv: Option<String>,
    /// GCM's associated data, taken as it is
    #[arg(long, value_name = "FILE")]
    aad: Option<Input>,
    #[command(flatten)]
    out: ReportOut,
}

struct Guess<'a> {
    mode: Mode,
    padding: Padding,
    key: &'a Reading,
    iv: Iv,
    /// All of it, or its start and its end.
    plaintext: Buffer,
    /// The evidence for it, which a valid tag makes infinite.
    bits: f64,
}

impl Command {
    pub(super) fn run(self) -> Result<()> {
        self.out.print(&self.file, self.diagnose())
    }

    fn diagnose(&self) -> Result<Report> {
        let keys = sm4_readings::of(&self.key.read(SMALL)?, "key", |key| key.len() == 16);
        let aad = self.aad.as_ref().map(|file| file.read(SMALL)).transpose()?;
        let aad = aad.unwrap_or_default();
        let data = self.file.read(MEDIUM)?;
        if data.is_empty() {
            return Err(Failure::about(&self.file, "the file is empty"));
        }
        let layers = Layers::peel(&data).unwrap_or_else(|_| Layers::none(&data));

        let mut guesses = Vec::new();
        for key in &keys {
            for &mode in Mode::value_variants() {
                for iv in sm4_readings::ivs(mode, self.iv.as_deref(), &key.bytes, &layers.bytes) {
                    guesses.extend(Guess::new(mode, key, iv, &aad, &layers.bytes));
                }
            }
        }
        guesses.retain(|guess| guess.bits >= POSSIBLE);
        guesses.sort_by(|a, b| b.bits.total_cmp(&a.bits));
        Ok(match &guesses[..] {
            [best, others @ ..] if best.bits >= LIKELY => best.report(others, &layers, &aad),
            weak => not_found(weak, &keys, &layers),
        })
    }
}

impl<'a> Guess<'a> {
    /// The best guess at the padding, if any fits.
    fn new(mode: Mode, key: &'a Reading, iv: Iv, aad: &[u8], ciphertext: &[u8]) -> Option<Self> {
        let ciphertext = &ciphertext[iv.1..];
        // The last two blocks are enough for the padding, and the tag needs everything.
        let end = (ciphertext.len() / BLOCK_LEN).saturating_sub(2) * BLOCK_LEN;
        let (start, end) = match mode != Mode::Gcm && end > SAMPLE {
            true => (&ciphertext[..SAMPLE], &ciphertext[end..]),
            false => (ciphertext, &[][..]),
        };
        let decrypt = |padding| {
            let (key, iv) = (key.bytes[..].try_into().ok()?, &iv.0.bytes);
            let scheme = Scheme {
                mode,
                padding,
                key,
                iv,
                aad,
            };
            let mut plaintext = Buffer::new(Vec::with_capacity(start.len() + end.len()));
            scheme
                .decrypt(&mut start.chain(end), &mut *plaintext)
                .ok()?;
            Some(plaintext)
        };
        let paddings = match mode.is_padded() {
            true => Padding::value_variants(),
            false => &[Padding::None],
        };
        let scored = paddings.iter().filter_map(|&padding| {
            let plaintext = decrypt(padding)?;
            let removed = start.len() + end.len() - plaintext.len();
            if padding == Padding::Zero && removed == 0 {
                return None;
            }
            // Binary plaintext looks like noise, so only its padding can speak for it.
            let content = evidence::bits(&plaintext[..plaintext.len().min(SAMPLE)]).max(0.0);
            let bits = match mode {
                Mode::Gcm => f64::INFINITY,
                _ => content + 8.0 * removed as f64,
            };
            Some((padding, plaintext, bits))
        });
        let best = scored.reduce(|best, next| if next.2 > best.2 { next } else { best });
        best.map(|(padding, plaintext, bits)| Self {
            mode,
            padding,
            key,
            iv,
            plaintext,
            bits,
        })
    }

    fn preview(&self) -> String {
        let sample = &self.plaintext[..self.plaintext.len().min(SAMPLE)];
        let gbk = evidence::gbk(sample);
        let text = show::escape(gbk.as_ref().map_or(sample, String::as_bytes));
        let start: String = text.chars().take(48).collect();
        format!(
            "\"{start}\"{}",
            if start.len() < text.len() { "..." } else { "" }
        )
    }

    fn summary(&self) -> String {
        format!(
            "{:.0} bits: {}, padding {}, key {}, IV {}: {}",
            self.bits,
            show::value(self.mode),
            show::value(self.padding),
            self.key.name,
            self.iv.0.name,
            self.preview()
        )
    }

    fn report(&self, others: &[Self], layers: &Layers, aad: &[u8]) -> Report {
        let is_certain = self.mode == Mode::Gcm;
        let summary = match is_certain {
            true => "The ciphertext decrypts, and its tag is valid, under this convention:",
            false => {
                "Without a tag nothing is certain. This is the best guess, so read its plaintext:"
            }
        };
        let others = others.iter().filter(|_| !is_certain).take(4);
        let mut advice = Vec::new();
        if self.iv.1 > 0 && matches!(self.mode, Mode::Cbc | Mode::Cfb) {
            advice
                .push("If the message lacks its first 16 bytes, there is another IV: ask for it.");
        }
        let mut body = layers.rust("ciphertext");
        body.extend(self.key.rust.iter().chain(&self.iv.0.rust).cloned());
        body.push(self.rust(aad));
        let report = Report::new(true, summary)
            .data("certain", is_certain)
            .fact("Mode", &show::value(self.mode))
            .fact("Padding", &show::value(self.padding))
            .fact("Key", &self.key.name)
            .fact("IV", &self.iv.0.name)
            .fact("Encoding", &layers.name())
            .fact("Plaintext", &self.preview());
        let report = match is_certain {
            true => report,
            false => report.fact("Evidence", &format!("{:.0} bits", self.bits)),
        };
        report
            .libraries(match (self.mode, self.padding) {
                (Mode::Ecb, Padding::Pkcs7) => &["BouncyCastle", "sm-crypto"],
                (Mode::Cbc, Padding::Pkcs7) => &["OpenSSL's enc -sm4"],
                _ => &[],
            })
            .list(
                "others",
                "Other guesses",
                &Vec::from_iter(others.map(Self::summary)),
            )
            .list("advice", "Advice", &advice)
            .rust(&step::function(HEAD, &body))
    }

    /// The statements that decrypt `ciphertext` with `key` and `iv`.
    fn rust(&self, aad: &[u8]) -> String {
        let padding = match self.padding {
            Padding::Pkcs7 => "Pkcs7",
            Padding::Zero => "ZeroPadding",
            Padding::Iso7816 => "Iso7816",
            Padding::X923 => "AnsiX923",
            Padding::None => "NoPadding",
        };
        let padded = |init, cipher| {
            format!(
                "use sm4::cipher::{{BlockModeDecrypt, {init}, block_padding::{padding}}};\n\
                 Ok(sm4::{cipher}?.decrypt_padded_vec::<{padding}>(ciphertext)?)"
            )
        };
        let in_place = |traits, cipher, call| {
            format!(
                "use sm4::cipher::{traits};\n\
                 let mut message = ciphertext.to_vec();\n\
                 {cipher}::new_from_slices(key, iv)?.{call}(&mut message);\n\
                 Ok(message)"
            )
        };
        let xor = |cipher| in_place("{KeyIvInit, StreamCipher}", cipher, "apply_keystream");
        match self.mode {
            Mode::Ecb => padded("KeyInit", "Sm4EcbDec::new_from_slice(key)"),
            Mode::Cbc => padded("KeyIvInit", "Sm4CbcDec::new_from_slices(key, iv)"),
            Mode::Ctr => xor("sm4::Sm4Ctr"),
            Mode::Ofb => xor("ofb::Ofb::<sm4::Sm4>"),
            Mode::Cfb => in_place("KeyIvInit", "cfb_mode::Decryptor::<sm4::Sm4>", "decrypt"),
            Mode::Gcm => format!(
                "use sm4::aead::{{Aead, KeyInit, Payload, consts::U{0}}};\n\
                 let payload = Payload {{ msg: ciphertext, aad: b\"{1}\" }};\n\
                 Ok(sm4::Gcm::<U{0}>::new_from_slice(key)?.decrypt(iv.try_into()?, payload)?)",
                self.iv.0.bytes.len(),
                aad.escape_ascii()
            ),
        }
    }
}

fn not_found(weak: &[Guess<'_>], keys: &[Reading], layers: &Layers) -> Report {
    let keys: Vec<_> = keys.iter().map(|key| &key.name[..]).collect();
    let tried = [
        format!("the key as: {}", keys.join("; ")),
        "GCM with a final tag of 16 bytes, ECB, CBC, CTR, CFB and OFB".into(),
        "the paddings of PKCS #7, ISO 7816 and X9.23, zeros, and none".into(),
        "as the IV: any --iv, the ciphertext's first bytes, zeros, and the key".into(),
    ];
    let questions = [
        "the mode and the padding, such as Java's SM4/CBC/PKCS5Padding",
        "the key and the IV in hex, as their cipher receives them",
        "a known text encrypted in the same way",
    ];
    let summary = "No guess stands out. Without a tag, a plaintext that looks random cannot be told \
                   from a wrong key.";
    Report::new(false, summary)
        .fact("Encoding", &layers.name())
        .fact("Length", &format!("{} bytes", layers.bytes.len()))
        .list(
            "others",
            "Weak guesses",
            &Vec::from_iter(weak.iter().take(5).map(Guess::summary)),
        )
        .list("tried", "These were tried", &tried)
        .list("ask", "Ask the partner for", &questions)
}
