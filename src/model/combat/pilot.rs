//! The pilot that flies computer-controlled ships in a fight. It uses only what a player could see, and acts only
//! through [`Controls`].

use glam::DVec2;

use super::Doctrine;
use crate::{
    data::naev::{Guidance, WeaponKind},
    model::{
        blueprint::Gun,
        flight::{Controls, GunState, Motion, aim, angle_between},
        measure::mean,
    },
};

/// Beyond this many gun ranges a ship is still on its way in.
const NEAR: f64 = 1.4;
/// The pilot thrusts and fires fixed guns only when its nose is within this angle of where it wants to point.
const ALIGNED: f64 = 10_f64.to_radians();
/// The pilot launches seekers when the enemy is within this angle of its nose. It also weaves by this angle.
const FACING: f64 = 30_f64.to_radians();
/// At this sideways drift, in pixels a second, the pilot steers 45° off the enemy to cancel the drift.
const DRIFT: f64 = 200.0;
/// A ship under this many tonnes weaves when it approaches under fire.
const WEAVING_MASS: f64 = 400.0;
/// How long a weave lasts to each side.
const WEAVE_SECONDS: f64 = 1.0;
/// The pilot uses afterburners and outfits once its battery is above the first fraction, until it falls to the second.
const SPARE_ENERGY: [f64; 2] = [0.6, 0.3];
/// How long the pilot waits before it tries again to switch on a scripted outfit.
const RETRY_SECONDS: f64 = 1.0;

/// What the pilot knows of its own craft in this step.
pub(crate) struct Craft<'a> {
    pub motion: &'a Motion,
    pub doctrine: Doctrine,
    pub mass: f64,
    /// The radians that the craft can turn in one step.
    pub turn: f64,
    /// Whether the craft moves the way that it points, as a ground vehicle does, and does not drift.
    pub has_grip: bool,
    /// This and `energy` are fractions of full.
    pub shield: f64,
    pub energy: f64,
    pub is_cooling: bool,
    pub weapons: &'a [Weapon],
    /// The scripted outfits that are off, as bits of [`Controls::presses`].
    pub idle_outfits: u32,
    /// Whether this era's pilots go on launching seekers and fighters once they are near gun range.
    pub launches_up_close: bool,
}

/// What the pilot knows of its target in this step.
pub(crate) struct Foe<'a> {
    pub motion: &'a Motion,
    pub top_speed: f64,
    /// The range of the enemy's longest weapon.
    pub reach: f64,
    pub is_stronger: bool,
}

/// What a pilot knows of one of its weapons.
#[derive(Clone, Copy)]
pub(crate) struct Weapon {
    slot: usize,
    role: Role,
    is_turret: bool,
    range: f64,
    /// The mean speed of the weapon's shots. It is infinite for a beam.
    speed: f64,
    is_burning: bool,
    is_hot: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Bolts, beams and unguided rockets.
    Gun,
    Seeker,
    Bay,
}

impl Weapon {
    /// Gives `None` for a weapon that is out of ammunition, or that picks its own targets.
    pub fn of(slot: usize, gun: &Gun, state: &GunState) -> Option<Self> {
        let (weapon, rating) = (&gun.weapon, &state.rating);
        let role = match weapon.kind {
            WeaponKind::Bay => Role::Bay,
            WeaponKind::Launcher if weapon.round.guidance != Guidance::Unguided => Role::Seeker,
            _ => Role::Gun,
        };
        (!gun.is_automatic && state.is_loaded(weapon)).then(|| Self {
            slot,
            role,
            is_turret: weapon.turret,
            range: rating.range,
            speed: if weapon.kind == WeaponKind::Beam { f64::INFINITY } else { rating.range / rating.life.max(1e-9) },
            is_burning: state.burn.is_some(),
            is_hot: state.heat.gauge() > 0.5,
        })
    }
}

