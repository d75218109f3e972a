//! Forcing our libraries onto other back ends than the detected ones.

use crate::{
    error::{Result, Usage},
    measure::job::{Job, Operation},
};
use std::time::Duration;

/// The back ends to use in place of the detected ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Backends {
    pub(crate) sm2: Option<shangmi_sm2::Backend>,
    pub(crate) sm3: Option<shangmi_sm3::Backend>,
    pub(crate) sm4: Option<shangmi_sm4::Backend>,
}

impl Backends {
    /// Gives each name to whichever of SM3 and SM4 has a back end so called on this CPU.
    pub(crate) fn named(names: &[String]) -> Result<Self> {
        let mut chosen = Self::default();
        for name in names {
            let sm3 = shangmi_sm3::Backend::available().find(|backend| backend.name() == name);
            let sm4 = shangmi_sm4::Backend::available().find(|backend| backend.name() == name);
            if sm3.is_none() && sm4.is_none() {
                let sm3: Vec<_> = shangmi_sm3::Backend::available()
                    .map(|backend| backend.name())
                    .collect();
                let sm4: Vec<_> = shangmi_sm4::Backend::available()
                    .map(|backend| backend.name())
                    .collect();
                let (sm3, sm4) = (sm3.join(", "), sm4.join(", "));
                return Err(Usage(format!(
                    "this CPU has no back end {name:?}; SM3 has {sm3}; SM4 has {sm4}"
                ))
                .into());
            }
            chosen.sm3 = sm3.or(chosen.sm3);
            chosen.sm4 = sm4.or(chosen.sm4);
        }
        Ok(chosen)
    }

    /// The names of the back ends in use for SM2, SM3 and SM4.
    pub(crate) fn names(self) -> [&'static str; 3] {
        self.during(|| {
            [
                shangmi_sm2::Backend::detect().name(),
                shangmi_sm3::Backend::detect().name(),
                shangmi_sm4::Backend::detect().name(),
            ]
        })
    }

    /// Runs `body` on these back ends.
    pub(crate) fn during<T>(self, body: impl FnOnce() -> T) -> T {
        let sm2 = self.sm2.unwrap_or_else(shangmi_sm2::Backend::detect);
        let sm3 = self.sm3.unwrap_or_else(shangmi_sm3::Backend::detect);
        let sm4 = self.sm4.unwrap_or_else(shangmi_sm4::Backend::detect);
        shangmi_sm2::internal::with_backend(sm2, || {
            shangmi_sm3::internal::with_backend(sm3, || {
                shangmi_sm4::internal::with_backend(sm4, body)
            })
        })
    }

    /// The job from `make`, which is set up on these back ends and always runs on them.
    pub(crate) fn job(self, make: impl FnOnce() -> Result<Job>) -> Result<Job> {
        Ok(Box::new(Forced(self, self.during(make)?)))
    }
}

/// The job reads the clock itself, so choosing the back ends is not timed.
struct Forced(Backends, Job);

impl Operation for Forced {
    fn output(&mut self) -> Result<Vec<u8>> {
        self.0.during(|| self.1.output())
    }

    fn time(&mut self, count: u64) -> Result<Duration> {
        self.0.during(|| self.1.time(count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::job;

    #[test]
    fn a_job_is_made_and_timed_on_the_chosen_back_ends() {
        let portable = Backends {
            sm2: shangmi_sm2::Backend::available().last(),
            ..Backends::named(&["portable".into()]).unwrap()
        };
        let check = || {
            assert_eq!(Backends::default().names(), ["portable"; 3]);
            Ok(())
        };
        let make = || check().map(|()| job::succeeding(check));
        let mut job = portable.job(make).unwrap();
        job.output().unwrap();
        job.time(1).unwrap();
    }
}
