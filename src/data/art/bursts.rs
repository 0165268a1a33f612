//! The data's own hits and explosions, and which of them make up a blast.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::{
    base::xml::Reader,
    data::{naev::Burst, prelude::*},
};

/// Each explosion, and the radius of the largest blast that it is used for. `expl_explode`.
#[rustfmt::skip]
const BY_RADIUS: [(f64, &str); 8] = [
    (20.0, "S"), (35.0, "M"), (50.0, "L"), (100.0, "200"), (150.0, "300"), (200.0, "400"), (250.0, "500"),
    (f64::INFINITY, "600"),
];
/// The most bursts that are scattered over one blast.
const MOST_SCATTERED: usize = 400;

/// Every burst that the layers define.
#[derive(Debug, Default)]
pub(crate) struct Bursts {
    by_name: BTreeMap<String, Arc<Burst>>,
    /// Why each file that defines none could not be read.
    pub problems: Vec<Diagnostic>,
    /// The name of each sheet that no layer has.
    pub missing: Vec<At<String>>,
}

impl Bursts {
    pub const FOLDER: &str = "gfx/spfx/";

    pub fn load(layers: &Layers, rules: &Rules) -> Self {
        let mut paths: Vec<_> = layers.list("spfx").into_iter().filter(|path| Burst::is_file(path)).collect();
        paths.sort_by_cached_key(|path| layers.origin(path).map(|origin| origin.layer_index));
        let mut all = Self::default();
        for path in paths {
            match layers.read(path, limits::TEXT_BYTES).and_then(|(origin, bytes)| Document::from_bytes(origin, &bytes))
            {
                Ok(document) => all.read(&document, layers, rules),
                Err(problem) => all.problems.push(problem),
            }
        }
        all
    }

    fn read(&mut self, document: &Document, layers: &Layers, rules: &Rules) {
        let reader = Reader::new(document);
        for node in [reader.root()].into_iter().chain(reader.root().children()).filter(|node| node.element.is("spfx")) {
            let find = |name: At<String>| {
                let found = Search::image(Self::FOLDER, &name).find(layers);
                self.missing.extend(found.is_none().then_some(name));
                found
            };
            self.by_name.extend(Burst::read(node, rules, find).map(|burst| (burst.name.clone(), Arc::new(burst))));
        }
        self.problems.extend_from_slice(&document.breaches);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Burst>> {
        self.by_name.values()
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Burst>> {
        self.by_name.get(name)
    }

    /// The game's explosion of this `size`, under either of the names that it has had.
    pub fn explosion(&self, size: &str) -> Option<&Arc<Burst>> {
        self.named(&format!("Exp{size}")).or_else(|| self.named(&format!("Exp-{size}")))
    }

    /// The bursts of a blast of this `radius`, from back to front, each with its place from the middle. Data that has no large explosions
    /// scatters small ones, as 0.8 does.
    pub fn of_blast(&self, radius: f64, rng: &mut fastrand::Rng) -> Vec<(DVec2, Arc<Burst>)> {
        let mut sizes = Vec::new();
        if self.explosion("200").is_some() {
            sizes.extend(BY_RADIUS.iter().find(|(most, _)| radius < *most).map(|(_, size)| (DVec2::ZERO, *size)));
        } else {
            sizes.push((DVec2::ZERO, "L"));
            let count = ((PI * radius * radius / 100.0) as usize).min(MOST_SCATTERED);
            sizes.extend((0..count).map(|_| {
                let place = DVec2::from_angle(TAU * rng.f64()) * (5.0 + (radius - 5.0) * rng.f64());
                (place, if rng.u8(..3) == 0 { "M" } else { "S" })
            }));
        }
        sizes.into_iter().filter_map(|(place, size)| Some((place, self.explosion(size)?.clone()))).collect()
    }
}
