//! The translation, and sensing, agree with a naive interpreter.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use goap_core::{Answer, State, Value};
use goap_formats::pddl::{Compiled, Validation};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::{
    compile,
    naive::{Action, PREDICATES, Test, World, atom_text},
};

const OBJECTS: [&str; 3] = ["a", "b", "c"];

struct Case {
    actions: Vec<Action>,
    goal: Test,
    start: World,
}

fn readings(world: &World) -> Vec<(String, Value<'static>)> {
    let atoms = (0..PREDICATES * 3).map(|at| (at / 3, at % 3));
    (atoms.map(|(it, object)| (atom_text(it, object + 3), world.atoms[it][object].into())))
        .chain([("(level)".into(), world.level.into())])
        .collect()
}

/// Tells only what differs, as a sensor would.
fn sense(compiled: &mut Compiled, state: &mut State, from: &World, to: &World) -> bool {
    let (old, mut new) = (readings(from), readings(to));
    new.retain(|reading| !old.contains(reading));
    compiled.sense(state, new.iter().map(|(name, value)| (name.as_str(), value.clone()))).unwrap()
}

impl Case {
    fn random(rng: &mut Pcg64) -> Self {
        let mut atoms = [[false; 3]; PREDICATES];
        for _ in 0..rng.random_range(1..6) {
            atoms[rng.random_range(0..PREDICATES)][rng.random_range(0..3)] = true;
        }
        Self {
            actions: (0..rng.random_range(2..5)).map(|_| Action::random(rng)).collect(),
            goal: Test::And(vec![Test::random(rng, 0, 1, true), Test::Atom(0, 3)]),
            start: World { atoms, level: rng.random_bool(0.7).then_some(0) },
        }
    }

    fn texts(&self) -> [String; 2] {
        let mut domain = "(:constants a b c) (:predicates (p0 ?x) (p1 ?x) (p2 ?x) (p3 ?x))
            (:functions (level))\n"
            .to_owned();
        domain.extend(self.actions.iter().enumerate().map(|(at, it)| it.text(&format!("do{at}"))));
        let init = readings(&self.start).into_iter().filter_map(|(name, value)| match value {
            Value::Number(level) => Some(format!("(= {name} {level})")),
            _ => (value == true.into()).then_some(name),
        });
        [domain, format!("(:init {}) (:goal {})", init.collect::<String>(), self.goal.text())]
    }

    fn steps(&self, world: World) -> impl Iterator<Item = (String, Option<(World, u32)>)> {
        self.actions.iter().enumerate().flat_map(move |(at, action)| {
            (0..9).map(move |pair| {
                let (x, y) = (pair / 3, pair % 3);
                (format!("(do{at} {} {})", OBJECTS[x], OBJECTS[y]), action.run(world, x, y))
            })
        })
    }

    fn is_goal(&self, world: &World) -> bool {
        self.goal.holds(world, [0, 0, 0, 0, 1, 2])
    }

    fn cheapest(&self, start: World) -> Option<f64> {
        let (mut open, mut closed) = (BinaryHeap::from([(Reverse(0), start)]), BTreeSet::new());
        while let Some((Reverse(cost), world)) = open.pop() {
            if self.is_goal(&world) {
                return Some(cost.into());
            }
            if closed.insert(world) {
                let next = self.steps(world).filter_map(|(_, next)| next);
                open.extend(next.map(|(world, step)| (Reverse(cost + step), world)));
            }
        }
        None
    }

    /// Every action must do in the state just what it does in the world.
    fn compare(&self, compiled: &Compiled, state: &State, world: World) {
        let problem = compiled.problem();
        assert_eq!(problem.goal.is_met(state), self.is_goal(&world));
        for (name, expected) in self.steps(world) {
            match (problem.domain.action(&name).ok().filter(|it| it.can_run(state)), expected) {
                (None, None) => {}
                (None, Some((next, _))) => assert_eq!(next, world, "{name} is missing"),
                (Some(_), None) => panic!("{name} should not run in {world:?}"),
                (Some(action), Some((next, cost))) => {
                    let (mut applied, mut sensed) = (state.clone(), state.clone());
                    action.apply(state, &mut applied).unwrap();
                    assert!(!sense(&mut compiled.clone(), &mut sensed, &world, &next), "{name}");
                    assert_eq!((applied, action.cost()), (sensed, cost.into()), "{name}");
                }
            }
        }
    }
}

/// Prints the case if a check fails.
struct Witness(String);

impl Drop for Witness {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

#[test]
fn plans_and_steps_are_right_whatever_is_sensed() {
    let (mut recompiled, mut kept, mut solved, mut with_variables) = (0, 0, 0, 0);
    for seed in 0..600 {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let case = Case::random(rng);
        let [domain, problem] = case.texts();
        let _witness = Witness(format!("seed {seed}\n{domain}\n{problem}"));
        let mut compiled = compile(&domain, &problem);
        let (mut state, mut world) = (compiled.problem().start.clone(), case.start);
        with_variables += usize::from(state.iter().any(|(_, it)| matches!(it, Value::Symbol(_))));
        for round in 0..8 {
            case.compare(&compiled, &state, world);
            let answer = compiled.problem().goal.plan(&state).unwrap();
            assert!(!matches!(answer, Answer::Limit(_)));
            assert_eq!(answer.cost(), case.cheapest(world), "round {round}, {world:?}");
            if let Some(plan) = answer.plan().filter(|_| round == 0) {
                let steps = plan.actions().map(|id| state.domain().get(id).unwrap().name());
                let valid = Validation::Valid { cost: plan.cost(), length: plan.actions().count() };
                assert_eq!(compiled.task().validate(&steps.collect::<String>()).unwrap(), valid);
                solved += 1;
            }

            let successors: Vec<_> = case.steps(world).filter_map(|(_, next)| next).collect();
            let mut next = successors.choose(rng).map_or(world, |(next, _)| *next);
            match rng.random_range(0..6) {
                0..3 => next.atoms[rng.random_range(0..PREDICATES)][rng.random_range(0..3)] ^= true,
                3 => next.level = rng.random_bool(0.7).then(|| rng.random_range(0..3)),
                _ => {}
            }
            let is_new = sense(&mut compiled, &mut state, &world, &next);
            *if is_new { &mut recompiled } else { &mut kept } += 1;
            world = next;
        }
    }
    assert!([recompiled, kept, solved, with_variables].iter().all(|&count| count > 50));
}
