//! Graphs, as their readers see them. The command's tests cover the pages.

use goap_agent::PartialOrder;
use goap_core::{Action, Condition, Domain, DomainBuilder, fact, testing::problems};
use goap_report::Graph;
use proptest::{prelude::*, test_runner::RngSeed};

const HOSTILE: &str = "</text><b x=\"\\N\">&lt;\"]-->`%%{a}\n\0";

fn drawn(builder: DomainBuilder, goal: impl Into<Condition>) -> Graph {
    let domain = builder.build().unwrap();
    Graph::of_domain(&domain.initial_state(), &domain.goal(goal).unwrap())
}

fn planned(builder: DomainBuilder, steps: &[&str]) -> Graph {
    let domain = builder.build().unwrap();
    let steps = steps.iter().map(|name| domain.action(name).unwrap().id());
    Graph::of_plan(&PartialOrder::new(&domain.initial_state(), steps).unwrap()).unwrap()
}

fn arrows(graph: &Graph) -> Vec<String> {
    let text = graph.mermaid().unwrap();
    text.lines().filter(|line| line.contains("->")).map(|line| line.trim().into()).collect()
}

fn texts(graph: &Graph) -> Vec<String> {
    let svg = graph.svg().unwrap();
    let svg = roxmltree::Document::parse(&svg).unwrap();
    svg.descendants().filter(roxmltree::Node::is_text).map(|it| it.text().unwrap().into()).collect()
}

#[test]
fn a_domain_leads_from_needs_through_actions_to_the_goal() {
    let domain = (Domain::builder().fact("axe", true).fact("wood", 0))
        .action(Action::new("chop").requires(fact("axe")).adds("wood", 2));
    let graph = drawn(domain, fact("wood").is(4));
    assert_eq!(
        texts(&graph),
        ["+2", "== 4", "axe", "chop", "cost 1", "wood", "starts as 0", "goal"]
    );
    assert_eq!(arrows(&graph), ["n0 --> n1", "n1 -->|\"#43;2\"| n2", "n2 -->|\"== 4\"| n3"]);
}

#[test]
fn a_plan_keeps_only_the_arrows_that_no_others_imply() {
    let domain = (Domain::builder().fact("a", false).fact("b", false))
        .action(Action::new("first").sets("a", true))
        .action(Action::new("second").requires(fact("a")).sets("b", true))
        .action(Action::new("undo").requires(fact("a")).sets("b", false));
    let graph = planned(domain.clone(), &["first", "second", "undo"]);
    assert_eq!(arrows(&graph), ["n0 -->|\"a\"| n1", "n1 -.->|\"b\"| n2"]);
    assert!(texts(&planned(domain, &[])).is_empty());
}

#[test]
fn names_stay_text() {
    let domain = Domain::builder().fact(HOSTILE, false);
    let graph = drawn(domain.action(Action::new(HOSTILE).sets(HOSTILE, true)), fact(HOSTILE));
    let shown = HOSTILE.replace('\n', "\\n").replace('\0', "\\u{0}");
    assert_eq!(texts(&graph), [&shown, "cost 1", &shown, "goal"]);
    let dot = r#"n1 [label="</text><b x=\"\\N\">&amp;lt;\"]-->`%%{a}\\n\\u{0}", style"#;
    assert!(graph.dot().contains(dot), "{}", graph.dot());
    let mermaid = graph.mermaid().unwrap();
    let label = mermaid.lines().nth(2).unwrap().strip_prefix("  n1([\"").unwrap();
    let label = label.strip_suffix("\"]):::Fact").unwrap();
    assert!(label.chars().all(|it| it.is_alphanumeric() || "#; =".contains(it)), "{label}");
}

#[test]
fn a_ladder_with_countless_paths_is_drawn_up_to_the_limit() {
    let ladder = |rungs: u32| {
        let step = |at: u32| {
            let from = fact("at").is(format!("p{}", at / 2));
            Action::new(format!("go{at}")).requires(from).sets("at", format!("p{}", at / 2 + 1))
        };
        drawn(
            Domain::builder().fact("at", "p0").actions((0..2 * rungs).map(step)),
            fact("at").is("p1"),
        )
    };
    assert!(texts(&ladder(49)).contains(&"go97".into()));
    let large = ladder(200);
    assert_eq!(
        large.svg().unwrap_err().to_string(),
        "the graph has 602 nodes, and SVG takes at most 150"
    );
    assert!(large.mermaid().is_err());
    assert_eq!(large.dot().matches(" -> ").count(), 801);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_domain_is_drawn_the_same_each_time(problem in problems()) {
        let graph = Graph::of_domain(&problem.goal().domain().initial_state(), problem.goal());
        let svg = graph.svg();
        prop_assert_eq!(&svg, &graph.svg());
        if let Ok(svg) = svg {
            prop_assert!(!svg.contains("NaN"));
            prop_assert_eq!(svg.matches("fill=\"none\"").count(), graph.dot().matches(" -> ").count());
        }
    }
}
