use goap_cbr::{CaseBase, Context, Feature, Time};

use crate::case;

fn ticks(base: &CaseBase, query: &Context, action: Option<&str>) -> Vec<Time> {
    base.nearest(query, action, 3).iter().map(|found| found.case.at).collect()
}

#[test]
fn the_closest_cases_come_first_whatever_a_number_s_unit() {
    for unit in [1e-6, 1.0, 1e9] {
        let place = |x: f64, night: bool| Context::new().with("x", x * unit).with("night", night);
        let mut base = CaseBase::default();
        for tick in 0..20 {
            base.record(&case(tick, place(tick as f64, tick % 2 == 0), true));
        }
        assert_eq!(ticks(&base, &place(7.1, true), Some("go")), [8, 6, 10].map(Time::from_ticks));
        assert_eq!(ticks(&base, &place(7.1, true), Some("stay")), []);
    }
}

#[test]
fn an_embedding_finds_only_close_cases_that_are_still_whole_also_after_loading() {
    let task = |x: f32| Context::new().with("task", Feature::embedding([x, 1.0]));
    let mut base = CaseBase::new(10);
    for tick in 0..50 {
        base.record(&case(tick, task(if tick % 5 == 0 { 0.1 } else { 9.0 }), true));
    }
    let loaded = serde_json::from_str(&serde_json::to_string(&base).unwrap()).unwrap();
    for base in [base, loaded] {
        assert_eq!(ticks(&base, &task(0.0), None), [45, 40].map(Time::from_ticks));
    }
}
