//! One action's rate: a mixture of rival views of which situations are alike, each weighted by
//! how well it has predicted.

use goap_cbr::{Decay, Name, Similarity, Situation, Span, Time};
use serde::{Deserialize, Serialize};

use super::cell::{Belief, Cell, Habits, Trial};
use super::relevance::Relevance;
use super::search::Search;
use super::split::{Test, locate};
use super::window::{MAX_ROWS, Window};

const MAX_VIEWS: usize = 7;
/// No view's weight falls below this share, so that it can come back.
const FLOOR: f32 = 0.0001;
/// Views below this weight are left out of estimates: at first, and once the window is mature.
/// By then a view that is right gains weight quickly, and the rest only cost time.
const NEGLIGIBLE: [f32; 2] = [0.004, 0.05];
/// A search drops the views below this weight, likewise.
const WORTH_KEEPING: [f32; 2] = [0.001, 0.01];
const SETTLED: f32 = 0.05;
/// The surprise, in nats, between two searches: at first, and at most.
const FIRST_PATIENCE: f32 = 1.0;
const LAST_PATIENCE: f32 = 1000.0;
/// What each search multiplies it by: at first, and once the window is mature.
const BACKOFF: [f32; 2] = [1.2, 1.6];
/// Failures this much likelier under worse odds than predicted bring the next search forward.
const ALARM: f32 = 400.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Model {
    /// The view that all situations are alike. It also stands in for a view that lacks a feature.
    overall: Cell,
    overall_weight: f32,
    /// The weightiest at the last search first.
    views: Vec<View>,
    window: Window,
    /// Nats since the last search, and how many bring on the next.
    surprise: f32,
    patience: f32,
    alarm: f32,
    searches: u32,
    /// What this model has added to the shared relevance of features.
    vote: Vec<(Name, f32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct View {
    tests: Vec<Test>,
    cells: Vec<Cell>,
    weight: f32,
    /// Minus the log of its prior probability.
    price: f32,
}

impl Model {
    pub(super) fn new(habits: Habits) -> Self {
        Self {
            overall: Cell::new(habits),
            overall_weight: 1.0,
            views: Vec::new(),
            window: Window::default(),
            surprise: 0.0,
            patience: FIRST_PATIENCE,
            alarm: 1.0,
            searches: 0,
            vote: Vec::new(),
        }
    }

    pub(super) fn is_consistent(&self) -> bool {
        self.window.is_consistent()
            && self.views.iter().all(|view| {
                let mut branches = view.tests.iter().map(|test| test.rule.branches());
                let cells = branches.try_fold(1, usize::checked_mul);
                cells == Some(view.cells.len()) && view.cells.len() <= 2 * MAX_ROWS
            })
    }

    pub(super) fn ignore(&mut self, similarity: &Similarity) {
        self.window.columns.retain(|column| !similarity.ignores(column.source.feature()));
        let ignored = |test: &Test| similarity.ignores(test.source.feature());
        for view in self.views.extract_if(.., |view| view.tests.iter().any(ignored)) {
            self.overall_weight += view.weight;
        }
    }

    /// Whether a situation's features can change the estimate.
    pub(super) fn reads_features(&self) -> bool {
        self.views.iter().any(|view| view.weight >= self.negligible())
    }

    #[inline]
    fn negligible(&self) -> f32 {
        self.window.by_maturity(NEGLIGIBLE)
    }

    /// Whether the record leaves little doubt that the situation matters.
    pub(super) fn depends_on_situation(&self) -> bool {
        self.overall_weight < SETTLED
    }

    /// Visits the cells that a situation falls in. Their weights sum to 1.
    #[inline]
    pub(super) fn for_each_cell(
        &self,
        situation: Situation<'_>,
        mut visit: impl FnMut(&[Test], &Cell, f32),
    ) {
        let negligible = self.negligible();
        let counted = || self.views.iter().filter(|view| view.weight >= negligible);
        let mut overall = if self.overall_weight < negligible { 0.0 } else { self.overall_weight };
        let scale = (overall + counted().map(|view| view.weight).sum::<f32>()).recip();
        for view in counted() {
            match locate(&view.tests, situation).and_then(|cell| view.cells.get(cell)) {
                Some(cell) => visit(&view.tests, cell, view.weight * scale),
                None => overall += view.weight,
            }
        }
        if overall > 0.0 {
            visit(&[], &self.overall, overall * scale);
        }
    }

    pub(super) fn belief(
        &self,
        situation: Situation<'_>,
        prior: f32,
        at: Time,
        ageing: Option<(Decay, Span)>,
    ) -> Belief {
        let mut belief = Belief::default();
        self.for_each_cell(situation, |_, cell, weight| {
            belief.add(cell.belief(prior, at, ageing), weight);
        });
        belief
    }

    /// Learns from an attempt, and returns the rate that it had predicted.
    pub(super) fn learn(
        &mut self,
        trial: Trial,
        situation: Situation<'_>,
        habits: Habits,
        similarity: &Similarity,
        relevance: &mut Relevance,
    ) -> f32 {
        let overall = self.overall.learn(trial, habits);
        let mut predicted = 0.0;
        let mut judge = |weight: &mut f32, rate: f32| {
            predicted += *weight * rate;
            *weight *= trial.fit(rate);
            *weight
        };
        let mut total = judge(&mut self.overall_weight, overall);
        for view in &mut self.views {
            let cell = locate(&view.tests, situation).and_then(|cell| view.cells.get_mut(cell));
            total +=
                judge(&mut view.weight, cell.map_or(overall, |cell| cell.learn(trial, habits)));
        }
        for weight in self.weights() {
            *weight = (*weight / total).max(FLOOR);
        }

        if trial.eighths == 0 {
            return predicted;
        }
        if self.window.is_full() {
            let leader = self.views.first().map_or(&[][..], |view| &view.tests);
            self.window.thin(leader);
        }
        self.window.push(trial, situation, similarity);
        if self.search_is_due(trial, predicted) {
            self.search(habits, relevance);
        }
        predicted
    }

    fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.views.iter_mut().map(|view| &mut view.weight).chain([&mut self.overall_weight])
    }

    fn search_is_due(&mut self, trial: Trial, predicted: f32) -> bool {
        self.surprise -= trial.score(predicted);
        let worse = predicted / (4.0 - 3.0 * predicted);
        self.alarm = (self.alarm * trial.fit(worse) / trial.fit(predicted)).max(1.0);
        if self.alarm > ALARM {
            self.alarm = 1.0;
            self.patience = (self.patience / 16.0).max(FIRST_PATIENCE);
        }
        self.surprise >= self.patience && self.window.trials.len() > 1
    }

    /// Replays the window through the leading view and through newly proposed ones, and keeps
    /// those that would have predicted it best.
    fn search(&mut self, habits: Habits, relevance: &mut Relevance) {
        self.searches = self.searches.wrapping_add(1);
        self.surprise = 0.0;
        self.patience = (self.patience * self.window.by_maturity(BACKOFF)).min(LAST_PATIENCE);
        relevance.withdraw(&mut self.vote);

        let window = &self.window;
        let search = Search::new(window, |source| relevance.of(source.feature()));
        let proposals = search.propose(self.searches as usize, MAX_VIEWS);
        let merit = proposals.first().map_or(f32::MIN, |best| best.merit);
        let mut old = std::mem::take(&mut self.views);
        old.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let mut rivals: Vec<(Vec<Test>, f32)> = Vec::new();
        let proposed = proposals.into_iter().map(|proposal| {
            let price = proposal.price();
            let tests = proposal.cuts.into_iter().map(|cut| Test {
                source: window.columns[cut.column].source.clone(),
                rule: cut.rule,
            });
            (tests.collect(), price)
        });
        for (tests, price) in proposed.chain(old.first().map(|v| (v.tests.clone(), v.price))) {
            if rivals.iter().all(|(other, _)| *other != tests) {
                rivals.push((tests, price));
            }
        }

        let mut overall = Cell::new(habits);
        let baseline: Vec<f32> =
            window.trials.iter().map(|&trial| trial.fit(overall.learn(trial, habits))).collect();
        for (tests, price) in rivals {
            let columns = tests.iter().map(|test| Some((window.column(&test.source)?, &test.rule)));
            let Some(columns) = columns.collect::<Option<Vec<_>>>() else { continue };
            let placement = window.place(columns);
            let mut cells =
                vec![Cell::new(habits); tests.iter().map(|t| t.rule.branches()).product()];
            let mut lead = 0.0;
            for ((&trial, &cell), baseline) in window.trials.iter().zip(&placement).zip(&baseline) {
                if let Some(cell) = cells.get_mut(usize::from(cell)) {
                    lead += libm::logf(trial.fit(cell.learn(trial, habits)) / baseline);
                }
            }
            // A view that stays keeps its cells, which have seen more than the window holds.
            if let Some(same) = old.iter_mut().find(|view| view.tests == tests) {
                cells = std::mem::take(&mut same.cells);
            }
            self.views.push(View { tests, cells, weight: lead - price, price });
        }
        self.settle_weights(merit);
        for view in &self.views {
            self.vote
                .extend(view.tests.iter().map(|test| (test.source.feature().clone(), view.weight)));
        }
        relevance.deposit(&self.vote);
    }

    /// Turns the views' leads over the overall rate, in nats, into weights. `merit` is the lead of
    /// the best split if the order of attempts is ignored.
    fn settle_weights(&mut self, merit: f32) {
        self.views.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.views.truncate(MAX_VIEWS);
        let best = self.views.first().map_or(0.0, |view| view.weight);
        // Thinning leaves a shunned situation's failures bunched at the start of the window, where
        // they look like a fault since mended. So a replay overturns the record only as far as the
        // plain counts agree.
        let odds = self.overall_weight / (1.0 - self.overall_weight).max(FLOOR);
        let limit = best + libm::logf(odds).max(-merit);
        self.overall_weight = if self.window.thinned { limit.min(0.0) } else { 0.0 };
        let top = best.max(self.overall_weight);
        self.weights().for_each(|weight| *weight = libm::expf(*weight - top));
        let least = self.window.by_maturity(WORTH_KEEPING);
        self.views.retain(|view| view.weight > least);
        let total: f32 = self.weights().map(|weight| *weight).sum();
        self.weights().for_each(|weight| *weight = (*weight / total).max(FLOOR));
    }
}
