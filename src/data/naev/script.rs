//! Where a ship's, an outfit's or an effect's Lua is.

use crate::base::diagnostic::{At, Location};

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
    /// The place in the XML.
    pub fn at(&self) -> &Location {
        let (Self::File(text) | Self::ShipFile(text) | Self::Inline(text)) = self;
        &text.at
    }
}
