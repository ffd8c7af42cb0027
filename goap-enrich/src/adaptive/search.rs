//! Proposes splits of a window: single tests, pairs that interact, and one triple.
//!
//! A split scores the marginal likelihood of the outcomes under one Beta-distributed rate a cell.

use std::sync::LazyLock;

use super::split::{Code, MISSING, Rule, Source};
use super::thresholds::Thresholds;
use super::window::{MAX_ROWS, NOWHERE, Placement, Window};

/// The price of any test, in nats, beyond that of picking its feature and its rule.
const TEST_PRICE: f32 = 0.5;
/// The added price of each test after the first.
const MORE_PRICE: f32 = 0.6;
/// A split is extended only while it has at most this many cells.
const MAX_PARENT_CELLS: usize = 8;
const PRIOR_WINS: f32 = 0.8;
const PRIOR_LOSSES: f32 = 0.4;
/// Proposals this many nats behind the best are not worth a replay: at first, and once the window
/// is mature.
const HOPELESS: [f32; 2] = [8.0, 4.5];
/// The quantile, from either end, at which a threshold is offered again.
const SPREAD: f32 = 0.15;

/// A test on a column of the window.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cut {
    pub column: usize,
    pub rule: Rule,
    /// Minus the log of its prior probability.
    pub price: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Proposal {
    pub cuts: Vec<Cut>,
    /// The gain over no split, in nats, less the price.
    pub merit: f32,
}

/// Wins and losses, in eighths of an attempt.
#[derive(Clone, Copy, Debug, Default)]
struct Count([u16; 2]);

impl Count {
    fn plus(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }

    fn minus(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }

    fn rate(self) -> f32 {
        (f32::from(self.0[0]) + 4.0) / (f32::from(self.0[0] + self.0[1]) + 8.0)
    }
}

/// Logs of rising factorials, for wins, losses and their sum.
struct Likelihoods([Vec<f32>; 3]);

static LIKELIHOODS: LazyLock<Likelihoods> = LazyLock::new(|| {
    Likelihoods([PRIOR_WINS, PRIOR_LOSSES, PRIOR_WINS + PRIOR_LOSSES].map(|prior| {
        let rise = |eighths| libm::lgammaf(prior + eighths as f32 / 8.0) - libm::lgammaf(prior);
        (0..=8 * MAX_ROWS).map(rise).collect()
    }))
});

impl Likelihoods {
    #[inline]
    fn of(&self, count: Count) -> f32 {
        let [wins, losses] = count.0.map(usize::from);
        self.0[0][wins] + self.0[1][losses] - self.0[2][wins + losses]
    }
}

type Counts = [Count; MAX_PARENT_CELLS];

pub(super) struct Search<'a> {
    window: &'a Window,
    likelihoods: &'static Likelihoods,
    counts: Vec<Count>,
    /// Each column that varies, with its rows in order of value.
    sorted: Vec<(usize, Vec<(Code, u16)>)>,
    /// The price of picking each column.
    prices: Vec<f32>,
    placement: Placement,
}

impl<'a> Search<'a> {
    /// `relevance` says how much a feature has mattered to other actions.
    pub(super) fn new(window: &'a Window, relevance: impl Fn(&Source) -> f32) -> Self {
        let counts = window.trials.iter().map(|trial| {
            let eighths = u16::from(trial.eighths);
            Count(if trial.won { [eighths, 0] } else { [0, eighths] })
        });
        let varied = window.columns.iter().enumerate().filter_map(|(index, column)| {
            column.codes.iter().find(|code| **code != column.codes[0])?;
            Some((index, by_value(&column.codes)))
        });
        let sorted: Vec<_> = varied.collect();
        let weights: Vec<_> = window.columns.iter().map(|c| relevance(&c.source)).collect();
        let total: f32 = sorted.iter().map(|(column, _)| weights[*column]).sum();
        let prices = weights.iter().map(|w| TEST_PRICE + libm::logf(total / w)).collect();
        let (likelihoods, placement) = (&*LIKELIHOODS, [0; MAX_ROWS]);
        Self { window, likelihoods, counts: counts.collect(), sorted, prices, placement }
    }

    /// The most promising splits. `round` picks the features that are tried as halves of a pair
    /// although they show nothing alone.
    pub(super) fn propose(mut self, round: usize, most: usize) -> Vec<Proposal> {
        let mut proposals = self.extensions(&Proposal::default(), |_| true);
        let mut seeds: Vec<_> = proposals.iter().take(2).cloned().collect();
        let blind = self.sorted.len().min(3);
        seeds.extend((0..blind).filter_map(|i| self.blind((round * 3 + i) % self.sorted.len())));
        let mut pairs: Vec<_> = seeds.iter().filter_map(|seed| self.deepen(seed)).collect();
        rank(&mut pairs);
        let promising =
            pairs.first().filter(|pair| proposals.iter().all(|one| pair.merit > one.merit));
        pairs.extend(promising.and_then(|pair| self.deepen(pair)));
        proposals.append(&mut pairs);
        rank(&mut proposals);
        let best = proposals.first().map_or(0.0, |best| best.merit).max(0.0);
        let hopeless = self.window.by_maturity(HOPELESS);
        proposals.retain(|proposal| proposal.merit > best - hopeless);
        proposals.truncate(most);
        if let Some(best) = proposals.first().cloned() {
            self.add_neighbouring_thresholds(&best, &mut proposals);
        }
        proposals
    }

