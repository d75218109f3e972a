//! SM2EnvelopedKey (GM/T 0009), in which a CA sends a subscriber's decryption key.

use super::{
    container,
    error::{self, Detail, Result},
    form::{self, Form},
    pair::Pair,
    public,
};
use crate::{
    PublicKey, SecretKey,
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
    let mut sm4_key = Zeroizing::new([0; 16]);
    rng.try_fill_bytes(&mut *sm4_key).map_err(|_| error::RNG)?;
    let wrapped = EncryptingKey::new(*recipient).encrypt_as(rng, Format::Asn1, &*sm4_key);
    let wrapped = wrapped.map_err(|cause| match cause {
        pke::Error::InvalidKey => error::BAD_POINT,
        _ => error::RNG,
    })?;
    let mut d = Zeroizing::new(key.to_bytes());
    Sm4::new((&*sm4_key).into()).encrypt_blocks(Array::slice_as_chunks_mut(&mut d).0);

    let bit_string = |bytes| asn1::element(Tag::BitString, &[&[0], bytes]);
    Ok(asn1::sequence(&[
        &asn1::encode_algorithm(SM4_ECB, &asn1::encode(Null)?)?,
        &wrapped,
        &bit_string(point.as_bytes())?,
        &bit_string(&d)?,
    ])?)
}

/// Opens a GM/T 0009 enveloped key, given as DER, base64, hex or PEM, with the recipient's key.
///
/// Anyone can seal an envelope, so compare the result with the certificate that came with it.
///
/// # Errors
///
/// If `envelope` is not one, is for another recipient, or holds a key that does not match the
/// public key in it.
pub fn open_envelope(envelope: &[u8], recipient: &SecretKey) -> Result<SecretKey> {
    let items = container::read(envelope)?;
    let item = form::only_private(&items)?.filter(|item| item.form == Form::Envelope);
    let der = &item.ok_or(error::NOT_ENVELOPE)?.bytes;
    let [algorithm, wrapped, point, d] = asn1::exactly(asn1::parse(der)?)?;
    let (cipher, _) = asn1::algorithm(algorithm)?;
    if cipher != SM4_ECB && cipher != SM4 {
        return Err(error::ENVELOPE_CIPHER.with(Detail::Oid(cipher)));
    }
    let public = public::read_point(asn1::bits(point)?)?;
    let mut d = Buffer::new(asn1::bits(d)?.to_vec());
    // The standard is silent on padding, and the key blobs of GM/T 0016 are 64 bytes wide.
    let (start, filler): (_, &[u8]) = match d.len() {
        32 => (0, &[]),
        48 => (0, &[16; 16]),
        64 => (32, &[0; 32]),
        _ => return Err(error::BAD_DER),
    };

    let sm4_key = DecryptingKey::new(recipient.clone()).decrypt_any(&asn1::encode(wrapped)?);
    let sm4_key = Buffer::new(sm4_key.map_err(|_| error::WRONG_RECIPIENT)?);
    let sm4 = Sm4::new_from_slice(&sm4_key).map_err(|_| error::WRONG_RECIPIENT)?;
    sm4.decrypt_blocks(Array::slice_as_chunks_mut(&mut d).0);

    // One error for every fault in what was decrypted, so that it shows nothing of those bytes.
    let is_filled = d[32 - start..][..filler.len()].ct_eq(filler);
    let pair = Pair::new(&d[start..][..32]).ok();
    // Public: the caller is told whether the envelope is sound.
    let pair = pair.filter(|pair| (pair.public == public) & secret::reveal(is_filled));
    Ok(pair.ok_or(error::FOREIGN_HALF)?.matching(&items)?.secret)
}
