//! One data file, read without reference to any other.

use std::sync::Arc;

use crate::{
    diagnostic::{Code, Diagnostic, Origin, Source},
    dirtside::Garage,
    layers::Layers,
    limits,
    naev::{Definition, Evidence, Kind, Ship},
    xml::Document,
};

#[derive(Debug)]
pub(crate) struct DataFile {
    pub source: Arc<Source>,
    pub definitions: Vec<Definition>,
    pub garage: Garage,
    /// The mistakes that did not stop it being read.
    pub findings: Vec<Diagnostic>,
    pub(super) evidence: Evidence,
}

impl DataFile {
    /// Whether a file at `path` defines anything, as opposed to being art or sound.
    pub fn is_data(path: &str) -> bool {
        Kind::of(path).is_some() || (path.starts_with("vehicles/") && path.to_ascii_lowercase().ends_with(".xml"))
    }

    pub fn load(layers: &Layers, path: &str) -> Result<Self, Diagnostic> {
        let (origin, bytes) = layers.read(path, limits::TEXT_BYTES)?;
        Self::parse(origin, &bytes)
    }

    pub fn parse(origin: Origin, bytes: &[u8]) -> Result<Self, Diagnostic> {
        match Kind::of(&origin.path).filter(|kind| !kind.is_xml()) {
            Some(kind) => {
                let source = Source::decode(origin, bytes, encoding_rs::UTF_8)?;
                Ok(Self { definitions: Definition::read_text(kind, &source)?, ..Self::empty(source) })
            }
            None => Self::from_xml(&Arc::new(Document::from_bytes(origin, bytes)?)),
        }
    }

    pub fn from_xml(document: &Arc<Document>) -> Result<Self, Diagnostic> {
        let empty = Self::empty(document.source.clone());
        // A loose file that was broken when it was opened is listed among the vehicles, whatever it turns out to be.
        if let Some(kind) = Kind::of(&document.source.origin.path).or(document.root.is("ship").then_some(Kind::Ship)) {
            let (definitions, findings) = Definition::read_xml(kind, document)?;
            return Ok(Self { definitions, findings, evidence: Evidence::of(&document.root), ..empty });
        }
        let (garage, findings) = Garage::read(document);
        match findings.iter().find(|finding| finding.code == Code::Unreadable) {
            Some(fatal) => Err(fatal.clone()),
            None => Ok(Self { garage, findings, ..empty }),
        }
    }

    fn empty(source: Arc<Source>) -> Self {
        Self {
            source,
            definitions: Vec::new(),
            garage: Garage::default(),
            findings: Vec::new(),
            evidence: Evidence::default(),
        }
    }

    /// The ship that it defines, before any inheritance.
    pub fn ship(&self) -> Option<&Arc<Ship>> {
        self.definitions
            .iter()
            .find_map(|definition| if let Definition::Ship(ship) = definition { Some(ship) } else { None })
    }
}
