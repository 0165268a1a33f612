//! What an editor shows while a file is being typed. Places are byte offsets, and nothing here knows a protocol.

mod completion;
mod cursor;
mod definition;
mod figures;
mod hover;
mod language;
mod lua;
mod manifest;
mod names;
mod question;
mod recognition;
mod workspace;

pub(crate) use completion::{Offer, OfferKind};
pub(crate) use language::Inquiry;
use question::Question;
pub(crate) use workspace::{Workspace, as_saved};
