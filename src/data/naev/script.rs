//! The ways in which a ship, an outfit or an effect gives its Lua script.

use crate::base::prelude::*;

#[derive(Clone, Debug)]
pub(crate) enum Script {
    /// A path from the root of the layers.
    File(At<String>),
    /// A path from `ships/lua/`, unless it starts with `/`.
    ShipFile(At<String>),
    /// The code itself.
    Inline(At<String>),
}

impl Script {
    /// Where the XML names the script, or holds its code.
    pub fn at(&self) -> &Location {
        let (Self::File(text) | Self::ShipFile(text) | Self::Inline(text)) = self;
        &text.at
    }
}
