//! What is refused, in which words, and where.

use goap_formats::pddl::Task;

use super::files;

const DECLARATIONS: &str = "(:types room) (:predicates (p) (at ?x)) (:functions (f) (g))\n";

/// Checks that the texts are refused with these words, at the place marked `§`.
#[track_caller]
fn refuses(texts: &[String; 2], words: &str) {
    let [domain, problem] = texts.each_ref().map(|text| text.replace('§', ""));
    let error = Task::parse(&domain, &problem).and_then(|task| task.compile()).unwrap_err();
    assert!(error.message().contains(words), "{error}");
    let (before, _) = texts[usize::from(error.file() == "<problem>")].split_once('§').unwrap();
    let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().len() + 1);
    assert_eq!(error.position().map(|at| (at.line, at.column)), Some(place), "{error}");
}

#[test]
fn domains() {
    for (sections, words) in [
        ("§(:derived (p) (p))", "derived predicates (`:derived`) are not supported"),
        ("§(:process flow)", "`:process`"),
        ("§(:acton a)", "did you mean `:action`?"),
        ("(:functions (boss) - §room)", "object fluents"),
        ("(:action a §:vars (?x))", "`:vars`"),
        ("(:action a :parameters (?x - §rooom))", "did you mean `room`?"),
        ("(:action a :parameters (?x §?x))", "declared twice"),
        ("(:action a :effect (at §?y))", "unknown variable `?y`"),
        ("(:action a :effect §(at))", "`at` takes 1 argument, but has 0"),
        ("(:action a :effect §(scale-up (f) 2))", "`scale-up`"),
        ("(:action a :effect §(oneof (p) (p)))", "`oneof`"),
        ("(:action a :effect §(assign (f) (* (f) (f))))", "several changing fluents"),
        ("(:action a :precondition §(preference x (p)))", "preferences"),
        ("(:action a :precondition §(f))", "`f` is a function, not a predicate"),
        ("(:action a) (:action §a)", "a second action"),
        ("(:durative-action a :duration §(<= ?duration 3))", "duration inequalities"),
        ("(:durative-action a :duration §(= ?duration -1))", "negative durations"),
        ("(:durative-action a :duration (= ?duration 1) :condition §(p))", "`(at start …)`"),
        ("(:durative-action a :duration (= ?duration 1) :effect (increase (f) §#t))", "`#t`"),
        (
            "(:durative-action a :duration §(= ?duration (f)) :effect (at end (assign (f) 2)))",
            "durations that depend on a changing fluent",
        ),
        ("(:action a)) §(:action b", "a `)` too many"),
    ] {
        let domain = format!("{DECLARATIONS}{sections}");
        refuses(&files(&domain, "(:init (= (f) 1)) (:goal (p))"), words);
    }
}

#[test]
fn problems() {
    for (sections, words) in [
        ("(:init §(at 10 (p))) (:goal (p))", "timed initial literals"),
        ("(:init (= (f) §1,5)) (:goal (p))", "expected a number, found `1,5`"),
        ("(:init (= (f) 1) §(= (f) 2)) (:goal (p))", "already has the value 1"),
        ("(:objects hall) (:goal (at §hal))", "did you mean `hall`?"),
        ("(:goal (p)) §(:metric maximize (f))", "metrics other than"),
        ("(:goal (> §(f) 1)) (:metric minimize (f))", "reads of the metric"),
        ("(:goal (p)) §(:constraints (always (p)))", "`:constraints`"),
        ("§(:goal (p) (p))", "takes 1 argument"),
        ("(:goal (p)))§", "closes nothing"),
    ] {
        refuses(&files(DECLARATIONS, sections), words);
    }
    let [domain, problem] = files("", "");
    refuses(&[problem.replace("(problem", "§(problem"), domain.clone()], "the domain first");
    refuses(&[domain, "§(define (problem p)".into()], "never closed");
}

#[test]
fn deep_nesting_and_huge_groundings() {
    let nested = format!("{}§{}", "(".repeat(60), "(".repeat(100_000));
    refuses(&[nested, String::new()], "nested more than 60 deep");
    let objects: Vec<_> = (0..100).map(|number| format!("o{number}")).collect();
    let domain = "(:predicates (p)) (:action §all :parameters (?a ?b ?c ?d ?e ?f) :effect (p))";
    let problem = format!("(:objects {}) (:goal (p))", objects.join(" "));
    refuses(&files(domain, &problem), "too large to ground");
}

#[test]
fn no_damaged_file_panics() {
    let domain = include_str!("../../../../examples/pddl/warehouse.pddl");
    let problem = include_str!("../../../../examples/pddl/delivery.pddl");
    let mut refused = 0;
    for (at, cut) in domain.char_indices() {
        let damaged = [&domain[..at], &domain[at + cut.len_utf8()..]].concat();
        refused += usize::from(Task::parse(&damaged, problem).and_then(|it| it.compile()).is_err());
    }
    assert!(refused > domain.len() / 3);
}
