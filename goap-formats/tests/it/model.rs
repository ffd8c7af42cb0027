//! Each part of the model is reachable from a file.

use goap_core::{Kind, Value};
use goap_formats::Problem;

use crate::plan;

#[test]
fn alternatives_take_the_cheapest_branch() {
    let with = |goal: &str| {
        plan(&format!(
            r#"
            state = {{ at = "dock", lit = false, dry = false }}
            goal = {goal}
            actions = [
                {{ name = "sail", cost = 5, effects = {{ at = "isle" }} }},
                {{ name = "row", cost = 3, effects = {{ at = "buoy" }} }},
                {{ name = "light", cost = 2, effects = {{ lit = true }} }},
                {{ name = "bail", cost = 4, effects = {{ dry = true }} }},
            ]"#
        ))
    };
    assert_eq!(with(r#"{ at = ["isle", "buoy"] }"#), "row (cost 3)");
    assert_eq!(with("{ any = [{ dry = true }, { lit = true }] }"), "light (cost 2)");
    assert_eq!(with(r#"{ none = [{ at = "dock" }, { at = "buoy" }] }"#), "sail (cost 5)");
    let both = r#"{ all = [{ any = [{ dry = true }, { at = "isle" }] }, { lit = false }] }"#;
    assert_eq!(with(both), "bail (cost 4)");
}

#[test]
fn facts_can_be_named_like_keywords() {
    let problem = r#"
        state = { any = "a", all = 0, none = false, add = 0, fact = 2, when = false, unknown = 1 }
        goal = { any = ["b", "c"], all = { ">=" = { fact = "fact" } }, none = true, add = 1 }
        [[actions]]
        name = "go"
        effects = { any = "c", all = { add = 2 }, none = true, add = { add = 1, when = { when = false } } }
    "#;
    assert_eq!(plan(problem), "go (cost 1)");
}

#[test]
fn other_facts_serve_as_operands() {
    let problem = r#"
        state = { purse = 3, fare = 5, at = "inn", home = "farm" }
        goal = { at = { "==" = { fact = "home" } }, purse = 0 }
        [[actions]]
        name = "busk"
        effects = { purse = { add = 1 } }
        [[actions]]
        name = "ride"
        pre = { purse = { ">=" = { fact = "fare" } } }
        effects = { purse = { subtract = { fact = "fare" } }, at = { set = { fact = "home" } } }
    "#;
    assert_eq!(plan(problem), "busk → busk → ride (cost 3)");
}

#[test]
fn a_fact_can_have_several_conditional_changes() {
    let problem = r#"
        state = { on = false, presses = 0 }
        goal = { on = false, presses = { ">" = 2 } }
        [[actions]]
        name = "press"
        effects.presses.add = 1
        effects.on = [{ set = true, when = { on = false } }, { set = false, when = { on = true } }]
    "#;
    assert_eq!(plan(problem), "press → press → press → press (cost 4)");
}

#[test]
fn unknown_facts_are_sensed_and_forgotten() {
    let problem = r#"
        state = { clear = { unknown = "flag" }, crossed = false }
        goal = { crossed = true, clear = true }
        [[actions]]
        name = "look"
        effects = { clear = { sense = true } }
        [[actions]]
        name = "cross"
        pre = { clear = true }
        effects = { crossed = true, clear = { forget = true } }
    "#;
    assert_eq!(plan(problem), "look → cross → look (cost 3)");
    let Problem { domain, start, .. } = Problem::from_toml(problem).unwrap();
    assert_eq!(start.get("clear").unwrap(), Value::Unknown);
    assert_eq!(domain.fact_kind(domain.fact("clear").unwrap()), Some(Kind::Flag));
}

#[test]
fn invariants_rule_out_a_short_cut() {
    let problem = r#"
        state = { air = 1, out = false }
        goal = { out = true }
        invariants = { air = { ">" = 0 } }
        actions = [
            { name = "dive", effects = { out = true, air = { subtract = 1 } } },
            { name = "wade", cost = 6, effects = { out = true } },
        ]
    "#;
    assert_eq!(plan(problem), "wade (cost 6)");
}

#[test]
fn every_cost_key_reaches_the_action() {
    let problem = r#"
        state = { done = false, wet = true, height = 7, calm = false }
        goal = { done = true }
        [[actions]]
        name = "haul"
        arguments = ["crate", 2]
        cost = 10
        benefit = 0.5
        failure_cost = 30
        risk = 0.25
        effects = { done = true }
        prefers = [{ that = { calm = true }, penalty = 100 }, { that = { wet = true }, penalty = 9 }]
        extra_costs = [
            { when = { wet = true }, cost = 4 },
            { per = "height", cost = 2 },
            { per = "height", from = 10, cost = 20 },
        ]
    "#;
    // (10 + 4 + 7 × 2 + 3 × 20) × 0.5 + 100
    assert_eq!(plan(problem), "haul(crate, 2) (cost 144)");
    let domain = Problem::from_toml(problem).unwrap().domain;
    let haul = domain.action("haul(crate, 2)").unwrap();
    assert_eq!((haul.schema(), haul.failure_cost(), haul.risk()), ("haul", 30.0, 0.25));
}

#[test]
fn the_learning_section_is_passed_on() {
    let problem = Problem::from_toml("state = {}\ngoal = {}\nactions = []\nlearning.cap = 4");
    assert_eq!(problem.unwrap().sections.learning.cap, 4.0);
}
