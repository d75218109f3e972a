//! Encrypts or decrypts a file of any size in constant memory, with SM4-GCM under STREAM.
//!
//! ```text
//! head -c 16 /dev/urandom > secret.key
//! cargo run --release -p shangmi-sm4 --example file -- encrypt secret.key report.pdf report.enc
//! cargo run --release -p shangmi-sm4 --example file -- decrypt secret.key report.enc copy.pdf
//! ```
//!
//! An encrypted file is 16 random bytes and then the sealed segments. The cipher turns those bytes
//! into a key for this file alone, so no two files share a key and a nonce. The last segment is
//! shorter than the others, even if that leaves it empty, and STREAM marks it, so a file that was
//! cut or reordered does not decrypt.
//!
//! The output gets its name only once all of it is authentic, and never replaces an existing file.

use aead_stream::{DecryptorBE32, EncryptorBE32};
use shangmi_sm4::aead::{Generate, Key, KeyInit};
use shangmi_sm4::cipher::BlockCipherEncrypt;
use shangmi_sm4::{Sm4, Sm4Gcm};
use std::io::{self, Read, Write};
use std::{env, error::Error, fmt::Display, fs::File, path::Path, process::ExitCode};
use tempfile::NamedTempFile;
use zeroize::Zeroizing;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Salt = Key<Sm4>;

const SEGMENT: usize = 64 * 1024;
const TAG: usize = 16;
const NOT_A_KEY: &str = "a key file is exactly 16 raw bytes, with no hex and no line ending";
const NOT_AUTHENTIC: &str = "the key is wrong, or the input was changed, cut or never encrypted";
const EXISTS: &str = "this exists already; name a new file for the output";

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let result = match &arguments[..] {
        [verb, key, input, output] if verb == "encrypt" || verb == "decrypt" => run(
            verb == "encrypt",
            key.as_ref(),
            input.as_ref(),
            output.as_ref(),
        ),
        _ => {
            eprintln!("usage: file encrypt|decrypt KEY_FILE INPUT OUTPUT");
            return ExitCode::from(2);
        }
    };
    result.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(encrypting: bool, key_file: &Path, input: &Path, output: &Path) -> Result<()> {
    let open = |path| File::open(path).map_err(|error| about(path, error));

    let mut key = Zeroizing::new(Vec::with_capacity(17));
    fill(&mut open(key_file)?, &mut key, 17).map_err(|error| about(key_file, error))?;
    let master = Sm4::new_from_slice(&key).map_err(|_| about(key_file, NOT_A_KEY))?;
    let mut source = open(input)?;
    if input.is_dir() {
        return Err(about(input, "this is a folder"));
    }
    // `persist_noclobber` would refuse too, but only after all the work.
    if output.exists() {
        return Err(about(output, EXISTS));
    }

    // Dropping this deletes it, so an error leaves nothing behind.
    let folder = output.parent().unwrap_or(Path::new("."));
    let mut pending = NamedTempFile::new_in(folder).map_err(|error| about(output, error))?;
    if encrypting {
        encrypt(&master, &mut source, &mut pending)?;
    } else {
        decrypt(&master, &mut source, &mut pending)?;
    }
    pending.as_file().sync_all()?;
    pending
        .persist_noclobber(output)
        .map_err(|failure| about(output, failure.error))?;
    Ok(())
}

fn about(path: &Path, problem: impl Display) -> Box<dyn Error> {
    format!("{}: {problem}", path.display()).into()
}

/// Replaces `buffer` with the next `length` bytes. Returns false if the input ends before that.
fn fill(input: &mut impl Read, buffer: &mut Vec<u8>, length: usize) -> io::Result<bool> {
    buffer.clear();
    Ok(input.take(length as u64).read_to_end(buffer)? == length)
}

fn file_cipher(master: &Sm4, salt: &Salt) -> Sm4Gcm {
    let mut key = Zeroizing::new([0; 16]);
    master.encrypt_block_b2b(salt, (&mut *key).into());
    Sm4Gcm::new((&*key).into())
}