    /// A threshold is rarely certain, so the best split is also offered with it moved both ways.
    fn add_neighbouring_thresholds(&mut self, best: &Proposal, proposals: &mut Vec<Proposal>) {
        let Some(index) = best.cuts.iter().rposition(|cut| matches!(cut.rule, Rule::Above(_)))
        else {
            return;
        };
        let mut others = best.cuts.clone();
        let cut = others.remove(index);
        let Some(totals) = self.place(&others) else { return };
        let Some((_, rows)) = self.sorted.iter().find(|(column, _)| *column == cut.column) else {
            return;
        };
        let Some(thresholds) = self.thresholds(rows, totals) else { return };
        for share in [SPREAD, 1.0 - SPREAD] {
            let mut moved = best.clone();
            moved.cuts[index].rule = Rule::Above(thresholds.quantile(share));
            proposals.push(moved);
        }
    }

    /// A split of a column that does not look at outcomes.
    fn blind(&self, index: usize) -> Option<Proposal> {
        let (column, rows) = (self.sorted[index].0, given(&self.sorted[index].1));
        let mut values: Vec<_> = rows.chunk_by(|a, b| a.0 == b.0).map(|run| run[0].0).collect();
        let rule = match self.window.columns[column].source {
            Source::Number(_) => Rule::Above(rows.get(rows.len().checked_sub(1)? / 2)?.0),
            _ => Rule::Each(values.drain(..).take(MAX_PARENT_CELLS - 1).collect()),
        };
        Some(Proposal { cuts: vec![Cut { column, rule, price: self.prices[column] }], merit: 0.0 })
    }

    /// Adds the best further test, and then picks the first anew in its light.
    fn deepen(&mut self, seed: &Proposal) -> Option<Proposal> {
        let mut deeper = self.extensions(seed, |_| true).into_iter().next()?;
        let first = deeper.cuts.remove(0);
        let mut best =
            self.extensions(&deeper, |column| column == first.column).into_iter().next()?;
        best.cuts.sort_by_key(|cut| cut.column);
        Some(best)
    }

    /// Places the rows, and counts each cell; `None` if there are too many cells.
    fn place(&mut self, cuts: &[Cut]) -> Option<Counts> {
        if cuts.iter().map(|cut| cut.rule.branches()).product::<usize>() > MAX_PARENT_CELLS {
            return None;
        }
        self.placement = self.window.place(cuts.iter().map(|cut| (cut.column, &cut.rule)));
        Some(self.tally(0..self.counts.len() as u16))
    }

    fn tally(&self, rows: impl Iterator<Item = u16>) -> Counts {
        let mut counts = Counts::default();
        for row in rows.map(usize::from) {
            if let Some(count) = counts.get_mut(usize::from(self.placement[row])) {
                *count = count.plus(self.counts[row]);
            }
        }
        counts
    }

    fn score(&self, counts: Counts) -> f32 {
        counts.into_iter().map(|count| self.likelihoods.of(count)).sum()
    }

    /// The gain from parting `some` from the rest of `all`, in every cell.
    fn gain(&self, some: Counts, all: Counts) -> f32 {
        self.score(some) + self.score(minus(all, some)) - self.score(all)
    }

    /// `parent` with the best tests of each admitted column, the best first.
    fn extensions(&mut self, parent: &Proposal, admit: impl Fn(usize) -> bool) -> Vec<Proposal> {
        let Some(totals) = self.place(&parent.cuts) else { return Vec::new() };
        let pooled = self.likelihoods.of(totals.into_iter().fold(Count::default(), Count::plus));
        let paid: f32 = parent.cuts.iter().map(|cut| cut.price + MORE_PRICE).sum();
        let merit = self.score(totals) - pooled - paid;
        let mut found = Vec::new();
        for (column, rows) in self.sorted.iter().filter(|(column, _)| admit(*column)) {
            let mut offer = |rule, gain: f32, price: f32| {
                let cut = Cut { column: *column, rule, price: price + self.prices[*column] };
                let merit = merit + gain - cut.price;
                found.push(Proposal { cuts: [&parent.cuts[..], &[cut]].concat(), merit });
            };
            if given(rows).len() < rows.len() {
                let missing = self.tally(rows[given(rows).len()..].iter().map(|row| row.1));
                offer(Rule::Given, self.gain(missing, totals), 1.0);
            }
            if !matches!(self.window.columns[*column].source, Source::Number(_)) {
                self.group_symbols(given(rows), parent.cuts.is_empty(), offer);
            } else if let Some(thresholds) = self.thresholds(rows, totals) {
                offer(Rule::Above(thresholds.quantile(0.5)), thresholds.best, thresholds.price());
            }
        }
        rank(&mut found);
        found
    }

