//! What happens to a ship, and the hooks that follow from it.

use std::sync::Arc;

use glam::DVec2;
use mlua::Lua;

use super::{
    Hook, PilotId, api,
    call::{
        self,
        Argument::{self, Flag, Number},
        Caller,
    },
    effects, fitting, host,
    journal::is_true,
    load::{self, Owner},
    pilot::UPDATE_INTERVAL,
};
use crate::{
    data::naev::{Outfit, Rules, SlotId},
    model::{
        fitting::{Place, State},
        flight::Harm,
    },
};

#[derive(Clone)]
pub(crate) enum Cue {
    /// It has been built or refitted, so its scripts start afresh.
    Start,
    /// Its scripts' `init` once more.
    Init,
    /// The end of its first step's timers.
    FirstStep,
    /// The key of an outfit, which switches it on from `Off` and off from `On`.
    Press(SlotId),
    /// It is disabled.
    Disable,
    Die,
    /// An afterburner has gone out, or a weapon's trigger has been let go.
    LetGo(SlotId),
    /// A weapon is about to fire, unless its script forbids it.
    MayFire(SlotId),
    /// Some weapon has fired in this step.
    Fire,
    Hit {
        attacker: Option<PilotId>,
        harm: Harm,
    },
    Impact(Impact),
    RunDry,
    /// An active cooldown of this many seconds.
    BeginCooling(f64),
    /// With whether it ran its course.
    EndCooling(bool),
    /// A key that the game calls `accel`, `left` or `right`.
    DoubleTap(&'static str),
    Release(&'static str),
    UpdateHull,
    UpdateOutfits,
    /// The time of some effect is up.
    EndEffects,
    /// It is taken out of the scene.
    Leave,
}

/// The end of one of a pilot's own shots.
#[derive(Clone)]
pub(crate) struct Impact {
    /// What fired it, and the outfit that it is a shot of.
    pub place: Place,
    pub outfit: Arc<Outfit>,
    /// Whom it hit and what that did, unless it missed.
    pub struck: Option<(PilotId, Harm)>,
    pub position: DVec2,
    pub velocity: DVec2,
}

pub(super) fn answer(lua: &Lua, id: PilotId, cue: Cue) -> bool {
    let rules = *host(lua).pilots[&id].rules();
    let cued = Cued { lua, id, rules };
    let mut is_allowed = true;
    match cue {
        Cue::Start => fitting::start(lua, id),
        Cue::Init => fitting::init(lua, id),
        Cue::FirstStep if rules.script_slips => cued.first_step(),
        Cue::FirstStep => {}
        Cue::Press(slot) => cued.press(Place::Slot(slot)),
        Cue::Disable => cued.switch_all_off(),
        Cue::Die => {
            cued.switch_all_off();
            cued.on_outfits(Hook::Death, &[]);
        }
        Cue::LetGo(slot) => {
            cued.toggle(Place::Slot(slot), false, true);
            cued.set_state(Place::Slot(slot), State::Off);
        }
        Cue::MayFire(slot) => is_allowed = cued.may_fire(Place::Slot(slot)),
        Cue::Fire if rules.own_onshoot => {
            call::at(lua, id, Place::Hull, Hook::ShootAny, Vec::new());
            cued.on_outfits(Hook::ShootAny, &[]);
        }
        Cue::Fire => cued.on_outfits(Hook::Shoot, &[]),
        Cue::Hit { attacker, harm } => {
            let disable = rules.tells_harm.then_some(Number(harm.disable));
            let attacker = Argument::Pilot(attacker.unwrap_or(PilotId::NOBODY));
            let place = rules.tells_natural.then(|| Argument::Vector(host(lua).pilots[&id].motion.position));
            let arguments = [Number(harm.armour), Number(harm.shield)].into_iter().chain(disable).chain([attacker]);
            cued.on_outfits(Hook::Hit, &arguments.chain(place).collect::<Vec<_>>());
        }
        Cue::Impact(impact) => cued.impact(impact),
        Cue::RunDry => {
            cued.switch_all_off();
            cued.on_outfits(Hook::OutOfEnergy, &[]);
        }
        Cue::BeginCooling(seconds) => {
            cued.switch_all_off();
            cooldown(lua, id, false, Number(seconds));
        }
        Cue::EndCooling(is_complete) => cooldown(lua, id, true, Flag(is_complete)),
        Cue::DoubleTap(key) => cued.on_outfits(Hook::DoubleTap, &[Argument::Word(key)]),
        Cue::Release(key) => cued.on_outfits(Hook::Release, &[Argument::Word(key)]),
        Cue::UpdateHull => {
            let interval =
                host(lua).pilot(id).ok().and_then(|pilot| Some(pilot.instance(Place::Hull)?.update_interval));
            call::at(lua, id, Place::Hull, Hook::Update, interval.map(Number).into_iter().collect());
        }
        Cue::UpdateOutfits => {
            cued.on_outfits(Hook::Update, &[Number(UPDATE_INTERVAL)]);
            api::advance_specials(lua, id, UPDATE_INTERVAL);
        }
        Cue::EndEffects => effects::remove(lua, id, usize::MAX, |_, active| active.left <= 0.0),
        Cue::Leave => {
            cued.switch_all_off();
            cued.with(|pilot| pilot.running.is_leaving = true);
            cued.on_outfits(Hook::Cleanup, &[]);
            call::at(lua, id, Place::Hull, Hook::Cleanup, Vec::new());
        }
    }
    settle(lua);
    is_allowed
}

/// Works out again the figures of each pilot that a hook has touched.
pub(super) fn settle(lua: &Lua) {
    for pilot in host(lua).pilots.values_mut().filter(|pilot| pilot.running.is_touched) {
        pilot.recalculate();
    }
}

pub(super) fn cooldown(lua: &Lua, id: PilotId, is_done: bool, detail: Argument) {
    let arguments = [Flag(is_done), detail];
    call::on_outfits(lua, id, Hook::Cooldown, &arguments);
    call::at(lua, id, Place::Hull, Hook::Cooldown, arguments.to_vec());
}

/// The pilot that a cue is for.
struct Cued<'a> {
    lua: &'a Lua,
    id: PilotId,
    rules: Rules,
}

impl Cued<'_> {
    fn with<T>(&self, act: impl FnOnce(&mut super::Pilot) -> T) -> T {
        act(host(self.lua).pilots.get_mut(&self.id).expect("no pilot leaves during a cue"))
    }

