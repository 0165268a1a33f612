//! Converts a script's `mem` to JSON for display, without running any of the script's code.

use mlua::{LuaString, Value};
use serde_json::{Map, Value as Json, json};

use super::handles::{OutfitRef, Vector};
use crate::model::measure::JsonNumber;

const MOST_DEPTH: usize = 6;
const MOST_VALUES: usize = 1000;
const LONGEST_TEXT: usize = 200;

pub(super) fn as_json(value: &Value) -> Json {
    convert(value, 0, &mut { MOST_VALUES })
}

/// As much of a script's `text` as is worth showing.
pub(super) fn clipped(text: &LuaString) -> String {
    let bytes = text.as_bytes();
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]).into_owned()
}

/// `room` counts down the values that may still be converted, since a table may be huge or contain itself.
fn convert(value: &Value, depth: usize, room: &mut usize) -> Json {
    *room = room.saturating_sub(1);
    match value {
        Value::Nil => Json::Null,
        Value::Boolean(flag) => json!(flag),
        Value::Integer(whole) => json!(whole),
        Value::Number(number) if number.is_finite() => json!(JsonNumber(*number)),
        Value::Number(number) => json!(number.to_string()),
        Value::String(text) => json!(clipped(text)),
        Value::UserData(data) if let Ok(vector) = data.borrow::<Vector>() => json!(vector.0),
        Value::UserData(data) if let Ok(outfit) = data.borrow::<OutfitRef>() => json!(*outfit.0.name),
        Value::Table(table) if depth < MOST_DEPTH => {
            let mut entries = Vec::new();
            for (key, value) in table.pairs::<Value, Value>().flatten() {
                if *room == 0 {
                    entries.push((json!("…"), json!("…")));
                    break;
                }
                entries.push((convert(&key, MOST_DEPTH, &mut 1), convert(&value, depth + 1, room)));
            }
            if !entries.is_empty() && entries.iter().zip(1..).all(|((key, _), index)| *key == index) {
                return entries.into_iter().map(|(_, value)| value).collect();
            }
            let named =
                |(key, value): (Json, Json)| (key.as_str().map_or_else(|| key.to_string(), str::to_owned), value);
            let mut fields: Map<String, Json> = entries.into_iter().map(named).collect();
            fields.sort_keys();
            Json::Object(fields)
        }
        other => json!(format!("<{}>", other.type_name())),
    }
}
