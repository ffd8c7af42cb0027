use goap_cbr::Context;
use goap_enrich::Learner;
use rand::Rng;
use serde_json::json;

use crate::{estimate, learner, outing, record, seeded};

fn train(learner: &mut Learner, seed: u64) {
    let mut rng = seeded(seed);
    for round in 0..1400 {
        let (context, rain, _) = outing(&mut rng);
        let worked = rng.random_bool(if rain { 0.3 } else { 0.9 });
        record(learner, ["go(north)", "go(south)"][round % 2], &context, worked);
    }
}

#[test]
fn a_saved_or_summarised_learner_goes_on_as_the_original_does() {
    for settings in [json!({}), json!({"preset": "textbook", "half_life": "9d", "decay": "linear"})]
    {
        let mut original = learner(settings);
        train(&mut original, 1);
        let copies: [Learner; 3] = [
            serde_json::from_str(&serde_json::to_string(&original).unwrap()).unwrap(),
            postcard::from_bytes(&postcard::to_allocvec(&original).unwrap()).unwrap(),
            original.summarised(0),
        ];
        let earlier = original.cases().clone();
        train(&mut original, 2);
        let wet = Context::new().with("rain", true);
        for mut copy in copies {
            assert_eq!(copy.merge(&earlier), 0);
            train(&mut copy, 2);
            assert_eq!(estimate(&copy, "go(north)", &wet), estimate(&original, "go(north)", &wet));
        }
    }
}

#[test]
fn a_damaged_save_is_refused() {
    let mut learner = Learner::default();
    train(&mut learner, 1);
    let damaged =
        serde_json::to_string(&learner).unwrap().replace(r#""codes":["#, r#""codes":[7,"#);
    assert!(serde_json::from_str::<Learner>(&damaged).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn memory_stops_growing() {
    let mut learner = learner(json!({"max_cases": 500}));
    (0..3).for_each(|seed| train(&mut learner, seed));
    let growth = allocation_counter::measure(|| (3..20).for_each(|seed| train(&mut learner, seed)));
    assert!(growth.bytes_current < 100_000, "{growth:?}");
}
