//! `sm-bench sm2`: the measurements of "Accelerating SM2 Digital Signature Algorithm using Modern
//! Processor Features" (Yog-SM2), on our code.

pub(crate) mod arithmetic;
pub(crate) mod instructions;

use crate::{
    error::Result,
    measure::{
        Meter,
        job::{self, Job},
    },
    progress::Progress,
    report::{Bar, Cell, Chart, Report, Table, Tone, Unit},
    western::{self, Western},
    work::{ID, SECRET, Task, Work, ours},
};
use arithmetic::{Operands, encode, expecting};
use getrandom::SysRng;
use rand_core::TryCryptoRng;
use shangmi_sm2::{
    Backend,
    dsa::{Signature, SigningKey},
    internal::{self, Counts},
};
use signature::RandomizedSigner;
use std::time::Duration;

pub(crate) fn run(budget: Duration) -> Result<Report> {
    let (meter, mut progress) = (Meter::new(), Progress::new(5));
    progress.step("counting instructions");
    let instructions = instructions::count();
    progress.step("arithmetic");
    let mut arithmetic = arithmetic::table(
        &meter,
        budget,
        instructions.as_ref().unwrap_or(&Default::default()),
    )?;
    arithmetic.note(match instructions {
        Ok(_) => "Instructions are counted by valgrind, for the back ends that its virtual CPU admits to. It hides ADX unless the build has `-C target-feature=+adx,+avx2,+bmi2`.".into(),
        Err(error) => format!("Instructions were not counted ({error}). Install valgrind to count them."),
    });
    arithmetic.note("The paper's figures are for its compatible build beside the portable back end, and for its assembly beside the others.");
    progress.step("wNAF widths");
    let widths = widths(&meter, budget)?;
    progress.step("randomness");
    let randomness = randomness(&meter, budget)?;
    progress.step("signatures per second");
    let tables = vec![
        arithmetic,
        complexity()?,
        widths,
        randomness,
        rates(&meter, budget)?,
    ];
    Ok(Report::new("sm2", "SM2 signatures, piece by piece", tables).cycles_from(&meter))
}

/// Field operations per signature and per verification, beside the paper's Table 3.
fn complexity() -> Result<Table> {
    const RUNS: u32 = 100;
    let columns = [
        ("library", "Library"),
        ("sign_multiplications", "Sign: M"),
        ("sign_squarings", "S"),
        ("sign_inversions", "I"),
        ("verify_multiplications", "Verify: M"),
        ("verify_squarings", "S"),
        ("verify_inversions", "I"),
    ];
    let mut totals = [0; 6];
    for _ in 0..RUNS {
        let Operands { point, t, s } = Operands::random()?;
        let both = [
            internal::count_sign(&s),
            internal::count_verify(&point, &t, &s),
        ];
        let counts = both.into_iter().flat_map(
            |Counts {
                 mul,
                 square,
                 invert,
             }| [mul, square, invert],
        );
        totals
            .iter_mut()
            .zip(counts)
            .for_each(|(total, count)| *total += count);
    }
    let mut table = Table::new(
        "complexity",
        "Field multiplications, squarings and inversions",
        &columns,
    );
    for (library, counts) in [
        ("shangmi", totals.map(|total| (total + RUNS / 2) / RUNS)),
        ("Yog-SM2", [263, 97, 2, 1905, 1333, 1]),
        ("GmSSL 2.5.0", [290, 109, 2, 2061, 1401, 1]),
        ("Intel IPP 2019u3", [301, 109, 2, 2049, 1397, 1]),
        ("Botan 2.10.0", [903, 338, 2, 4105, 2820, 1]),
        ("OpenSSL 1.1.1b", [3871, 1802, 1, 2641, 1569, 1]),
    ] {
        table.row(
            [Cell::text(library)]
                .into_iter()
                .chain(counts.map(|count| Unit::Count.cell(count.into()))),
        );
    }
    table.note(format!("Ours are counted modulo p, as the mean of {RUNS} random scalars. The others are the paper's Table 3."));
    Ok(table)
}

/// Verification's double multiplication at each wNAF width, beside the paper's Table 2.
fn widths(meter: &Meter, budget: Duration) -> Result<Table> {
    /// Enough different scalars that the branch predictor can't learn their digits.
    const VARIETY: usize = 64;
    const PAPER_SECONDS: [f64; 4] = [47.85e-6, 45.36e-6, 46.66e-6, 56.02e-6];
    let (widths, backend) = (2..=8, Backend::detect());
    let operands = (0..VARIETY)
        .map(|_| Operands::random())
        .collect::<Result<Vec<_>>>()?;
    let expected = operands[0].reference_sum()?;
    let jobs = widths.clone().map(|width| {
        let mut operands = operands.clone().into_iter().cycle();
        let run = move || {
            let Operands { point, t, s } = operands.next().ok_or("no operands")?;
            Ok(
                internal::mul_add_base_vartime(backend, width, &point, &t, &s)
                    .ok_or("no such width")?,
            )
        };
        expecting(job::returning(run, encode), &expected)
    });
    let series = meter.in_turn(&mut jobs.collect::<Result<Vec<_>>>()?, budget * 2)?;

    let columns = [
        ("width", "Width"),
        ("seconds", "Time"),
        ("cycles", "Cycles"),
        ("in_use", "In use"),
        ("paper_seconds", "Paper: t·P alone"),
    ];
    let mut table = Table::new("wnaf", "t·P + s·G by the wNAF width for P", &columns);
    let mut chart = Chart::new("t·P + s·G", "Time: median and quartiles", Unit::Seconds);
    for (index, (width, series)) in widths.zip(&series).enumerate() {
        let in_use = width == internal::WNAF_WIDTH;
        table.row([
            Unit::Count.cell(width.into()),
            Unit::Seconds.cell(series.wall().median),
            Unit::Count.cell(series.cycles().median),
            Cell::flag(in_use),
            Unit::Seconds.optional(PAPER_SECONDS.get(index).copied()),
        ]);
        let tone = if in_use { Tone::Neutral } else { Tone::Muted };
        chart
            .bars
            .push(Bar::median(format!("width {width}"), &series.wall()).toned(tone));
    }
    table.charts.push(chart);
    Ok(table)
}

