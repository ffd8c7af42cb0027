//! How cases and learners are saved: postcard, then a CRC-32, as SQLite checks no contents.

use goap_cbr::{Attempt, Case, CaseId, CaseRef, Context, Name, Outcome, Time};
use rusqlite::Row;
use serde::Serialize;

use crate::error::{Error, Result};

type SavedAttempt = (Name, Outcome, Context, Option<f64>, Option<f64>, Option<u32>);

/// A case as a row holds it.
#[derive(Debug)]
pub(crate) struct Packed {
    pub(crate) id: [u8; 16],
    pub(crate) at: i64,
    pub(crate) body: Vec<u8>,
}

impl Packed {
    pub(crate) fn new(id: CaseId, case: CaseRef<'_>) -> Result<Self> {
        let attempts = case.attempts.iter().map(|attempt| {
            let [cost, declared] = attempt.valid_costs();
            (&attempt.action, attempt.outcome, &attempt.features, cost, declared, attempt.retry)
        });
        let (id, at) = (u128::from(id).to_be_bytes(), case.at.micros());
        let body = seal(&(case.context, attempts.collect::<Vec<_>>()), salt(id, at))?;
        Ok(Self { id, at, body })
    }

    /// Reads a row that starts with `id, at, body`.
    pub(crate) fn read(row: &Row<'_>) -> Result<Self> {
        let packed = Self { id: row.get(0)?, at: row.get(1)?, body: row.get(2)? };
        unseal(&packed.body, salt(packed.id, packed.at))?;
        Ok(packed)
    }
}

/// Reads a row that starts with `id, at, body`.
pub(crate) fn unpack(row: &Row<'_>) -> Result<Case> {
    let (id, at) = (row.get(0)?, row.get(1)?);
    let (context, attempts): (Context, Vec<SavedAttempt>) =
        postcard::from_bytes(unseal(row.get_ref(2)?.as_blob()?, salt(id, at))?)?;
    let attempts =
        attempts.into_iter().map(|(action, outcome, features, cost, declared, retry)| {
            let mut attempt = Attempt::new(action, outcome).with_features(features);
            (attempt.cost, attempt.declared_cost, attempt.retry) = (cost, declared, retry);
            attempt
        });
    let mut case = Case::new(Time::from_micros(at), context);
    case.id = Some(u128::from_be_bytes(id).into());
    case.attempts = attempts.collect();
    Ok(case)
}

/// Makes a case's checksum cover its id and time too.
fn salt(id: [u8; 16], at: i64) -> u32 {
    crc32fast::hash(&(u128::from_le_bytes(id) ^ u128::from(at as u64)).to_le_bytes())
}

pub(crate) fn seal(value: &impl Serialize, salt: u32) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(value, Vec::with_capacity(192))?;
    bytes.extend((crc32fast::hash(&bytes) ^ salt).to_le_bytes());
    Ok(bytes)
}

pub(crate) fn unseal(bytes: &[u8], salt: u32) -> Result<&[u8]> {
    match bytes.split_last_chunk() {
        Some((body, &sum)) if crc32fast::hash(body) ^ salt == u32::from_le_bytes(sum) => Ok(body),
        _ => Err(Error::Corrupt("a checksum does not match".into())),
    }
}
