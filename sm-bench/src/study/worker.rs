//! One algorithm in a process of its own, which gives it its own peak memory and lets AES-NI be
//! switched off for it alone.

use super::{
    input::{Input, PIECE},
    plan::{Contender, EXPERIMENTS, Experiment},
};
use crate::{
    child::{self, Child},
    cli::{StudyArgs, WorkerArgs},
    error::Result,
    measure::{self, Meter, Sample, job::Job},
    sys::counters,
    western::Western,
    work::{Task, Work, backends::Backends, ours},
};
use std::{env, process::Command};

/// The parent's handle on a worker.
pub(super) struct Worker(Child);

impl Worker {
    /// Starts the contender and the experiment at these positions in the plan.
    pub(super) fn spawn(
        args: &StudyArgs,
        input: &Input,
        experiment: usize,
        contender: usize,
    ) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command
            .arg("study-worker")
            .args([experiment, contender].map(|index| index.to_string()));
        command.arg(format!("--size={}", input.size));
        command.args(
            args.backends
                .names
                .iter()
                .map(|name| format!("--backend={name}")),
        );
        if let Some(file) = &input.file {
            let mut argument = std::ffi::OsString::from("--file=");
            argument.push(file);
            command.arg(argument);
        }
        if EXPERIMENTS[experiment].contenders()[contender]
            == Contender::Western(Western::AesSoftware)
        {
            command.envs(Western::WITHOUT_AES_INSTRUCTIONS);
        }
        Ok(Self(Child::spawn(&mut command)?))
    }

    /// Checks the result for the whole input. The worker ends, since checking takes memory.
    pub(super) fn check(mut self) -> Result<()> {
        self.0.ask("check").map(drop)
    }

    pub(super) fn sample(&mut self) -> Result<Sample> {
        let reply = self.0.ask("sample")?;
        let mut numbers = reply.split(' ').map(str::parse);
        let mut next = || -> Result<f64> { Ok(numbers.next().ok_or("a short reply")??) };
        Ok(Sample {
            wall: next()?,
            cpu: next()?,
            cycles: next()?,
        })
    }

    pub(super) fn peak_memory(&mut self) -> Result<u64> {
        Ok(self.0.ask("memory")?.parse()?)
    }
}

/// The worker's side.
pub(crate) fn serve(args: &WorkerArgs, backends: Backends) -> Result<()> {
    let experiment = EXPERIMENTS
        .get(args.experiment)
        .ok_or("no such experiment")?;
    let mut state = State {
        experiment,
        contender: *experiment
            .contenders()
            .get(args.contender)
            .ok_or("no such contender")?,
        backends,
        input: match experiment.size {
            Some(size) => Input::new(None, Some(size))?,
            None => Input::new(args.study.file.as_deref(), args.study.size)?,
        },
        meter: Meter::new(),
        repeated: None,
    };
    child::serve(|request| match request {
        "check" => state.check().map(|()| String::new()),
        "sample" => state
            .sample()
            .map(|Sample { wall, cpu, cycles }| format!("{wall} {cpu} {cycles}")),
        "memory" => Ok(counters::peak_memory().to_string()),
        _ => Err("unknown request".into()),
    })
}

struct State {
    experiment: &'static Experiment,
    contender: Contender,
    backends: Backends,
    input: Input,
    meter: Meter,
    /// For an input of one piece, its job and how many runs make a sample.
    repeated: Option<(Job, u64)>,
}

impl State {
    fn task(&self, piece: &[u8]) -> Task {
        let (work, mut message) = (self.experiment.work, piece.to_vec());
        if matches!(
            work,
            Work::EcbEncrypt | Work::EcbDecrypt | Work::CbcEncrypt | Work::CbcDecrypt
        ) {
            message.resize(piece.len().next_multiple_of(16), 0);
        }
        Task::new(work, message)
    }

    fn job(&self, task: &Task) -> Result<Job> {
        match self.contender {
            Contender::Ours => self.backends.job(|| ours::job(task)),
            Contender::Western(algorithm) => algorithm.job(task),
        }
    }

    fn check(&self) -> Result<()> {
        // A random input repeats its first piece, so that and a last, short one are all there is.
        let Input { file, size } = &self.input;
        let distinct = if file.is_some() {
            *size
        } else {
            *size.min(&(PIECE + size % PIECE))
        };
        Input {
            file: file.clone(),
            size: distinct,
        }
        .each_piece(|piece| {
            let task = self.task(piece);
            match self.contender {
                Contender::Ours => task.checked(self.job(&task)?).map(drop),
                Contender::Western(algorithm) => algorithm.checked(&task).map(drop),
            }
        })
    }

    fn sample(&mut self) -> Result<Sample> {
        if let Some((job, count)) = &mut self.repeated {
            return self.meter.warm_sample(job, *count);
        }
        let (mut total, mut last) = (Sample::default(), None);
        self.input.each_piece(|piece| {
            last = None;
            total += self
                .meter
                .sample(last.insert(self.job(&self.task(piece))?), 1)?;
            Ok(())
        })?;
        match last {
            // One run of a short input is too brief for the clocks.
            Some(mut job) if self.input.size <= PIECE => {
                let count = measure::calibrate(&mut job)?;
                self.repeated = Some((job, count));
                self.sample()
            }
            _ => Ok(total),
        }
    }
}
