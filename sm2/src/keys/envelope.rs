//! The envelopes in which a CA sends a subscriber's decryption key.

use super::{
    container, device,
    error::{self, Detail, Result},
    form::{self, Form, Item},
    pair::Pair,
    public,
};
use crate::{
    FieldBytes, PublicKey, SecretKey,
    pke::{self, DecryptingKey, EncryptingKey, Format},
    secret,
};
use alloc::vec::Vec;
use der::{Tag, asn1::Null};
use elliptic_curve::{
    rand_core::TryCryptoRng, sec1::ToSec1Point, subtle::ConstantTimeEq, zeroize::Zeroizing,
};
use shangmi_sm4::{
    Sm4,
    cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit},
};
use sm_formats::{
    Buffer, asn1,
    oid::{SM4, SM4_ECB},
};

/// Wraps `key` for `recipient` as a GM/T 0009 enveloped key, in DER.
///
/// The key is encrypted with SM4-ECB, under a fresh SM4 key that is encrypted with SM2. `rng` must
/// be sound. An envelope does not show who sealed it.
///
/// # Errors
///
/// If `rng` fails or is stuck, or `key` is not in [1, n−2].
///
/// # Examples
///
/// ```
/// use shangmi_sm2::{generate_secret_key, keys};
///
/// let mut rng = getrandom::SysRng;
/// let (key, recipient) = (generate_secret_key(&mut rng)?, generate_secret_key(&mut rng)?);
/// let envelope = keys::seal_envelope(&mut rng, &key, &recipient.public_key())?;
/// assert_eq!(keys::open_envelope(&envelope, &recipient)?, key);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn seal_envelope<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    key: &SecretKey,
    recipient: &PublicKey,
) -> Result<Vec<u8>> {
    let point = Pair::of(key)?.public.to_sec1_point(false);
    let (wrapped, d) = seal(rng, key, recipient, Format::Asn1)?;
    let bit_string = |bytes| asn1::element(Tag::BitString, &[&[0], bytes]);
    Ok(asn1::sequence(&[
        &asn1::encode_algorithm(SM4_ECB, &asn1::encode(Null)?)?,
        &wrapped,
        &bit_string(point.as_bytes())?,
        &bit_string(&d)?,
    ])?)
}

/// Like [`seal_envelope`], as the ENVELOPEDKEYBLOB that a USB key imports (GM/T 0016).
///
/// # Errors
///
/// Those of [`seal_envelope`].
pub fn seal_device_envelope<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    key: &SecretKey,
    recipient: &PublicKey,
) -> Result<Vec<u8>> {
    let public = &public::write_device_public_key(&Pair::of(key)?.public);
    let (wrapped, d) = seal(rng, key, recipient, Format::Device)?;
    Ok(device::Envelope {
        encrypted: &d.0,
        public,
        wrapped: &wrapped,
    }
    .write())
}

/// A new SM4 key encrypted for `recipient`, and `key` encrypted with that.
fn seal<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    key: &SecretKey,
    recipient: &PublicKey,
    format: Format,
) -> Result<(Vec<u8>, FieldBytes)> {
    let mut sm4_key = Zeroizing::new([0; 16]);
    rng.try_fill_bytes(&mut *sm4_key).map_err(|_| error::RNG)?;
    let wrapped = EncryptingKey::new(*recipient).encrypt_as(rng, format, &*sm4_key);
    let wrapped = wrapped.map_err(|cause| match cause {
        pke::Error::InvalidKey => error::BAD_POINT,
        _ => error::RNG,
    })?;
    let mut d = Zeroizing::new(key.to_bytes());
    Sm4::new((&*sm4_key).into()).encrypt_blocks(Array::slice_as_chunks_mut(&mut d).0);
    Ok((wrapped, *d))
}

