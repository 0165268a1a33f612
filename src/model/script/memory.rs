//! Converts a script's `mem` to JSON for display, without running any of the script's code.

use mlua::Value;
use serde_json::{Map, Value as Json, json};

use super::handles::{OutfitRef, Vector, clipped};
use crate::model::measure::JsonNumber;

const MOST_DEPTH: usize = 6;
const MOST_VALUES: usize = 1000;

pub(super) fn as_json(value: &Value) -> Json {
    convert(value, 0, &mut { MOST_VALUES })
}

/// `room` counts down the values that may still be converted, since a table may be huge or contain itself.
fn convert(value: &Value, depth: usize, room: &mut usize) -> Json {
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
            // Lua lists a table in another order in each run, so one that does not fit shows only its first items.
            let mut pairs: Vec<(Value, Value)> = table.pairs().flatten().take(*room + 1).collect();
            let is_cut = pairs.len() > *room;
            if is_cut {
                pairs = (1..).map(Value::Integer).zip(table.sequence_values().flatten()).take(*room).collect();
            }
            *room = if is_cut { 0 } else { *room - pairs.len() };
            let mut keyed: Vec<_> = pairs.iter().map(|(key, value)| (convert(key, MOST_DEPTH, room), value)).collect();
            keyed.sort_by_cached_key(|(key, _)| (key.as_u64(), key.to_string()));
            let mut entries: Vec<_> =
                keyed.into_iter().map(|(key, value)| (key, convert(value, depth + 1, room))).collect();
            entries.extend(is_cut.then(|| (json!("…"), json!("…"))));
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
