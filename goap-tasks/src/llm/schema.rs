//! JSON Schemas in the strict subset: every property is required, and no other is allowed.

use serde_json::{Map, Value, json};

use crate::Request;

/// Enough for a sequence of parallel sequences. A bound keeps a weak model from nesting for ever.
const MAX_GROUP_LEVELS: usize = 3;
/// Servers that compile schemas to grammars spell out each allowed length of a list.
const MAX_SPELT_OUT: usize = 64;
/// Servers limit the size of enums. Names are checked afterwards in any case.
const MAX_CHOICES: usize = 200;

pub(super) fn object<const N: usize>(properties: [(&str, Option<Value>); N]) -> Value {
    let properties: Map<_, _> =
        properties.into_iter().filter_map(|(name, schema)| Some((name.into(), schema?))).collect();
    let required: Vec<_> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// One of these names, if there are any.
pub(super) fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Value> {
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_unstable();
    names.dedup();
    match names.len() {
        0 => None,
        1..=MAX_CHOICES => Some(json!({"type": "string", "enum": names})),
        _ => Some(json!({"type": "string"})),
    }
}

pub(super) fn list(items: Value, most: usize) -> Value {
    let mut list = json!({"type": "array"});
    list["items"] = items;
    if most <= MAX_SPELT_OUT {
        list["maxItems"] = most.into();
    }
    list
}

pub(super) fn tree(request: &Request<'_>) -> Value {
    let (constraints, prospects) = (request.constraints, request.prospects);
    let description = || ("description", Some(json!({"type": "string"})));
    let actions = prospects.iter().filter_map(|prospect| request.action(prospect));
    let tools = constraints.tools.iter().flatten();
    let step = object([
        ("action", one_of(actions.map(goap_core::ActionRef::name))),
        ("assignee", one_of(prospects.iter().map(|prospect| prospect.role))),
        description(),
        ("tools", one_of(tools.clone().map(String::as_str)).map(|it| list(it, tools.count()))),
    ]);
    if constraints.max_depth <= 1 {
        return step;
    }
    let group = |child| {
        let children = Some(list(child, constraints.max_steps));
        let execution = one_of(["sequential", "parallel"]);
        object([("children", children), description(), ("execution", execution)])
    };
    let leaf = json!({"$ref": "#/$defs/step"});
    let levels = 1..MAX_GROUP_LEVELS.min(constraints.max_depth - 1);
    let mut root =
        levels.fold(group(leaf.clone()), |inner, _| group(json!({"anyOf": [leaf, inner]})));
    root["$defs"] = json!({"step": step});
    root
}
