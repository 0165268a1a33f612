//! A ship or a vehicle with every name resolved: all that is needed to fly it and to draw it.

mod gun;
mod look;
mod stand_in;
mod vehicle;

use std::sync::Arc;

pub(crate) use gun::Gun;
pub(crate) use look::Look;
pub(crate) use vehicle::{Chassis, INCH};

use crate::{
    art::Search,
    catalogue::Catalogue,
    diagnostic::{At, quoted},
    flight::Anchor,
    naev::{Figures, Fit, Fitted, Ship, Trail},
};

/// Bays within bays stop here, which also ends a ship that carries itself.
const DEEPEST_BAY: usize = 2;

/// What the sandbox lends a ship so that it can be tried. The game lends nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Aids {
    /// A gun for each empty weapon slot.
    pub test_weapons: bool,
    /// An engine or a battery, if it has none.
    pub stand_ins: bool,
}

impl Aids {
    pub const NONE: Self = Self { test_weapons: false, stand_ins: false };
    pub const ALL: Self = Self { test_weapons: true, stand_ins: true };
}

pub(crate) struct Blueprint {
    pub name: String,
    /// The ship as its files and its fit give it.
    pub fitted: Fitted,
    pub figures: Figures,
    /// The same with any stand-ins, which is what flies.
    pub airframe: Fitted,
    pub flown: Arc<Figures>,
    pub look: Look,
    /// One for each weapon slot.
    pub mounts: Vec<Mount>,
    pub exhausts: Vec<Exhaust>,
    pub engine_sound: Option<String>,
    pub afterburner_sound: Option<String>,
    /// Present for a ground vehicle.
    pub chassis: Option<Chassis>,
    /// What it lacks, and what stands in for it.
    pub lacks: Vec<String>,
}

pub(crate) struct Mount {
    pub anchor: Anchor,
    pub gun: Option<Arc<Gun>>,
}

/// A trail emitter, from the XML or from a model.
#[derive(Clone)]
pub(crate) struct Exhaust {
    pub anchor: Anchor,
    pub name: String,
    /// `None` if no trail has that name.
    pub trail: Option<Arc<Trail>>,
    /// Whether it stays under the hull at every heading.
    pub under: bool,
}

impl Blueprint {
    /// The ship or vehicle of this name, if the catalogue has one.
    pub fn named(catalogue: &Catalogue, name: &str, fit: &Fit, aids: Aids) -> Option<Self> {
        match catalogue.definitions.ships.get(name) {
            Some(ship) => Some(Self::of_ship(catalogue, ship, fit, aids, 0)),
            None => catalogue.vehicles.get(name).map(|vehicle| Self::of_vehicle(catalogue, name, vehicle)),
        }
    }

    fn of_ship(catalogue: &Catalogue, ship: &Arc<Ship>, fit: &Fit, aids: Aids, depth: usize) -> Self {
        let fitted = catalogue.fitted(ship, fit);
        let figures = fitted.figures();
        let mut lacks = Vec::new();
        let look = Look::of(catalogue, ship, &mut lacks);
        let mut airframe = fitted.clone();
        if aids.stand_ins {
            stand_in::lend(&mut airframe, &figures, &mut lacks);
        }
        let sound = |name: &Option<At<String>>| Search::sound(name.as_ref()?).find(&catalogue.layers);
        let afterburner_sound = fitted.outfits().find_map(|(_, outfit)| sound(&outfit.afterburner()?.sound));
        let guns = gun::arm(catalogue, &fitted, aids, depth);
        let anchors = look.mounts(ship, fitted.rules.projection);
        let mounts = anchors.into_iter().zip(guns).map(|(anchor, gun)| Mount { anchor, gun }).collect();
        Self {
            name: ship.name.value.clone(),
            mounts,
            exhausts: look.exhausts(catalogue, ship, fitted.rules.trails_default_under),
            engine_sound: sound(&ship.info.sound),
            afterburner_sound,
            chassis: None,
            flown: Arc::new(airframe.figures()),
            lacks: lacks.into_iter().chain(missing_parent(catalogue, ship)).collect(),
            airframe,
            fitted,
            figures,
            look,
        }
    }

    /// A round, unarmed butt that is too wide for this ship to miss.
    pub fn practice_target(&self) -> Self {
        Self {
            name: String::new(),
            fitted: self.fitted.clone(),
            figures: self.figures.clone(),
            airframe: self.airframe.clone(),
            flown: self.flown.clone(),
            look: self.look.disc(self.look.size.max(200.0) * 2.0),
            mounts: Vec::new(),
            exhausts: Vec::new(),
            engine_sound: None,
            afterburner_sound: None,
            chassis: None,
            lacks: Vec::new(),
        }
    }

    pub fn ship(&self) -> &Arc<Ship> {
        &self.fitted.ship
    }

    pub fn guns(&self) -> impl Iterator<Item = &Arc<Gun>> {
        self.mounts.iter().filter_map(|mount| mount.gun.as_ref())
    }

    /// How far off a target is clear of its hull, within its reach, and still in the picture.
    pub fn sparring_distance(&self) -> f64 {
        let reach = self.fighting_range().map_or(f64::INFINITY, |range| 0.8 * range);
        (1.3 * self.look.size + 80.0).min(reach.max(self.look.size))
    }

    /// The radius of the first arc or range band that is drawn round it.
    pub fn nearest_ring(&self) -> Option<f64> {
        match &self.chassis {
            Some(chassis) => Some(chassis.appraisal.weapons.first()?.ranges.first()? * INCH),
            None => self.fighting_range(),
        }
    }

    /// The reach of its shortest-ranged gun, within which all of them bear.
    pub fn fighting_range(&self) -> Option<f64> {
        let range = |gun: &Arc<Gun>| gun.weapon.rated(&self.flown.modifiers, &self.fitted.rules).range;
        self.guns().map(range).filter(|range| *range > 0.0).min_by(f64::total_cmp)
    }
}

fn missing_parent(catalogue: &Catalogue, ship: &Ship) -> Option<String> {
    let parent = ship.parent.as_ref().filter(|parent| !catalogue.definitions.ships.contains_key(parent.as_str()))?;
    Some(format!("Its parent {} is missing, so it has only what its own file gives.", quoted(parent)))
}
