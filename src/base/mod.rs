//! What any of the other parts may need, and that knows nothing of ships.

pub(crate) mod diagnostic;
pub(crate) mod limits;
pub(crate) mod lua;
pub(crate) mod shown;
pub(crate) mod storage;
pub(crate) mod user_files;
pub(crate) mod writer;
pub(crate) mod xml;
