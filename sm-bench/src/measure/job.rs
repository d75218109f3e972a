//! An operation that is ready to be checked and timed.

use crate::error::Result;
use std::{
    hint::black_box,
    ops::{Deref, DerefMut, Range},
    time::{Duration, Instant},
};

/// One implementation of some work, with its keys and inputs in place.
pub(crate) trait Operation {
    /// Runs once and gives the result. Modes that chain give the expected one only at first.
    fn output(&mut self) -> Result<Vec<u8>>;

    /// Runs `count` times.
    fn time(&mut self, count: u64) -> Result<Duration>;
}

/// Any operation. The loop is inside the dynamic call, so the call is not timed.
pub(crate) type Job = Box<dyn Operation>;

struct Local<S, R, E> {
    state: S,
    run: R,
    encode: E,
}

impl<S, T, R, E> Operation for Local<S, R, E>
where
    R: FnMut(&mut S) -> Result<T>,
    E: Fn(&S, T) -> Result<Vec<u8>>,
{
    fn output(&mut self) -> Result<Vec<u8>> {
        let value = (self.run)(&mut self.state)?;
        (self.encode)(&self.state, value)
    }

    fn time(&mut self, count: u64) -> Result<Duration> {
        let start = Instant::now();
        for _ in 0..count {
            // Hiding the closure hides the inputs that it holds, so nothing moves out of the loop.
            black_box(black_box(&mut self.run)(black_box(&mut self.state))?);
        }
        Ok(start.elapsed())
    }
}

/// A job that leaves its result in `buffer`.
pub(crate) fn writing<B: AsRef<[u8]> + 'static>(
    buffer: B,
    run: impl FnMut(&mut B) -> Result<()> + 'static,
) -> Job {
    let encode = |buffer: &B, ()| Ok(buffer.as_ref().to_vec());
    Box::new(Local {
        state: buffer,
        run,
        encode,
    })
}

/// A job that returns its result, which `encode` turns into bytes outside the timed part.
pub(crate) fn returning<T>(
    mut run: impl FnMut() -> Result<T> + 'static,
    encode: impl Fn(T) -> Result<Vec<u8>> + 'static,
) -> Job {
    Box::new(Local {
        state: (),
        run: move |(): &mut ()| run(),
        encode: move |(): &(), value| encode(value),
    })
}

/// A job whose only result is success.
pub(crate) fn succeeding(run: impl FnMut() -> Result<()> + 'static) -> Job {
    returning(run, |()| Ok(Vec::new()))
}

/// Bytes that start on a page, so that no contender is luckier with its alignment than another.
pub(crate) struct Buffer {
    storage: Vec<u8>,
    used: Range<usize>,
}

impl Buffer {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        Self::with_room(bytes, 0)
    }

    pub(crate) fn zeros(len: usize) -> Self {
        Self::with_room(&[], len)
    }

    /// `bytes`, and then `room` zeros.
    pub(crate) fn with_room(bytes: &[u8], room: usize) -> Self {
        const PAGE: usize = 4096;
        // Writing every byte takes the page faults now.
        let mut storage = vec![0xff; PAGE + bytes.len() + room];
        let start = storage.as_ptr().addr().wrapping_neg() % PAGE;
        let used = start..start + bytes.len() + room;
        let (head, tail) = storage[used.clone()].split_at_mut(bytes.len());
        head.copy_from_slice(bytes);
        tail.fill(0);
        Self { storage, used }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.storage[self.used.clone()]
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.storage[self.used.clone()]
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
