//! A domain and a problem, with a form feed between them. A plan must pass the validator.
#![no_main]

use goap_formats::pddl::{Compiled, Task, Validation};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (domain, problem) = text.split_once('\x0c').unwrap_or((text, text));
    let compiled = Task::parse(domain, problem).and_then(|task| task.compile());
    let steps = goap_fuzz::exercise(compiled.as_ref().map(Compiled::problem));
    if let (Some(steps), Ok(compiled)) = (steps, compiled) {
        let validation = compiled.task().validate(&steps.join("\n"));
        assert!(matches!(validation, Ok(Validation::Valid { .. })), "{steps:?}: {validation:?}");
    }
});
