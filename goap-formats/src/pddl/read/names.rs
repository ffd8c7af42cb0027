//! Looking up what a word names.

use goap_core::likely_meant;

use crate::pddl::{
    lifted::{Key, Names, Object},
    syntax::{Node, Parsed, Span},
};

/// Passes on what was found, or else says which of the known names was likely meant.
pub fn lookup<'a, T>(
    found: Option<T>,
    what: &str,
    (word, span): (&str, Span),
    known: impl IntoIterator<Item = &'a String>,
) -> Parsed<T> {
    found.ok_or_else(|| {
        span.fault(match likely_meant(word, known.into_iter().map(String::as_str)) {
            Some(likely) => format!("unknown {what} `{word}`; did you mean `{likely}`?"),
            None => format!("unknown {what} `{word}`"),
        })
    })
}

/// Reads an atom or a fluent that has no variables.
pub fn ground_key(names: &Names, node: &Node<'_>, is_function: Option<bool>) -> Parsed<Key> {
    let (symbol, arguments) = names.applied(node, is_function)?;
    let mut key = Vec::with_capacity(arguments.len() + 1);
    key.push(symbol);
    for argument in arguments {
        key.push(names.object(argument)?);
    }
    Ok(key.into())
}

impl Names {
    pub fn object(&self, node: &Node<'_>) -> Parsed<Object> {
        let word = node.word("an object")?;
        let found = self.objects.get_index_of(word).map(|object| object as Object);
        lookup(found, "object", (word, node.span), &self.objects)
    }

    /// The symbol that a list applies, and its arguments. A bare name has none.
    pub fn applied<'n, 'a>(
        &self,
        node: &'n Node<'a>,
        is_function: Option<bool>,
    ) -> Parsed<(u32, &'n [Node<'a>])> {
        let what = |is_function| if is_function { "function" } else { "predicate" };
        let wanted = is_function.map_or("predicate or function", what);
        let (name, arguments) = match node.as_word() {
            Some(name) => (name, &[][..]),
            None => node.form("a name and its arguments")?,
        };
        let found = self.symbols.get_full(name);
        let (index, _, symbol) = lookup(found, wanted, (name, node.span), self.symbols.keys())?;
        if is_function.is_some_and(|is_function| is_function != symbol.is_function) {
            let actual = what(symbol.is_function);
            return Err(node.span.fault(format_args!("`{name}` is a {actual}, not a {wanted}")));
        }
        if symbol.arity != arguments.len() {
            return Err(node.miscounted(name, symbol.arity, arguments.len()));
        }
        Ok((index as u32, arguments))
    }
}
