//! How recording, enriching and memory scale with the number of cases.
//!
//! There are 64 actions and 8 features, and each case has two attempts. `textbook` as an argument
//! measures that preset.

use std::hint::black_box;

use goap_cbr::{Attempt, CaseRef, Context, Name, Time};
use goap_core::{Action, Domain, Planner};
use goap_enrich::{Enrichment, Learner, Query, Settings};
use goap_games::measure::{median, timed};
use goap_games::{Family, Pricing};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const ACTIONS: usize = 64;
const FEATURES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];
const SIZES: [usize; 3] = [1000, 100_000, 1_000_000];

/// A case as a plain scan would keep it.
struct Row {
    values: [f32; 8],
    attempts: [(usize, bool); 2],
}

impl Row {
    /// Each action is hindered by one feature. Discrete features are flags.
    fn draw(rng: &mut Pcg64Mcg, discrete: bool) -> Self {
        let values =
            [(); 8].map(|()| if discrete { rng.random::<f32>().round() } else { rng.random() });
        let attempts = [(); 2].map(|()| {
            let action = rng.random_range(0..ACTIONS);
            (action, rng.random_bool(if values[action % 8] > 0.7 { 0.4 } else { 0.95 }))
        });
        Self { values, attempts }
    }

    fn context(&self, discrete: bool) -> Context {
        let features = FEATURES.into_iter().zip(self.values);
        if discrete {
            features.map(|(name, x)| (name, x > 0.5)).collect()
        } else {
            features.collect()
        }
    }
}

/// The textbook multipliers, by one pass over packed rows.
fn scan(rows: &[Row], query: &Row, discrete: bool) -> [f64; ACTIONS] {
    let per_unit = if discrete { 1.0 } else { 3.0_f32.sqrt() };
    let mut sums = [(0.0, 0.0); ACTIONS];
    for row in rows {
        let likeness =
            |i: usize| (1.0 - per_unit * (row.values[i] - query.values[i]).abs()).max(0.0);
        let weight = f64::from((0..8).map(likeness).sum::<f32>());
        for (action, won) in row.attempts {
            sums[action] = (sums[action].0 + weight * f64::from(won), sums[action].1 + weight);
        }
    }
    sums.map(|(wins, tries)| (tries / wins).min(10.0))
}

fn measure(settings: &Settings, discrete: bool) {
    let names: Vec<Name> = (0..ACTIONS).map(|action| format!("act{action}").into()).collect();
    let actions = names.iter().map(|name| Action::new(name.as_str()).sets("done", true));
    let domain =
        actions.fold(Domain::builder().fact("done", false), goap_core::DomainBuilder::action);
    let domain = domain.build().expect("the domain is valid");
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let rows: Vec<_> = (0..SIZES[2]).map(|_| Row::draw(&mut rng, discrete)).collect();
    let queries: Vec<_> = (0..100).map(|_| Row::draw(&mut rng, discrete)).collect();
    let contexts: Vec<_> = queries.iter().map(|query| query.context(discrete)).collect();
    let mut learner = Learner::new(settings.clone()).expect("the settings are valid");
    let mut enrichment = Enrichment::new(&domain);
    let (mut done, mut bytes, mut first) = (0, 0, None);

    for size in SIZES {
        let mut recording = 0.0;
        for (batch, start) in rows[done..size].chunks(1000).zip((done as u64..).step_by(1000)) {
            let unpack = |row: &Row| {
                (row.context(discrete), row.attempts.map(|(a, won)| Attempt::new(&names[a], won)))
            };
            let cases: Vec<_> = batch.iter().map(unpack).collect();
            let mut record = || {
                for ((context, attempts), tick) in cases.iter().zip(start..) {
                    learner.record(CaseRef::new(Time::from_ticks(tick), context, attempts));
                }
            };
            bytes +=
                allocation_counter::measure(|| recording += timed(&mut record).1).bytes_current;
        }
        let recording = recording / (size - std::mem::replace(&mut done, size)) as f64;
        let now = Time::from_ticks(size as u64);
        let enrich =
            |context| timed(|| _ = black_box(learner.enrich(&mut enrichment, context, now))).1;
        let enriching = median(contexts.iter().map(enrich));

        let (mut scans, mut error) = (Vec::new(), 0.0);
        for (query, context) in queries.iter().zip(&contexts).take(10) {
            let (scanned, time) = timed(|| scan(&rows[..size], query, discrete));
            scans.push(time);
            for (action, name) in names.iter().enumerate() {
                let truth = if query.values[action % 8] > 0.7 { 1.0 / 0.4 } else { 1.0 / 0.95 };
                let exact = if *settings == textbook() { scanned[action] } else { truth };
                let found = learner.estimate(Query::new(name, context, now)).multiplier;
                error += 100.0 * (found / exact - 1.0).abs() / (10 * ACTIONS) as f64;
            }
        }
        println!(
            "{:<11}{size:>9}{recording:>11.2}{enriching:>11.1}{:>10.2}×{:>10.0}×{:>12}{error:>8.1}%",
            if discrete { "discrete" } else { "continuous" },
            enriching / *first.get_or_insert(enriching),
            median(scans) / enriching,
            bytes / size as i64,
        );
    }
}

/// Enriching for an agent whose context and evidence have not changed, against one small plan.
fn unchanged() {
    let game = Family::Soldiers.game(1, 0);
    let domain = game.domain(Pricing::Fixed);
    let (goal, states) =
        (domain.goal(game.goal_condition()).expect("the goal is valid"), game.states(&domain));
    let (mut learner, context) = (Learner::default(), Context::new().with("night", true));
    let attempts: Vec<_> =
        domain.actions().map(|action| Attempt::new(action.name(), true)).collect();
    learner.record(CaseRef::new(Time::default(), &context, &attempts));
    let (mut enrichment, mut planner) = (Enrichment::new(&domain), Planner::new());
    let ratios = (0..101).map(|tick| {
        let ((), enriching) = timed(|| {
            for _ in &states {
                black_box(learner.enrich(
                    black_box(&mut enrichment),
                    &context,
                    Time::from_ticks(tick),
                ));
            }
        });
        let ((), planning) = timed(|| {
            for state in &states {
                black_box(
                    planner.plan(goal.query(state).multipliers(enrichment.multipliers())).is_ok(),
                );
            }
        });
        enriching / planning
    });
    println!("unchanged inputs add {:.1}% to the smallest soldier's plan", 100.0 * median(ratios));
}

fn adaptive() -> Settings {
    Settings { max_cases: usize::MAX, ..Settings::default() }
}

fn textbook() -> Settings {
    Settings { max_cases: usize::MAX, ..Settings::textbook() }
}

fn main() {
    let settings =
        if std::env::args().any(|word| word == "textbook") { textbook() } else { adaptive() };
    println!(
        "contexts       cases  record µs  enrich µs   vs 1,000    vs scan  bytes/case    error"
    );
    for discrete in [true, false] {
        measure(&settings, discrete);
    }
    unchanged();
}
