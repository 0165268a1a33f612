//! The everyday names of `base`, with the standard types that go with them. The parts above import it whole.

pub(crate) use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) use super::{
    diagnostic::{
        At, Code, Diagnostic, Location, Origin, Severity, Source, Splice, counted, did_you_mean, printable, quoted,
        rounded, tidy,
    },
    limits,
    shown::Shown,
    storage::{self, Canonical},
    user_files,
    xml::{Document, Element, Route},
};
