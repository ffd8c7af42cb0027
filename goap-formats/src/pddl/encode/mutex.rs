//! Groups of atoms of which at most one is ever true.
//!
//! Candidates grow as in Helmert's "Concise finite-domain representations for PDDL planning
//! tasks" (2009): when an action adds to a group without deleting from it, what it deletes is
//! tried as part of the group. Here each candidate is about particular objects and is proved on
//! the ground actions, so a group may hold for some objects and not for others.

use std::cmp::Reverse;

use foldhash::HashSet;

use crate::pddl::{
    ground::{AtomId, Ground, Logic, Operator, Write},
    lifted::{Map, Object, Set},
};

/// The most candidates tried from one family.
const MAX_CANDIDATES: usize = 256;
/// The search ends after this much work, plus as much for each write of the task.
const WORK: (usize, usize) = (2_000_000, 100);

/// The atoms of one predicate that agree outside some positions, such as `(at truck *)`.
struct Family {
    symbol: u32,
    /// The positions that vary.
    counted: u32,
    /// Identifies the objects at the other positions, whatever their order.
    subject: usize,
    atoms: Vec<AtomId>,
}

/// The groups, and for each atom those that it is in.
#[derive(Debug, Default)]
pub struct Mutexes {
    pub groups: Vec<Vec<AtomId>>,
    pub groups_of: Vec<Vec<usize>>,
}

enum Finding {
    Proved,
    Refuted,
    /// It could only hold together with one of these atoms.
    Lacks(Vec<AtomId>),
}

struct Search<'a> {
    ground: &'a Ground,
    families: Vec<Family>,
    families_of: Vec<Vec<usize>>,
    adders: Vec<Vec<(&'a Operator, &'a Write)>>,
    is_member: Vec<bool>,
    work_left: usize,
}

impl Mutexes {
    /// Looks among the atoms that `varies` accepts.
    pub fn find(ground: &Ground, varies: impl Fn(AtomId) -> bool) -> Self {
        let mut search = Search::new(ground, varies);
        let mut seen = HashSet::default();
        let mut groups = Map::default();
        let mut seeds: Vec<_> = (0..search.families.len()).collect();
        // Large families first, in case the work runs out.
        seeds.sort_by_key(|&seed| Reverse(search.families[seed].atoms.len()));
        for seed in seeds {
            let mut candidates = vec![vec![seed]];
            for _ in 0..MAX_CANDIDATES {
                let Some(candidate) = candidates.pop().filter(|_| search.work_left > 0) else {
                    break;
                };
                let families = || candidate.iter().map(|&family| &search.families[family]);
                let counted = families().map(|family| family.counted).max();
                let mut atoms: Vec<_> = families().flat_map(|it| &it.atoms).copied().collect();
                match search.check(&atoms) {
                    Finding::Proved if atoms.len() > 1 => {
                        atoms.sort_unstable();
                        groups.entry(atoms).or_insert(counted);
                    }
                    Finding::Lacks(deleted) => candidates.extend(
                        search.grown(&candidate, &deleted).filter(|new| seen.insert(new.clone())),
                    ),
                    _ => {}
                }
            }
        }
        // Among equals, "where is x" makes a better variable than "what is at y".
        groups.sort_by(|_, one, _, other| other.cmp(one));
        let groups: Vec<_> = groups.into_keys().collect();
        let mut groups_of = vec![Vec::new(); ground.atoms.len()];
        for (group, atoms) in groups.iter().enumerate() {
            for &atom in atoms {
                groups_of[atom].push(group);
            }
        }
        Self { groups, groups_of }
    }

