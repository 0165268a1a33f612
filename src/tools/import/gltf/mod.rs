//! Takes a glTF model from the form that a modelling program exports to the form that the game reads.
//!
//! `reader` opens the file. `bake` and `palette` then work all that the game would not understand into plain vertices
//! and materials, and `writer` writes the result.

mod accessors;
mod bake;
mod holes;
mod palette;
mod reader;
mod writer;

pub(super) use reader::{Materials, read};
use serde_json::{Map, Value};
pub(super) use writer::files;

/// The index that `value` is, if it is one.
fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// The item of the list `key` of `json` that `reference` names, or else null.
fn item<'a>(json: &'a Value, key: &str, reference: &Value) -> &'a Value {
    &json[key][index(reference).unwrap_or(usize::MAX)]
}

/// The numbers that `value` is, or else `usual`.
fn numbers<T: serde::de::DeserializeOwned>(value: &Value, usual: T) -> T {
    T::deserialize(value).unwrap_or(usual)
}

/// An object with those of `keys` that `object` has.
fn picked(object: &Value, keys: &[&str]) -> Value {
    Map::from_iter(keys.iter().filter_map(|key| Some(((*key).to_owned(), object.get(key)?.clone())))).into()
}
