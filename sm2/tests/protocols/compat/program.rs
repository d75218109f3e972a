// Uses each public item of `dsa` and `pke` in RustCrypto's sm2 0.14, and logs what it gives.
// `sm2` and `sm3` are whichever crates the including module names so.

use der::{Decode, Encode};
use sm2::{
    AffinePoint, FieldBytes, NonZeroScalar, PublicKey, SecretKey, Sm2,
    dsa::{
        DerSignature, Signature, SignatureBytes, SignatureSize, SigningKey, VerifyingKey,
        signature::{
            Keypair, MultipartSigner, MultipartVerifier, RandomizedMultipartSigner,
            RandomizedSigner, SignatureEncoding, Signer, Verifier,
            hazmat::{PrehashSigner, PrehashVerifier, RandomizedPrehashSigner},
        },
    },
    elliptic_curve::{
        self, Generate, array::typenum::Unsigned, sec1::ToSec1Point, subtle::ConstantTimeEq,
    },
    pkcs8::{
        DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, LineEnding,
        spki::{
            AssociatedAlgorithmIdentifier, SignatureAlgorithmIdentifier, SignatureBitStringEncoding,
        },
    },
    pke::{Cipher, DecryptingKey, EncryptingKey, Mode},
};
use testkit::SeededRng;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

macro_rules! log {
    ($log:ident: $($value:expr),+ $(,)?) => {
        $($log.push(format!("{} = {:?}", stringify!($value), $value));)+
    };
}

pub(super) fn run(seed: u64) -> Outcome<Vec<String>> {
    let (mut log, rng) = (Vec::new(), &mut SeededRng(seed));
    let secret = SecretKey::generate_from_rng(rng);
    key_files(&mut log, &secret)?;
    let signature = signing(&mut log, &secret, rng)?;
    encodings(&mut log, signature)?;
    encryption_keys(&mut log, &secret)?;
    for mode in [Mode::C1C2C3, Mode::C1C3C2, Mode::default()] {
        let key = DecryptingKey::new_with_mode(secret.to_nonzero_scalar(), mode);
        encryption(&mut log, &key, rng)?;
        with_digest::<sm3::Sm3>(&mut log, &key, mode, rng)?;
        with_digest::<sha2::Sha224>(&mut log, &key, mode, rng)?;
        with_digest::<sha2::Sha512>(&mut log, &key, mode, rng)?;
    }
    Ok(log)
}

fn key_files(log: &mut Vec<String>, secret: &SecretKey) -> Outcome {
    let pkcs8 = secret.to_pkcs8_pem(LineEnding::LF)?;
    let sec1 = secret.to_sec1_pem(LineEnding::LF)?;
    let spki = secret.public_key().to_public_key_pem(LineEnding::LF)?;
    log!(log:
        *pkcs8,
        *sec1,
        spki,
        SecretKey::from_pkcs8_pem(&pkcs8)?.to_bytes(),
        SecretKey::from_sec1_pem(&sec1)?.to_bytes(),
        PublicKey::from_public_key_pem(&spki)?.to_sec1_bytes(),
    );
    Ok(())
}

fn signing(log: &mut Vec<String>, secret: &SecretKey, rng: &mut SeededRng) -> Outcome<Signature> {
    let key = SigningKey::new("alice", secret)?;
    let (bytes, scalar): (FieldBytes, &NonZeroScalar) = (key.to_bytes(), key.as_nonzero_scalar());
    let signature = key.sign(b"ab");
    log!(log:
        signature,
        key.distid(),
        key == SigningKey::from_bytes("bob", &bytes)?,
        key.ct_eq(&SigningKey::from_slice("", &[1; 32])?).unwrap_u8(),
        SigningKey::from_nonzero_scalar("", *scalar)?.clone().sign(b""),
        key.multipart_sign(&[b"a", b"b"]),
        key.sign_prehash(&[0xff; 32])?,
        key.sign_prehash(&[0xff; 31]).is_ok(),
        key.sign_with_rng(rng, b"ab"),
        key.multipart_sign_with_rng(rng, &[b"a", b"b"]),
        key.sign_prehash_with_rng(rng, &[0; 32])?,
        key.as_ref().distid(),
        SigningKey::SIGNATURE_ALGORITHM_IDENTIFIER,
    );

    let verifier: VerifyingKey = Keypair::verifying_key(&key);
    let point: &AffinePoint = verifier.as_ref();
    log!(log:
        verifier.verify(b"ab", &signature).is_ok(),
        verifier.verify(b"ab", &signature.to_bytes().try_into()?).is_ok(),
        verifier.multipart_verify(&[b"a", b"c"], &signature).is_ok(),
        verifier.verify_prehash(&[1; 32], &key.sign_prehash(&[1; 32])?).is_ok(),
        VerifyingKey::new("bob", secret.public_key())?.verify(b"ab", &signature).is_ok(),
        VerifyingKey::from_affine("", *point)?.to_sec1_bytes(),
        VerifyingKey::from_sec1_bytes("", verifier.to_sec1_point(true).as_bytes())?.distid(),
        verifier.as_affine() == key.verifying_key().as_affine(),
        verifier.to_public_key_der()?.as_bytes(),
        PublicKey::from(&verifier) == PublicKey::from(verifier.clone()),
        VerifyingKey::SIGNATURE_ALGORITHM_IDENTIFIER,
    );
    Ok(signature)
}

