use goap_cbr::{CaseBase, Context, LogIds};

use crate::case;

fn repeated(times: usize, origin: u64) -> CaseBase {
    let mut base = CaseBase::default();
    base.set_origin(origin);
    for _ in 0..times {
        base.record(&case(0, Context::new(), true));
    }
    base
}

#[test]
fn equal_cases_all_count_and_merging_twice_changes_nothing() {
    for max_cases in [0, 2, 100] {
        let mut pool = CaseBase::new(max_cases);
        let (one, other) = (repeated(5, 1), repeated(7, 2));
        assert_eq!([pool.merge(&one), pool.merge(&other)], [5, 7]);
        let before = pool.fingerprint();
        assert_eq!([pool.merge(&one), pool.merge(&other)], [0, 0]);
        assert_eq!(pool.fingerprint(), before);
    }
}

#[test]
fn copies_that_went_separate_ways_merge_their_differences() {
    let mut one = repeated(3, 0);
    let mut other = one.clone();
    one.record(&case(1, Context::new(), true));
    other.record(&case(1, Context::new(), false));
    assert_eq!(one.merge(&other), 1);
}

#[test]
fn importing_a_longer_copy_of_a_log_adds_only_the_new_rows() {
    let mut base = CaseBase::new(2);
    for rows in [3, 3, 5] {
        let mut ids = LogIds::new();
        for _ in 0..rows {
            let mut row = case(0, Context::new(), false);
            ids.assign(&mut row);
            base.record(&row);
        }
        assert_eq!(base.recorded(), rows);
    }
}
