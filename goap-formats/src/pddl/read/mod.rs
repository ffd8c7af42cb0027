//! From lists of words to a [`Lifted`] task, refusing by name whatever is not supported.

mod action;
mod formula;
mod names;
mod types;

pub use names::{ground_key, lookup};

use self::types::{Types, typed_list};
use super::{
    lifted::{Expression, Key, Lifted, Map, Names, Symbol, World},
    syntax::{Node, Parsed, Span},
};
use crate::mistake::unknown;

const DOMAIN_SECTIONS: &[&str] = &[
    ":requirements",
    ":types",
    ":constants",
    ":predicates",
    ":functions",
    ":action",
    ":durative-action",
];
const PROBLEM_SECTIONS: &[&str] =
    &[":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"];

/// What the two files say.
pub struct Reading {
    pub lifted: Lifted,
    pub init: World,
    pub notes: Vec<String>,
}

#[derive(Default)]
struct Reader {
    names: Names,
    types: Types,
    metric: Option<u32>,
    /// The variables in scope, each at its slot.
    scope: Vec<String>,
    slots: usize,
    /// What `?duration` stands for.
    duration: Option<Expression>,
}

/// A `(define (KIND NAME) …)`.
struct Definition<'n, 'a> {
    span: Span,
    name: &'n str,
    sections: &'n [Node<'a>],
}

impl<'n, 'a> Definition<'n, 'a> {
    /// Finds the definition in a file that is not empty. One file may hold both kinds.
    fn find(file: &'n [Node<'a>], kind: &str, known: &[&str]) -> Parsed<Self> {
        let (mut found, mut other) = (None, None);
        for node in file {
            let (header, sections) = match node.as_form() {
                Some(("in-package", _)) => continue,
                Some(("define", [header, sections @ ..])) => (header, sections),
                _ if found.is_some() => {
                    let message = "this is outside the `define`: is there a `)` too many above?";
                    return Err(node.span.fault(message));
                }
                _ => return Err(node.expected(&format!("`(define ({kind} NAME) …)`"))),
            };
            match header.as_form() {
                Some((word, [name])) if word == kind => {
                    let this = Self { span: header.span, name: name.word("a name")?, sections };
                    if found.replace(this).is_some() {
                        return Err(header.span.fault(format_args!("a second {kind} in one file")));
                    }
                }
                Some(("domain" | "problem", [_])) => other = Some(header),
                _ => return Err(header.expected(&format!("`({kind} NAME)`"))),
            }
        }
        let found = found.ok_or_else(|| {
            let mut fault = other.unwrap_or(&file[0]).expected(&format!("`({kind} NAME)`"));
            fault.message += ": give the domain first, then the problem";
            fault
        })?;
        found.sections.iter().try_for_each(|section| check_section(section, known))?;
        Ok(found)
    }

    fn all(&self, keyword: &str) -> impl Iterator<Item = (&'n Node<'a>, &'n [Node<'a>])> {
        self.sections.iter().filter_map(move |node| {
            node.as_form().filter(|(head, _)| *head == keyword).map(|(_, rest)| (node, rest))
        })
    }

    fn single(&self, keyword: &str) -> Parsed<Option<&'n Node<'a>>> {
        let mut sections = self.all(keyword).map(|(node, _)| node);
        match (sections.next(), sections.next()) {
            (_, Some(second)) => Err(second.span.fault(format_args!("a second `{keyword}`"))),
            (first, None) => Ok(first),
        }
    }
}

fn check_section(section: &Node<'_>, known: &[&str]) -> Parsed<()> {
    let (keyword, _) = section.form("a section such as `(:objects …)` or `(:action …)`")?;
    let what = match keyword {
        _ if known.contains(&keyword) => return Ok(()),
        ":derived" | ":axiom" => "derived predicates",
        ":constraints" => "trajectory constraints",
        ":process" | ":event" => "processes and events",
        ":task" | ":method" | ":htn" => "hierarchical tasks",
        _ => return Err(section.span.fault(unknown("section", keyword, known))),
    };
    Err(section.span.unsupported(format_args!("{what} (`{keyword}`)")))
}

