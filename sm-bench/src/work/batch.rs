//! The same work on many items at once.

use super::task::{TAG_SIZE, Task, Work};
use crate::{error::Result, measure::job::Buffer};

/// How many items a batch has: several times the lanes of any library.
pub(crate) const ITEMS: usize = 64;

/// [`ITEMS`] tasks, each with a message, an IV and an SM2 key of its own. They share the SM4 key.
///
/// The output is that of each task in turn, except that the tags come after all the ciphertexts,
/// and that a signature is r ‖ s.
pub(crate) struct Batch {
    pub(crate) work: Work,
    /// The length of each message.
    pub(crate) size: usize,
    pub(crate) tasks: Vec<Task>,
}

impl Batch {
    pub(crate) fn random(work: Work, size: usize) -> Result<Self> {
        let task = |index| {
            Ok(Task {
                index,
                ..Task::random(work, size)?
            })
        };
        let tasks = (0..ITEMS as u8).map(task).collect::<Result<_>>()?;
        Ok(Self { work, size, tasks })
    }

    /// What `make` gives for each task.
    pub(crate) fn map<T>(&self, make: impl FnMut(&Task) -> Result<T>) -> Result<Vec<T>> {
        self.tasks.iter().map(make).collect()
    }

    /// The length of the tag that the work adds to each message.
    pub(super) fn tag_size(&self) -> usize {
        match self.work {
            Work::GcmSeal | Work::CcmSeal => TAG_SIZE,
            _ => 0,
        }
    }

    /// The messages one after another, and then room for their tags.
    pub(crate) fn buffer(&self) -> Buffer {
        let messages: Vec<_> = self.tasks.iter().map(|task| &task.message[..]).collect();
        Buffer::with_room(&messages.concat(), ITEMS * self.tag_size())
    }
}
