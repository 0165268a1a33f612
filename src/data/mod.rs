//! What the files say: where they lie, their formats, and the catalogue that joins them by name.

pub(crate) mod art;
pub(crate) mod catalogue;
pub(crate) mod dirtside;
pub(crate) mod eras;
pub(crate) mod glsl;
pub(crate) mod layers;
pub(crate) mod naev;
pub(crate) mod names;
pub(crate) mod prelude;
pub(crate) mod scripts;
