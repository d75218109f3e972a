//! What the `_many` calls share: turning work on batches into a lazy iterator.

pub(crate) use crate::arithmetic::many::BATCH;
use crate::stack;
use core::{array, iter::Fuse, mem, ops::Range};

/// The fewest items for which a batch beats the single calls on every back end.
pub(crate) const MIN_BATCH: usize = 3;

/// The same where the single call already uses IFMA's lanes: products with G, and verification.
pub(crate) const MIN_BATCH_OVER_LANES: usize = 6;

/// Maps `items` through `many`, a batch at a time, and through `one` where under `fewest` are left.
pub(crate) fn map<T: Copy, R: Default>(
    items: impl IntoIterator<Item = T>,
    fewest: usize,
    one: impl Fn(T) -> R,
    many: impl Fn(&[T], &mut [R]),
) -> impl Iterator<Item = R> {
    map_batches(items, move |items, results| {
        if items.len() >= fewest {
            return stack::wiped_after_batch(|| many(items, results));
        }
        for (result, &item) in results.iter_mut().zip(items) {
            *result = one(item);
        }
    })
}

/// Gives `run` 1 to [`BATCH`] items at a time, and a result to set for each.
pub(crate) fn map_batches<T: Copy, R: Default>(
    items: impl IntoIterator<Item = T>,
    run: impl FnMut(&[T], &mut [R]),
) -> impl Iterator<Item = R> {
    Batches {
        items: items.into_iter().fuse(),
        run,
        results: array::from_fn(|_| R::default()),
        unread: 0..0,
    }
}

struct Batches<I, F, R> {
    items: Fuse<I>,
    run: F,
    /// They are dropped where they lie, so a type that wipes itself leaves nothing here.
    results: [R; BATCH],
    unread: Range<usize>,
}

impl<T: Copy, I: Iterator<Item = T>, F: FnMut(&[T], &mut [R]), R: Default> Iterator
    for Batches<I, F, R>
{
    type Item = R;

    fn next(&mut self) -> Option<R> {
        if self.unread.is_empty() {
            let (mut batch, mut len) = ([self.items.next()?; BATCH], 1);
            for (place, item) in batch[1..].iter_mut().zip(&mut self.items) {
                (*place, len) = (item, len + 1);
            }
            (self.run)(&batch[..len], &mut self.results[..len]);
            self.unread = 0..len;
        }
        self.unread.next().map(|i| mem::take(&mut self.results[i]))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ((fewest, most), unread) = (self.items.size_hint(), self.unread.len());
        (
            fewest.saturating_add(unread),
            most.and_then(|most| most.checked_add(unread)),
        )
    }
}

/// What `part` gives for each of at most [`BATCH`] items, followed by default values.
pub(crate) fn gather<T, U: Default>(items: &[T], part: impl Fn(&T) -> U) -> [U; BATCH] {
    array::from_fn(|i| items.get(i).map(&part).unwrap_or_default())
}