/// What a pilot remembers from one step to the next.
#[derive(Clone, Copy, Default)]
pub(crate) struct CombatPilot {
    /// The seconds since the fight began.
    clock: f64,
    /// The time on `clock` at which the pilot may next try its scripted outfits.
    next_try: f64,
    is_saving_energy: bool,
}

impl CombatPilot {
    pub fn fly(&mut self, craft: &Craft, foe: &Foe, dt: f64) -> Controls {
        self.clock += dt;
        self.is_saving_energy = craft.energy < SPARE_ENERGY[usize::from(!self.is_saving_energy)];
        let engagement = Engagement::new(craft, foe);
        if let Some(controls) = engagement.cooldown() {
            return controls;
        }
        let (course, thrust) =
            if engagement.is_near() { engagement.attack(self.clock) } else { engagement.approach(self.clock) };
        let is_engaged = engagement.distance < foe.reach.max(engagement.gun_range) && !self.is_saving_energy;
        let tries = is_engaged && self.clock >= self.next_try;
        if tries {
            self.next_try = self.clock + RETRY_SECONDS;
        }
        let firing = craft.weapons.iter().filter(|weapon| engagement.fires(weapon));
        Controls {
            thrust,
            turn: aim::rudder(craft.motion.heading, course, craft.turn),
            afterburn: thrust && !engagement.is_near() && !self.is_saving_energy,
            switches: if is_engaged { u32::MAX } else { 0 },
            presses: if tries { craft.idle_outfits } else { 0 },
            triggers: firing.map(|weapon| weapon.slot).collect(),
            ..Controls::NONE
        }
    }
}

/// The geometry between the craft and its target in this step, from which the pilot's choices follow.
struct Engagement<'a> {
    craft: &'a Craft<'a>,
    foe: &'a Foe<'a>,
    /// The enemy's position relative to the craft.
    offset: DVec2,
    /// The enemy's velocity relative to the craft.
    drift: DVec2,
    distance: f64,
    bearing: f64,
    /// The mean range of the craft's guns.
    gun_range: f64,
    /// The direction in which fixed guns must point to hit.
    lead: f64,
}

impl<'a> Engagement<'a> {
    fn new(craft: &'a Craft<'a>, foe: &'a Foe<'a>) -> Self {
        let (offset, drift) =
            (foe.motion.position - craft.motion.position, foe.motion.velocity - craft.motion.velocity);
        let guns = craft.weapons.iter().filter(|weapon| weapon.role == Role::Gun);
        let slowness = mean(guns.clone().filter(|gun| !gun.is_turret).map(|gun| gun.speed.recip()));
        let mark = if slowness > 0.0 { aim::lead(offset, drift, slowness.recip()) } else { offset };
        Self {
            craft,
            foe,
            offset,
            drift,
            distance: offset.length(),
            bearing: offset.to_angle(),
            gun_range: mean(guns.map(|gun| gun.range)),
            lead: mark.to_angle(),
        }
    }

    fn is_within(&self, gun_ranges: f64) -> bool {
        self.distance <= gun_ranges * self.gun_range
    }

    fn is_near(&self) -> bool {
        self.is_within(NEAR)
    }

    /// The angle between the craft's nose and `direction`.
    fn error(&self, direction: f64) -> f64 {
        angle_between(self.craft.motion.heading, direction).abs()
    }

    /// The heading on which thrust both closes and cancels the sideways drift.
    fn intercept(&self) -> f64 {
        let sideways = if self.craft.has_grip { 0.0 } else { self.offset.normalize_or_zero().perp_dot(self.drift) };
        self.bearing + (sideways / DRIFT).atan()
    }

    /// The course and the throttle for a light ship that is approaching under fire, or `None` if it need not weave.
    fn weave(&self, clock: f64) -> Option<(f64, bool)> {
        let is_heading_in = self.craft.motion.velocity.normalize_or_zero().dot(self.offset) > 0.8 * self.distance;
        let is_exposed = !self.is_within(1.1) && self.distance < self.foe.reach && self.craft.mass < WEAVING_MASS;
        let side = if ((clock / WEAVE_SECONDS) as u64).is_multiple_of(2) { 1.0 } else { -1.0 };
        (is_exposed && is_heading_in && !self.craft.has_grip).then_some((self.bearing + side * FACING, true))
    }