fn encrypt(master: &Sm4, input: &mut impl Read, output: &mut impl Write) -> Result<()> {
    let salt = Salt::try_generate()?;
    output.write_all(&salt)?;
    let mut stream = EncryptorBE32::from_aead(file_cipher(master, &salt), &Default::default());
    let mut buffer = Vec::with_capacity(SEGMENT + TAG);
    while fill(input, &mut buffer, SEGMENT)? {
        stream
            .encrypt_next_in_place(b"", &mut buffer)
            .map_err(|_| "the file is too long")?;
        output.write_all(&buffer)?;
    }
    stream.encrypt_last_in_place(b"", &mut buffer)?;
    Ok(output.write_all(&buffer)?)
}

fn decrypt(master: &Sm4, input: &mut impl Read, output: &mut impl Write) -> Result<()> {
    let mut buffer = Vec::with_capacity(SEGMENT + TAG);
    fill(input, &mut buffer, size_of::<Salt>())?;
    let salt = Salt::try_from(&buffer[..]).map_err(|_| NOT_AUTHENTIC)?;
    let mut stream = DecryptorBE32::from_aead(file_cipher(master, &salt), &Default::default());
    while fill(input, &mut buffer, SEGMENT + TAG)? {
        stream
            .decrypt_next_in_place(b"", &mut buffer)
            .map_err(|_| NOT_AUTHENTIC)?;
        output.write_all(&buffer)?;
    }
    stream
        .decrypt_last_in_place(b"", &mut buffer)
        .map_err(|_| NOT_AUTHENTIC)?;
    Ok(output.write_all(&buffer)?)
}

#[cfg(test)]
mod tests {
    use super::{EXISTS, NOT_A_KEY, NOT_AUTHENTIC, SEGMENT, TAG, run};
    use std::fs;

    // These are `long_` because they need files, which an emulator may not have.

    #[test]
    fn long_a_wrong_path_or_key_file_is_named_and_nothing_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let [key, hex, plain, new] = ["k", "h", "p", "n"].map(|n| folder.path().join(n));
        fs::write(&key, [7; 16]).unwrap();
        fs::write(&hex, "07".repeat(16) + "\r\n").unwrap();
        fs::write(&plain, "hello").unwrap();
        for (paths, culprit, problem) in [
            ([&key, &plain, &plain], 2, EXISTS),
            ([&key, &plain, &key], 2, EXISTS),
            ([&hex, &plain, &new], 0, NOT_A_KEY),
            ([&new, &plain, &new], 0, ""),
            ([&key, &new, &new], 1, ""),
            ([&key, &folder.path().into(), &new], 1, ""),
        ] {
            let error = run(true, paths[0], paths[1], paths[2]).unwrap_err();
            let expected = format!("{}: {problem}", paths[culprit].display());
            assert!(error.to_string().starts_with(&expected), "{error}");
        }
        assert_eq!(fs::read(&plain).unwrap(), b"hello");
        assert_eq!(fs::read(&key).unwrap(), [7; 16]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    fn long_files_come_back_whole_or_not_at_all() {
        for length in [0, 1, SEGMENT - 1, SEGMENT, 2 * SEGMENT + 5] {
            let folder = tempfile::tempdir().unwrap();
            let [key, plain, sealed, copy] = ["k", "p", "s", "c"].map(|n| folder.path().join(n));
            let data: Vec<u8> = (0..length).map(|i| (i % 251) as u8).collect();
            fs::write(&key, [7; 16]).unwrap();
            fs::write(&plain, &data).unwrap();
            run(true, &key, &plain, &sealed).unwrap();
            run(false, &key, &sealed, &copy).unwrap();
            assert_eq!(fs::read(&copy).unwrap(), data);
            fs::remove_file(&copy).unwrap();

            let good = fs::read(&sealed).unwrap();
            let mut flipped = good.clone();
            flipped[good.len() - 1] ^= 1;
            let without_last_segment = &good[..good.len() - length % SEGMENT - TAG];
            for bad in [&flipped, without_last_segment, &good[..5], &[]] {
                fs::write(&sealed, bad).unwrap();
                let error = run(false, &key, &sealed, &copy).unwrap_err();
                assert_eq!(error.to_string(), NOT_AUTHENTIC);
                assert_eq!(
                    fs::read_dir(folder.path()).unwrap().count(),
                    3,
                    "output was left"
                );
            }
        }
    }
}
