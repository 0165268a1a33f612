//! A ship or a vehicle with every name resolved: all that is needed to fly it and to draw it.

mod drawing;
mod findings;
mod gun;
mod hangar;
mod look;
mod performance;
mod ship;
mod stand_in;
mod vehicle;

pub(crate) use findings::{in_flight, is_flight_in_doubt};
pub(crate) use gun::Gun;
pub(crate) use hangar::Hangar;
pub(crate) use look::Look;
pub(crate) use performance::Performance;
use serde::Serialize;
pub(crate) use ship::ShipDesign;
pub(crate) use vehicle::{Chassis, INCH};

use crate::{
    data::naev::Trail,
    model::{flight::Defences, measure::Measures, prelude::*},
};

/// What the sandbox lends a ship, beyond what its files give, so that it can be tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Aids {
    /// A gun for each empty weapon slot.
    pub test_weapons: bool,
    /// A gun for each empty slot of any fighter that the ship launches and has no fit for.
    pub armed_fighters: bool,
    /// An engine or a battery for a ship that has none.
    pub stand_ins: bool,
}

impl Aids {
    pub const NONE: Self = Self { test_weapons: false, armed_fighters: false, stand_ins: false };
    pub const ALL: Self = Self { test_weapons: true, armed_fighters: true, stand_ins: true };

    /// The aids of a ship in the sandbox or in a bout.
    pub fn in_flight(test_weapons: bool) -> Self {
        Self { test_weapons, ..Self::ALL }
    }
}

/// Everything that is needed to fly and draw one craft. What only a ship or only a vehicle has is in `design`.
pub(crate) struct Blueprint {
    pub name: String,
    pub class: String,
    pub design: Design,

    pub look: Look,
    /// One for each weapon slot.
    pub mounts: Vec<Mount>,
    pub exhausts: Vec<Exhaust>,
    pub sounds: Sounds,
    /// A sentence for each thing that the craft lacks, saying what stands in for it.
    pub lacks: Vec<String>,
    /// What could not be read in the files that its figures rest on.
    pub findings: Vec<Diagnostic>,
}

/// What only a ship or only a vehicle has. In JSON it is written as the craft's figures.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(crate) enum Design {
    Ship(Arc<ShipDesign>),
    Vehicle(Arc<Chassis>),
}

pub(crate) struct Mount {
    pub anchor: Anchor,
    /// Pixels from the anchor to the muzzle.
    pub barrel: f64,
    /// How fast the gun turns, in radians a second. With `None` it turns at once.
    pub traverse: Option<f64>,
    pub gun: Option<Arc<Gun>>,
}

/// A trail emitter, from the XML or from a model.
#[derive(Clone)]
pub(crate) struct Exhaust {
    pub anchor: Anchor,
    pub name: String,
    /// `None` if no trail has that name, and none stands in.
    pub trail: Option<Arc<Trail>>,
    pub depth: TrailDepth,
}

/// Which side of the hull a trail is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TrailDepth {
    Under,
    Over,
    /// Over the hull while the trail streams towards the viewer, and otherwise under it.
    ByHeading,
}

impl TrailDepth {
    /// Whether the trail is now drawn over the hull. `tail` is its oldest point, from the craft's centre.
    pub fn is_over(self, heading: f64, tail: glam::DVec2) -> bool {
        // With its nose up the screen, a ship shows its stern.
        let faces_the_eye = heading.sin() > 0.0 && tail.dot(glam::DVec2::from_angle(heading)) < 0.0;
        self == Self::Over || (self == Self::ByHeading && faces_the_eye)
    }
}

/// The paths of a craft's own sounds in the layers.
#[derive(Default)]
pub(crate) struct Sounds {
    pub engine: Option<String>,
    pub engine_pitch: Option<f32>,
    pub afterburner: Option<String>,
}

impl Blueprint {
    /// The ship or vehicle of this name, if the catalogue has one.
    pub fn named(catalogue: &Catalogue, name: &str, fit: &Fit, aids: Aids) -> Option<Self> {
        match catalogue.definitions.ships.get(name) {
            Some(ship) => Some(Self::of_ship(catalogue, ship, fit, aids, 0)),
            None => catalogue.vehicles.get(name).map(|vehicle| Self::of_vehicle(catalogue, name, vehicle)),
        }
    }

