//! Summaries of samples.

/// The statistics of one set of samples. Each is NaN if there are too few.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub(crate) count: usize,
    pub(crate) min: f64,
    pub(crate) lower_quartile: f64,
    pub(crate) median: f64,
    pub(crate) upper_quartile: f64,
    pub(crate) max: f64,
    pub(crate) mean: f64,
    /// The sample standard deviation, with n − 1 in the divisor.
    pub(crate) deviation: f64,
}

impl Summary {
    pub(crate) fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut sorted: Vec<f64> = samples.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let count = sorted.len();
        let mean = sorted.iter().sum::<f64>() / count as f64;
        let squares: f64 = sorted.iter().map(|x| (x - mean).powi(2)).sum();
        Self {
            count,
            min: quantile(&sorted, 0.0),
            lower_quartile: quantile(&sorted, 0.25),
            median: quantile(&sorted, 0.5),
            upper_quartile: quantile(&sorted, 0.75),
            max: quantile(&sorted, 1.0),
            mean,
            deviation: (squares / count.saturating_sub(1) as f64).sqrt(),
        }
    }

    /// Welch's t for the difference between the two means.
    pub(crate) fn welch_t(&self, other: &Self) -> f64 {
        let squared_error = |set: &Self| set.deviation.powi(2) / set.count as f64;
        (self.mean - other.mean) / (squared_error(self) + squared_error(other)).sqrt()
    }
}

/// The value at `fraction` of the way through `sorted`, interpolated linearly.
pub(crate) fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else {
        return f64::NAN;
    };
    let position = fraction * last as f64;
    let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summary_matches_a_worked_example() {
        let summary = Summary::of([9.0, 2.0, 4.0, 5.0, 4.0, 7.0, 4.0, 5.0]);
        assert_eq!((summary.min, summary.max), (2.0, 9.0));
        assert_eq!((summary.mean, summary.median), (5.0, 4.5));
        assert_eq!((summary.lower_quartile, summary.upper_quartile), (4.0, 5.5));
        assert_eq!(summary.deviation, (32.0f64 / 7.0).sqrt());
    }

    #[test]
    fn too_few_samples_give_nan_instead_of_a_panic() {
        let (none, one) = (Summary::of([]), Summary::of([3.0]));
        assert!(none.median.is_nan() && none.mean.is_nan() && none.deviation.is_nan());
        assert_eq!(one.median, 3.0);
        assert!(one.deviation.is_nan());
    }

    #[test]
    fn welch_t_weighs_each_variance_by_its_own_count() {
        // Means 3 and 12, variances 2.5 and 4: t = -9 / sqrt(2.5 / 5 + 4 / 3).
        let t = Summary::of([1.0, 2.0, 3.0, 4.0, 5.0]).welch_t(&Summary::of([10.0, 12.0, 14.0]));
        assert!((t + 6.646_940_5).abs() < 1e-6, "{t}");
    }
}