/// Opens an enveloped key, given as binary, base64, hex or PEM, with the recipient's key.
///
/// It reads GM/T 0009's SM2EnvelopedKey, GM/T 0016's ENVELOPEDKEYBLOB, and the key that CFCA returns
/// with a pair of certificates, whose recipient is the request's temporary key.
///
/// Anyone can seal an envelope, so compare the result with the certificate that came with it.
///
/// # Errors
///
/// If `envelope` is not one, is for another recipient, or holds a key that does not match the
/// public key in it.
pub fn open_envelope(envelope: &[u8], recipient: &SecretKey) -> Result<SecretKey> {
    let items = container::read(envelope)?;
    let instead = |call| error::NOT_ENVELOPE.with(Detail::Name(call));
    let Item { form, bytes } = form::only_private(&items)?.ok_or(instead("read_public_key"))?;
    let pair = match form {
        Form::Envelope => open_standard(bytes, recipient)?,
        Form::DeviceEnvelope => open_device(bytes, recipient)?,
        Form::CfcaEnvelope => open_cfca(bytes, recipient)?,
        _ => return Err(instead("read_secret_key")),
    };
    // One error for every fault in what was decrypted, so that it shows nothing of those bytes.
    Ok(pair.ok_or(error::FOREIGN_HALF)?.matching(&items)?.secret)
}

fn open_standard(der: &[u8], recipient: &SecretKey) -> Result<Option<Pair>> {
    let [algorithm, wrapped, point, d] = asn1::exactly(asn1::parse(der)?)?;
    let (cipher, _) = asn1::algorithm(algorithm)?;
    if cipher != SM4_ECB && cipher != SM4 {
        return Err(error::ENVELOPE_CIPHER.with(Detail::Oid(cipher)));
    }
    let public = public::read_point(asn1::bits(point)?)?;
    open(&asn1::encode(wrapped)?, asn1::bits(d)?, &public, recipient)
}

fn open_device(blob: &[u8], recipient: &SecretKey) -> Result<Option<Pair>> {
    let envelope = device::Envelope::read(blob)?;
    let [x, y] = device::read_key(envelope.public).ok_or(error::DEVICE_OTHER)?;
    let public = public::read_point([*x, *y].as_flattened())?;
    open(envelope.wrapped, envelope.encrypted, &public, recipient)
}

fn open_cfca(der: &[u8], recipient: &SecretKey) -> Result<Option<Pair>> {
    let [_version, ciphertext] = asn1::exactly(asn1::parse(der)?)?;
    let plaintext = decrypt(asn1::octets(ciphertext)?, recipient)?;
    Ok(plaintext.split_at_checked(64).and_then(|(point, d)| {
        let public = public::read_point(point).ok()?;
        Pair::new(d).ok().filter(|pair| pair.public == public)
    }))
}

/// Decrypts the SM4 key `wrapped`, and `encrypted` with it, which should give the key of `public`.
fn open(
    wrapped: &[u8],
    encrypted: &[u8],
    public: &PublicKey,
    recipient: &SecretKey,
) -> Result<Option<Pair>> {
    // The standard is silent on padding, and the key blobs of GM/T 0016 are 64 bytes wide.
    let (start, filler): (_, &[u8]) = match encrypted.len() {
        32 => (0, &[]),
        48 => (0, &[16; 16]),
        64 => (32, &[0; 32]),
        _ => return Err(error::BAD_DER),
    };
    let sm4 =
        Sm4::new_from_slice(&decrypt(wrapped, recipient)?).map_err(|_| error::WRONG_RECIPIENT)?;
    let mut d = Buffer::new(encrypted.to_vec());
    sm4.decrypt_blocks(Array::slice_as_chunks_mut(&mut d).0);

    let is_filled = d[32 - start..][..filler.len()].ct_eq(filler);
    let pair = Pair::new(&d[start..][..32]).ok();
    // Public: the caller is told whether the envelope is sound.
    Ok(pair.filter(|pair| (pair.public == *public) & secret::reveal(is_filled)))
}

fn decrypt(ciphertext: &[u8], recipient: &SecretKey) -> Result<Buffer> {
    let plaintext = DecryptingKey::new(recipient.clone()).decrypt_any(ciphertext);
    plaintext
        .map(Buffer::new)
        .map_err(|_| error::WRONG_RECIPIENT)
}
