//! Record protection (RFC 8446, 5.2), written once for SM4-GCM and SM4-CCM.

use aead::{
    AeadInOut, KeyInit,
    consts::{U12, U16},
};
use rustls::{
    ConnectionTrafficSecrets, ContentType, Error, ProtocolVersion,
    crypto::cipher::{
        AeadKey, InboundOpaqueMessage, InboundPlainMessage, Iv, MessageDecrypter, MessageEncrypter,
        NONCE_LEN, Nonce, OutboundOpaqueMessage, OutboundPlainMessage, PrefixedPayload,
        Tls13AeadAlgorithm, UnsupportedOperationError, make_tls13_aad,
    },
};
use std::marker::PhantomData;
use zeroize::Zeroizing;

const KEY_LEN: usize = 16;
const TAG_LEN: usize = 16;

/// What the header of every protected record says, whatever is inside.
const OUTER_TYPE: ContentType = ContentType::ApplicationData;
const OUTER_VERSION: ProtocolVersion = ProtocolVersion::TLSv1_2;

/// A mode of SM4 with RFC 8998's sizes.
trait Mode: KeyInit<KeySize = U16> + AeadInOut<NonceSize = U12, TagSize = U16> + Send + Sync {}

impl Mode for shangmi_sm4::Sm4Gcm {}
impl Mode for shangmi_sm4::Sm4Ccm {}

pub(crate) struct Aead<M>(PhantomData<M>);

impl<M> Aead<M> {
    pub(crate) const NEW: Self = Self(PhantomData);
}

impl<M: Mode + 'static> Tls13AeadAlgorithm for Aead<M> {
    fn encrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn MessageEncrypter> {
        TrafficKey::<M>::new(&key, &iv)
    }

    fn decrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn MessageDecrypter> {
        TrafficKey::<M>::new(&key, &iv)
    }

    fn key_len(&self) -> usize {
        KEY_LEN
    }

    fn extract_keys(
        &self,
        _: AeadKey,
        _: Iv,
    ) -> Result<ConnectionTrafficSecrets, UnsupportedOperationError> {
        // That enum has no variant for SM4.
        Err(UnsupportedOperationError)
    }
}

/// The key and IV of one direction. Both are wiped on drop, which rustls's `Iv` is not.
struct TrafficKey<M> {
    mode: M,
    iv: Zeroizing<[u8; NONCE_LEN]>,
}

impl<M: Mode> TrafficKey<M> {
    fn new(key: &AeadKey, iv: &Iv) -> Box<Self> {
        let key = key.as_ref().first_chunk::<KEY_LEN>();
        Box::new(Self {
            mode: M::new(key.expect("rustls derives `key_len` bytes").into()),
            // The nonce of record 0 is the IV.
            iv: Zeroizing::new(Nonce::new(iv, 0).0),
        })
    }

    fn nonce(&self, sequence: u64) -> aead::Nonce<M> {
        Nonce::new(&Iv::from(*self.iv), sequence).0.into()
    }
}

impl<M: Mode> MessageEncrypter for TrafficKey<M> {
    fn encrypt(
        &mut self,
        message: OutboundPlainMessage<'_>,
        sequence: u64,
    ) -> Result<OutboundOpaqueMessage, Error> {
        // The content is gathered into the buffer that goes on the wire, and sealed there.
        let length = self.encrypted_payload_len(message.payload.len());
        let mut payload = PrefixedPayload::with_capacity(length);
        payload.extend_from_chunks(&message.payload);
        payload.extend_from_slice(&message.typ.to_array());

        let (nonce, header) = (self.nonce(sequence), make_tls13_aad(length));
        let tag = self
            .mode
            .encrypt_inout_detached(&nonce, &header, payload.as_mut().into())
            .map_err(|_| Error::EncryptError)?;
        payload.extend_from_slice(&tag);
        Ok(OutboundOpaqueMessage::new(
            OUTER_TYPE,
            OUTER_VERSION,
            payload,
        ))
    }

    fn encrypted_payload_len(&self, content_len: usize) -> usize {
        content_len + 1 + TAG_LEN
    }
}

impl<M: Mode> MessageDecrypter for TrafficKey<M> {
    fn decrypt<'a>(
        &mut self,
        mut message: InboundOpaqueMessage<'a>,
        sequence: u64,
    ) -> Result<InboundPlainMessage<'a>, Error> {
        // The tag is to cover the header as it was received, but `make_tls13_aad` assumes these.
        if (message.typ, message.version) != (OUTER_TYPE, OUTER_VERSION) {
            return Err(Error::DecryptError);
        }
        let (nonce, header) = (self.nonce(sequence), make_tls13_aad(message.payload.len()));
        let parts = message.payload.split_last_chunk_mut::<TAG_LEN>();
        let (body, &mut tag) = parts.ok_or(Error::DecryptError)?;
        let length = body.len();

        // Opened in rustls's receive buffer. The mode zeroes `body` if the tag is wrong.
        self.mode
            .decrypt_inout_detached(&nonce, &header, body.into(), &tag.into())
            .map_err(|_| Error::DecryptError)?;
        message.payload.truncate(length);
        message.into_tls13_unpadded_message()
    }
}
