//! Keeps the few partitions that a sample of states needs for its estimates.

use super::lookup::Partition;

/// Each one more slows down every state.
const MAX_PARTITIONS: usize = 12;

/// Chooses among `kept` and the new one, the most useful first. Gives the share by which the new
/// one raises the sampled estimates.
pub fn admit(
    kept: &mut Vec<Partition>,
    new: Partition,
    start: &[u32],
    samples: &[Vec<u32>],
) -> f64 {
    kept.push(new);
    // A dead end counts as twice the cost of the start, to keep the sums finite.
    let at_start = kept.iter().map(|partition| partition.estimate(start));
    let ceiling = 2.0 * at_start.fold(f64::MIN_POSITIVE, f64::max).min(1e200);
    let rate = |partition: Partition| {
        let estimates = samples.iter().map(|values| partition.estimate(values).min(ceiling));
        (estimates.collect::<Vec<_>>(), partition)
    };
    let mut rated: Vec<_> = kept.drain(..).map(rate).collect();
    let total = |rated: &[(Vec<f64>, Partition)]| -> f64 {
        let best = |sample: usize| {
            rated.iter().map(|(estimates, _)| estimates[sample]).fold(0.0, f64::max)
        };
        (0..samples.len()).map(best).sum()
    };
    let (without, with) = (total(&rated[..rated.len() - 1]), total(&rated));

    let mut best = vec![0.0_f64; samples.len()];
    while kept.len() < MAX_PARTITIONS {
        let gain = |estimates: &[f64]| {
            estimates.iter().zip(&best).map(|(new, old)| (new - old).max(0.0)).sum::<f64>()
        };
        let gains =
            rated.iter().enumerate().map(|(index, (estimates, _))| (gain(estimates), index));
        let most = gains.max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, index)) = most.filter(|&(gain, _)| gain > 0.0 || kept.is_empty()) else {
            break;
        };
        let (estimates, partition) = rated.remove(index);
        best.iter_mut().zip(estimates).for_each(|(best, estimate)| *best = best.max(estimate));
        kept.push(partition);
    }
    (with - without) / with.max(f64::MIN_POSITIVE)
}
