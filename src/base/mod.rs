//! What any of the other parts may need, and that knows nothing of ships.

pub(crate) mod diagnostic;
pub(crate) mod limits;
pub(crate) mod lua;
pub(crate) mod shown;
pub(crate) mod storage;
#[cfg_attr(not(feature = "engine"), allow(dead_code, reason = "only the window keeps files of its own"))]
pub(crate) mod user_files;
pub(crate) mod xml;