    /// The course and the throttle while the enemy is far off. An outmatched ship keeps its distance if its seekers are
    /// fast enough to catch the enemy and outrange its guns.
    fn approach(&self, clock: f64) -> (f64, bool) {
        let seekers = || self.craft.weapons.iter().filter(|weapon| weapon.role == Role::Seeker);
        let serves = |seeker: &Weapon| seeker.speed > 1.2 * self.foe.top_speed && seeker.range > 1.5 * self.gun_range;
        let reach = seekers().filter(|seeker| serves(seeker)).map(|seeker| seeker.range).fold(0.0, f64::max);
        let stands_off = self.foe.is_stronger && self.distance < 0.85 * reach;
        let is_launching = seekers().any(|seeker| self.distance < seeker.range);
        let straight = (self.bearing, !stands_off && self.error(self.bearing) < ALIGNED);
        self.weave(clock).filter(|_| !is_launching).unwrap_or(straight)
    }

    /// The course and the throttle near gun range.
    fn attack(&self, clock: f64) -> (f64, bool) {
        let Doctrine { aims_within, coasts_within, .. } = self.craft.doctrine;
        let is_aiming = self.is_within(aims_within);
        let course = if is_aiming { self.lead } else { self.intercept() };
        let error = self.error(course);
        let is_closing = self.drift.dot(self.offset) < -10.0 * self.distance;
        let thrust = match coasts_within {
            // A ship that makes passes also thrusts through its turns, to keep its speed up.
            None => is_aiming || !(ALIGNED..FACING).contains(&error),
            Some(share) if self.is_within(share) => false,
            Some(share) => error < ALIGNED && !(is_closing && self.is_within(2.0 * share)),
        };
        self.weave(clock).unwrap_or((course, thrust))
    }

    fn fires(&self, weapon: &Weapon) -> bool {
        let may_launch = self.craft.launches_up_close || !self.is_near();
        match weapon.role {
            Role::Bay => may_launch,
            Role::Seeker => {
                may_launch && self.distance < weapon.range && (weapon.is_turret || self.error(self.bearing) < FACING)
            }
            Role::Gun if weapon.is_burning => true,
            Role::Gun => {
                let is_aimed = weapon.is_turret || self.error(self.lead) < ALIGNED;
                self.is_within(self.craft.doctrine.fires_within) && is_aimed && self.reaches(weapon)
            }
        }
    }

    /// Whether a shot would last until it met the enemy.
    fn reaches(&self, weapon: &Weapon) -> bool {
        let flight = weapon.speed.is_finite().then(|| aim::time_to_meet(self.offset, self.drift, weapon.speed));
        flight.map_or(self.distance, |seconds| seconds * weapon.speed) <= weapon.range
    }