fn encodings(log: &mut Vec<String>, signature: Signature) -> Outcome {
    let bytes: SignatureBytes = signature.into();
    let der: DerSignature = signature.into();
    log!(log:
        (Signature::BYTE_SIZE, SignatureSize::USIZE, Signature::ALGORITHM_IDENTIFIER),
        (bytes, SignatureBytes::from(&signature), signature.to_vec()),
        (SignatureEncoding::to_bytes(&signature), signature.encoded_len()),
        (Signature::from_bytes(&bytes)?, Signature::from_slice(&bytes)?),
        (Signature::try_from(bytes)?, Signature::try_from(&bytes)?),
        Signature::try_from(&bytes[1..]).is_ok(),
        Signature::from_scalars(signature.r_bytes(), signature.s_bytes())?,
        Signature::from_scalars(signature.s(), signature.r())?,
        signature.split_scalars() == (signature.r(), signature.s()),
        (signature.to_der(), der.len(), der.as_ref(), der.to_vec(), der.to_bytes()),
        (Signature::from_der(der.as_bytes())?, Signature::try_from(der.clone())?),
        (DerSignature::from_bytes(der.as_bytes())?, DerSignature::try_from(der.as_bytes())?),
        (DerSignature::from_der(&der.to_der()?)?, der.to_bitstring()?.raw_bytes()),
        (Box::<[u8]>::from(der.clone()), SignatureEncoding::encoded_len(&der)),
        <DerSignature as der::FixedTag>::TAG,
        DerSignature::from_bytes(&[0x30, 6, 2, 1, 0, 2, 1, 0]).map(|der| der.len()).ok(),
    );
    Ok(())
}

fn encryption_keys(log: &mut Vec<String>, secret: &SecretKey) -> elliptic_curve::Result<()> {
    let (key, public) = (DecryptingKey::new(secret.clone()), secret.public_key());
    log!(log:
        key == DecryptingKey::from_bytes(&key.to_bytes())?,
        key.ct_eq(&DecryptingKey::from_slice(&[1; 32])?).unwrap_u8(),
        DecryptingKey::from_nonzero_scalar(*key.as_nonzero_scalar())?.clone().to_bytes(),
        key.as_ref().to_sec1_bytes(),
        EncryptingKey::new(public).as_affine() == EncryptingKey::from(public).as_affine(),
        EncryptingKey::new_with_mode(public, Mode::C1C2C3).encrypt(&mut SeededRng(0), b"a")?,
        EncryptingKey::from_affine(*public.as_affine())?.clone().to_sec1_bytes(),
        EncryptingKey::from_sec1_bytes(&[4; 65]).map(drop),
    );
    Ok(())
}

fn encryption(
    log: &mut Vec<String>,
    key: &DecryptingKey,
    rng: &mut SeededRng,
) -> elliptic_curve::Result<()> {
    let plain = key.encrypting_key().encrypt::<SeededRng>(rng, &[7; 70])?;
    let der = key.encrypting_key().encrypt_der(rng, &[7; 70])?;
    log!(log: plain, der, key.decrypt(&plain), key.decrypt_der(&der), key.decrypt(&der));
    Ok(())
}

fn with_digest<D: sm3::Digest + sm3::digest::FixedOutputReset>(
    log: &mut Vec<String>,
    key: &DecryptingKey,
    mode: Mode,
    rng: &mut SeededRng,
) -> Outcome {
    let (sender, msg) = (key.encrypting_key(), [9; 130]);
    let (mut buf, mut out) = ([0; 140], [0; 300]);
    let plain = sender.encrypt_digest::<_, D>(rng, &msg)?;
    let der = sender.encrypt_der_digest::<_, D>(rng, &msg)?;
    let owned: Cipher<'static, Sm2, D> = sender.encrypt_cipher::<_, D>(rng, &msg)?;
    let borrowed = sender.encrypt_cipher_with_buf::<_, D>(rng, &msg, &mut buf)?;
    let compressed = owned.to_vec(mode, true)?;
    log!(log:
        (mode, &plain, &der, &compressed),
        (key.decrypt_digest::<D>(&plain), key.decrypt_der_digest::<D>(&der)),
        (key.decrypt_digest::<D>(&compressed), key.decrypt(&compressed).is_ok()),
        (key.decrypt_cipher(&owned), key.decrypt_cipher_with_buf::<D>(&borrowed, &mut out)),
        (owned.c1().to_sec1_point(false), owned.c2(), owned.c3()),
        (owned.message_len(false), owned.message_len(true)),
        borrowed.to_slice(mode, &mut out, false),
        borrowed.to_slice(mode, &mut out[..9], true),
        Cipher::<Sm2, D>::from_slice(&plain, mode)?.cats_to_static().to_der()?,
        Cipher::<Sm2, D>::from_der(&der)?.to_vec(mode, false),
        <Cipher<'_>>::from_der(&der).is_ok(),
    );
    Ok(())
}
