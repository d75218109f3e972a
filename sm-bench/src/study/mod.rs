//! The default command: what it costs to replace RSA, ECDSA, SHA-256 and AES with SM2, SM3 and SM4.

mod input;
mod outcome;
mod plan;
mod tables;
mod worker;

pub(crate) use worker::serve;

use crate::{
    cli::StudyArgs,
    error::Result,
    measure::{Meter, Series},
    progress::Progress,
    report::{Report, Unit},
    western,
};
use digest::Digest;
use input::Input;
use outcome::{Entry, Outcome};
use plan::EXPERIMENTS;
use worker::Worker;

const DEFAULT_SAMPLES: u32 = 30;

/// The paper discards 20 samples before it keeps 100.
const KEPT_PER_DISCARDED: u32 = 5;

pub(crate) fn run(args: &StudyArgs) -> Result<Report> {
    let input = Input::new(args.file.as_deref(), args.size)?;
    let description = describe(&input)?;
    western::require()?;
    let kept = args.samples.unwrap_or(DEFAULT_SAMPLES);
    let discarded = kept.div_ceil(KEPT_PER_DISCARDED);
    let mut progress = Progress::new(EXPERIMENTS.len() * (1 + discarded + kept) as usize);

    let (meter, mut outcomes) = (Meter::new(), Vec::new());
    for (index, experiment) in EXPERIMENTS.iter().enumerate() {
        let contenders = experiment.contenders();
        let spawn = |contender| Worker::spawn(args, &input, index, contender);
        progress.step(experiment.name);
        let mut running = Vec::new();
        for position in 0..contenders.len() {
            spawn(position)?
                .check()
                .map_err(|error| format!("{}: {error}", experiment.name))?;
            running.push((spawn(position)?, Series::default()));
        }
        for round in 0..discarded + kept {
            progress.step(experiment.name);
            for (worker, series) in &mut running {
                let sample = worker.sample()?;
                series.0.extend((round >= discarded).then_some(sample));
            }
        }
        let entries =
            contenders
                .into_iter()
                .zip(running)
                .map(|(contender, (mut worker, series))| {
                    Ok(Entry {
                        contender,
                        series,
                        peak_memory: worker.peak_memory()?,
                    })
                });
        outcomes.push(Outcome {
            experiment,
            entries: entries.collect::<Result<_>>()?,
        });
    }

    let [table_iv, beyond] = tables::changes(&outcomes);
    let tables = vec![
        tables::statistics(&outcomes, input.size, &meter),
        beyond,
        table_iv,
    ];
    let title = "SM2, SM3 and SM4 against RSA, ECDSA, SHA-256 and AES";
    Ok(Report::new("study", title, tables)
        .building_up()
        .fact("input", "Input", description)
        .fact(
            "samples",
            "Samples",
            format!("{kept} after {discarded} discarded"),
        )
        .cycles_from(&meter))
}

/// Names the input, which also shows that all of a file can be read.
fn describe(input: &Input) -> Result<String> {
    let size = Unit::Bytes.format(input.size as f64);
    let Some(path) = &input.file else {
        return Ok(format!("{size} of random bytes"));
    };
    let mut hash = shangmi_sm3::Sm3::new();
    input.each_piece(|piece| {
        hash.update(piece);
        Ok(())
    })?;
    let digest = base16ct::lower::encode_string(&hash.finalize());
    Ok(format!("{size} of {}, SM3 {digest}", path.display()))
}
