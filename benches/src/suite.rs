//! Names and registers benchmarks.

use criterion::{BenchmarkId, Criterion, Throughput};
use std::hint::black_box;
use testkit::SeededRng;

/// The benchmarks of one back end.
pub(crate) struct Suite<'a> {
    criterion: &'a mut Criterion,
    backend: &'static str,
}

impl<'a> Suite<'a> {
    pub(crate) fn new(criterion: &'a mut Criterion, backend: &'static str) -> Self {
        Self { criterion, backend }
    }

    /// An operation that has no size.
    pub(crate) fn once<T>(&mut self, name: &str, mut run: impl FnMut() -> T) {
        let mut group = self.criterion.benchmark_group(name);
        group.bench_function(self.backend, |bencher| {
            bencher.iter(|| black_box(&mut run)())
        });
    }

    /// An operation on a buffer of each of `sizes`.
    pub(crate) fn sized<T>(
        &mut self,
        name: &str,
        sizes: &[usize],
        mut run: impl FnMut(&mut [u8]) -> T,
    ) {
        let mut group = self.criterion.benchmark_group(name);
        for &size in sizes {
            let mut data = SeededRng(1).bytes(size);
            group.throughput(Throughput::Bytes(size as u64));
            group.bench_function(BenchmarkId::new(self.backend, size), |bencher| {
                bencher.iter(|| run(black_box(&mut data)));
            });
        }
    }
}
