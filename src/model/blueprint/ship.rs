//! A Naev ship as something to fly.

use serde::{Serialize, Serializer};

use super::{Aids, Blueprint, Design, Exhaust, Look, Mount, Sounds, gun, stand_in};
use crate::{data::naev::DamageType, model::prelude::*};

pub(crate) struct ShipDesign {
    /// The ship as its files and its fit give it.
    pub fitted: Fitted,
    pub figures: Figures,
    /// The ship with any stand-ins added, as it starts a flight.
    pub flown: Arc<Fitted>,
    pub flown_figures: Arc<Figures>,
    /// The source of the guns that its scripts fire and the ships that they fit, if they act in flight.
    pub armoury: Option<gun::Armoury>,
    /// The kind of damage that its wreck deals.
    pub splash: DamageType,
}

impl ShipDesign {
    pub fn hull(&self) -> &Arc<Ship> {
        &self.fitted.ship
    }
}

impl Serialize for ShipDesign {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.figures.serialize(serializer)
    }
}

impl Blueprint {
    /// The blueprint of `ship`. `depth` is 0 for a ship of its own, 1 for its fighter, and so on, which ends a loop of
    /// bays.
    pub fn of_ship(catalogue: &Catalogue, ship: &Arc<Ship>, fit: &Fit, aids: Aids, depth: usize) -> Self {
        Self::of_fitted(catalogue, Fitted::of(catalogue, ship, fit), aids, depth)
    }

    pub(super) fn of_fitted(catalogue: &Catalogue, fitted: Fitted, aids: Aids, depth: usize) -> Self {
        let (ship, figures) = (&fitted.ship.clone(), fitted.figures());
        let mut lacks = Vec::new();
        let look = Look::of(catalogue, ship, &mut lacks);
        let mut flown = fitted.at_start();
        if aids.stand_ins {
            let before_update = fitted.scripts.before_update.is_some().then(|| flown.figures());
            stand_in::lend(&mut flown, before_update.as_ref().unwrap_or(&figures), &mut lacks);
        }
        let flown_figures = Arc::new(flown.figures());
        let guns = gun::arm(catalogue, &fitted, &flown_figures.modifiers, aids, depth);
        let armoury = fitted.scripts.acts_in_flight.then(|| gun::Armoury::new(catalogue));
        let anchors = look.mounts(ship, fitted.rules.projection);
        let mount = |(anchor, gun)| Mount { anchor, barrel: 0.0, traverse: None, gun };
        let exhausts = look.exhausts(catalogue, ship, &fitted.rules);
        let is_lent =
            |exhaust: &&Exhaust| exhaust.trail.is_some() && !catalogue.definitions.trails.contains_key(&exhaust.name);
        if let Some(lent) = exhausts.iter().find(is_lent) {
            lacks.push(format!("Leaving a stand-in trail, since there is no trail {}.", quoted(&lent.name)));
        }
        let sound = |name: &Option<At<String>>| catalogue.sound(name.as_ref()?).find(&catalogue.layers);
        let afterburner = fitted.outfits().find_map(|(_, outfit)| sound(&outfit.afterburner()?.sound));
        let splash = fitted.library().definitions.damage_type("explosion_splash");
        let design = ShipDesign { fitted, figures, flown: Arc::new(flown), flown_figures, armoury, splash };
        Self {
            name: ship.name.value.clone(),
            class: ship.class().to_owned(),

            mounts: anchors.into_iter().zip(guns).map(mount).collect(),
            exhausts,
            sounds: Sounds {
                engine: stand_in::engine_sound(catalogue, ship, &mut lacks),
                engine_pitch: ship.info.sound_pitch.as_ref().map(|pitch| pitch.value.clamp(0.1, 10.0) as f32),
                afterburner,
            },
            findings: design.fitted.findings(catalogue),
            design: Design::Ship(Arc::new(design)),
            lacks,
            look,
        }
    }
}
