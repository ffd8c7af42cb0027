use std::io::{BufRead, BufReader, BufWriter, Read, Write};

use goap_cbr::{Attempt, Case, CaseId, Context};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::times::Times;
use super::{Exported, Import, ImportOptions, MAX_LINE, NOT_UTF8, TOO_LONG, at_line, decoded};
use crate::addition::Added;
use crate::collection::Record;
use crate::error::Result;
use crate::store::Store;

/// A case, with its time spelled in any way.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `at`, `context` and `steps`")]
struct CaseLine {
    id: Option<CaseId>,
    at: Option<Value>,
    context: Option<Context>,
    steps: Vec<Attempt>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordLine {
    collection: String,
    key: String,
    version: i64,
    /// A list of one value, or none if removed; a value may itself be null.
    value: Vec<Box<RawValue>>,
}

impl Store {
    /// Adds the cases and records of a JSON Lines log. Importing it again, or a longer copy of it,
    /// adds only what is new.
    ///
    /// # Errors
    /// A line cannot be read, or the file cannot be written. Nothing is added.
    pub fn import_jsonl(&mut self, log: impl Read, options: &ImportOptions) -> Result<Added> {
        let mut log = BufReader::with_capacity(1 << 16, decoded(log, options)?);
        let (mut import, mut times) = (Import::begin(self)?, Times::new(options)?);
        let mut bytes = Vec::new();
        for line in 1.. {
            let fail = at_line(line);
            bytes.clear();
            match (&mut log).take(MAX_LINE).read_until(b'\n', &mut bytes)? as u64 {
                0 => break,
                MAX_LINE => return Err(fail(TOO_LONG.into())),
                _ => {}
            }
            let text = str::from_utf8(&bytes).map_err(|_| fail(NOT_UTF8.into()))?.trim_end();
            if text.is_empty() {
                continue;
            }
            match serde_json::from_str::<CaseLine>(text) {
                Ok(CaseLine { id, at, context, steps }) => {
                    let at = at.map(|at| match at {
                        Value::String(text) => times.read(text.trim()),
                        other => times.read(&other.to_string()),
                    });
                    let at = at.transpose().map_err(fail)?;
                    let mut case = Case::new(at.unwrap_or_default(), context.unwrap_or_default());
                    (case.id, case.attempts) = (id, steps);
                    import.add(case, at.is_some(), line)?;
                }
                Err(error) => {
                    let cause = |_| fail(describe(&error));
                    let RecordLine { collection, key, version, mut value } =
                        serde_json::from_str(text).map_err(cause)?;
                    let value = value.pop().map(|value| value.get().into());
                    import.addition.put(&Record { collection, key, version, value })?;
                }
            }
        }
        import.addition.commit()
    }

    /// Writes each whole case, then each record, as a line of JSON.
    ///
    /// # Errors
    /// The file is corrupt, or `out` fails.
    pub fn export_jsonl(&self, out: impl Write) -> Result<Exported> {
        let _view = self.db.unchecked_transaction()?;
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let mut exported = Exported { cases: 0, left_out: self.summarised()? };
        self.each_case(|case| {
            exported.cases += 1;
            write_line(&mut out, &case)
        })?;
        self.each_record(0, |_, Record { collection, key, version, value }| {
            let value = value.into_iter().map(RawValue::from_string).collect::<Result<_, _>>()?;
            write_line(&mut out, &RecordLine { collection, key, version, value })
        })?;
        out.flush()?;
        Ok(exported)
    }
}

fn describe(error: &serde_json::Error) -> String {
    let hint = if error.is_data() { "" } else { "; a line is one JSON object, then a line feed" };
    error.to_string().replace(" line 1 column ", " column ") + hint
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    Ok(out.write_all(b"\n")?)
}
