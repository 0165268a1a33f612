//! The controls that an AI works, and the calls that choose, fire and tell of its weapons.

use super::{
    Thought,
    arsenal::{self, Arsenal, Kind, Reach, SETS},
    at_helm,
    steering::Rudder,
};
use crate::model::{measure::mean, script::api::prelude::*};

#[derive(Default)]
pub(in crate::model::script) struct Helm {
    pub(super) arsenal: Arsenal,
    /// Whether any shot is aimed at the pilot, and whether any seeker is.
    pub(super) is_shot_at: bool,
    pub(super) is_sought: bool,
    /// The set that the triggers fire.
    pub(super) chosen: usize,
    pub(super) target: Option<PilotId>,
    /// The sets of outfits that are switched on.
    switched: [bool; SETS],
    pub(super) held: Held,
}

/// The controls that last until the pilot next thinks.
#[derive(Default)]
pub(super) struct Held {
    pub thrust: bool,
    pub rudder: Rudder,
    pub docks: bool,
    triggers: [bool; 2],
    /// The sets that fire at once.
    fired: [bool; SETS],
    /// An order to start an active cooldown, or to end one.
    cools: Option<bool>,
}

impl Helm {
    pub(super) fn let_go(&mut self) {
        self.held = Held::default();
    }

    /// What the script's calls in this step come to, for pilot `id`.
    pub(super) fn thought(&self, pilots: &BTreeMap<PilotId, Pilot>, id: PilotId) -> Thought {
        let Self { arsenal, held, .. } = self;
        let own = &pilots[&id];
        let target = self.target.and_then(|target| pilots.get(&target)).map(|target| &target.motion);
        let pulled = (0..2).filter(|trigger| held.triggers[*trigger]).map(|trigger| (self.chosen, Some(trigger)));
        let named = pulled.chain((0..SETS).filter(|set| held.fired[*set]).map(|set| (set, None)));
        let firing = named.flat_map(|(set, trigger)| arsenal.members(set, trigger));
        let firing = firing.filter(|piece| piece.reaches(&own.motion, target));
        // A computer pilot never lets go of a beam.
        let burning = arsenal.pieces.iter().filter(|piece| piece.state.burn.is_some());
        let mut controls = Controls { triggers: firing.chain(burning).map(|it| it.slot).collect(), ..Controls::NONE };

        let is_cooling = own.facts.is_cooling || own.facts.is_braking;
        controls.cooldown = held.cools.is_some_and(|cools| cools != is_cooling);
        let mut rudder = Rudder::default();
        if held.cools != Some(true) && !is_cooling {
            (controls.thrust, rudder) = (held.thrust, held.rudder);
            self.throw_switches(&own.fitted, &mut controls);
        }
        Thought { controls, rudder, target: self.target, docks: held.docks }
    }

    fn throw_switches(&self, ship: &Fitted, controls: &mut Controls) {
        if !self.switched.contains(&true) {
            return;
        }
        let is_on = |outfit: &Outfit| arsenal::group_of(outfit).is_some_and(|set| self.switched[set]);
        controls.afterburn = ship.outfits().any(|(_, outfit)| outfit.afterburner().is_some() && is_on(outfit));
        let plain = ship.switchable().filter(|one| !one.by_script && is_on(one.outfit));
        controls.switches = plain.fold(0, |bits, one| bits | 1 << one.bit);
    }

    /// The set of this number, or with none the chosen one. Older scripts may pass a flag, which counts as none.
    fn set(&self, given: &Value) -> Result<usize> {
        let set =
            number(given).map_or(Some(self.chosen), |set| (0.0..SETS as f64).contains(&set).then_some(set as usize));
        set.ok_or_else(|| mlua::Error::runtime(format!("weapon sets are numbered from 0 to {}", SETS - 1)))
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|whole| whole as f64))
}

/// The trigger of this number, or `None` for both.
fn trigger(given: &Value) -> Option<usize> {
    number(given).filter(|trigger| *trigger >= 0.0).map(|trigger| usize::from(trigger >= 1.0))
}

pub(super) fn install(ai: &Module, natives: &Module) -> Result<()> {
    ai.add("settarget", |lua, target: PilotId| {
        at_helm(lua, |_, helm, scene| {
            scene.pilot(target).map(|_| helm.target = Some(target).filter(|it| *it != scene.own))
        })
    })?;
    ai.add("weapset", |lua, (set, on): (Value, Option<bool>)| {
        at_helm(lua, |_, helm, _| {
            let (set, on) = (helm.set(&set)?, on.unwrap_or(true));
            match Kind::of(set) {
                Kind::Chosen if on => helm.chosen = set,
                Kind::Chosen => {}
                Kind::Fired => helm.held.fired[set] = on,
                Kind::Switched => helm.switched[set] = on,
            }
            Ok(())
        })
    })?;
    ai.add("shoot", |lua, is_second: bool| {
        at_helm(lua, |_, helm, _| Ok(&mut helm.held.triggers[usize::from(is_second)]).map(|held| *held = true))
    })?;
    let reaches: [(&str, fn(Reach) -> f64); 2] = [("getweaprange", |it| it.range), ("getweapspeed", |it| it.speed)];
    for (name, part) in reaches {
        ai.add(name, move |lua, (set, which): (Value, Value)| {
            at_helm(lua, |_, helm, _| Ok(part(helm.arsenal.reach(helm.set(&set)?, trigger(&which)))))
        })?;
    }
    ai.add("getweapammo", |lua, (set, which): (Value, Value)| {
        at_helm(lua, |_, helm, _| {
            let states = helm.arsenal.members(helm.set(&set)?, trigger(&which)).map(|piece| piece.state);
            let magazines = states.filter(|state| state.rating.capacity > 0);
            Ok(mean(magazines.map(|state| f64::from(state.ammo) / f64::from(state.rating.capacity))))
        })
    })?;
    let kinds: [(&str, fn(WeaponKind, bool) -> bool); 3] = [
        ("hascannons", |kind, is_turret| !is_turret && matches!(kind, WeaponKind::Bolt | WeaponKind::Beam)),
        ("hasturrets", |_, is_turret| is_turret),
        ("hasfighterbays", |kind, _| kind == WeaponKind::Bay),
    ];
    for (name, is_one) in kinds {
        ai.add(name, move |lua, ()| {
            at_helm(lua, |_, helm, _| {
                Ok(helm.arsenal.pieces.iter().any(|piece| is_one(piece.gun.weapon.kind, piece.gun.weapon.turret)))
            })
        })?;
    }
    ai.add("hasafterburner", |lua, ()| {
        at_helm(lua, |own, _, _| Ok(own.fitted.outfits().any(|(_, outfit)| outfit.afterburner().is_some())))
    })?;
    // A pilot's own call numbers the sets from 1. It gives the mean and the peak.
    natives.add("heat", |lua, set: Value| {
        at_helm(lua, |_, helm, _| {
            let set = helm.set(&number(&set).map_or(Value::Nil, |set| Value::Number(set - 1.0)))?;
            let gauges = helm.arsenal.members(set, None).map(|piece| piece.state.heat.gauge());
            Ok((mean(gauges.clone()), gauges.fold(0.0, f64::max)))
        })
    })?;
    natives
        .add("cool", |lua, given| at_helm(lua, |_, helm, _| Ok(helm).map(|it| it.held.cools = Some(is_wanted(&given)))))
}
