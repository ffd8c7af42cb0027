//! Files as editors save them.

use std::{fs, io::Write};

use goap_core::Value;
use goap_formats::{LoadError, MAX_FILE_BYTES, Problem, load_states};
use tempfile::NamedTempFile;

use crate::as_json;

const TOML: &str = "[state]\n'café' = 1\nlit = true\n[goal]\n[[actions]]\nname = 'wait'\n";

fn saved(suffix: &str, bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::with_suffix(suffix).unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn load(suffix: &str, bytes: &[u8]) -> Result<Problem, LoadError> {
    Problem::load(saved(suffix, bytes))
}

#[test]
fn byte_order_marks_line_ends_and_file_names_make_no_difference() {
    for (text, suffixes) in [(TOML.into(), [".TOML", ".txt"]), (as_json(TOML), [".JSON", ""])] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16] {
            for suffix in suffixes {
                assert_eq!(load(suffix, bytes).unwrap().start.get("café").unwrap(), 1.into());
            }
        }
    }
}

#[test]
fn another_encoding_is_refused_at_its_place() {
    let error = load(".toml", b"[state]\n'caf\xe9' = 1").unwrap_err();
    assert!(error.to_string().ends_with(":2:5: this is not UTF-8 text: save the file as UTF-8"));
}

#[test]
fn an_empty_file_is_called_so() {
    assert_eq!(load(".json", b"\r\n").unwrap_err().message(), "the file is empty");
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let file = saved(".toml", b"");
    file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    assert_eq!(Problem::load(file).unwrap_err().message(), "the file is larger than 64 MiB");
}

#[test]
fn each_state_starts_from_the_base() {
    let base = Problem::from_toml(TOML).unwrap().start;
    let file = saved("", "\u{feff}{\"café\": 2}\r\n\r\n{\"lit\": null}".as_bytes());
    let expected = [base.clone().with("café", 2), base.clone().with("lit", Value::Unknown)];
    assert_eq!(load_states(&file, &base).unwrap(), expected.map(Result::unwrap));

    for (text, ending) in [
        ("{}\n{\"lti\": true}", ":2:2: no fact is named `lti`; did you mean `lit`?"),
        ("{}\n{\"lit\": 3}", ":2:9: fact `lit`: `lit` is a flag, but `3` is a number"),
        ("{}\n\n{\"lit\" 3}", ":3:8: expected `:`"),
        ("\n", ": the file has no states"),
    ] {
        fs::write(&file, text).unwrap();
        let error = load_states(&file, &base).unwrap_err().to_string();
        assert!(error.ends_with(ending), "{error}");
    }
}

#[test]
fn a_file_that_would_fill_the_memory_is_refused() {
    let error = Problem::from_toml(&"#".repeat((16 << 20) + 1)).unwrap_err();
    assert!(error.message().contains("larger than 16 MiB"), "{error}");
    let error = goap_formats::pddl::Task::parse(&"(a)".repeat(4_000_001), "").unwrap_err();
    assert!(error.message().contains("8000000 words and lists"), "{error}");
}
