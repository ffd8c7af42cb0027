//! Grounding by reachability: only the actions that could run if nothing were ever deleted.

mod budget;
mod instance;
mod join;
mod logic;
mod quantity;

pub use budget::Budget;
use foldhash::HashMap;
use goap_core::DomainBuilder;
pub use logic::{AtomId, Bound, Logic};
pub use quantity::{Quantity, compares, rounded};

use self::{
    instance::Instantiator,
    join::{Body, Join, Relations, Run},
};
use super::{
    lifted::{Lifted, Object, World},
    syntax::Parsed,
};

const MAX_ACTIONS: usize = DomainBuilder::MAX_SIZE;

pub struct Ground {
    /// Every atom and fluent mentioned. The first `initial` are the state grounded from.
    pub atoms: World,
    pub initial: usize,
    pub operators: Vec<Operator>,
    /// All must hold.
    pub goal: Vec<Logic>,
}

pub struct Operator {
    pub schema: usize,
    pub arguments: Box<[Object]>,
    pub precondition: Logic,
    /// Sorted by atom: at most a delete and then an add, which wins.
    pub writes: Vec<Write>,
    pub changes: Vec<Change>,
    pub cost: f64,
    pub extra_costs: Vec<(Logic, f64)>,
}

#[derive(Clone)]
pub struct Write {
    pub atom: AtomId,
    pub value: bool,
    pub when: Logic,
}

pub struct Change {
    pub fluent: AtomId,
    pub assigns: bool,
    pub amount: Quantity,
    pub when: Logic,
}

impl Operator {
    fn new(schema: usize, arguments: &[Object]) -> Self {
        Self {
            schema,
            arguments: arguments.into(),
            precondition: Logic::TRUE,
            writes: Vec::new(),
            changes: Vec::new(),
            cost: 0.0,
            extra_costs: Vec::new(),
        }
    }

    pub fn name(&self, lifted: &Lifted) -> String {
        lifted.names.spell(&lifted.schemas.keys()[self.schema], &self.arguments)
    }

    pub fn adds(&self) -> impl Iterator<Item = &Write> {
        self.writes.iter().filter(|write| write.value)
    }

    /// The condition under which it deletes the atom, if it may.
    pub fn deletes(&self, atom: AtomId) -> Option<&Logic> {
        let write = self.writes.get(self.writes.partition_point(|write| write.atom < atom))?;
        (write.atom == atom && !write.value).then_some(&write.when)
    }
}

impl Write {
    /// When the atom is true after this write, given when it was before.
    fn after(self, before: Logic) -> Logic {
        if self.value { before.or(self.when) } else { before.and(!self.when) }
    }
}

/// An operator, or one of its writes, whose condition waits for an atom.
type Waiter = (usize, Option<usize>);

struct Exploration<'a> {
    lifted: &'a Lifted,
    instantiator: Instantiator<'a>,
    relations: Relations,
    operators: Vec<Operator>,
    enabled: Vec<bool>,
    reached: Vec<bool>,
    queue: Vec<AtomId>,
    waiting: HashMap<AtomId, Vec<Waiter>>,
    binding: Vec<Object>,
    found: Vec<Object>,
}