    fn on_outfits(&self, hook: Hook, arguments: &[Argument]) {
        call::on_outfits(self.lua, self.id, hook, arguments);
    }

    fn state(&self, place: Place) -> State {
        self.with(|pilot| pilot.fitted.tuning.state(place))
    }

    fn set_state(&self, place: Place, state: State) {
        if self.state(place) != state {
            self.with(|pilot| pilot.setting(place).state = state);
        }
    }

    fn in_state(&self, state: State) -> Vec<Place> {
        self.with(|pilot| {
            let settings = pilot.fitted.tuning.scripted.iter();
            settings.filter(|(_, setting)| setting.state == state).map(|(place, _)| *place).collect()
        })
    }

    /// Whether `ontoggle` accepts, if there is one.
    fn toggle(&self, place: Place, on: bool, is_natural: bool) -> Option<bool> {
        let arguments = [Flag(on)].into_iter().chain(self.rules.tells_natural.then_some(Flag(is_natural)));
        call::at(self.lua, self.id, place, Hook::Toggle, arguments.collect()).as_ref().map(is_true)
    }

    fn press(&self, place: Place) {
        let is_accepted = match self.state(place) {
            State::Off => self.toggle(place, true, true),
            State::On => self.toggle(place, false, true),
            State::Warmup | State::Cooldown => None,
        };
        if self.rules.script_slips {
            self.with(|pilot| pilot.running.is_touched = is_accepted == Some(true));
        }
    }

    fn switch_all_off(&self) {
        for place in self.in_state(State::On) {
            if self.toggle(place, false, false).is_none() && self.rules.script_slips {
                self.set_state(place, State::Cooldown);
            }
        }
    }

    fn first_step(&self) {
        let resting = self.in_state(State::Cooldown);
        self.switch_all_off();
        for place in resting {
            self.set_state(place, State::Off);
        }
    }

    /// A hook that says no still lets the weapon fire if it has changed its slot.
    fn may_fire(&self, place: Place) -> bool {
        let agrees = |answer: Option<bool>| answer != Some(false) || self.with(|pilot| pilot.running.is_touched);
        if !self.rules.own_onshoot || self.state(place) == State::Off {
            match self.toggle(place, true, true) {
                answer if !agrees(answer) => return false,
                Some(_) => self.set_state(place, State::On),
                None => {}
            }
            settle(self.lua);
        }
        !self.rules.own_onshoot
            || agrees(call::at(self.lua, self.id, place, Hook::Shoot, Vec::new()).as_ref().map(is_true))
    }

    /// The hooks are those of the shot's outfit, and the `mem` that of the slot which fired it.
    fn impact(&self, Impact { place, outfit, struck, position, velocity }: Impact) {
        let shot = [Argument::Vector(position), Argument::Vector(velocity), Argument::Outfit(outfit.clone())];
        let dealt = struck.filter(|_| self.rules.tells_harm).map(|(_, harm)| [harm.armour, harm.shield, harm.disable]);
        let victim = struck.map(|(victim, _)| Argument::Pilot(victim));
        let arguments: Vec<_> = victim.into_iter().chain(shot).chain(dealt.into_iter().flatten().map(Number)).collect();
        let libraries = self.with(|pilot| pilot.fitted.libraries.clone());
        if let Some(script) = load::script_of(self.lua, &Owner::Outfit(outfit), &libraries, &self.rules) {
            let caller = Caller { script, pilot: Some(self.id), place: Some(place) };
            call::hook(self.lua, caller, if struck.is_some() { Hook::Impact } else { Hook::Miss }, arguments.clone());
        }
        if struck.is_some() {
            self.on_outfits(Hook::AnyImpact, &arguments);
        }
    }
}
