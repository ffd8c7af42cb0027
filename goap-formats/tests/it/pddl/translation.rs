//! The facts and actions that a task becomes.

use goap_agent::{Agent, Aim, Handling, Memory, Playbook, Workspace};
use goap_formats::{Problem, pddl::Compiled};

use super::compile;

fn facts(compiled: &Compiled) -> Vec<&str> {
    let mut names: Vec<_> = compiled.problem().start.iter().map(|(name, _)| name).collect();
    names.sort_unstable();
    names
}

#[test]
fn exclusive_atoms_share_a_fact_and_static_ones_vanish() {
    let compiled = compile(
        "(:predicates (at ?x ?p) (in ?b ?v) (van ?v) (box ?b) (road ?p ?q))
         (:action drive :parameters (?v ?p ?q) :precondition (and (van ?v) (at ?v ?p) (road ?p ?q))
           :effect (and (not (at ?v ?p)) (at ?v ?q)))
         (:action load :parameters (?b ?v ?p)
           :precondition (and (box ?b) (van ?v) (at ?v ?p) (at ?b ?p))
           :effect (and (not (at ?b ?p)) (in ?b ?v)))
         (:action unload :parameters (?b ?v ?p) :precondition (and (at ?v ?p) (in ?b ?v))
           :effect (and (not (in ?b ?v)) (at ?b ?p)))",
        "(:objects v b x y z) (:init (van v) (box b) (at v x) (in b v) (road x y) (road y y)
           (road z x)) (:goal (at b y))",
    );
    assert_eq!(facts(&compiled), ["(at b *)|(in b v)", "(at v *)"]);
    // One drive, since `z` is out of reach and staying put does nothing.
    assert_eq!(compiled.problem().domain.actions().len(), 5);
}

#[test]
fn actions_that_contradict_a_mutex_are_dropped() {
    let compiled = compile(
        "(:predicates (on ?x ?y) (down ?x) (top ?x) (held ?x) (idle))
         (:action take :parameters (?x) :precondition (and (top ?x) (down ?x) (idle))
           :effect (and (held ?x) (not (top ?x)) (not (down ?x)) (not (idle))))
         (:action leave :parameters (?x) :precondition (held ?x)
           :effect (and (not (held ?x)) (top ?x) (down ?x) (idle)))
         (:action put :parameters (?x ?y) :precondition (and (held ?x) (top ?y))
           :effect (and (not (held ?x)) (not (top ?y)) (top ?x) (on ?x ?y) (idle)))
         (:action lift :parameters (?x ?y) :precondition (and (on ?x ?y) (top ?x) (idle))
           :effect (and (held ?x) (top ?y) (not (top ?x)) (not (on ?x ?y)) (not (idle))))",
        "(:objects a b c) (:init (idle) (down a) (down b) (on c a) (top b) (top c))
         (:goal (on a b))",
    );
    assert!(compiled.problem().domain.action("(put a a)").is_err());
    assert_eq!(facts(&compiled).len(), 7);
    assert!(facts(&compiled).contains(&"(on a *)|(down a)|(held a)"), "{:?}", facts(&compiled));
}

#[test]
fn a_delete_that_is_not_required_makes_a_flag() {
    let compiled = compile(
        "(:constants a b c) (:predicates (at ?x))
         (:action go :parameters (?x ?y) :precondition (at ?x) :effect (and (not (at ?x)) (at ?y)))
         (:action sweep :effect (not (at c)))",
        "(:init (at a)) (:goal (at b))",
    );
    assert_eq!(facts(&compiled), ["(at *)", "(at c)"]);
}

#[test]
fn grounding_follows_what_is_reachable() {
    // Every combination would be 10¹⁶ actions.
    let cells: Vec<_> = (0..10_000).map(|cell| format!("c{cell}")).collect();
    let links: Vec<_> = cells.windows(2).map(|pair| format!("(next {})", pair.join(" "))).collect();
    let compiled = compile(
        "(:predicates (at ?x) (next ?x ?y))
         (:action leap :parameters (?d ?c ?b ?a)
           :precondition (and (next ?c ?d) (next ?a ?b) (next ?b ?c) (at ?a))
           :effect (and (not (at ?a)) (at ?d)))",
        &format!(
            "(:objects {}) (:init (at c0) {}) (:goal (at c9999))",
            cells.join(" "),
            links.join(" ")
        ),
    );
    assert_eq!(compiled.problem().domain.actions().len(), 3333);
    assert_eq!(facts(&compiled), ["(at *)"]);
}

#[test]
fn like_states_share_a_compilation() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/pddl");
    let [domain, problem] = ["warehouse", "delivery"].map(|it| format!("{examples}/{it}.pddl"));
    let compiled = goap_formats::pddl::Task::load(domain, problem).unwrap().compile().unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let door = r#""(open store dock)": true"#;
    let moved = r#""(robot-in store)": false, "(robot-in hall)": true"#;
    std::fs::write(&file, format!("{{{door}}}\n{{{door}, {moved}}}\n{{}}")).unwrap();
    let states = compiled.load_states(&file).unwrap();
    let domains: Vec<_> = states.iter().map(|(_, state)| state.domain()).collect();
    assert!(domains[0] == domains[1] && domains[1] != domains[2]);
    assert!(*domains[2] == compiled.problem().domain);
}

const CORRIDOR: &str = "(:predicates (at ?r) (door ?a ?b))
    (:action go :parameters (?a ?b) :precondition (and (at ?a) (door ?a ?b))
        :effect (and (not (at ?a)) (at ?b)))";
const TO_C: &str = "(:objects a b c) (:init (at a) (door a b) (door b c)) (:goal (at c))";

#[test]
fn an_agent_keeps_its_aims_and_handling_when_the_task_is_compiled_again() {
    let mut compiled = compile(CORRIDOR, TO_C);
    let Problem { domain, goal, .. } = compiled.problem();
    let playbook = Playbook::builder(domain).aim(Aim::new("arrive", goal.condition().clone()));
    let mut agent =
        Agent::new(&playbook.handle("go", Handling::new().needs_approval()).build().unwrap());
    assert!(compiled.tell(&mut agent, None, [("(door a c)", true)]).unwrap());
    agent.tick(std::time::UNIX_EPOCH, &mut Memory::new(), &mut Workspace::new()).unwrap();
    assert_eq!((agent.aim(), agent.escalated().unwrap().name()), (Some("arrive"), "(go a c)"));
}

#[test]
fn an_aim_of_the_agents_own_outlives_the_fact_that_it_named() {
    let mut compiled = compile(CORRIDOR, TO_C);
    let Problem { domain, goal, .. } = compiled.problem();
    let mut agent = Agent::new(&Playbook::builder(domain).build().unwrap());
    agent.pursue(Aim::new("arrive", goal.condition().clone())).unwrap();
    assert!(compiled.tell(&mut agent, None, [("(at b)", true)]).unwrap());
    agent.tick(std::time::UNIX_EPOCH, &mut Memory::new(), &mut Workspace::new()).unwrap();
    assert_eq!(agent.action().unwrap().name(), "(go b c)");
}

#[test]
fn an_atom_that_shares_a_fact_is_not_taken_for_a_misspelling() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["domain", "problem"].map(|name| folder.path().join(name));
    for (path, text) in paths.iter().zip(super::files(CORRIDOR, TO_C)) {
        std::fs::write(path, text).unwrap();
    }
    let problem = Problem::load_pddl(&paths[0], &paths[1]).unwrap();
    let error = problem.start.get("(at b)").unwrap_err().to_string();
    assert!(error.starts_with("`(at b)` was compiled into a fact with other atoms"), "{error}");
}
