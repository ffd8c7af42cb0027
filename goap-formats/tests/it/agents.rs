use goap_agent::{Budget, Scheduler};
use goap_formats::Problem;

use crate::{as_json, refuses};

const DEPOT: &str = "
    state = { sent_box = false, sent_bag = false, alarm = false }
    goal = { sent_box = true }
    goals = [{ name = 'safety', reach = { alarm = false }, priority = 9, emergency = true }]
    agent = { max_depth = 1 }
    [[actions]]
    name = 'send'
    rows = [{ item = 'box', minutes = 2, firm = true }, { item = 'bag', minutes = 1, firm = false }]
    effects = { 'sent_{item}' = true }
    timeout = '{minutes}m'
    settling_time = '{minutes}'
    uninterruptible = '{firm}'
    finer = ['carry({item})']
    [[actions]]
    name = 'carry'
    for = { item = ['box', 'bag'] }
    finer = ['step']
    [[actions]]
    name = 'step'";

#[test]
fn a_file_gives_a_playbook() {
    for problem in [Problem::from_toml(DEPOT), Problem::from_json(&as_json(DEPOT))] {
        let problem = problem.unwrap();
        let playbook = problem.playbook().build().unwrap();
        assert_eq!(playbook.goals().map(|(name, _)| name).collect::<Vec<_>>(), ["goal", "safety"]);
        assert_eq!(playbook.settings().max_depth, 1);
        let names = |ids: &Vec<_>| -> Vec<_> {
            ids.iter().map(|&id| problem.domain.get(id).unwrap().name()).collect()
        };
        let exclusions: Vec<_> = problem.exclusions().iter().map(names).collect();
        assert_eq!(exclusions, [vec!["carry(box)", "carry(bag)", "step"], vec!["step"]]);
    }
}

#[test]
fn mistakes_about_agents_have_their_place() {
    for (right, wrong, words) in [
        ("'{minutes}m'", "§'soon'", "not a positive length of time"),
        ("'{minutes}'", "§-1", "not a positive length of time"),
        ("'{firm}'", "§'yes'", "expected true or false"),
        ("['step']", "['step', §'stap']", "did you mean `step`?"),
        ("['carry({item})']", "[§'carry({iten})']", "did you mean `item`?"),
        ("['step']", "§['carry']", "among its own finer actions"),
        ("max_depth = 1", "§max_dept = 1", "did you mean `max_depth`?"),
        ("max_depth = 1", "max_risk = §7", "from 0 to 1"),
        ("max_depth = 1", "features = ['alarm', §'alarn']", "did you mean `alarm`?"),
        ("reach = { alarm", "reach = { §alarn", "did you mean `alarm`?"),
        ("reach = { alarm = false", "reach = { alarm = §3", "is a flag"),
        ("priority = 9", "budget = §-9", "budget"),
        ("priority = 9", "priority = §nan", "finite"),
        ("name = 'safety', ", "§", "needs a `name`"),
        ("'safety', reach = { alarm = false }", "§'safety'", "needs `reach`"),
        ("true }]\n", "true }, { name = §'safety', reach = {} }]\n", "two goals"),
    ] {
        refuses(&DEPOT.replacen(right, wrong, 1), words);
    }
}

#[test]
fn a_file_gives_agents_with_its_claims_its_start_and_its_learning() {
    let mut problem = Problem::from_toml(
        "
        state = { at = 'shed', full = false }
        goal = { full = true }
        learning = { cap = 4 }
        actions = [
            { name = 'go', effects = { at = 'yard' } },
            { name = 'fill', for = { tap = ['red'] }, pre = { at = 'yard' }, effects = { full = true }, claims = ['{tap} tap'] },
        ]",
    )
    .unwrap();
    problem.start.set("at", "yard").unwrap();
    let (mut agents, mut memory) = (vec![problem.agent().unwrap(); 2], problem.memory().unwrap());
    let (mut scheduler, budget) = (Scheduler::new(), Budget::effort(10_000));
    scheduler.run(std::time::UNIX_EPOCH, budget, &mut agents, &mut memory, |_, _, _| ()).unwrap();
    assert!(scheduler.holders("red tap").eq([0]));
    assert_eq!(memory.learner.settings().cap, 4.0);
}
