//! Reading a TOML file through the schema, whose rows are the list of its keys.

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::{Spanned, de::DeTable};

use super::Field;
use crate::base::prelude::*;

/// A TOML file whose keys are the rows of `field`. A value of the wrong type makes the file unreadable.
pub(crate) struct Keys<'a> {
    field: &'static Field,
    pub source: &'a Arc<Source>,
    pub table: DeTable<'a>,
}

impl<'a> Keys<'a> {
    pub fn parse(field: &'static Field, source: &'a Arc<Source>) -> Result<Self, Diagnostic> {
        storage::parse_toml::<toml::Table>(source)?;
        let table = DeTable::parse(&source.text).map_err(|error| storage::malformed_toml(source, &error))?;
        Ok(Self { field, source, table: table.into_inner() })
    }

    /// The value of `key`, if it is written. Panics if the schema has no such row.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Diagnostic> {
        assert!(self.field.inside.iter().any(|row| row.bare_name() == key), "the schema has no `{key}`");
        let value = self.table.get(key).map(|value| T::deserialize(value.clone().into_deserializer()));
        value.transpose().map_err(|error| storage::malformed_toml(self.source, &error))
    }

    /// Like [`Self::get`], with the place where the value is written.
    pub fn placed<T: DeserializeOwned>(&self, key: &str) -> Result<Option<At<T>>, Diagnostic> {
        Ok(self.get(key)?.map(|value| self.place(value)))
    }

    /// The strings in a list, which may be absent.
    pub fn list(&self, key: &str) -> Result<Vec<At<String>>, Diagnostic> {
        Ok(self.get::<Vec<_>>(key)?.into_iter().flatten().map(|text| self.place(text)).collect())
    }

    /// The `name`, which every such file must have.
    pub fn name(&self) -> Result<At<String>, Diagnostic> {
        self.placed("name")?
            .ok_or_else(|| Diagnostic::new(Code::Malformed, &self.source.at(0..0), "missing field `name`"))
    }

    fn place<T>(&self, value: Spanned<T>) -> At<T> {
        At { at: self.source.at(value.span()), value: value.into_inner() }
    }
}
