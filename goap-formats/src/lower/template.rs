//! Expands an entry of `actions` over its parameters. A plain action has one combination: none.

use foldhash::{HashMap, HashSet};
use goap_core::Value;

use super::scope::{Binding, Scope, each};
use crate::{
    file::{self, Scalar, Shape, Table},
    mistake::{Checked, Mistake, Under, unknown},
};

/// The file's named lists of targets.
pub type Targets<'a> = HashMap<&'a str, &'a [Scalar]>;

pub struct Template<'a> {
    entry: &'a file::Action,
    /// Each has the same parameters in the same order.
    rows: Vec<Vec<Binding<'a>>>,
    lists: Vec<(&'a str, &'a [Scalar])>,
}

impl<'a> Template<'a> {
    pub fn new(entry: &'a file::Action, targets: &Targets<'a>) -> Checked<Self> {
        let rows = entry.rows.as_deref().map_or(Ok(vec![Vec::new()]), aligned).under("rows")?;
        let taken: HashSet<_> = rows.iter().take(1).flatten().map(|&(name, _)| name).collect();
        let list = |(name, list): &'a (String, _)| {
            let name = name.as_str();
            if taken.contains(name) {
                return Err(Mistake::new(format!("`{name}` is in `rows` too")).in_key())
                    .under(name);
            }
            Ok((name, resolve(list, targets).under(name)?))
        };
        let lists = entry.parameters.0.iter().map(list).collect::<Checked<_>>().under("for")?;
        Ok(Self { entry, rows, lists })
    }

    /// Calls `emit` with each combination in scope, and with the arguments that it gives.
    pub fn expand(
        &self,
        scope: &mut Scope<'a>,
        mut emit: impl FnMut(&mut Scope<'a>, Vec<String>) -> Checked<()>,
    ) -> Checked<()> {
        let per_row =
            self.lists.iter().fold(1_usize, |count, (_, list)| count.saturating_mul(list.len()));
        if self.entry.rows.is_some() || !self.lists.is_empty() {
            let key = if self.lists.is_empty() { "rows" } else { "for" };
            scope.count_actions(per_row.saturating_mul(self.rows.len())).under(key)?;
        }
        for row in &self.rows {
            for combination in 0..per_row {
                let arguments = self.bind(scope, row, combination, per_row)?;
                if !self.entry.distinct || are_distinct(&arguments) {
                    emit(scope, arguments)?;
                }
            }
        }
        scope.bindings.clear();
        Ok(())
    }

    /// Puts one of `count` combinations in scope. The last parameter changes fastest.
    fn bind(
        &self,
        scope: &mut Scope<'a>,
        row: &[Binding<'a>],
        combination: usize,
        mut count: usize,
    ) -> Checked<Vec<String>> {
        scope.bindings.clear();
        scope.bindings.extend(row);
        scope.bindings.extend(self.lists.iter().map(|&(name, list)| {
            count /= list.len();
            (name, &list[combination / count % list.len()].0)
        }));
        // A row's numbers and flags describe its target, as a price does, and do not name it.
        let symbols = row.iter().filter(|(_, value)| matches!(value, Value::Symbol(_)));
        let targets: Vec<_> = symbols
            .chain(&scope.bindings[row.len()..])
            .map(|(_, value)| value.to_string())
            .collect();
        scope.weigh(targets.iter().map(String::len).sum::<usize>() + scope.bindings.len())?;
        scope.bindings.sort_unstable_by_key(|&(name, _)| name);
        match &self.entry.arguments {
            Some(stated) => each(stated, |argument| Ok(scope.value(&argument.0)?.to_string()))
                .under("arguments"),
            None => Ok(targets),
        }
    }
}

fn are_distinct(arguments: &[String]) -> bool {
    arguments.iter().collect::<HashSet<_>>().len() == arguments.len()
}

fn resolve<'a>(
    list: &'a Shape<file::Never, Vec<Scalar>>,
    targets: &Targets<'a>,
) -> Checked<&'a [Scalar]> {
    match list {
        Shape::List(list) => Ok(list),
        Shape::Plain(Value::Symbol(name)) => targets.get(name.as_ref()).copied().ok_or_else(|| {
            let mut known: Vec<_> = targets.keys().copied().collect();
            known.sort_unstable();
            Mistake::new(unknown("list in `targets`", name, &known))
        }),
        _ => Err(Mistake::new("expected a list of targets, or the name of one in `targets`")),
    }
}

/// The rows, each with its parameters in the order of the first.
fn aligned(rows: &[Table<String, Scalar>]) -> Checked<Vec<Vec<Binding<'_>>>> {
    let names: Vec<_> =
        rows.iter().take(1).flat_map(|row| &row.0).map(|(name, _)| &**name).collect();
    let columns: HashMap<_, _> = names.iter().copied().zip(0..).collect();
    let align = |(index, row): (usize, _)| align(row, &names, &columns).under(index);
    rows.iter().enumerate().map(align).collect()
}

fn align<'a>(
    row: &'a Table<String, Scalar>,
    names: &[&'a str],
    columns: &HashMap<&str, usize>,
) -> Checked<Vec<Binding<'a>>> {
    let mut values = vec![None; names.len()];
    for (name, value) in &row.0 {
        let stranger = || Mistake::new(unknown("parameter", name, names)).in_key();
        values[*columns.get(name.as_str()).ok_or_else(stranger).under(name.as_str())?] =
            Some(&value.0);
    }
    let missing = |name| Mistake::new(format!("missing key `{name}`, which the first row has"));
    names
        .iter()
        .zip(values)
        .map(|(&name, value)| Ok((name, value.ok_or_else(|| missing(name))?)))
        .collect()
}
