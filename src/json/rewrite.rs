//! Writing a file anew without losing the keys that its author added and our types do not know.

use serde::Serialize;
use serde_json::Value;

use crate::text::Source;
use crate::{Error, Result};

/// The JSON of `value`, with each key of the old file that `value` lacks kept in its place. The `implied` keys
/// are not kept: those are ours, and left out on purpose.
pub fn rewrite(old: &Source, value: &impl Serialize, implied: &[&str]) -> Result<String> {
    let mut new = serde_json::to_value(value).map_err(|why| Error::input(format!("cannot write JSON: {why}")))?;
    keep_further_keys(super::read::<Value>(old)?.value, &mut new, implied);
    super::write(&new)
}

fn keep_further_keys(old: Value, new: &mut Value, implied: &[&str]) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let ours = new.len();
            for (key, value) in old {
                match new.iter_mut().take(ours).find(|(name, _)| name.eq_ignore_ascii_case(&key)) {
                    Some((_, ours)) => keep_further_keys(value, ours, implied),
                    None if implied.iter().any(|name| name.eq_ignore_ascii_case(&key)) => {}
                    None => drop(new.insert(key, value)),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.into_iter().zip(new).for_each(|(old, new)| keep_further_keys(old, new, implied));
        }
        _ => {}
    }
}
