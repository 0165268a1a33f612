//! The names that many tools use, with the everyday ones of the parts below.

pub(crate) use super::change::{Change, OutputKind, Outputs};
pub(crate) use crate::{
    base::xml::{
        Node,
        edit::{DECLARATION, text_element},
        number,
    },
    data::{
        art::Silhouette,
        layers::{DEFAULT_PRIORITY, Foreign},
        naev::{Definition, Eras, Scope, Spelling, Types},
    },
    model::{blueprint::Look, prelude::*},
};
