//! Names and numbers, made fit to show.

/// A name is cut at this many characters, which bounds the size of a page.
const LONGEST: usize = 60;

/// The text with the characters that XML forbids, or that break or reorder a line, spelt out.
pub fn visible(text: &str) -> String {
    let mut visible = String::with_capacity(text.len());
    for character in text.chars() {
        let is_special = matches!(
            character,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        );
        if character.is_control() || is_special {
            visible.extend(character.escape_default());
        } else {
            visible.push(character);
        }
    }
    visible
}

pub fn cut(text: &str, longest: usize) -> String {
    let mut text = visible(text);
    if let Some((end, _)) = text.char_indices().nth(longest) {
        text.replace_range(end.., "…");
    }
    text
}

pub fn short(name: &str) -> String {
    cut(name, LONGEST)
}

/// The first few names.
pub fn listed(names: impl ExactSizeIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let names = names.take(most).map(|name| short(name.as_ref()));
    names.chain((more > 0).then(|| format!("and {more} more"))).collect::<Vec<_>>().join(", ")
}

/// A number to about three digits.
pub fn number(value: f64) -> String {
    let scale = match value.abs() {
        0.0 => return "0".into(),
        size if !(1e-3..1e9).contains(&size) => return format!("{value:.1e}"),
        ..0.1 => 1000.0,
        ..10.0 => 100.0,
        ..1000.0 => 10.0,
        _ => 1.0,
    };
    ((value * scale).round() / scale).to_string()
}

/// A share, which reads as 0% or 100% only if it rounds to that at one decimal.
pub fn percent(share: f64) -> String {
    let scale = if (0.01..=0.99).contains(&share.abs()) || share > 1.0 { 1.0 } else { 10.0 };
    format!("{}%", number((share * 100.0 * scale).round() / scale))
}

pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A coordinate.
pub fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
