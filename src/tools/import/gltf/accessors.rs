//! Reads a glTF's vertex data in any of its forms, and writes it in the plainest.

use serde_json::{Value, json};

use super::{index, item};
use crate::{
    data::art::ModelError::{self, Malformed},
    tools::prelude::*,
};

const FLOAT: u64 = 5126;
const UNSIGNED_INT: u64 = 5125;
const CUT_SHORT: ModelError = Malformed("its buffer is too short");
const WRONG_TYPE: ModelError = Malformed("its vertex data is missing or of the wrong type");

/// A glTF document with its buffers.
#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    pub json: &'a Value,
    pub buffers: &'a [Vec<u8>],
}

impl<'a> Stored<'a> {
    /// The bytes of the view that `reference` names.
    pub fn view(self, reference: &Value) -> Option<&'a [u8]> {
        let view = item(self.json, "bufferViews", reference);
        let rest = self.buffers.get(index(&view["buffer"])?)?.get(index(&view["byteOffset"]).unwrap_or(0)..)?;
        rest.get(..index(&view["byteLength"])?)
    }

    /// The elements of the accessor that `reference` names, which must have `N` numbers each. It may be sparse or
    /// quantised.
    pub fn read<const N: usize>(self, reference: &Value) -> Result<Vec<[f32; N]>, ModelError> {
        let accessor = item(self.json, "accessors", reference);
        let count = index(&accessor["count"]).filter(|_| accessor["type"] == type_of(N)).ok_or(WRONG_TYPE)?;
        if count > 3 * limits::MODEL_VERTICES / N.div_ceil(3) {
            return Err(ModelError::TooLarge);
        }
        let mut elements = match accessor.get("bufferView") {
            Some(_) => self.unpack(accessor, accessor, count)?,
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = accessor.get("sparse") {
            let changed = index(&sparse["count"]).filter(|changed| *changed <= count).ok_or(WRONG_TYPE)?;
            let places = self.unpack(&sparse["indices"], &sparse["indices"], changed)?;
            for ([place], value) in places.into_iter().zip(self.unpack(&sparse["values"], accessor, changed)?) {
                *elements.get_mut(place as usize).ok_or(WRONG_TYPE)? = value;
            }
        }
        Ok(elements)
    }

    /// `count` elements from the view and the offset of `place`, with the type of number that `format` gives.
    fn unpack<const N: usize>(self, place: &Value, format: &Value, count: usize) -> Result<Vec<[f32; N]>, ModelError> {
        // Each type's size in bytes, the value that stands for 1 if it is normalised, and how to read it.
        let (size, unit, read): (usize, f32, fn(&[u8]) -> f32) = match format["componentType"].as_u64() {
            Some(5120) => (1, 127.0, |bytes| (bytes[0] as i8).into()),
            Some(5121) => (1, 255.0, |bytes| bytes[0].into()),
            Some(5122) => (2, 32767.0, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into()),
            Some(5123) => (2, 65535.0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into()),
            Some(UNSIGNED_INT) => (4, 1.0, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32),
            Some(FLOAT) => (4, 1.0, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
            _ => return Err(WRONG_TYPE),
        };
        let number = |bytes| if format["normalized"] == true { (read(bytes) / unit).max(-1.0) } else { read(bytes) };
        let stride = index(&item(self.json, "bufferViews", &place["bufferView"])["byteStride"]).unwrap_or(N * size);
        let bytes = self.view(&place["bufferView"]).and_then(|it| it.get(index(&place["byteOffset"]).unwrap_or(0)..));
        let element = |at: usize| {
            let bytes = bytes?.get(at.checked_mul(stride)?..)?.get(..N * size)?;
            Some(std::array::from_fn(|part| number(&bytes[part * size..])))
        };
        (0..count).map(element).collect::<Option<_>>().ok_or(CUT_SHORT)
    }
}

fn type_of(width: usize) -> &'static str {
    ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4")
}

/// One buffer that is being written, with a view for each accessor. Each method returns the new accessor's index.
#[derive(Default)]
pub(super) struct Accessors {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub list: Vec<Value>,
}

impl Accessors {
    pub fn floats<const N: usize>(&mut self, elements: impl Iterator<Item = [f32; N]>) -> usize {
        self.add(elements.flatten().map(f32::to_le_bytes), FLOAT, N)
    }

    /// glTF requires positions to have their bounds.
    pub fn positions(&mut self, positions: &[glam::Vec3]) -> usize {
        let index = self.floats(positions.iter().map(glam::Vec3::to_array));
        self.list[index]["min"] = json!(positions.iter().copied().reduce(glam::Vec3::min));
        self.list[index]["max"] = json!(positions.iter().copied().reduce(glam::Vec3::max));
        index
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        self.add(indices.iter().map(|index| index.to_le_bytes()), UNSIGNED_INT, 1)
    }

    fn add(&mut self, numbers: impl Iterator<Item = [u8; 4]>, component: u64, width: usize) -> usize {
        let (start, index) = (self.bytes.len(), self.list.len());
        self.bytes.extend(numbers.flatten());
        let length = self.bytes.len() - start;
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": length }));
        let (count, kind) = (length / 4 / width, type_of(width));
        self.list.push(json!({ "bufferView": index, "componentType": component, "count": count, "type": kind }));
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_accessor_may_be_strided_normalised_and_sparse() {
        let mut json = json!({
            "bufferViews": [{ "buffer": 0, "byteLength": 10, "byteStride": 4 }, { "buffer": 0, "byteOffset": 10, "byteLength": 3 }],
            "accessors": [{
                "bufferView": 0, "componentType": 5120, "normalized": true, "count": 3, "type": "VEC2",
                "sparse": {
                    "count": 1, "indices": { "bufferView": 1, "componentType": 5121 }, "values": { "bufferView": 1, "byteOffset": 1 },
                },
            }],
        });
        let buffers = [vec![127, 128, 9, 9, 9, 9, 9, 9, 0, 129, 1, 127, 127]];
        let read = |json: &Value| Stored { json, buffers: &buffers }.read::<2>(&json!(0));
        assert_eq!(read(&json).unwrap(), [[1.0, -1.0], [1.0, 1.0], [0.0, -1.0]]);
        json["accessors"][0]["count"] = 4.into();
        assert_eq!(read(&json).unwrap_err().to_string(), "its buffer is too short");
    }
}
