//! Saving over a file that was written by hand: what its author put there is kept, or else the file is left alone.

use serde_json::{Map, Value};

use crate::text::{self, Source};
use crate::{Error, Result, json};

/// Keys of our own that a file may leave out, and that would be stale after an edit.
const OPTIONAL_KEYS: [&str; 4] = ["blocksOnPlayerVoid", "pushes", "moves", "walk"];

/// The refusal to write over a file.
pub(super) fn refusal(cause: &str) -> Error {
    Error::options(format!("{cause}; save a copy"))
}

/// Refuses a file whose comments would be lost.
pub(super) fn check_no_comment(old: &Source) -> Result<()> {
    // Outside a string, only a comment has a slash.
    let (mut in_string, mut escaped) = (false, false);
    let begins_comment = |byte| {
        in_string ^= byte == b'"' && !escaped;
        escaped = in_string && byte == b'\\' && !escaped;
        byte == b'/' && !in_string
    };
    if json::is_json(old) && old.text().bytes().any(begins_comment) {
        return Err(refusal(&format!("saving would lose the comments in {}", old.name())));
    }
    Ok(())
}

/// New JSON, followed by each outermost key of the old file that it lacks.
pub(super) fn further_keys(old: &Source, new: &str) -> Result<String> {
    let Ok(Value::Object(old)) = json::read(old).map(|parsed| parsed.value) else { return Ok(new.to_string()) };
    let Ok(mut ours) = serde_json::from_str::<Map<String, Value>>(new) else { return Ok(new.to_string()) };
    let is_ours = |key: &str| ours.keys().map(String::as_str).chain(OPTIONAL_KEYS).any(|k| k.eq_ignore_ascii_case(key));
    let further: Vec<_> = old.into_iter().filter(|(key, _)| !is_ours(key)).collect();
    if further.is_empty() {
        return Ok(new.to_string());
    }
    ours.extend(further);
    json::write(&ours)
}

/// A drawn board's text, parted into what stands above its first row, such as a title, and the rest.
pub(super) fn split_title(old: &Source) -> (&str, &str) {
    let above = old.rows().next().map_or(0, |row| row.line - 1);
    old.text().split_at(old.text().split_inclusive('\n').take(above).map(str::len).sum())
}

/// The old board's title and spacing, around the symbols of a new one of the same size.
pub(super) fn spacing(old: &Source, new: &str) -> String {
    let (title, rows) = split_title(old);
    let is_symbol = |symbol: &char| !text::is_separator(*symbol);
    let mut symbols = new.chars().filter(is_symbol);
    if symbols.clone().count() != rows.chars().filter(is_symbol).count() {
        return format!("{title}{new}");
    }
    let redrawn = rows.chars().map(|old| if is_symbol(&old) { symbols.next().unwrap_or(old) } else { old });
    title.chars().chain(redrawn).collect()
}

/// New text with the line ends of the old.
pub(super) fn line_ends(old: &Source, new: String) -> String {
    if old.verbatim().contains("\r\n") { new.replace('\n', "\r\n") } else { new }
}
