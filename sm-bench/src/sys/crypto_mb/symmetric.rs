//! crypto_mb's SM3 and SM4. Each lane takes an equal part of the data, and SM4 works in place.

use super::api::{CryptoMb, check, parts};
use crate::error::Result;
use std::ffi::c_void;

pub(crate) const LANES: usize = 16;
type Blocks = [[u8; 16]; LANES];

/// Room for a key schedule, which takes 2 KiB, or for the context of GCM or CCM.
#[repr(C, align(64))]
struct State([u8; 16 << 10]);

impl State {
    fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    fn pointer(&mut self) -> *mut c_void {
        self.0.as_mut_ptr().cast()
    }
}

fn pointers(blocks: &Blocks) -> [*const u8; LANES] {
    blocks.each_ref().map(|block| block.as_ptr())
}

impl CryptoMb {
    pub(crate) fn sm3(&self, messages: &[u8], digests: &mut [[u8; 32]; LANES]) -> Result<()> {
        let (messages, lens) = parts::<LANES>(messages)?;
        let digests = digests.each_mut().map(|digest| digest.as_mut_ptr());
        let function = self.mbx_sm3_msg_digest_mb16;
        // SAFETY: each message goes with its length, and each digest has 32 bytes.
        check(unsafe { function(messages.as_ptr().cast(), lens.as_ptr(), digests.as_ptr()) })
    }

    /// SM4 with `key` in every lane. Only XTS uses `tweak_key`.
    pub(crate) fn sm4(&'static self, key: &[u8; 16], tweak_key: &[u8; 16]) -> Result<Sm4> {
        let schedule = |key: &[u8; 16]| {
            let (mut state, keys) = (State::new(), [key.as_ptr(); LANES]);
            // SAFETY: each key has 16 bytes, and the state has room for the schedule.
            check(unsafe { (self.mbx_sm4_set_key_mb16)(state.pointer(), keys.as_ptr()) })
                .map(|()| state)
        };
        Ok(Sm4 {
            api: self,
            key: *key,
            schedule: schedule(key)?,
            tweak_schedule: schedule(tweak_key)?,
            context: State::new(),
        })
    }
}

/// The AEAD modes use the first 12 bytes of each IV.
pub(crate) struct Sm4 {
    api: &'static CryptoMb,
    key: [u8; 16],
    schedule: Box<State>,
    tweak_schedule: Box<State>,
    context: Box<State>,
}

impl Sm4 {
    pub(crate) fn encrypt_cbc(&mut self, ivs: &Blocks, data: &mut [u8]) -> Result<()> {
        let ((data, lens), ivs) = (parts::<LANES>(&raw mut *data)?, pointers(ivs));
        let (function, data, key) = (
            self.api.mbx_sm4_encrypt_cbc_mb16,
            data.as_ptr(),
            self.schedule.pointer(),
        );
        // SAFETY: the schedule is set up, each part goes with its length, and each IV is a block.
        check(unsafe { function(data, data.cast(), lens.as_ptr(), key, ivs.as_ptr()) })
    }

    pub(crate) fn encrypt_xts(&mut self, tweaks: &Blocks, data: &mut [u8]) -> Result<()> {
        let ((data, lens), tweaks) = (parts::<LANES>(&raw mut *data)?, pointers(tweaks));
        let (function, data) = (self.api.mbx_sm4_xts_encrypt_mb16, data.as_ptr());
        let (key, tweak_key) = (self.schedule.pointer(), self.tweak_schedule.pointer());
        // SAFETY: the schedules are set up, each part goes with its length, and each tweak is a block.
        check(unsafe {
            function(
                data,
                data.cast(),
                lens.as_ptr(),
                key,
                tweak_key,
                tweaks.as_ptr(),
            )
        })
    }

    pub(crate) fn seal_gcm(
        &mut self,
        ivs: &Blocks,
        data: &mut [u8],
        tags: &mut Blocks,
    ) -> Result<()> {
        let ((data, lens), ivs) = (parts::<LANES>(&raw mut *data)?, pointers(ivs));
        let (api, keys, context) = (self.api, [self.key.as_ptr(); LANES], self.context.pointer());
        let (data, tags) = (data.as_ptr(), tags.each_mut().map(|tag| tag.as_mut_ptr()));
        // SAFETY: each buffer goes with its length, and the state has room for the context.
        unsafe {
            check((api.mbx_sm4_gcm_init_mb16)(
                keys.as_ptr(),
                ivs.as_ptr(),
                [12; LANES].as_ptr(),
                context,
            ))?;
            check((api.mbx_sm4_gcm_encrypt_mb16)(
                data,
                data.cast(),
                lens.as_ptr(),
                context,
            ))?;
            check((api.mbx_sm4_gcm_get_tag_mb16)(
                tags.as_ptr(),
                [16; LANES].as_ptr(),
                context,
            ))
        }
    }

    pub(crate) fn seal_ccm(
        &mut self,
        ivs: &Blocks,
        data: &mut [u8],
        tags: &mut Blocks,
    ) -> Result<()> {
        let ((data, lens), ivs) = (parts::<LANES>(&raw mut *data)?, pointers(ivs));
        let (api, keys, context) = (self.api, [self.key.as_ptr(); LANES], self.context.pointer());
        let (data, tags) = (data.as_ptr(), tags.each_mut().map(|tag| tag.as_mut_ptr()));
        let (iv_lens, tag_lens, totals) = ([12; LANES], [16; LANES], lens.map(|len| len as u64));
        // SAFETY: each buffer goes with its length, and the state has room for the context.
        unsafe {
            check((api.mbx_sm4_ccm_init_mb16)(
                keys.as_ptr(),
                ivs.as_ptr(),
                iv_lens.as_ptr(),
                tag_lens.as_ptr(),
                totals.as_ptr(),
                context,
            ))?;
            check((api.mbx_sm4_ccm_encrypt_mb16)(
                data,
                data.cast(),
                lens.as_ptr(),
                context,
            ))?;
            check((api.mbx_sm4_ccm_get_tag_mb16)(
                tags.as_ptr(),
                tag_lens.as_ptr(),
                context,
            ))
        }
    }
}
