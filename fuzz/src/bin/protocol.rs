//! Lines for `goap serve`. It must outlive them, and reply in JSON alone.
#![no_main]

use serde_json::value::RawValue;

const PROBLEM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/courier.toml");

libfuzzer_sys::fuzz_target!(|requests: &[u8]| {
    let mut replies = Vec::new();
    goap_cli::serve(&[PROBLEM, "--max-effort=300"], requests, &mut replies).unwrap();
    for reply in str::from_utf8(&replies).unwrap().lines() {
        let json: &RawValue = serde_json::from_str(reply).unwrap();
        assert!(json.get().contains(r#""status":"#), "{reply}");
    }
});
