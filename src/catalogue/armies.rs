//! Army lists, whose vehicles may be in another file.

use std::{path::Path, sync::Arc};

use super::{Catalogue, DataFile, Reading};
use crate::{
    diagnostic::{At, Code, Diagnostic, Origin, quoted},
    dirtside::{Army, Muster},
    layers, limits, storage,
};

impl Catalogue {
    /// Costs an army, which is in `home`, from the vehicles in the file that it names or else in its own.
    pub(crate) fn muster(&self, army: &Army, home: &DataFile) -> Muster {
        match army.href.as_ref().map(|href| self.garage_at(href)) {
            None => army.muster(&home.garage.vehicles, &self.table),
            Some(Ok(file)) => army.muster(&file.garage.vehicles, &self.table),
            Some(Err(problem)) => Muster { findings: vec![problem], ..army.muster(&[], &self.table) },
        }
    }

    /// Reads a file of vehicles that need not be in any layer.
    pub(crate) fn read_garage(&self, place: &Path) -> Reading {
        let origin = Origin::on_disk(place);
        let bytes = storage::read(place, limits::TEXT_BYTES).map_err(|error| storage::unreadable(&origin, &error))?;
        let file = DataFile::parse(origin, &bytes)?;
        match file.ship() {
            Some(ship) => Err(Diagnostic::new(Code::Unreadable, &ship.name.at, "this is a ship, not a vehicle")),
            None => Ok(Arc::new(file)),
        }
    }

    fn garage_at(&self, href: &At<String>) -> Reading {
        let origin = href.at.origin();
        if let Some(file) = layers::join(layers::parent(&origin.path), href).and_then(|path| self.file(&path)) {
            return Ok(file.clone());
        }
        // Yagsbook documents lie anywhere, so a list may name a file outside every layer.
        let place = Path::new(&origin.display).with_file_name("").join(href.as_str());
        if origin.disk.is_none() || !place.is_file() {
            return Err(Diagnostic::new(Code::MissingFile, &href.at, format!("there is no file {}", quoted(href))));
        }
        self.read_garage(&place)
    }
}
