//! The cost of each field and point operation on each back end.

use crate::{
    error::Result,
    measure::{
        Meter,
        job::{self, Job},
    },
    report::{Bar, Cell, Chart, Table, Unit},
    work::{OTHER_SECRET, SECRET, Task, Work, backends::Backends, ours},
};
use getrandom::SysRng;
use rustcrypto_sm2::{
    self as oracle,
    elliptic_curve::{
        Generate, PrimeField,
        bigint::{NonZero, U256},
        group::{Group, GroupEncoding},
    },
};
use shangmi_sm2::{
    Backend, NonZeroScalar, ProjectivePoint, Scalar,
    internal::{self, FieldOp},
};
use std::{collections::HashMap, time::Duration};

/// Instructions per run of a job, under "BACKEND OPERATION".
pub(crate) type Instructions = HashMap<String, f64>;

const P: NonZero<U256> = NonZero::<U256>::new_unwrap(U256::from_be_hex(
    "fffffffeffffffffffffffffffffffffffffffff00000000ffffffffffffffff",
));

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Field(FieldOp),
    Double,
    MixedAdd,
    FixedBase,
    VariableBase,
    Sign,
    Verify,
}

pub(super) struct Operation {
    pub(super) name: &'static str,
    kind: Kind,
    /// How many times one run of the job does it, each time on the last result.
    pub(super) chain: usize,
    /// The paper's instruction counts, for Yog-SM2/C and for Yog-SM2.
    paper: [Option<u32>; 2],
}

const fn operation(
    name: &'static str,
    kind: Kind,
    chain: usize,
    paper: [Option<u32>; 2],
) -> Operation {
    Operation {
        name,
        kind,
        chain,
        paper,
    }
}

#[rustfmt::skip]
pub(super) const OPERATIONS: [Operation; 9] = [
    operation("Field multiplication", Kind::Field(FieldOp::Mul),    1000, [Some(694), Some(223)]),
    operation("Field squaring",       Kind::Field(FieldOp::Square), 1000, [Some(610), Some(185)]),
    operation("Field inversion",      Kind::Field(FieldOp::Invert), 25,   [Some(107_170), Some(14_391)]),
    operation("Point doubling",       Kind::Double,                 256,  [None, None]),
    operation("Mixed addition",       Kind::MixedAdd,               256,  [None, None]),
    operation("Fixed-base k·G",       Kind::FixedBase,              1,    [Some(365_068), Some(62_475)]),
    operation("Variable-base k·P",    Kind::VariableBase,           1,    [None, None]),
    operation("Sign",                 Kind::Sign,                   1,    [None, Some(95_189)]),
    operation("Verify",               Kind::Verify,                 1,    [None, Some(623_989)]),
];

/// A point and two scalars, as in verification.
#[derive(Clone, Copy)]
pub(super) struct Operands {
    pub(super) point: ProjectivePoint,
    pub(super) t: Scalar,
    pub(super) s: Scalar,
}

impl Operands {
    pub(super) fn random() -> Result<Self> {
        let scalar = || NonZeroScalar::try_generate_from_rng(&mut SysRng).map(|scalar| *scalar);
        let point = (ProjectivePoint::GENERATOR * scalar()?).to_affine().into();
        Ok(Self {
            point,
            t: scalar()?,
            s: scalar()?,
        })
    }

    /// The same in RustCrypto's types.
    fn for_oracle(&self) -> Result<(oracle::ProjectivePoint, oracle::Scalar, oracle::Scalar)> {
        let scalar = |ours: Scalar| {
            oracle::Scalar::from_repr(ours.to_repr())
                .into_option()
                .ok_or("a bad scalar")
        };
        let point = oracle::PublicKey::from_sec1_bytes(&encode(self.point)?)?.to_projective();
        Ok((point, scalar(self.t)?, scalar(self.s)?))
    }

    /// t·P + s·G by RustCrypto.
    pub(super) fn reference_sum(&self) -> Result<Vec<u8>> {
        let (point, t, s) = self.for_oracle()?;
        encode(point * t + oracle::ProjectivePoint::GENERATOR * s)
    }
}

pub(super) fn encode(point: impl GroupEncoding) -> Result<Vec<u8>> {
    Ok(point.to_bytes().as_ref().to_vec())
}

/// Runs `job` once, and hands it back if it gives `expected`.
pub(super) fn expecting(mut job: Job, expected: &[u8]) -> Result<Job> {
    (job.output()? == expected)
        .then_some(job)
        .ok_or("wrong result in SM2's arithmetic".into())
}

