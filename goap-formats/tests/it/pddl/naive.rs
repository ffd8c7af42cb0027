//! Random tasks, and what they mean, worked out with nothing from the product.
//!
//! There are three objects, and each predicate takes one. Variables 0 and 1 are an action's
//! parameters, 2 is quantified, and the terms 3 to 5 are the objects themselves.

use rand::Rng;

pub const PREDICATES: usize = 4;
/// No effect changes the last predicate.
const CHANGING: usize = PREDICATES - 1;
const TERMS: [&str; 6] = ["?x", "?y", "?z", "a", "b", "c"];

type Binding = [usize; 6];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct World {
    pub atoms: [[bool; 3]; PREDICATES],
    pub level: Option<i32>,
}

pub fn atom_text(predicate: usize, term: usize) -> String {
    format!("(p{predicate} {})", TERMS[term])
}

pub enum Test {
    Atom(usize, usize),
    Same(usize, usize),
    /// `level < bound`, or its negation. Neither holds while the level is undefined.
    Below(i32, bool),
    Not(Box<Test>),
    And(Vec<Test>),
    Or(Vec<Test>),
    Forall(Box<Test>),
    Exists(Box<Test>),
}

enum Effect {
    Set(usize, usize, bool),
    Assign(i32),
    Raise,
    When(Test, Vec<Effect>),
    Forall(Vec<Effect>),
}

pub struct Action {
    /// Two for a durative action.
    phases: Vec<(Test, Vec<Effect>)>,
    duration: u32,
}

fn term(rng: &mut impl Rng, variables: usize) -> usize {
    if variables > 0 && rng.random_bool(0.85) {
        rng.random_range(0..variables)
    } else {
        rng.random_range(3..6)
    }
}

fn listed<T>(head: &str, parts: &[T], text: fn(&T) -> String) -> String {
    format!("({head} {})", parts.iter().map(text).collect::<Vec<_>>().join(" "))
}

fn with(mut binding: Binding, object: usize) -> Binding {
    binding[2] = object;
    binding
}

impl Test {
    /// `numeric` is false under a negation, where a comparison is written by its own sign.
    pub fn random(rng: &mut impl Rng, variables: usize, depth: u32, numeric: bool) -> Self {
        let deeper = |rng: &mut _, variables| Self::random(rng, variables, depth - 1, numeric);
        match rng.random_range(0..if depth == 0 { 7 } else { 14 }) {
            5 if numeric => Self::Below(rng.random_range(1..3), rng.random()),
            6 => Self::Same(term(rng, variables), term(rng, variables)),
            7..=9 => Self::Not(Self::random(rng, variables, depth - 1, false).into()),
            10 => Self::And(vec![deeper(rng, variables), deeper(rng, variables)]),
            11 => Self::Or(vec![deeper(rng, variables), deeper(rng, variables)]),
            12 if variables == 2 => Self::Forall(deeper(rng, 3).into()),
            13 if variables == 2 => Self::Exists(deeper(rng, 3).into()),
            _ => Self::Atom(rng.random_range(0..PREDICATES), term(rng, variables)),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Atom(predicate, term) => atom_text(*predicate, *term),
            Self::Same(left, right) => format!("(= {} {})", TERMS[*left], TERMS[*right]),
            Self::Below(bound, true) => format!("(> {bound} (level))"),
            Self::Below(bound, false) => format!("(not (< (level) {bound}))"),
            Self::Not(test) => format!("(not {})", test.text()),
            Self::And(tests) => listed("and", tests, Self::text),
            Self::Or(tests) => listed("or", tests, Self::text),
            Self::Forall(test) => format!("(forall (?z) {})", test.text()),
            Self::Exists(test) => format!("(exists (?z) {})", test.text()),
        }
    }

    pub fn holds(&self, world: &World, binding: Binding) -> bool {
        match self {
            Self::Atom(predicate, term) => world.atoms[*predicate][binding[*term]],
            Self::Same(left, right) => binding[*left] == binding[*right],
            Self::Below(bound, sign) => world.level.is_some_and(|level| (level < *bound) == *sign),
            Self::Not(test) => !test.holds(world, binding),
            Self::And(tests) => tests.iter().all(|test| test.holds(world, binding)),
            Self::Or(tests) => tests.iter().any(|test| test.holds(world, binding)),
            Self::Forall(test) => (0..3).all(|object| test.holds(world, with(binding, object))),
            Self::Exists(test) => (0..3).any(|object| test.holds(world, with(binding, object))),
        }
    }
}

