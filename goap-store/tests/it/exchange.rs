use goap_cbr::{Attempt, Case, Context, Feature, Outcome, Time};
use goap_store::{Collection, ImportOptions, Store};

use crate::{cases, filled, open, scratch};

const NOTES: Collection<Option<u8>> = Collection::new("notes");
const AWKWARD: [&str; 16] = [
    "=1+1", "+x", "-2", "@a", "\t=1", "a;=1", "a,=1", "a\n=1", "007", "true", "N/A", "", "'a",
    " café ", "[1]", "time",
];

fn awkward_cases() -> Vec<Case> {
    let kinds = Context::new().with("n", -1.234).with("big", 1e300).with("flag", false);
    let kinds = kinds.with("set", Feature::set(["a;=1", "b"])).with("v", Feature::embedding([0.1]));
    let own = Attempt::new("grasp", Outcome::Timeout).with_features(kinds.clone());
    let own = own.with_cost(2.5).with_declared_cost(1.0).with_retry(2);
    let full =
        Case::new(Time::from_micros(99_000_001), kinds).with(own).with(Attempt::new("b", true));
    let texts = AWKWARD.map(|text| {
        Case::new(Time::from_ticks(1), Context::new().with(text, text))
            .with(Attempt::new(text, true))
    });
    [full.clone(), full, Case::default()].into_iter().chain(texts).collect()
}

#[test]
fn both_formats_bring_back_exactly_what_was_exported() {
    let [(_a, a), (_b, b), (_c, c)] = [scratch(), scratch(), scratch()];
    let mut memory = open(&a);
    for case in awkward_cases() {
        memory.record(&case).unwrap();
    }
    memory.put(&NOTES, "null", &None).unwrap();
    memory.flush().unwrap();
    let [mut store, mut from_json, mut from_csv] = [&a, &b, &c].map(|at| Store::open(at).unwrap());
    let (mut json, mut csv, options) = (Vec::new(), Vec::new(), ImportOptions::default());
    store.export_jsonl(&mut json).unwrap();
    store.export_csv(&mut csv).unwrap();
    from_json.import_jsonl(&*json, &options).unwrap();
    from_csv.import_csv(&*csv, &options).unwrap();
    assert_eq!(cases(&from_json), cases(&store));
    assert_eq!(cases(&from_csv), cases(&store));
    assert_eq!(open(&b).get(&NOTES, "null").unwrap(), Some(None));
    assert_eq!(store.import_csv(&*csv, &options).unwrap().cases, 0);

    for delimiter in *b",;\t" {
        let mut sheet = csv::ReaderBuilder::new();
        let sheet = sheet.delimiter(delimiter).flexible(true).has_headers(false);
        for row in sheet.from_reader(&*csv).records() {
            for cell in &row.unwrap() {
                assert!(!cell.starts_with(['=', '+', '-', '@']) || cell == "-1.234", "{cell}");
            }
        }
    }
}

#[test]
fn a_longer_copy_of_a_log_adds_only_what_is_new() {
    let (_folder, path) = scratch();
    let (mut store, options) = (Store::open(&path).unwrap(), ImportOptions::default());
    let line = "{\"steps\": [{\"action\": \"ford\", \"outcome\": \"failure\"}]}\r\n\r\n";
    let log = |lines| format!("\u{feff}{}", line.repeat(lines));
    assert_eq!(store.import_jsonl(log(2).as_bytes(), &options).unwrap().cases, 2);
    let added = store.import_jsonl(log(3).as_bytes(), &options).unwrap();
    assert_eq!((added.cases, added.known), (1, 2));
}

#[test]
fn a_bad_line_is_named_and_nothing_is_added() {
    let (_folder, path) = scratch();
    let mut store = filled(&path, [1]);
    let log = "{\"at\": 5, \"steps\": []}\n{\"at\": 6, \"stops\": []}\n";
    let error = store.import_jsonl(log.as_bytes(), &ImportOptions::default()).unwrap_err();
    assert!(error.to_string().starts_with("line 2: unknown field `stops`"), "{error}");
    assert_eq!(cases(&store).len(), 1);
}

#[test]
fn an_endless_line_is_refused() {
    use std::io::{Read, repeat};
    let (_folder, path) = scratch();
    let (mut store, options) = (Store::open(&path).unwrap(), ImportOptions::default());
    let json = store.import_jsonl(repeat(b' '), &options);
    let csv = store.import_csv(b"action,outcome\n\"".chain(repeat(b'x')), &options);
    for error in [json, csv] {
        assert!(error.unwrap_err().to_string().contains("16 MiB"));
    }
}