    pub fn as_ship(&self) -> Option<&ShipDesign> {
        if let Design::Ship(ship) = &self.design { Some(ship) } else { None }
    }

    /// The numbers that the craft starts a flight with: any stand-ins count, and every switchable outfit is off.
    pub fn performance(&self) -> Performance {
        match &self.design {
            Design::Ship(ship) => Performance::from(&*ship.flown_figures),
            Design::Vehicle(chassis) => chassis.performance(),
        }
    }

    /// The file that defines it.
    pub fn origin(&self) -> &Origin {
        match &self.design {
            Design::Ship(ship) => ship.hull().name.at.origin(),
            Design::Vehicle(chassis) => chassis.appraisal.vehicle.at.origin(),
        }
    }

    /// The figures that the craft's files give it, with no stand-ins.
    pub fn measures(&self) -> Measures {
        match &self.design {
            Design::Ship(ship) => {
                let (mut measures, hangars) = (ship.figures.measures(), self.hangars());
                measures.own.extend(Hangar::totals(&hangars));
                measures.weapons.extend(hangars.iter().map(Hangar::as_weapon));
                measures
            }
            Design::Vehicle(chassis) => chassis.measures(),
        }
    }

    /// A round, unarmed target that is too wide to miss. It has this craft's figures, which decide how fast seekers
    /// lock on.
    pub fn practice_target(&self) -> Self {
        Self {
            name: String::new(),
            class: String::new(),
            design: self.design.clone(),

            look: Look::blank(&self.look.art, self.look.size.max(200.0) * 2.0),
            mounts: Vec::new(),
            exhausts: Vec::new(),
            sounds: Sounds::default(),
            lacks: Vec::new(),
            findings: Vec::new(),
        }
    }

    pub fn guns(&self) -> impl Iterator<Item = &Arc<Gun>> {
        self.mounts.iter().filter_map(|mount| mount.gun.as_ref())
    }

    /// A distance for a target that is clear of this craft's hull, within reach of its guns, and still in the picture.
    pub fn sparring_distance(&self) -> f64 {
        let reach = self.fighting_range().map_or(f64::INFINITY, |range| 0.8 * range);
        (1.3 * self.look.size + 80.0).min(reach.max(self.look.size))
    }

    /// The radius of the nearest arc of fire or range band that is drawn round the craft.
    pub fn nearest_ring(&self) -> Option<f64> {
        match &self.design {
            Design::Ship(_) => self.fighting_range(),
            Design::Vehicle(chassis) => Some(chassis.appraisal.weapons.first()?.ranges.first()? * INCH),
        }
    }

    /// The range of its longest weapon.
    pub fn reach(&self) -> f64 {
        self.guns().map(|gun| gun.rating.range).fold(0.0, f64::max)
    }

    /// Whether anything that it fires or launches can do harm.
    pub fn is_armed(&self) -> bool {
        self.guns().any(|gun| gun.nominal_damage() > 0.0 || gun.fighter.as_deref().is_some_and(Self::is_armed))
    }

    /// Its health times its weapons' damage a second, as a rough measure of how it fights.
    pub fn strength(&self) -> f64 {
        let Defences { shield, armour, .. } = self.performance().defences;
        (shield + armour) * self.guns().map(|gun| gun.nominal_damage()).sum::<f64>()
    }

    /// Works out the outlines of the hull and of its shots ahead of need, since that means decoding their art.
    pub fn trace_outlines(&self) {
        self.look.outline();
        for gun in self.guns() {
            gun.shape();
            gun.fighter.iter().for_each(|fighter| fighter.trace_outlines());
        }
    }

    /// The range of its shortest-ranged gun, within which all of them reach.
    pub fn fighting_range(&self) -> Option<f64> {
        self.guns().map(|gun| gun.rating.range).filter(|range| *range > 0.0).min_by(f64::total_cmp)
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;

    #[test]
    fn a_trail_is_over_the_hull_while_the_nose_is_up_and_the_trail_astern() {
        let over = |depth: TrailDepth| {
            [(1.5, -1.0), (1.5, 1.0), (-1.5, 1.0)].map(|(heading, y)| depth.is_over(heading, DVec2::Y * y))
        };
        assert_eq!(over(TrailDepth::ByHeading), [true, false, false]);
        assert_eq!((over(TrailDepth::Over), over(TrailDepth::Under)), ([true; 3], [false; 3]));
    }
}
