//! PDDL, read through the public API.

mod language;
mod naive;
mod properties;
mod refusals;
mod translation;

use goap_formats::pddl::{Compiled, Task, Validation};

/// Wraps the sections of a domain and of a problem.
fn files(domain: &str, problem: &str) -> [String; 2] {
    [format!("(define (domain d) {domain})"), format!("(define (problem p) (:domain d) {problem})")]
}

#[track_caller]
fn compile(domain: &str, problem: &str) -> Compiled {
    let [domain, problem] = files(domain, problem);
    let compiled = Task::parse(&domain, &problem).and_then(|task| task.compile());
    compiled.unwrap_or_else(|error| panic!("{}", error.annotated(false)))
}

/// The cheapest plan, which must also pass validation at the same cost.
#[track_caller]
fn plan(domain: &str, problem: &str) -> String {
    let compiled = compile(domain, problem);
    let answer = compiled.problem().goal.plan(&compiled.problem().start).unwrap();
    if let Some(plan) = answer.plan() {
        let name = |id| compiled.problem().domain.get(id).unwrap().name();
        let steps: Vec<_> = plan.actions().map(name).collect();
        let valid = Validation::Valid { cost: plan.cost(), length: steps.len() };
        assert_eq!(compiled.task().validate(&steps.join("\n")).unwrap(), valid);
    }
    answer.to_string()
}
