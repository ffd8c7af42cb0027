//! A problem file, in TOML or JSON.
#![no_main]

use goap_formats::Problem;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = if text.starts_with('{') { Problem::from_json } else { Problem::from_toml };
    goap_fuzz::exercise(read(text).as_ref());
});
