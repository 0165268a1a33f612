//! One data file, read without reference to any other.

use super::Reading;
use crate::data::{
    dirtside::{DirtsideFile, Vehicle},
    eras::Evidence,
    naev::{Definition, Kind},
    prelude::*,
};

/// Everything that was read from one file.
#[derive(Debug)]
pub(crate) struct DataFile {
    pub source: Arc<Source>,
    /// Its tree, if it is XML.
    pub document: Option<Arc<Document>>,
    pub definitions: Vec<Definition>,
    pub dirtside: DirtsideFile,
    /// The mistakes that did not stop it being read.
    pub findings: Vec<Diagnostic>,

    /// What the file's spellings say of its era.
    pub evidence: Evidence,
}

impl DataFile {
    /// Whether a file at `path` defines anything, as opposed to being art or sound.
    pub fn is_data(path: &str) -> bool {
        Kind::of(path).is_some() || (path.starts_with("vehicles/") && path.to_ascii_lowercase().ends_with(".xml"))
    }

    /// The path of each data file in `layers`.
    pub fn paths_in(layers: &Layers) -> Vec<&str> {
        layers.list("").into_iter().filter(|path| Self::is_data(path)).collect()
    }

    /// Reads a file of vehicles or armies that need not be in any layer.
    pub fn load_dirtside(place: &Path) -> Reading {
        let origin = Origin::on_disk(place);
        let bytes = storage::read(place, limits::TEXT_BYTES).map_err(|error| storage::unreadable(&origin, &error))?;
        let file = Self::parse(origin, &bytes)?;
        match file.ship() {
            Some(ship) => Err(Diagnostic::new(Code::Unreadable, &ship.name.at, "this is a ship, not a vehicle")),
            None => Ok(Arc::new(file)),
        }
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

    /// Reads `document` as a file of this `kind`, wherever it lies.
    pub fn of_kind(kind: Kind, document: &Arc<Document>) -> Result<Self, Diagnostic> {
        let (definitions, findings) = Definition::read_xml(kind, document)?;
        Ok(Self { definitions, findings, evidence: Evidence::of(&document.root), ..Self::of_document(document) })
    }

    pub fn from_xml(document: &Arc<Document>) -> Result<Self, Diagnostic> {
        // A file that was opened alone while broken was listed under `vehicles/`. Once mended, it may turn out to be a
        // ship.
        if let Some(kind) = Kind::of(&document.source.origin.path).or(document.root.is("ship").then_some(Kind::Ship)) {
            return Self::of_kind(kind, document);
        }
        let (dirtside, findings) = DirtsideFile::read(document);
        match findings.iter().find(|finding| finding.code == Code::Unreadable) {
            Some(fatal) => Err(fatal.clone()),
            None => Ok(Self { dirtside, findings, ..Self::of_document(document) }),
        }
    }

    fn of_document(document: &Arc<Document>) -> Self {
        Self { document: Some(document.clone()), ..Self::empty(document.source.clone()) }
    }

    fn empty(source: Arc<Source>) -> Self {
        Self {
            source,
            document: None,
            definitions: Vec::new(),
            dirtside: DirtsideFile::default(),
            findings: Vec::new(),
            evidence: Evidence::default(),
        }
    }

    /// Breaches of XML that leave the meaning clear, but for which the game refuses the file.
    pub fn breaches(&self) -> &[Diagnostic] {
        self.document.as_ref().map_or(&[], |document| &document.breaches)
    }

    /// Its tree, if it is one of Naev's XML files.
    pub fn naev_document(&self) -> Option<&Arc<Document>> {
        self.document.as_ref().filter(|_| self.dirtside.is_empty())
    }

    /// The findings that lie within the element of `vehicle`.
    pub fn findings_on<'a>(&'a self, vehicle: &'a Vehicle) -> impl Iterator<Item = &'a Diagnostic> {
        self.findings.iter().filter(|finding| vehicle.at.contains(&finding.at))
    }

    pub fn outfit(&self) -> Option<&Arc<Outfit>> {
        self.definitions
            .iter()
            .find_map(|definition| if let Definition::Outfit(outfit) = definition { Some(outfit) } else { None })
    }

    /// The ship that it defines, before any inheritance.
    pub fn ship(&self) -> Option<&Arc<Ship>> {
        self.definitions
            .iter()
            .find_map(|definition| if let Definition::Ship(ship) = definition { Some(ship) } else { None })
    }
}
