//! Foundations that know nothing of ships: findings, limits, XML, the Lua sandbox, and reading and writing files.

pub(crate) mod diagnostic;
pub(crate) mod diff;
pub(crate) mod limits;
pub(crate) mod lock;
pub(crate) mod lua;
pub(crate) mod prelude;
pub(crate) mod shown;
pub(crate) mod storage;
pub(crate) mod user_files;
pub(crate) mod writer;
pub(crate) mod xml;
