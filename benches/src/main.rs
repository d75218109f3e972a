//! criterion benchmarks, named `OPERATION/BACKEND` or `OPERATION/BACKEND/BYTES`.
//!
//! `cargo bench -p benches -- sm4-gcm-seal/portable` runs those whose names match.

mod sm2;
mod sm3;
mod sm4;

use criterion::{BenchmarkId, Criterion, Throughput};
use std::{hint::black_box, time::Duration};
use testkit::SeededRng;

fn main() {
    // There are hundreds of benchmarks, so each gets less time than criterion's default.
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();
    for backend in shangmi_sm3::Backend::available() {
        sm3::benchmarks(&mut Suite::new(&mut criterion, backend.name()), backend);
    }
    for backend in shangmi_sm4::Backend::available() {
        sm4::benchmarks(&mut Suite::new(&mut criterion, backend.name()), backend);
    }
    for backend in shangmi_sm2::Backend::available() {
        sm2::benchmarks(&mut Suite::new(&mut criterion, backend.name()), backend);
    }
    criterion.final_summary();
}

/// The benchmarks of one back end.
struct Suite<'a> {
    criterion: &'a mut Criterion,
    backend: &'static str,
}

impl<'a> Suite<'a> {
    fn new(criterion: &'a mut Criterion, backend: &'static str) -> Self {
        Self { criterion, backend }
    }

    /// An operation that has no size.
    fn once<T>(&mut self, name: &str, mut run: impl FnMut() -> T) {
        let mut group = self.criterion.benchmark_group(name);
        group.bench_function(self.backend, |bencher| {
            bencher.iter(|| black_box(&mut run)())
        });
    }

    /// An operation on a buffer of each of `sizes`.
    fn sized<T>(&mut self, name: &str, sizes: &[usize], mut run: impl FnMut(&mut [u8]) -> T) {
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
