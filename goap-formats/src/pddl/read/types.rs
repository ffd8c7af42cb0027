//! Typed lists, and which objects each type has.

use super::lookup;
use crate::pddl::{
    lifted::{Map, Object, Set},
    syntax::{Node, Parsed, Span},
};

/// The types after a `-`: none, one, or those of an `either`.
pub type Kind<'n> = Vec<(&'n str, Span)>;

/// Pairs each item of `a b - t c` with its type.
pub fn typed_list<'n, 'a>(items: &'n [Node<'a>]) -> Parsed<Vec<(&'n Node<'a>, Kind<'n>)>> {
    let mut list: Vec<(_, Kind<'_>)> = Vec::with_capacity(items.len());
    let mut typed = 0;
    let mut items = items.iter();
    while let Some(item) = items.next() {
        let kind = match item.as_word().and_then(|word| word.strip_prefix(['-', '–'])) {
            None => {
                list.push((item, Kind::new()));
                continue;
            }
            Some("") => {
                kind(items.next().ok_or_else(|| item.span.fault("a type must follow the `-`"))?)?
            }
            Some(name) => vec![(name, item.span)],
        };
        for (_, untyped) in &mut list[typed..] {
            untyped.clone_from(&kind);
        }
        typed = list.len();
    }
    Ok(list)
}

fn kind<'n>(node: &'n Node<'_>) -> Parsed<Kind<'n>> {
    let names = match node.as_form() {
        Some(("either", names)) => names,
        _ => std::slice::from_ref(node),
    };
    names.iter().map(|name| Ok((name.word("a type")?, name.span))).collect()
}

#[derive(Default)]
struct Type {
    children: Vec<usize>,
    objects: Vec<Object>,
}

pub struct Types {
    types: Map<String, Type>,
    /// The sets of types that variables range over.
    sorts: Set<Vec<usize>>,
}

/// The position of `object`, which has every object.
const ROOT: usize = 0;

impl Default for Types {
    fn default() -> Self {
        Self { types: Map::from_iter([("object".into(), Type::default())]), sorts: Set::default() }
    }
}

impl Types {
    pub fn declare(&mut self, items: &[Node<'_>]) -> Parsed<()> {
        for (node, parents) in typed_list(items)? {
            let child = self.declared(node.word("a type")?);
            for (parent, _) in parents {
                let parent = self.declared(parent);
                self.types[parent].children.push(child);
            }
        }
        Ok(())
    }

    fn declared(&mut self, name: &str) -> usize {
        let entry = self.types.entry(name.into());
        let index = entry.index();
        entry.or_default();
        index
    }

    fn resolve(&self, kind: &Kind<'_>) -> Parsed<Vec<usize>> {
        let find = |&(name, span): &(&str, Span)| {
            lookup(self.types.get_index_of(name), "type", (name, span), self.types.keys())
        };
        if kind.is_empty() { Ok(vec![ROOT]) } else { kind.iter().map(find).collect() }
    }

    pub fn add_object(&mut self, object: Object, kind: &Kind<'_>) -> Parsed<()> {
        for index in self.resolve(kind)?.into_iter().chain([ROOT]) {
            self.types[index].objects.push(object);
        }
        Ok(())
    }

    pub fn sort(&mut self, kind: &Kind<'_>) -> Parsed<usize> {
        Ok(self.sorts.insert_full(self.resolve(kind)?).0)
    }

    /// The objects of each sort, in rising order.
    pub fn into_sorts(self) -> Vec<Vec<Object>> {
        let objects_of = |sort: &Vec<usize>| {
            let mut types: Set<usize> = sort.iter().copied().collect();
            let mut objects = Vec::new();
            let mut next = 0;
            while let Some(&index) = types.get_index(next) {
                types.extend(&self.types[index].children);
                objects.extend(&self.types[index].objects);
                next += 1;
            }
            objects.sort_unstable();
            objects.dedup();
            objects
        };
        self.sorts.iter().map(objects_of).collect()
    }
}
