//! Intervals and tests over independent runs.

use statrs::{
    distribution::{ContinuousCDF, StudentsT},
    statistics::Statistics,
};

use crate::{Difference, Interval};

/// One figure from each run.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    count: f64,
    pub mean: f64,
    variance: f64,
}

impl Sample {
    /// `None` without a figure.
    pub fn new(figures: impl IntoIterator<Item = f64>) -> Option<Self> {
        let figures: Vec<_> = figures.into_iter().collect();
        let (count, first) = (figures.len() as f64, *figures.first()?);
        // Equal figures must give a variance of exactly 0.
        let offsets = || figures.iter().map(|figure| figure - first);
        let variance = if count > 1.0 { offsets().variance() } else { 0.0 };
        Some(Self { count, mean: first + offsets().mean(), variance })
    }

    fn squared_error(self) -> f64 {
        self.variance / self.count
    }

    pub fn interval(self) -> Interval {
        interval(self.mean, self.squared_error().sqrt(), self.count - 1.0)
    }

    /// Welch's t-test against a baseline, corrected for being one of this many tests.
    pub fn against(self, baseline: Self, tests: usize) -> Difference {
        let both = [self, baseline];
        let (difference, squared_error) =
            (self.mean - baseline.mean, self.squared_error() + baseline.squared_error());
        let spread =
            |sample: Self| (sample.squared_error() / squared_error).powi(2) / (sample.count - 1.0);
        let (error, freedom) = (squared_error.sqrt(), both.map(spread).iter().sum::<f64>().recip());
        let p = match StudentsT::new(0.0, 1.0, freedom) {
            Ok(t) => 2.0 * t.sf((difference / error).abs()),
            // Nothing varies, so any difference beyond rounding is certain; one run shows nothing.
            Err(_) => f64::from(
                difference.abs() <= 1e-9 * self.mean.abs() || self.count.min(baseline.count) < 2.0,
            ),
        };
        let squares: f64 = both.iter().map(|sample| sample.variance * (sample.count - 1.0)).sum();
        let cohens_d = difference / (squares / (self.count + baseline.count - 2.0)).sqrt();
        Difference {
            difference: interval(difference, error, freedom),
            p: (p * tests as f64).min(1.0),
            cohens_d: cohens_d.is_finite().then_some(cohens_d),
        }
    }
}

fn interval(mean: f64, error: f64, freedom: f64) -> Interval {
    let margin = StudentsT::new(0.0, 1.0, freedom).map_or(0.0, |t| error * t.inverse_cdf(0.975));
    Interval { mean, low: mean - margin, high: mean + margin }
}

#[cfg(test)]
mod tests {
    use super::Sample;

    fn sample(figures: &[f64]) -> Sample {
        Sample::new(figures.iter().copied()).unwrap()
    }

    #[test]
    fn welchs_test_agrees_with_numerical_integration() {
        let one = sample(&[10.0, 12.0, 11.0, 15.0, 13.0]);
        let test = one.against(sample(&[14.0, 18.0, 13.0, 20.0, 17.0, 19.0]), 3);
        assert!((test.p - 3.0 * 0.010_373_17).abs() < 1e-6, "{test:?}");
        assert!((test.cohens_d.unwrap() + 1.898_005).abs() < 1e-6, "{test:?}");
        assert!((one.interval().high - 14.588_388).abs() < 1e-4, "{:?}", one.interval());
    }

    #[test]
    fn equal_figures_differ_for_certain_or_not_at_all() {
        let (low, high) = (sample(&[0.1; 7]), sample(&[0.3; 7]));
        assert_eq!((low.against(low, 1).p, low.against(high, 30).p), (1.0, 0.0));
        assert_eq!(low.against(high, 1).cohens_d, None);
        assert_eq!((low.interval().low, low.interval().high), (0.1, 0.1));
    }
}