pub fn ground(lifted: &Lifted, world: World) -> Parsed<Ground> {
    let initial = world.len();
    let is_static = |symbol: u32| lifted.names.symbol(symbol).is_static;
    let mut counts = vec![0; lifted.names.symbols.len()];
    world.keys().for_each(|key| counts[key[0] as usize] += 1);

    let mut relations = Relations::new(lifted);
    let mut at_once = Vec::new();
    let mut triggered: Vec<Vec<Join<'_>>> = counts.iter().map(|_| Vec::new()).collect();
    for schema in 0..lifted.schemas.len() {
        let body = Body::of(lifted, schema);
        if body.atoms.iter().all(|atom| is_static(atom.symbol)) {
            at_once.push(body.join(None, &counts, &mut relations));
        }
        for (position, atom) in body.atoms.iter().enumerate() {
            if !is_static(atom.symbol) {
                let join = body.join(Some(position), &counts, &mut relations);
                triggered[atom.symbol as usize].push(join);
            }
        }
    }
    let mut queue = Vec::new();
    for (atom, key) in world.keys().enumerate() {
        if is_static(key[0]) { relations.insert(atom, key) } else { queue.push(atom) }
    }

    let mut exploration = Exploration {
        lifted,
        instantiator: Instantiator::new(lifted, world),
        relations,
        operators: Vec::new(),
        enabled: Vec::new(),
        reached: vec![true; initial],
        queue,
        waiting: HashMap::default(),
        binding: vec![0; lifted.slots],
        found: Vec::new(),
    };
    at_once.iter().try_for_each(|join| exploration.run(join, AtomId::MAX))?;
    while let Some(atom) = exploration.queue.pop() {
        let key = &exploration.instantiator.atoms.keys()[atom];
        exploration.relations.insert(atom, key);
        triggered[key[0] as usize].iter().try_for_each(|join| exploration.run(join, atom))?;
        for waiter in exploration.waiting.remove(&atom).unwrap_or_default() {
            exploration.attempt(waiter, false)?;
        }
    }
    exploration.finish(initial)
}

impl Exploration<'_> {
    fn run(&mut self, join: &Join<'_>, trigger: AtomId) -> Parsed<()> {
        self.found.clear();
        Run {
            lifted: self.lifted,
            atoms: &self.instantiator.atoms,
            relations: &self.relations,
            budget: &mut self.instantiator.budget,
            trigger: trigger as u32,
            binding: &mut self.binding,
            found: &mut self.found,
        }
        .run(join)?;
        let stride = self.lifted.schemas[join.schema].parameters.len() + 1;
        for start in (0..self.found.len()).step_by(stride) {
            let arguments = &self.found[start + 1..start + stride];
            if let Some(operator) = self.instantiator.operator(join.schema, arguments)? {
                self.operators.push(operator);
                self.enabled.push(false);
                self.instantiator.budget.check(self.operators.len(), MAX_ACTIONS, "actions")?;
                self.reached.resize(self.instantiator.atoms.len(), false);
                self.attempt((self.operators.len() - 1, None), true)?;
            }
        }
        Ok(())
    }

    /// Lets the operator or the write happen if it can. If not, it waits for what it lacks.
    fn attempt(&mut self, waiter: Waiter, is_first: bool) -> Parsed<()> {
        let (index, write) = waiter;
        let operator = &self.operators[index];
        let (condition, done) = match write.map(|write| &operator.writes[write]) {
            Some(write) => (&write.when, !write.value || self.reached[write.atom]),
            None => (&operator.precondition, self.enabled[index]),
        };
        if done {
            return Ok(());
        }
        if !is_first {
            self.instantiator.budget.work(condition.conjuncts().len() / 16)?;
        }
        if !condition.may_hold(&|atom| self.reached[atom]) {
            if is_first {
                condition.for_each_leaf(&mut |leaf| match *leaf {
                    Logic::Literal(atom, true) if !self.reached[atom] => {
                        self.waiting.entry(atom).or_default().push(waiter);
                    }
                    _ => {}
                });
            }
        } else if let Some(write) = write {
            self.reached[operator.writes[write].atom] = true;
            self.queue.push(operator.writes[write].atom);
        } else {
            self.enabled[index] = true;
            (0..operator.writes.len()).try_for_each(|at| self.attempt((index, Some(at)), true))?;
        }
        Ok(())
    }

    fn finish(mut self, initial: usize) -> Parsed<Ground> {
        let mut enabled = self.enabled.into_iter();
        self.operators.retain(|_| enabled.next() == Some(true));
        let reached = |atom| self.reached[atom];
        for operator in &mut self.operators {
            operator.writes.retain(|write| write.when.may_hold(&reached));
        }
        self.operators.sort_unstable_by(|one, other| {
            (one.schema, &one.arguments).cmp(&(other.schema, &other.arguments))
        });
        let goal = self.instantiator.goal()?;
        Ok(Ground { atoms: self.instantiator.atoms, initial, operators: self.operators, goal })
    }
}