/// The operating system's randomness against the CPU's.
fn randomness(meter: &Meter, budget: Duration) -> Result<Table> {
    fn jobs(mut rng: impl TryCryptoRng<Error: 'static> + Clone + 'static) -> Result<[Job; 2]> {
        let (key, task) = (
            SigningKey::from_slice(ID, &SECRET)?,
            Task::random(Work::Sign, 32)?,
        );
        let (message, mut signing_rng) = (task.message.clone(), rng.clone());
        let sign = move || Ok(key.try_sign_with_rng(&mut signing_rng, &message)?);
        let encode = |signature: Signature| Ok(signature.to_der().as_bytes().to_vec());
        let mut draw = job::writing([0; 32], move |out| Ok(rng.try_fill_bytes(out)?));
        if draw.output()? == draw.output()? {
            return Err("a source of randomness is stuck".into());
        }
        Ok([draw, task.checked(job::returning(sign, encode))?])
    }
    #[cfg(target_arch = "x86_64")]
    let rdrand = rdrand::RdRand::new().ok().map(jobs).transpose()?;
    #[cfg(not(target_arch = "x86_64"))]
    let rdrand = None::<[Job; 2]>;

    let columns = [
        ("source", "Source"),
        ("draw_seconds", "32 bytes"),
        ("draw_cycles", "Cycles"),
        ("sign_seconds", "Randomized signature"),
    ];
    let mut table = Table::new("randomness", "Sources of randomness", &columns);
    if rdrand.is_none() {
        table.note("This CPU has no RDRAND.");
    }
    let mut all: Vec<_> = [jobs(SysRng)?]
        .into_iter()
        .chain(rdrand)
        .flatten()
        .collect();
    let series = meter.in_turn(&mut all, budget)?;
    for (source, [draw, sign]) in ["Operating system", "RDRAND"]
        .into_iter()
        .zip(series.as_chunks().0)
    {
        table.row([
            Cell::text(source),
            Unit::Seconds.cell(draw.wall().median),
            Unit::Count.cell(draw.cycles().median),
            Unit::Seconds.cell(sign.wall().median),
        ]);
    }
    table.note("`Signer::sign` needs neither: its nonce follows RFC 6979.");
    Ok(table)
}

/// Signatures and verifications per second, against P-256 and beside the paper's.
fn rates(meter: &Meter, budget: Duration) -> Result<Table> {
    let columns = [
        ("scheme", "Scheme"),
        ("measured", "Measured here"),
        ("signatures_per_second", "Sign/s"),
        ("verifications_per_second", "Verify/s"),
    ];
    let mut table = Table::new("rates", "Signatures and verifications per second", &columns);
    let (mut names, mut jobs) = (vec!["SM2, shangmi"], Vec::new());
    let tasks = [
        Task::random(Work::Sign, 32)?,
        Task::random(Work::Verify, 32)?,
    ];
    for task in &tasks {
        jobs.push(task.checked(ours::job(task)?)?);
    }
    match western::require() {
        Ok(()) => {
            names.push("ECDSA P-256, AWS-LC");
            jobs.extend([
                Western::Ecdsa.checked(&tasks[0])?,
                Western::Ecdsa.checked(&tasks[1])?,
            ]);
        }
        Err(error) => table.note(format!("P-256 is left out: {error}.")),
    }
    let series = meter.in_turn(&mut jobs, budget)?;

    let mut chart = Chart::new("Operations per second", "Median and quartiles", Unit::Count);
    for (name, pair) in names.into_iter().zip(series.as_chunks::<2>().0) {
        let [sign, verify] = pair
            .each_ref()
            .map(|series| series.summary(|sample| 1.0 / sample.wall));
        table.row([
            Cell::text(name),
            Cell::flag(true),
            Unit::Count.cell(sign.median),
            Unit::Count.cell(verify.median),
        ]);
        let tone = if chart.bars.is_empty() {
            Tone::Neutral
        } else {
            Tone::Muted
        };
        for (verb, rate) in [("sign", sign), ("verify", verify)] {
            chart
                .bars
                .push(Bar::median(format!("{name}: {verb}"), &rate).toned(tone));
        }
    }
    for (name, sign, verify) in [
        ("SM2, Yog-SM2", 97_475.0, 18_870.0),
        ("SM2, Yog-SM2/C", 13_079.0, 1_993.0),
        ("ECDSA P-256, OpenSSL 1.1.1b", 46_753.0, 16_032.0),
    ] {
        table.row([
            Cell::text(name),
            Cell::flag(false),
            Unit::Count.cell(sign),
            Unit::Count.cell(verify),
        ]);
    }
    table.note("The paper's figures are from a Core i7-6700 at 3.4 GHz. Yog-SM2 indexes its table by the secret nonce; we scan ours whole.");
    table.charts.push(chart);
    Ok(table)
}