impl Effect {
    fn random(rng: &mut impl Rng, variables: usize) -> Self {
        match rng.random_range(0..6) {
            0 => Self::When(
                Test::random(rng, variables, 1, true),
                vec![Self::random(rng, variables)],
            ),
            1 => {
                let (predicate, from) = (rng.random_range(0..CHANGING), term(rng, variables));
                let to = Self::Set(rng.random_range(0..CHANGING), term(rng, variables), true);
                Self::When(Test::Atom(predicate, from), vec![Self::Set(predicate, from, false), to])
            }
            2 => Self::Forall(vec![Self::random(rng, 3)]),
            _ => {
                Self::Set(rng.random_range(0..CHANGING), term(rng, variables), rng.random_bool(0.3))
            }
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Set(predicate, term, true) => atom_text(*predicate, *term),
            Self::Set(predicate, term, false) => format!("(not {})", atom_text(*predicate, *term)),
            Self::Assign(level) => format!("(assign (level) {level})"),
            Self::Raise => "(increase (level) 1)".into(),
            Self::When(test, effects) => {
                format!("(when {} {})", test.text(), listed("and", effects, Self::text))
            }
            Self::Forall(effects) => {
                format!("(forall (?z) {})", listed("and", effects, Self::text))
            }
        }
    }

    /// Applies only the deletes, or only the rest.
    fn apply(&self, before: &World, after: &mut World, binding: Binding, deletes: bool) {
        let mut all = |effects: &[Self], binding| {
            for effect in effects {
                effect.apply(before, after, binding, deletes);
            }
        };
        match self {
            Self::When(test, effects) if test.holds(before, binding) => all(effects, binding),
            Self::Forall(effects) => (0..3).for_each(|object| all(effects, with(binding, object))),
            Self::Set(predicate, term, value) if *value != deletes => {
                after.atoms[*predicate][binding[*term]] = *value;
            }
            Self::Assign(level) => after.level = Some(*level),
            Self::Raise => after.level = before.level.map(|level| level + 1),
            _ => {}
        }
    }
}

impl Action {
    /// Most move a token from one atom to another, which is what gives rise to mutexes.
    pub fn random(rng: &mut impl Rng) -> Self {
        let count = if rng.random_bool(0.3) { 2 } else { 1 };
        let mut phases: Vec<_> = (0..count).map(|_| (Vec::new(), Vec::new())).collect();
        let from = rng.random_range(0..CHANGING);
        let to = if rng.random() { from } else { rng.random_range(0..CHANGING) };
        if rng.random_bool(0.8) {
            phases[0].0.push(Test::Atom(from, 0));
            phases[0].1.push(Effect::Set(from, 0, false));
            phases[count - 1].1.push(Effect::Set(to, usize::from(rng.random_bool(0.7)), true));
        }
        for (tests, effects) in &mut phases {
            tests.extend(rng.random_bool(0.6).then(|| Test::random(rng, 2, 2, true)));
            for _ in 0..2 {
                effects.extend(rng.random_bool(0.25).then(|| Effect::random(rng, 2)));
            }
            match rng.random_range(0..10) {
                0 => effects.push(Effect::Assign(rng.random_range(0..3))),
                1 => {
                    tests.push(Test::Below(2, true));
                    effects.push(Effect::Raise);
                }
                _ => {}
            }
        }
        let phases =
            phases.into_iter().map(|(tests, effects)| (Test::And(tests), effects)).collect();
        Self { phases, duration: if count == 2 { rng.random_range(0..4) } else { 1 } }
    }

    pub fn text(&self, name: &str) -> String {
        let texts =
            |(test, effects): &(Test, Vec<_>)| (test.text(), listed("and", effects, Effect::text));
        match &self.phases.iter().map(texts).collect::<Vec<_>>()[..] {
            [(test, effect), (later_test, later_effect)] => format!(
                "(:durative-action {name} :parameters (?x ?y) :duration (= ?duration {})
                   :condition (and (at start {test}) (over all {later_test}))
                   :effect (and (at end {later_effect}) (at start {effect})))\n",
                self.duration
            ),
            one => format!(
                "(:action {name} :parameters (?x ?y) :precondition {} :effect {})\n",
                one[0].0, one[0].1
            ),
        }
    }

    /// The world after the action and its cost, if it can run.
    pub fn run(&self, mut world: World, x: usize, y: usize) -> Option<(World, u32)> {
        let binding = [x, y, 0, 0, 1, 2];
        for (test, effects) in &self.phases {
            let before = test.holds(&world, binding).then_some(world)?;
            for deletes in [true, false] {
                for effect in effects {
                    effect.apply(&before, &mut world, binding, deletes);
                }
            }
        }
        Some((world, self.duration))
    }
}