    pub fn of(&self, atom: AtomId) -> &[usize] {
        self.groups_of.get(atom).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Search<'a> {
    fn new(ground: &'a Ground, varies: impl Fn(AtomId) -> bool) -> Self {
        let count = ground.atoms.len();
        let (mut families, mut families_of) = (Vec::new(), vec![Vec::new(); count]);
        let (mut patterns, mut subjects) = (Set::<Vec<u32>>::default(), Set::default());
        let mut pattern = Vec::new();
        for (atom, key) in ground.atoms.keys().enumerate().filter(|(atom, _)| varies(*atom)) {
            // At most two of the last five positions vary.
            let arity = key.len() - 1;
            for counted in (0..1_u32 << arity.min(5)).filter(|mask| mask.count_ones() <= 2) {
                pattern.clear();
                pattern.extend(key);
                for bit in (0..arity.min(5)).filter(|bit| counted >> bit & 1 == 1) {
                    pattern[1 + arity.saturating_sub(5) + bit] = Object::MAX;
                }
                let family = patterns.get_index_of(&pattern).unwrap_or_else(|| {
                    let mut subject = pattern[1..].to_vec();
                    subject.retain(|&object| object != Object::MAX);
                    subject.sort_unstable();
                    let subject = subjects.insert_full(subject).0;
                    families.push(Family { symbol: key[0], counted, subject, atoms: Vec::new() });
                    patterns.insert_full(pattern.clone()).0
                });
                families[family].atoms.push(atom);
                families_of[atom].push(family);
            }
        }
        let mut adders = vec![Vec::new(); count];
        let mut work_left = WORK.0;
        for operator in &ground.operators {
            operator.adds().for_each(|write| adders[write.atom].push((operator, write)));
            work_left += WORK.1 * operator.writes.len();
        }
        Self { ground, families, families_of, adders, is_member: vec![false; count], work_left }
    }

    /// The candidate with one more family about the same objects, for each that has a given atom.
    fn grown(&self, candidate: &[usize], atoms: &[AtomId]) -> impl Iterator<Item = Vec<usize>> {
        let fits = move |&&family: &&usize| {
            let new = &self.families[family];
            (candidate.iter().map(|&old| &self.families[old]))
                .all(|old| old.subject == new.subject && old.symbol != new.symbol)
        };
        atoms.iter().flat_map(|&atom| &self.families_of[atom]).filter(fits).map(move |&family| {
            let mut grown = [candidate, &[family]].concat();
            grown.sort_unstable();
            grown
        })
    }

    fn check(&mut self, atoms: &[AtomId]) -> Finding {
        let mut work = atoms.len();
        let mut finding = Finding::Refuted;
        if atoms.iter().filter(|&&atom| atom < self.ground.initial).count() <= 1 {
            self.mark(atoms, true);
            finding = Finding::Proved;
            for &(operator, add) in atoms.iter().flat_map(|&atom| &self.adders[atom]) {
                work += operator.writes.len();
                match self.check_add(operator, add, atoms.len()) {
                    _ if work > self.work_left => finding = Finding::Lacks(Vec::new()),
                    Finding::Proved => {}
                    // Go on: a larger group may show that this action can never run.
                    Finding::Refuted => finding = Finding::Refuted,
                    lacks @ Finding::Lacks(_) => finding = lacks,
                }
                if matches!(finding, Finding::Lacks(_)) {
                    break;
                }
            }
            self.mark(atoms, false);
        }
        self.work_left = self.work_left.saturating_sub(work);
        finding
    }

    fn mark(&mut self, atoms: &[AtomId], is_member: bool) {
        for &atom in atoms {
            self.is_member[atom] = is_member;
        }
    }

    /// Whether the add leaves at most one member true, if at most one was.
    fn check_add(&self, operator: &Operator, add: &Write, size: usize) -> Finding {
        let is_member = |atom: &AtomId| self.is_member[*atom];
        let required = operator.precondition.required().chain(add.when.required());
        let held = required.clone().find(is_member);
        let needs_another = |condition: &Logic| {
            held.is_some() && condition.required().filter(is_member).any(|it| Some(it) != held)
        };
        if needs_another(&operator.precondition) || needs_another(&add.when) {
            return Finding::Proved;
        }
        let is_deleted = |atom: &AtomId| {
            operator.deletes(*atom).is_some_and(|when| {
                when.conjuncts().iter().all(|part| add.when.conjuncts().contains(part))
            })
        };
        let clears_the_rest = || {
            let deletes = operator.writes.iter().filter(|write| !write.value);
            let others = deletes.map(|write| write.atom).filter(|&atom| atom != add.atom);
            others.filter(is_member).filter(is_deleted).count() == size - 1
        };
        if !(held.is_some_and(|held| held == add.atom || is_deleted(&held)) || clears_the_rest()) {
            return match held {
                Some(_) => Finding::Refuted,
                None => Finding::Lacks(required.filter(is_deleted).collect()),
            };
        }
        let mut rivals = operator.adds().filter(|it| it.atom != add.atom && is_member(&it.atom));
        let is_excluded = |rival: &Write| {
            let mut literals = rival.when.conjuncts().iter().filter_map(Logic::literal);
            needs_another(&rival.when)
                || literals.any(|(atom, value)| add.when.demands(atom) == Some(!value))
        };
        if rivals.all(is_excluded) { Finding::Proved } else { Finding::Refuted }
    }
}