    /// The controls of a ship that stops to cool its guns, which it does only with half its shield and out of reach.
    fn cooldown(&self) -> Option<Controls> {
        let Craft { weapons, shield, is_cooling, .. } = *self.craft;
        let is_safe = shield > 0.5 && self.distance > NEAR * self.foe.reach;
        let is_hot = 2 * weapons.iter().filter(|weapon| weapon.is_hot).count() > weapons.len();
        (is_cooling || (is_safe && is_hot)).then_some(Controls { cooldown: is_cooling != is_safe, ..Controls::NONE })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUN: Weapon = Weapon {
        slot: 0,
        role: Role::Gun,
        is_turret: false,
        range: 1000.0,
        speed: 1000.0,
        is_burning: false,
        is_hot: false,
    };
    const AT_REST: Motion = Motion { position: DVec2::ZERO, velocity: DVec2::ZERO, heading: 0.0 };

    fn craft<'a>(class: &str, weapons: &'a [Weapon]) -> Craft<'a> {
        Craft {
            motion: &AT_REST,
            doctrine: Doctrine::of(class, 100.0),
            mass: 100.0,
            turn: 1.0,
            has_grip: false,
            shield: 1.0,
            energy: 1.0,
            is_cooling: false,
            weapons,
            idle_outfits: 0b100,
            launches_up_close: false,
        }
    }

    /// Against a stronger enemy at `position`, whose weapons reach 1,000 px.
    fn controls(craft: &Craft, position: [f64; 2], velocity: [f64; 2]) -> Controls {
        let motion = &Motion { position: position.into(), velocity: velocity.into(), heading: 0.0 };
        CombatPilot::default().fly(craft, &Foe { motion, top_speed: 300.0, reach: 1000.0, is_stronger: true }, 0.1)
    }

    #[test]
    fn it_leads_a_crossing_enemy_and_holds_its_fixed_guns_until_they_bear() {
        let weapons = [GUN, Weapon { slot: 70, is_turret: true, ..GUN }];
        let held = controls(&craft("Fighter", &weapons), [600.0, 0.0], [0.0, 500.0]);
        // A shot at 1,000 px/s keeps up with 500 px/s sideways at 30°.
        assert!((held.turn.to_degrees() - 30.0).abs() < 1e-9);
        assert_eq!([0, 70].map(|slot| held.triggers.holds(slot)), [false, true]);
    }

    #[test]
    fn each_class_opens_fire_and_stops_closing_at_its_own_distance() {
        let at = |class, x| {
            let held = controls(&craft(class, &[GUN]), [x, 0.0], [0.0; 2]);
            (held.triggers.holds(0), held.thrust)
        };
        assert_eq!([900.0, 700.0, 300.0].map(|x| at("Fighter", x)), [(false, true), (true, true), (true, false)]);
        assert_eq!([900.0, 700.0, 300.0].map(|x| at("Bomber", x)), [(false, true), (true, true), (true, true)]);
        assert_eq!([900.0, 700.0, 200.0].map(|x| at("Cruiser", x)), [(true, true), (true, true), (true, false)]);
    }

    #[test]
    fn seekers_are_launched_from_afar_and_up_close_only_in_the_eras_that_do() {
        let weapons = [GUN, Weapon { slot: 1, role: Role::Seeker, range: 3000.0, ..GUN }];
        let at = |x, launches_up_close| {
            let held = controls(&Craft { launches_up_close, ..craft("Bomber", &weapons) }, [x, 0.0], [0.0; 2]);
            (held.triggers.holds(1), held.thrust)
        };
        // It is outmatched, so it stands off once they reach.
        assert_eq!([3100.0, 2000.0, 1200.0].map(|x| at(x, false)), [(false, true), (true, false), (false, true)]);
        assert!(at(1200.0, true).0);
    }

    #[test]
    fn the_afterburner_and_the_outfits_get_only_energy_to_spare() {
        let at = |x, energy| {
            let held = controls(&Craft { energy, ..craft("Fighter", &[GUN]) }, [x, 0.0], [0.0; 2]);
            (held.afterburn, held.switches != 0, held.presses)
        };
        assert_eq!([at(2000.0, 1.0), at(700.0, 1.0)], [(true, false, 0), (false, true, 0b100)]);
        assert_eq!([at(2000.0, 0.2), at(700.0, 0.2)], [(false, false, 0); 2]);
    }

    #[test]
    fn hot_guns_are_cooled_out_of_reach_and_the_cooldown_is_broken_off_when_the_enemy_nears() {
        let weapons = [Weapon { is_hot: true, ..GUN }];
        let at = |x, is_cooling| controls(&Craft { is_cooling, ..craft("Cruiser", &weapons) }, [x, 0.0], [0.0; 2]);
        let press = Controls { cooldown: true, ..Controls::NONE };
        assert_eq!([at(2000.0, false), at(2000.0, true), at(900.0, true)], [press, Controls::NONE, press]);
        assert!(at(900.0, false).triggers.holds(0));
    }
}
