use crate::{COURIER, answer, assert_mentions, stdout};

const SMALL: [&str; 6] = ["simulate", COURIER, "--runs", "2", "--episodes", "15"];

#[test]
fn a_file_without_odds_is_simulated_and_the_seed_decides_the_bytes() {
    let with_seed = |seed| stdout(&[&SMALL[..], &["--details", "--seed", seed]].concat());
    let text = with_seed("7");
    for words in ["drawn from the seed", "after learning", "memory_filter", "estimation gap"] {
        assert!(text.contains(words), "{words:?} is not in {text}");
    }
    assert_eq!(text, with_seed("7"));
    assert_ne!(text.replace("seed 7", "seed 8"), with_seed("8"));
}

#[test]
fn json_gives_each_agents_figures() {
    let results = answer(&SMALL);
    for name in ["static", "full", "oracle"] {
        let mut agents = results["agents"].as_array().unwrap().iter();
        let agent = agents.find(|agent| agent["name"] == name).unwrap();
        for figure in ["success_rate", "mean_cost", "pei", "frr"] {
            assert!(agent[figure].as_f64().unwrap() > 0.0, "{name} {figure}");
            assert_eq!(agent[figure], agent["intervals"][figure]["mean"]);
        }
    }
}

#[test]
fn one_run_is_too_few() {
    assert_mentions(&answer(&["simulate", COURIER, "--runs", "1"])["message"], "from 2 to 1000");
}
