//! `sm-bench backends`: cycles per byte for every back end that this CPU has, as in Tables 1 and 3
//! of Guo, "Efficient Constant-Time Implementation of SM4 with Intel GFNI instruction set
//! extension and Arm NEON coprocessor".

use crate::{
    error::Result,
    measure::{Meter, job::Job},
    progress::Progress,
    report::{Bar, Cell, Chart, Report, Table, Unit},
    sm2,
    work::{Batch, ITEMS, Task, Work, backends::Backends, many, ours},
};
use std::time::Duration;

const BULK: usize = 16 << 10;

/// Some work on one back end.
struct Case {
    backend: &'static str,
    backends: Backends,
    name: &'static str,
    work: Work,
    /// The bytes of all its messages.
    size: usize,
    is_batch: bool,
}

impl Case {
    fn checked_job(&self) -> Result<Job> {
        if self.is_batch {
            let batch = Batch::random(self.work, self.size / ITEMS)?;
            return batch.checked(self.backends.job(|| many::job(&batch))?);
        }
        let task = Task::random(self.work, self.size)?;
        task.checked(self.backends.job(|| ours::job(&task))?)
    }
}

fn sm4_cases() -> Vec<Case> {
    let cases = shangmi_sm4::Backend::available().flat_map(|backend| {
        let mut widths = [shangmi_sm4::internal::batch_widths(backend), &[1]].concat();
        widths.sort_unstable();
        widths.dedup();
        let batches = widths
            .into_iter()
            .map(|blocks| ("ECB", Work::EcbEncrypt, 16 * blocks));
        let bulk = [
            ("ECB", Work::EcbEncrypt, BULK),
            ("CTR", Work::Ctr, BULK),
            ("GCM seal", Work::GcmSeal, BULK),
            ("CBC encrypt", Work::CbcEncrypt, BULK),
        ];
        let backends = Backends {
            sm4: Some(backend),
            ..Backends::default()
        };
        batches.chain(bulk).map(move |(name, work, size)| Case {
            backend: backend.name(),
            backends,
            name,
            work,
            size,
            is_batch: false,
        })
    });
    cases.collect()
}

fn sm3_cases() -> Vec<Case> {
    let cases = shangmi_sm3::Backend::available().flat_map(|backend| {
        let backends = Backends {
            sm3: Some(backend),
            ..Backends::default()
        };
        let kinds = [
            ("One stream", Work::Hash, 64, false),
            ("One stream", Work::Hash, BULK, false),
            ("Messages of 4 KiB", Work::Hash, ITEMS * 4096, true),
            ("KDF", Work::Kdf, BULK, false),
        ];
        kinds.map(|(name, work, size, is_batch)| Case {
            backend: backend.name(),
            backends,
            name,
            work,
            size,
            is_batch,
        })
    });
    cases.collect()
}

pub(crate) fn run(budget: Duration) -> Result<Report> {
    let (meter, mut progress) = (Meter::new(), Progress::new(3));
    progress.step("SM4");
    let sm4 = table("sm4", "SM4", &sm4_cases(), &meter, budget)?;
    progress.step("SM3");
    let sm3 = table("sm3", "SM3", &sm3_cases(), &meter, budget)?;
    progress.step("SM2");
    let sm2 = sm2::arithmetic::table(&meter, budget, &Default::default())?;
    let tables = vec![sm4, published(), sm3, sm2];
    Ok(Report::new("backends", "Every back end of this CPU", tables).cycles_from(&meter))
}

fn table(
    key: &'static str,
    algorithm: &str,
    cases: &[Case],
    meter: &Meter,
    budget: Duration,
) -> Result<Table> {
    let jobs = cases.iter().map(|case| {
        let job = case.checked_job();
        Ok(job.map_err(|error| format!("{algorithm} on {}: {error}", case.backend))?)
    });
    // These rounds are as long as those of several ordinary comparisons.
    let series = meter.in_turn(&mut jobs.collect::<Result<Vec<_>>>()?, budget * 4)?;

    let columns = [
        ("backend", "Back end"),
        ("work", "Work"),
        ("bytes", "Bytes"),
        ("blocks", if key == "sm4" { "Blocks" } else { "" }),
        ("cycles_per_byte", "Cycles per byte"),
        ("bytes_per_second", "Throughput"),
        ("speedup", "Over portable"),
    ];
    let mut table = Table::new(key, format!("{algorithm} back ends"), &columns);
    let mut charts: Vec<Chart> = Vec::new();
    for (case, samples) in cases.iter().zip(&series) {
        let size = case.size as f64;
        let is_baseline = |other: &Case| {
            other.backend == "portable" && (other.work, other.size) == (case.work, case.size)
        };
        let portable = cases
            .iter()
            .position(is_baseline)
            .map(|index| &series[index]);
        let throughput = samples.summary(|sample| size / sample.wall);
        table.row([
            Cell::text(case.backend),
            Cell::text(case.name),
            Unit::Count.cell(size),
            Unit::Count.cell(size / if key == "sm4" { 16.0 } else { 64.0 }),
            Unit::Plain.cell(samples.cycles().median / size),
            Unit::BytesPerSecond.cell(throughput.median),
            Unit::Ratio.optional(portable.map(|portable| portable.over(samples).median)),
        ]);
        if case.size >= BULK {
            let title = format!("{algorithm}: {}, {}", case.name, Unit::Bytes.format(size));
            let index = charts
                .iter()
                .position(|chart| chart.title == title)
                .unwrap_or_else(|| {
                    charts.push(Chart::new(
                        title,
                        "Throughput: median and quartiles",
                        Unit::BytesPerSecond,
                    ));
                    charts.len() - 1
                });
            charts[index]
                .bars
                .push(Bar::median(case.backend, &throughput));
        }
    }
    table.charts = charts;
    Ok(table)
}

fn published() -> Table {
    let columns = [
        ("cpu", "CPU"),
        ("method", "Method"),
        ("blocks", "Blocks"),
        ("cycles_per_byte", "Cycles per byte"),
    ];
    let mut table = Table::new("paper", "SM4-ECB in Guo's Tables 1 and 3", &columns);
    for (cpu, method, blocks, cycles) in [
        ("Ice Lake", "GFNI, AVX-512", 16, 1.51),
        ("Ice Lake", "GFNI, AVX2", 8, 2.62),
        ("Ice Lake", "GFNI, AVX", 4, 5.28),
        ("Ice Lake", "AES-NI, AVX-512", 16, 1.92),
        ("Ice Lake", "AES-NI, AVX2", 8, 3.77),
        ("Ice Lake", "AES-NI, AVX", 4, 6.99),
        ("Apple M1", "NEON tables", 16, 6.74),
        ("Apple M1", "NEON tables", 8, 10.96),
        ("Apple M1", "NEON tables", 4, 19.92),
        ("Apple M1", "Memory tables, variable time", 1, 20.87),
    ] {
        table.row([
            Cell::text(cpu),
            Cell::text(method),
            Unit::Count.cell(blocks.into()),
            Unit::Plain.cell(cycles),
        ]);
    }
    table
}
