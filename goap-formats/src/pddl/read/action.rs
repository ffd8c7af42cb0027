//! Actions, durative actions and their effects.

use super::Reader;
use crate::{
    mistake::unknown,
    pddl::{
        lifted::{Atom, Effect, Expression, Formula, Junction, Map, Phase, Schema, Update},
        syntax::{Node, Parsed},
    },
};

impl Reader {
    pub fn schema<'n>(
        &mut self,
        node: &Node<'_>,
        items: &'n [Node<'_>],
    ) -> Parsed<(&'n str, Schema)> {
        let is_durative = matches!(node.as_form(), Some((":durative-action", _)));
        let known: &[&str] = if is_durative {
            &[":parameters", ":duration", ":condition", ":effect"]
        } else {
            &[":parameters", ":precondition", ":effect"]
        };
        let (name, items) =
            items.split_first().ok_or_else(|| node.span.fault("expected a name"))?;
        let mut parts = Map::default();
        for pair in items.chunks(2) {
            let (key, span) = (pair[0].word("a keyword such as `:effect`")?, pair[0].span);
            if !known.contains(&key) {
                return Err(span.fault(unknown("keyword", key, known)));
            }
            let value = pair.get(1).ok_or_else(|| span.fault("nothing follows this keyword"))?;
            if parts.insert(key, value).is_some() {
                return Err(span.fault(format_args!("a second `{key}`")));
            }
        }
        let part = |key| parts.get(key).copied();
        let parameters = part(":parameters").map(|list| list.list("a list of variables"));
        let schema =
            self.scoped(parameters.transpose()?.unwrap_or(&[]), |reader, parameters| {
                let mut schema =
                    Schema { span: name.span, parameters, phases: vec![], duration: None };
                if is_durative {
                    let missing = || name.span.fault("this durative action has no `:duration`");
                    let duration = part(":duration").ok_or_else(missing)?;
                    let expression = reader.read_duration(duration)?;
                    reader.duration = Some(expression.clone());
                    schema.duration = Some((expression, duration.span));
                    let mut phases = [Phase::default(), Phase::default()];
                    for (key, is_effect) in [(":condition", false), (":effect", true)] {
                        part(key)
                            .map_or(Ok(()), |node| reader.timed(node, is_effect, &mut phases))?;
                    }
                    reader.duration = None;
                    schema.phases.extend(phases);
                } else {
                    let mut phase = Phase::default();
                    for (key, is_effect) in [(":precondition", false), (":effect", true)] {
                        part(key)
                            .map_or(Ok(()), |node| reader.extend(node, is_effect, &mut phase))?;
                    }
                    schema.phases.push(phase);
                }
                Ok(schema)
            })?;
        Ok((name.word("a name")?, schema))
    }

    fn read_duration(&self, node: &Node<'_>) -> Parsed<Expression> {
        match node.as_form() {
            Some(("=", [name, value])) if name.as_word() == Some("?duration") => {
                self.expression(value)
            }
            Some(("and", [only])) => self.read_duration(only),
            Some(("and" | "<=" | ">=" | "<" | ">", _)) => {
                Err(node.span.unsupported("duration inequalities"))
            }
            _ => Err(node.expected("`(= ?duration …)`")),
        }
    }

    fn extend(&mut self, node: &Node<'_>, is_effect: bool, phase: &mut Phase) -> Parsed<()> {
        if is_effect {
            phase.effects.extend(self.effects(node)?);
        } else {
            phase.conditions.extend(self.formula(node, true)?.into_conjuncts());
        }
        Ok(())
    }

    /// Sorts a durative action's conditions or effects into its start and the rest.
    fn timed(&mut self, node: &Node<'_>, is_effect: bool, phases: &mut [Phase; 2]) -> Parsed<()> {
        let wanted = if is_effect {
            "`(at start …)` or `(at end …)`"
        } else {
            "`(at start …)`, `(over all …)` or `(at end …)`"
        };
        if node.is_empty_list() {
            return Ok(());
        }
        match node.form(wanted)? {
            ("and", parts) => parts.iter().try_for_each(|part| self.timed(part, is_effect, phases)),
            ("forall", [variables, body]) => {
                self.scoped(variables.list("a list of variables")?, |reader, variables| {
                    let inner = reader.timed_apart(body, is_effect)?;
                    for (phase, Phase { conditions, effects }) in phases.iter_mut().zip(inner) {
                        phase.conditions.extend(conditions.into_iter().map(|condition| {
                            Formula::Quantify(Junction::All, variables.clone(), condition.into())
                        }));
                        if !effects.is_empty() {
                            phase.effects.push(Effect::Each(variables.clone(), effects));
                        }
                    }
                    Ok(())
                })
            }
            ("when", [condition, body]) if is_effect => {
                let conditions = self.timed_apart(condition, false)?.map(|phase| phase.conditions);
                let effects = self.timed_apart(body, true)?.map(|phase| phase.effects);
                for (time, effects) in effects.into_iter().enumerate() {
                    if effects.is_empty() {
                        continue;
                    }
                    if !conditions[1 - time].is_empty() {
                        let what = "conditional effects (`when`) that span start and end";
                        return Err(node.span.unsupported(what));
                    }
                    let condition = Formula::Join(Junction::All, conditions[time].clone());
                    phases[time].effects.push(Effect::When(condition, effects));
                }
                Ok(())
            }
            ("increase" | "decrease", [_, rate]) => {
                self.expression(rate).and_then(|_| Err(node.expected(wanted)))
            }
            (head, [time, body]) => match (head, time.as_word(), is_effect) {
                ("at", Some("start"), _) => self.extend(body, is_effect, &mut phases[0]),
                ("at", Some("end"), _) | ("over", Some("all"), false) => {
                    self.extend(body, is_effect, &mut phases[1])
                }
                _ => Err(node.expected(wanted)),
            },
            _ => Err(node.expected(wanted)),
        }
    }

    fn timed_apart(&mut self, node: &Node<'_>, is_effect: bool) -> Parsed<[Phase; 2]> {
        let mut phases = Default::default();
        self.timed(node, is_effect, &mut phases).map(|()| phases)
    }

    fn effects(&mut self, node: &Node<'_>) -> Parsed<Vec<Effect>> {
        if node.is_empty_list() {
            return Ok(Vec::new());
        }
        let (head, rest) = node.form("an effect")?;
        let is_predicate = self.names.symbols.contains_key(head)
            && rest.iter().all(|argument| argument.as_word().is_some());
        let refuse = |what| Err(node.span.unsupported(format_args!("{what} (`{head}`)")));
        Ok(vec![match head {
            _ if is_predicate => Effect::Write(self.changed(node, false)?, true),
            "and" => {
                let parts: Parsed<Vec<_>> = rest.iter().map(|part| self.effects(part)).collect();
                return Ok(parts?.into_iter().flatten().collect());
            }
            "not" => Effect::Write(self.changed(&node.operands::<1>()?[0], false)?, false),
            "when" => {
                let [condition, body] = node.operands()?;
                Effect::When(self.formula(condition, true)?, self.effects(body)?)
            }
            "forall" => {
                let [variables, body] = node.operands()?;
                self.scoped(variables.list("a list of variables")?, |reader, variables| {
                    Ok(Effect::Each(variables, reader.effects(body)?))
                })?
            }
            "assign" | "increase" | "decrease" => {
                let [fluent, amount] = node.operands()?;
                let (fluent, amount) = (self.changed(fluent, true)?, self.expression(amount)?);
                if head != "increase" && Some(fluent.symbol) == self.metric {
                    return refuse("changes to the metric other than `increase`");
                }
                let amount = if head == "decrease" { amount.negated() } else { amount };
                Effect::Update(Update {
                    fluent,
                    assigns: head == "assign",
                    amount,
                    span: node.span,
                })
            }
            "scale-up" | "scale-down" => return refuse("scaling effects"),
            "oneof" | "probabilistic" | "or" => return refuse("uncertain effects"),
            _ => Effect::Write(self.changed(node, false)?, true),
        }])
    }

    fn changed(&mut self, node: &Node<'_>, is_function: bool) -> Parsed<Atom> {
        let atom = self.atom(node, is_function)?;
        self.names.symbols[atom.symbol as usize].is_static = false;
        Ok(atom)
    }
}