    /// Offers the best division of the values in two, and for a first test, a cell for each.
    fn group_symbols(
        &self,
        rows: &[(Code, u16)],
        first: bool,
        mut offer: impl FnMut(Rule, f32, f32),
    ) {
        let runs = rows.chunk_by(|a, b| a.0 == b.0);
        let mut values: Vec<_> =
            runs.map(|run| (run[0].0, self.tally(run.iter().map(|row| row.1)))).collect();
        let is_divided =
            |cell: usize| values.iter().filter(|value| value.1[cell].0 != [0, 0]).nth(1).is_some();
        if !(0..MAX_PARENT_CELLS).any(is_divided) {
            return;
        }
        let all = values.iter().fold(Counts::default(), |all, value| plus(all, value.1));
        if first && values.len() > 2 {
            let apart: f32 = values.iter().map(|value| self.score(value.1)).sum();
            let codes = values.iter().map(|value| value.0).collect();
            offer(Rule::Each(codes), apart - self.score(all), 0.7);
        }
        // Values are ordered by their rate in the cell where they differ most.
        let spread = |cell: usize| {
            let apart: f32 = values.iter().map(|value| self.likelihoods.of(value.1[cell])).sum();
            apart - self.likelihoods.of(all[cell])
        };
        let used = (0..MAX_PARENT_CELLS).filter(|&cell| all[cell].0 != [0, 0]);
        let Some(cell) = used.max_by(|&a, &b| spread(a).total_cmp(&spread(b))) else { return };
        values.sort_by(|a, b| a.1[cell].rate().total_cmp(&b.1[cell].rate()));
        let (mut worst, mut ways, mut best) = (Counts::default(), 0.0, None);
        for size in 1..values.len() {
            worst = plus(worst, values[size - 1].1);
            ways += libm::logf((values.len() + 1 - size) as f32 / size as f32);
            let price = ways + libm::logf((values.len() - 1) as f32 / 2.0);
            let gain = self.gain(worst, all);
            if best.is_none_or(|(_, most, its_price)| gain - price > most - its_price) {
                best = Some((size, gain, price));
            }
        }
        if let Some((size, gain, price)) = best {
            let mut codes: Vec<_> = values[..size].iter().map(|value| value.0).collect();
            codes.sort_unstable();
            // A flag divides one way only, so it must not be offered as two.
            if values.iter().all(|value| value.0 <= 1) {
                codes = vec![0];
            }
            offer(Rule::Among(codes), gain, price);
        }
    }

    /// The gain of a threshold in each gap between the values of a number.
    fn thresholds(&self, rows: &[(Code, u16)], totals: Counts) -> Option<Thresholds> {
        let (rows, missing) = rows.split_at(given(rows).len());
        let all = minus(totals, self.tally(missing.iter().map(|row| row.1)));
        let (mut below, mut gains) = (Counts::default(), [0.0; MAX_PARENT_CELLS]);
        let whole = all.map(|count| self.likelihoods.of(count));
        let (mut gaps, mut gain, mut best) = (Vec::with_capacity(rows.len()), 0.0, f32::MIN);
        for [(code, row), (next, _)] in rows.array_windows() {
            let cell = self.placement[usize::from(*row)];
            if cell != NOWHERE {
                let cell = usize::from(cell);
                below[cell] = below[cell].plus(self.counts[usize::from(*row)]);
                let [low, high] = [below[cell], all[cell].minus(below[cell])];
                let own = self.likelihoods.of(low) + self.likelihoods.of(high) - whole[cell];
                gain += own - std::mem::replace(&mut gains[cell], own);
            }
            if code != next {
                gaps.push((*code, *next, gain));
                best = best.max(gain);
            }
        }
        Thresholds::new(gaps, best)
    }
}

/// Each code with its row, in order.
fn by_value(codes: &[Code]) -> Vec<(Code, u16)> {
    let mut rows: Vec<_> = codes.iter().copied().zip(0..).collect();
    if codes.iter().all(|&code| code <= 1) {
        // Flags, which most features are, need no comparisons.
        let mut next = [0, codes.iter().filter(|&&code| code == 0).count()];
        for (&code, row) in codes.iter().zip(0..) {
            rows[next[code as usize]] = (code, row);
            next[code as usize] += 1;
        }
    } else {
        rows.sort_unstable_by_key(|&(code, row)| u64::from(code) << 16 | u64::from(row));
    }
    rows
}

/// The sorted rows that have a value.
fn given(rows: &[(Code, u16)]) -> &[(Code, u16)] {
    &rows[..rows.partition_point(|row| row.0 != MISSING)]
}

fn plus(a: Counts, b: Counts) -> Counts {
    std::array::from_fn(|cell| a[cell].plus(b[cell]))
}

fn minus(a: Counts, b: Counts) -> Counts {
    std::array::from_fn(|cell| a[cell].minus(b[cell]))
}

fn rank(proposals: &mut [Proposal]) {
    proposals.sort_by(|a, b| b.merit.total_cmp(&a.merit));
}

impl Proposal {
    pub(super) fn price(&self) -> f32 {
        self.cuts.iter().map(|cut| cut.price + MORE_PRICE).sum::<f32>() - MORE_PRICE
    }
}
