//! Conditions and numeric expressions.

use goap_core::Comparison;

use super::{Reader, lookup, types::typed_list};
use crate::pddl::{
    lifted::{Atom, Expression, Formula, Junction, Term, Variable},
    syntax::{Node, Parsed},
};

/// The most variables in scope at once, and the most arguments of an atom.
const MAX_VARIABLES: usize = 64;

impl Reader {
    /// Reads something with more variables in scope.
    pub fn scoped<T>(
        &mut self,
        declarations: &[Node<'_>],
        read: impl FnOnce(&mut Self, Vec<Variable>) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = self.scope.len();
        let mut variables = Vec::new();
        for (node, kind) in typed_list(declarations)? {
            let name = node.as_word().filter(|name| name.starts_with('?'));
            let name = name.ok_or_else(|| node.expected("a variable such as `?x`, or `- TYPE`"))?;
            if self.scope[outer..].iter().any(|other| other == name) {
                return Err(node.span.fault(format_args!("`{name}` is declared twice")));
            }
            if self.scope.len() == MAX_VARIABLES {
                return Err(node.span.fault(format_args!("more than {MAX_VARIABLES} variables")));
            }
            variables.push(Variable { slot: self.scope.len(), sort: self.types.sort(&kind)? });
            self.scope.push(name.into());
        }
        self.slots = self.slots.max(self.scope.len());
        let result = read(self, variables);
        self.scope.truncate(outer);
        result
    }

    fn term(&self, node: &Node<'_>) -> Parsed<Term> {
        match node.as_word() {
            Some(name) if name.starts_with('?') => {
                let slot = self.scope.iter().rposition(|other| other == name);
                lookup(slot, "variable", (name, node.span), &self.scope).map(Term::Slot)
            }
            _ => self.names.object(node).map(Term::Object),
        }
    }

    pub fn atom(&self, node: &Node<'_>, is_function: bool) -> Parsed<Atom> {
        let (symbol, arguments) = self.names.applied(node, Some(is_function))?;
        if arguments.len() > MAX_VARIABLES {
            return Err(node.span.fault(format_args!("more than {MAX_VARIABLES} arguments")));
        }
        let terms = arguments.iter().map(|argument| self.term(argument)).collect::<Parsed<_>>()?;
        Ok(Atom { symbol, terms })
    }

    /// Reads a condition, or its negation.
    pub fn formula(&mut self, node: &Node<'_>, positive: bool) -> Parsed<Formula> {
        let signed = |junction: Junction| if positive { junction } else { junction.dual() };
        if node.is_empty_list() {
            return Ok(Formula::Join(signed(Junction::All), Vec::new()));
        }
        let (head, rest) = node.form("a condition")?;
        let junction =
            signed(if matches!(head, "and" | "forall") { Junction::All } else { Junction::Any });
        let nests = rest.iter().any(|operand| operand.as_list().is_some());
        Ok(match head {
            "and" | "or" => {
                let parts = rest.iter().map(|part| self.formula(part, positive));
                Formula::Join(junction, parts.collect::<Parsed<_>>()?)
            }
            "not" => self.formula(&node.operands::<1>()?[0], !positive)?,
            "imply" => {
                let [premise, conclusion] = node.operands()?;
                let premise = self.formula(premise, !positive)?;
                Formula::Join(junction, vec![premise, self.formula(conclusion, positive)?])
            }
            "forall" | "exists" => {
                let [variables, body] = node.operands()?;
                self.scoped(variables.list("a list of variables")?, |reader, variables| {
                    let body = Box::new(reader.formula(body, positive)?);
                    Ok(Formula::Quantify(junction, variables, body))
                })?
            }
            "=" if rest.iter().all(|operand| self.is_term(operand)) => {
                let [left, right] = node.operands()?;
                Formula::Same([self.term(left)?, self.term(right)?], positive)
            }
            "=" => self.compare(node, Comparison::Equal, positive)?,
            "<" => self.compare(node, Comparison::Less, positive)?,
            "<=" => self.compare(node, Comparison::AtMost, positive)?,
            ">" => self.compare(node, Comparison::Greater, positive)?,
            ">=" => self.compare(node, Comparison::AtLeast, positive)?,
            "preference" if nests => {
                return Err(node.span.unsupported("preferences (`preference`)"));
            }
            "at" | "over" if nests => {
                let message = "`at start`, `over all` and `at end` belong directly in the \
                               `:condition` or `:effect` of a `:durative-action`";
                return Err(node.span.fault(message));
            }
            _ => Formula::Atom(self.atom(node, false)?, positive),
        })
    }

    fn is_term(&self, node: &Node<'_>) -> bool {
        node.as_word().is_some_and(|word| {
            self.names.objects.contains(word)
                || node.as_number().is_none() && !self.names.symbols.contains_key(word)
        })
    }

    fn compare(&self, node: &Node<'_>, sign: Comparison, positive: bool) -> Parsed<Formula> {
        let [left, right] = node.operands()?;
        let sides = Box::new([self.expression(left)?, self.expression(right)?]);
        Ok(Formula::Compare(if positive { sign } else { sign.opposite() }, sides, node.span))
    }

    pub fn expression(&self, node: &Node<'_>) -> Parsed<Expression> {
        if let Some(number) = node.as_number() {
            return Ok(Expression::Number(number));
        }
        match (node.as_word(), &self.duration) {
            (Some("?duration"), Some(duration)) => return Ok(duration.clone()),
            (Some("#t"), _) => return Err(node.span.unsupported("continuous effects (`#t`)")),
            _ => {}
        }
        let all = |parts: &[Node<'_>]| -> Parsed<_> {
            parts.iter().map(|part| self.expression(part)).collect()
        };
        Ok(match node.as_form() {
            Some(("+", parts)) => Expression::Sum(all(parts)?),
            Some(("*", parts)) => Expression::Product(all(parts)?),
            Some(("-", [only])) => self.expression(only)?.negated(),
            Some((operator @ ("-" | "/"), _)) => {
                let [left, right] = node.operands()?;
                let (left, right) = (self.expression(left)?, self.expression(right)?);
                match operator {
                    "-" => Expression::Sum(vec![left, right.negated()]),
                    _ => Expression::Quotient(Box::new([left, right])),
                }
            }
            _ => {
                let fluent = self.atom(node, true)?;
                if Some(fluent.symbol) == self.metric {
                    let name = self.names.symbol_name(fluent.symbol);
                    return Err(node
                        .span
                        .unsupported(format_args!("reads of the metric `{name}`")));
                }
                Expression::Fluent(fluent)
            }
        })
    }
}
