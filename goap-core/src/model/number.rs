//! Numbers are kept as whole millionths, so that ten times 0.1 is exactly 1.

use super::Flaw;

const SCALE: f64 = 1e6;
const LARGEST: f64 = 9e12;
/// The largest magnitude, in millionths.
pub const MAX: i64 = 9_000_000_000_000_000_000;

/// The nearest number of millionths. For sensed values, where excess digits are noise.
pub fn nearest(value: f64) -> Result<i64, Flaw> {
    if value.is_nan() || value.abs() > LARGEST {
        return Err(Flaw::NumberOutOfRange(value));
    }
    // A float holds 15 digits; those beyond are artefacts of binary, not what was typed.
    let mut unit = 1;
    while value.abs() >= 1e9 * unit as f64 {
        unit *= 10;
    }
    Ok((value * (SCALE / unit as f64)).round() as i64 * unit)
}

/// The same number in millionths. For declared values, where rounding would change the problem.
pub fn exact(value: f64) -> Result<i64, Flaw> {
    let millionths = nearest(value)?;
    if (to_float(millionths) - value).abs() > value.abs() * 4.0 * f64::EPSILON {
        return Err(Flaw::NumberTooPrecise(value));
    }
    Ok(millionths)
}

pub fn to_float(millionths: i64) -> f64 {
    if millionths.unsigned_abs() < 1 << f64::MANTISSA_DIGITS {
        return millionths as f64 / SCALE;
    }
    (millionths / 1_000_000) as f64 + (millionths % 1_000_000) as f64 / SCALE
}

/// The sum, unless it leaves the range.
#[inline]
pub fn add(left: i64, right: i64) -> Option<i64> {
    left.checked_add(right).filter(|sum| (-MAX..=MAX).contains(sum))
}