impl Operation {
    /// The job for this operation, checked against RustCrypto.
    pub(super) fn job(&self, backend: Backend) -> Result<Job> {
        let (count, operands) = (self.chain, Operands::random()?);
        let (Operands { point, t, .. }, (their_point, their_t, _)) =
            (operands, operands.for_oracle()?);
        let generator = oracle::ProjectivePoint::GENERATOR;
        let (job, expected) = match self.kind {
            Kind::Field(op) => return field_chain(backend, op, count),
            Kind::Sign => return signing(backend, Work::Sign),
            Kind::Verify => return signing(backend, Work::Verify),
            Kind::Double => (
                job::returning(
                    move || Ok(internal::double_chain(backend, &point, count)),
                    encode,
                ),
                (0..count).fold(their_point, |point, _| point.double()),
            ),
            Kind::MixedAdd => (
                job::returning(
                    move || Ok(internal::mixed_add_chain(backend, count)),
                    encode,
                ),
                generator * oracle::Scalar::from(2 + count as u64),
            ),
            Kind::FixedBase => (
                job::returning(move || Ok(internal::mul_base(backend, &t)), encode),
                generator * their_t,
            ),
            Kind::VariableBase => (
                job::returning(move || Ok(internal::mul(backend, &point, &t)), encode),
                their_point * their_t,
            ),
        };
        expecting(job, &encode(expected)?)
    }
}

fn field_chain(backend: Backend, op: FieldOp, count: usize) -> Result<Job> {
    let [a, b] = [SECRET, OTHER_SECRET];
    let step = |x: U256, _| match op {
        FieldOp::Invert => x.invert_mod(&P).into_option(),
        FieldOp::Square => Some(x.mul_mod(&x, &P)),
        _ => Some(x.mul_mod(&U256::from_be_slice(&b), &P)),
    };
    let expected = (0..count)
        .try_fold(U256::from_be_slice(&a), step)
        .ok_or("no inverse")?;
    let run = move || {
        Ok(internal::field_chain(
            backend,
            op,
            &a.into(),
            &b.into(),
            count,
        ))
    };
    expecting(
        job::returning(run, |bytes| Ok(bytes.to_vec())),
        &expected.to_be_bytes(),
    )
}

fn signing(backend: Backend, work: Work) -> Result<Job> {
    let backends = Backends {
        sm2: Some(backend),
        ..Backends::default()
    };
    let task = Task::random(work, 32)?;
    task.checked(backends.job(|| ours::job(&task))?)
}

pub(crate) fn table(meter: &Meter, budget: Duration, instructions: &Instructions) -> Result<Table> {
    let columns = [
        ("operation", "Operation"),
        ("backend", "Back end"),
        ("seconds", "Time"),
        ("cycles", "Cycles"),
        ("speedup", "Over portable"),
        ("instructions", "Instructions"),
        (
            "paper_instructions",
            if instructions.is_empty() { "" } else { "Paper" },
        ),
    ];
    let mut table = Table::new("sm2", "SM2 back ends", &columns);
    let axis = "The portable back end's time over this one's: median and quartiles";
    let mut chart = Chart::new("SM2's arithmetic", axis, Unit::Ratio);
    chart.threshold = Some(1.0);
    for operation in &OPERATIONS {
        let jobs = Backend::available().map(|backend| operation.job(backend));
        let series = meter.in_turn(&mut jobs.collect::<Result<Vec<_>>>()?, budget / 2)?;
        let portable = series.last().ok_or("there is no back end")?;
        for (backend, samples) in Backend::available().map(Backend::name).zip(&series) {
            let (chain, speedup, is_tuned) = (
                operation.chain as f64,
                portable.over(samples),
                backend != "portable",
            );
            table.row([
                Cell::text(operation.name),
                Cell::text(backend),
                Unit::Seconds.cell(samples.wall().median / chain),
                Unit::Count.cell(samples.cycles().median / chain),
                Unit::Ratio.cell(speedup.median),
                Unit::Count.optional(
                    instructions
                        .get(&format!("{backend} {}", operation.name))
                        .map(|total| total / chain),
                ),
                Unit::Count.optional(operation.paper[usize::from(is_tuned)].map(f64::from)),
            ]);
            if is_tuned {
                chart.bars.push(Bar::median(
                    format!("{}: {backend}", operation.name),
                    &speedup,
                ));
            }
        }
    }
    table.note(
        "Field and point operations run in a dependent chain, so their figures are latencies.",
    );
    table
        .charts
        .extend((!chart.bars.is_empty()).then_some(chart));
    Ok(table)
}
