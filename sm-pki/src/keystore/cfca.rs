//! CFCA's `.sm2` file: one certificate, and its key under a password.

use crate::{
    error::{Context, ErrorKind, Result},
    identity::Identity,
    key::SoftwareKey,
    schema::{
        self, Octets, Oid, oid,
        pkcs12::{CfcaCertificate, CfcaFile, CfcaKey},
    },
    x509::certificate::Certificate,
};
use der::Encode;
use shangmi_sm3::{Digest, Sm3};
use shangmi_sm4::{
    Sm4CbcDec, Sm4CbcEnc,
    cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit, block_padding::Pkcs7},
};
use zeroize::Zeroizing;

/// The IV and the key are the halves of SM3(password ‖ 00000001). There is no salt or stretching.
fn cipher<M: KeyIvInit>(password: &[u8]) -> M {
    let hash = Sm3::new_with_prefix(password).chain_update(1u32.to_be_bytes());
    let hash = Zeroizing::new(<[u8; 32]>::from(hash.finalize()));
    M::new_from_slices(&hash[16..], &hash[..16]).expect("SM4 takes 16 bytes of each")
}

pub(crate) fn certificate(der: &[u8]) -> Result<Certificate> {
    let file: CfcaFile<'_> = schema::decode(der).reading("the keystore")?;
    Certificate::from_der(file.certificate.der.value)
}

pub(super) fn read(der: &[u8], password: &[u8]) -> Result<Identity> {
    let CfcaFile { key, .. } = schema::decode(der).reading("the keystore")?;
    if !key.cipher.is(oid::SM4) && !key.cipher.is(oid::SM4_CBC) {
        let message = format!(
            "the keystore's cipher is OID {}, which is not supported",
            key.cipher
        );
        return Err(ErrorKind::Unsupported.because(message));
    }
    let (ciphertext, certificate) = (key.ciphertext.value, certificate(der)?);
    certificate.public_key()?;
    if !matches!(ciphertext.len(), 32 | 48) {
        return Err(
            ErrorKind::Malformed.because("the keystore's encrypted key has the wrong length")
        );
    }
    let refusal = || ErrorKind::WrongPassword.because(super::pkcs12::WRONG_OR_DAMAGED);
    let d = cipher::<Sm4CbcDec>(password).decrypt_padded_vec::<Pkcs7>(ciphertext);
    let d = Zeroizing::new(d.map_err(|_| refusal())?);
    let identity = Identity::new(
        SoftwareKey::from_number(&d).ok_or_else(refusal)?,
        &[certificate],
    );
    // There is no MAC. Long padding vouches for the password, and short padding may be chance.
    identity.map_err(|mismatch| {
        if ciphertext.len() - d.len() >= 8 {
            mismatch
        } else {
            refusal()
        }
    })
}

pub(super) fn write(identity: &Identity, password: &[u8]) -> Result<Vec<u8>> {
    let d = Zeroizing::new(identity.export()?.to_bytes());
    let ciphertext = cipher::<Sm4CbcEnc>(password).encrypt_padded_vec::<Pkcs7>(&d);
    let file = CfcaFile {
        version: 1,
        key: CfcaKey {
            oid: Oid::of(&oid::GM_DATA),
            cipher: Oid::of(&oid::SM4),
            ciphertext: Octets::new(&ciphertext),
        },
        certificate: CfcaCertificate {
            oid: Oid::of(&oid::GM_DATA),
            der: Octets::new(identity.certificate().as_der()),
        },
    };
    file.to_der().writing()
}
