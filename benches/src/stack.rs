//! What SM2's operations pay to clear the stack, at each depth in SECURITY.md.

use criterion::Criterion;
use zeroize::zeroize_stack;

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let depths: [(&str, fn()); 4] = [
        ("2", zeroize_stack::<{ 2 << 10 }>),
        ("16", zeroize_stack::<{ 16 << 10 }>),
        ("48", zeroize_stack::<{ 48 << 10 }>),
        ("96", zeroize_stack::<{ 96 << 10 }>),
    ];
    let mut group = criterion.benchmark_group("clear-stack-kib");
    for (kib, clear) in depths {
        group.bench_function(kib, |bencher| bencher.iter(clear));
    }
}
