//! What PDDL means, and the ways in which real files are written.

use goap_formats::pddl::{Task, Validation};

use super::{compile, files, plan};

const ROADS: &str = "
    (:predicates (at ?x) (road ?x ?y)) (:functions (length ?x ?y) (total-cost) - number)
    (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
      :effect (and (not (at ?x)) (at ?y) (increase (total-cost) (length ?x ?y))))";
const MAP: &str = "
    (:objects a b c) (:goal (at c))
    (:init (at a) (road a b) (road b c) (road a c) (road c a)
      (= (length a b) 1) (= (length b c) 1.5) (= (length a c) 9))";

#[test]
fn costs_count_only_under_a_metric() {
    let metric = format!("{MAP} (:metric minimize (total-cost))");
    assert_eq!(plan(ROADS, &metric), "(go a b) → (go b c) (cost 2.5)");
    assert!(compile(ROADS, &metric).problem().domain.action("(go c a)").is_err(), "no length");
    assert_eq!(plan(ROADS, MAP), "(go a c) (cost 1)");
    assert!(compile(ROADS, MAP).task().notes()[0].contains("`total-cost` is ignored"));
}

#[test]
fn files_are_read_as_they_come() {
    let domain = "\u{feff}(in-package \"PDDL\")\r\n(DEFINE(DOMAIN Air); (a comment\r\
        (:PREDICATES(Plane?p)(in ?obj ?obj)(Flown ?p))\r\n\
        (:Action FLY :Parameters(?P):Precondition(AND(plane?p)(and)):Effect(flown?P)))\u{1a}";
    let problem = "(define(problem p)(:domain AIR)(:objects Zoë)(:INIT(PLANE\u{a0}ZOË)\
        (not(flown zoë)))(:goal(and(FLOWN zoË)))(:length (:serial 1))) ; the end";
    let compiled = Task::parse(domain, problem).unwrap().compile().unwrap();
    let fly = compiled.problem().domain.action("(fly zoë)").unwrap();
    assert_eq!((fly.schema(), fly.arguments()), ("fly", &["zoë".to_owned()][..]));
    assert!(compiled.task().notes().is_empty());
}

#[test]
fn types_have_several_parents_and_variables_several_types() {
    let domain = "(:types boat car - vehicle boat - floating raft - floating rock object)
        (:constants ark - boat) (:predicates (floats ?x - (either boat raft)) (moved ?x) (rock ?x))
        (:action float :parameters (?x -floating) :precondition () :effect (floats ?x))
        (:action move :parameters (?x - (either vehicle rock)) :effect (moved ?x))";
    let problem = "(:objects ark - boat van - car log - raft - rock flint - rock) (:goal (and))";
    let compiled = compile(domain, problem);
    let names: Vec<_> =
        compiled.problem().domain.actions().map(|it| it.name().to_owned()).collect();
    assert_eq!(names, ["(float ark)", "(float log)", "(move ark)", "(move van)", "(move flint)"]);
}

#[test]
fn names_may_look_like_keywords_or_numbers() {
    let domain = "(:types number) (:predicates (at ?x ?y) (assign ?x) (over ?x) (increase ?x))
        (:action start :parameters (?x - number) :precondition (and (at start ?x) (not (= ?x 1)))
          :effect (and (assign ?x) (over all) (increase ?x)))";
    let problem = "(:objects start all - object 1 2 - number) (:init (at start 1) (at start 2))
        (:goal (over all))";
    assert_eq!(plan(domain, problem), "(start 2) (cost 1)");
}

#[test]
fn an_add_wins_over_a_delete_and_inner_variables_hide_outer_ones() {
    let domain = "(:predicates (free) (sent ?x))
        (:action send :parameters (?x) :precondition (and (free) (exists (?x) (sent ?x)))
          :effect (and (free) (not (free)) (sent ?x)))";
    let problem =
        "(:objects a b) (:init (free) (sent a)) (:goal (and (free) (forall (?x) (sent ?x))))";
    assert_eq!(plan(domain, problem), "(send b) (cost 1)");
}

#[test]
fn fluents_are_compared_set_and_changed() {
    let domain = "(:predicates (done ?j)) (:functions (charge) (need ?j) (full))
        (:action work :parameters (?j) :precondition (>= (- (charge) (* 2 (need ?j))) 0)
          :effect (and (done ?j) (decrease (charge) (* (need ?j) 2))))
        (:action fill :precondition (not (= charge (full))) :effect (assign (charge) (full)))";
    let problem = |charge| {
        format!(
            "(:objects j) (:init {charge} (= (full) 0.3) (= (need j) 0.15))
             (:goal (and (done j) (< (* 3 (charge)) 0.1)))"
        )
    };
    assert_eq!(plan(domain, &problem("(= (charge) 0.1)")), "(fill) → (work j) (cost 2)");
    assert!(plan(domain, &problem("")).contains("(charge) has a value"));
}

#[test]
fn a_durative_action_starts_before_its_other_conditions_are_checked() {
    let domain = "(:predicates (lit) (dark) (done)) (:functions (fuel) (speed))
        (:durative-action wrong :duration (= ?duration 1) :condition (over all (dark))
          :effect (and (at start (not (dark))) (at end (done))))
        (:durative-action right :parameters () :duration (= ?duration (/ 9 (speed)))
          :condition (and (over all (lit)) (at end (= (fuel) 0.5)))
          :effect (and (at start (and (lit) (decrease (fuel) ?duration)))
                       (at end (not (lit))) (at end (done))))";
    let problem = "(:init (dark) (= (fuel) 5) (= (speed) 2)) (:goal (and (done) (not (lit))))
        (:metric minimize (total-time))";
    assert_eq!(plan(domain, problem), "(right) (cost 4.5)");
    assert!(compile(domain, problem).task().notes()[0].contains("sequential"));
}

#[test]
fn a_goal_that_nothing_can_reach_is_named() {
    let answer = plan(ROADS, "(:objects a b) (:init (at a)) (:goal (and (at a) (road a b)))");
    assert!(answer.contains("(road a b)"), "{answer}");
}

#[test]
fn validation_names_the_step_and_the_cause() {
    let [domain, problem] = files(ROADS, MAP);
    let task = Task::parse(&domain, &problem).unwrap();
    let invalid = |step, reason: &str| Validation::Invalid { step, reason: reason.into() };
    for (plan, expected) in [
        (
            "0.000: (GO a b) [1.0]\r\n1: (go b c)\n; cost",
            Validation::Valid { cost: 2.0, length: 2 },
        ),
        ("(go a b) (go a c)", invalid(Some(2), "step 2, (go a c), cannot run: (at a) is false")),
        ("", invalid(None, "the goal is not met: (at c) is false")),
    ] {
        assert_eq!(task.validate(plan).unwrap(), expected);
    }
    let error = task.validate("(go a b)\n(go b)").unwrap_err();
    assert_eq!(error.to_string(), "<plan>:2:1: `go` takes 2 arguments, but has 1");
}