pub fn read(domain: &[Node<'_>], problem: &[Node<'_>]) -> Parsed<Reading> {
    let domain = Definition::find(domain, "domain", DOMAIN_SECTIONS)?;
    let problem = Definition::find(problem, "problem", PROBLEM_SECTIONS)?;
    let mut reader = Reader::default();
    reader.declare(&domain, &problem)?;
    if let Some(metric) = problem.single(":metric")? {
        reader.metric = reader.read_metric(metric)?;
    }

    let mut schemas = Map::default();
    for (node, items) in domain.all(":action").chain(domain.all(":durative-action")) {
        let (name, schema) = reader.schema(node, items)?;
        let span = schema.span;
        if schemas.insert(name.to_owned(), schema).is_some() {
            return Err(span.fault(format_args!("a second action is named `{name}`")));
        }
    }
    let mut init = World::default();
    for node in problem.all(":init").flat_map(|(_, items)| items) {
        reader.initial(node, &mut init)?;
    }
    let total_cost = reader.names.symbols.get_full("total-cost");
    let total_cost = total_cost.filter(|(.., symbol)| symbol.is_function && symbol.arity == 0);
    let ignores_costs =
        reader.metric.is_none() && total_cost.is_some_and(|(.., symbol)| !symbol.is_static);
    if let Some((symbol, ..)) = total_cost {
        init.entry([symbol as u32].into()).or_insert(0.0);
    }
    let no_goal = || problem.span.fault("the problem has no `:goal`");
    let goal_section = problem.single(":goal")?.ok_or_else(no_goal)?;
    let [goal] = goal_section.operands()?;
    let goal = reader.formula(goal, true)?;

    let mut notes = Vec::new();
    if let Some((_, [name])) = problem.all(":domain").next()
        && let Some(name) = name.as_word().filter(|&name| name != domain.name)
    {
        notes.push(format!("The problem is for the domain `{name}`, not `{}`.", domain.name));
    }
    if schemas.values().any(|schema| schema.duration.is_some()) {
        let cost =
            if reader.metric.is_some() { "what it adds to the metric" } else { "its duration" };
        notes.push(format!(
            "Durative actions are read as sequential steps: none overlap, and each costs {cost}."
        ));
    }
    if ignores_costs {
        notes.push("No `(:metric minimize (total-cost))`, so `total-cost` is ignored.".into());
    }
    let Reader { names, types, metric, slots, .. } = reader;
    let (sorts, goal_span) = (types.into_sorts(), goal_section.span);
    let lifted = Lifted { names, sorts, schemas, goal, goal_span, metric, slots };
    Ok(Reading { lifted, init, notes })
}

impl Reader {
    fn declare(&mut self, domain: &Definition<'_, '_>, problem: &Definition<'_, '_>) -> Parsed<()> {
        domain.all(":types").try_for_each(|(_, items)| self.types.declare(items))?;
        // Objects come before actions, since some domains use them without declaring constants.
        for (_, items) in domain.all(":constants").chain(problem.all(":objects")) {
            for (node, kind) in typed_list(items)? {
                let (object, _) = self.names.objects.insert_full(node.word("a name")?.into());
                self.types.add_object(object as u32, &kind)?;
            }
        }
        for node in domain.all(":predicates").flat_map(|(_, items)| items) {
            self.symbol(node, false)?;
        }
        for (_, items) in domain.all(":functions") {
            for (node, kind) in typed_list(items)? {
                if let Some((name, span)) = kind.iter().find(|(name, _)| *name != "number") {
                    return Err(span.unsupported(format_args!("object fluents (`- {name}`)")));
                }
                self.symbol(node, true)?;
            }
        }
        Ok(())
    }

    fn symbol(&mut self, node: &Node<'_>, is_function: bool) -> Parsed<()> {
        let (name, parameters) = node.form("a declaration such as `(at ?x ?y)`")?;
        let symbol = Symbol { arity: typed_list(parameters)?.len(), is_function, is_static: true };
        match self.names.symbols.insert(name.into(), symbol) {
            Some(old) if (old.arity, old.is_function) != (symbol.arity, is_function) => {
                Err(node.span.fault(format_args!("`{name}` is already declared differently")))
            }
            _ => Ok(()),
        }
    }

    fn read_metric(&mut self, section: &Node<'_>) -> Parsed<Option<u32>> {
        let [direction, quantity] = section.operands()?;
        let name = match quantity.as_form() {
            Some((name, [])) => Some(name),
            _ => quantity.as_word(),
        };
        match (direction.as_word(), name) {
            (Some("minimize"), Some("total-time")) => Ok(None),
            (Some("minimize"), Some(name)) => {
                if name == "total-cost" {
                    let implied = Symbol { arity: 0, is_function: true, is_static: true };
                    self.names.symbols.entry(name.into()).or_insert(implied);
                }
                Ok(Some(self.names.applied(quantity, Some(true))?.0))
            }
            _ => Err(section
                .span
                .unsupported("metrics other than `minimize` of one function without arguments")),
        }
    }

    fn initial(&self, node: &Node<'_>, init: &mut World) -> Parsed<()> {
        let key = |node, is_function| -> Parsed<Key> { ground_key(&self.names, node, is_function) };
        match node.form("an atom such as `(at robot hall)`")? {
            ("and", parts) => parts.iter().try_for_each(|part| self.initial(part, init))?,
            ("not", [atom]) => drop(key(atom, Some(false))?),
            ("=", [fluent, value]) => {
                let number = value.as_number().ok_or_else(|| value.expected("a number"))?;
                let old = init.insert(key(fluent, Some(true))?, number);
                if let Some(old) = old.filter(|&old| old != number) {
                    return Err(node.span.fault(format_args!("this already has the value {old}")));
                }
            }
            ("at", [_, literal]) if literal.as_list().is_some() => {
                return Err(node.span.unsupported("timed initial literals (`at`)"));
            }
            (word @ ("oneof" | "unknown" | "or"), [first, ..]) if first.as_list().is_some() => {
                return Err(node.span.unsupported(format_args!("uncertain facts (`{word}`)")));
            }
            _ => drop(init.insert(key(node, Some(false))?, 0.0)),
        }
        Ok(())
    }
}
