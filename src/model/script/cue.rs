//! The events that can happen to a ship, and the hooks that the game runs for each.

use glam::DVec2;

use super::{
    call::{
        self,
        Argument::{self, Flag, Number},
        is_true,
    },
    effects, load, outfits,
    pilot::ScriptState,
    prelude::*,
    stealth,
};
use crate::model::flight::Harm;

/// The registry key of the function in `world.lua` that updates the `spfx` objects of the running instance.
pub(super) const ADVANCE_SPFX: &str = "advance_spfx";

/// An event that a ship's scripts must hear of.
#[derive(Clone)]
pub(crate) enum Cue {
    /// The ship has been built or refitted, so its scripts start afresh.
    Start,
    /// `init` runs a second time, as it does on a new ship in later versions of the game.
    Init,
    /// The ship's timers have run for the first time, which in the 0.9 alpha switches its outfits off.
    FirstStep,
    /// The pilot has pressed an outfit's key, which switches it on from `Off` and off from `On`.
    Press(SlotId),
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
    /// The ship's energy has run out.
    RunDry,
    /// An active cooldown of this many seconds has begun.
    BeginCooling(f64),
    /// An active cooldown has ended. The flag says whether it was completed.
    EndCooling(bool),
    /// The player has double-tapped the key that the game calls `accel`, `left` or `right`.
    DoubleTap(&'static str),
    Release(&'static str),
    UpdateHull,
    UpdateOutfits,
    /// At least one of the ship's effects has run out.
    EndEffects,
    /// A step has passed in stealth, which ends if an enemy is near. The flag says whether the ship fired or was hit,
    /// which ends it too.
    Lurk(bool),
    /// The ship is being taken out of the scene.
    Leave,
}

/// The end of a shot that the pilot fired, in a hit or a miss.
#[derive(Clone)]
pub(crate) struct Impact {
    /// The slot or script that fired the shot, which need not hold `outfit`, the weapon that defines the shot.
    pub place: Place,
    pub outfit: Arc<Outfit>,
    /// The pilot that was hit and the harm done, or `None` for a miss.
    pub struck: Option<(PilotId, Harm)>,
    pub position: DVec2,
    pub velocity: DVec2,
}

impl Cue {
    /// This cue with each pilot that it names passed through `rename`.
    pub fn renamed(mut self, rename: impl Fn(PilotId) -> PilotId) -> Self {
        if let Self::Hit { attacker: Some(id), .. } | Self::Impact(Impact { struck: Some((id, _)), .. }) = &mut self {
            *id = rename(*id);
        }
        self
    }
}

impl ScriptState {
    /// Refills the tanks for `dt` seconds of the ship's time. Only scripts use fuel, so only they keep count of it.
    pub fn regain_fuel(&mut self, figures: &Figures, dt: f64) {
        self.fuel_spent = (self.fuel_spent - figures[Figure::FuelRegen] * dt).min(figures[Figure::FuelMax]).max(0.0);
    }

    /// Advances the scripts' clocks by `dt` seconds of the ship's time, and returns a cue for each update that is now
    /// due.
    pub fn advance(&mut self, dt: f64) -> impl Iterator<Item = Cue> + use<> {
        let due = |since: &mut f64, interval: f64| {
            *since += dt;
            let count = ((*since / interval).ceil() - 1.0).max(0.0);
            *since -= count * interval;
            count as usize
        };
        for instance in &mut self.instances {
            instance.allowance.refill(dt);
        }
        let hull = self.instances.iter().find(|one| one.place == Place::Hull && one.hooks.contains(Hook::Update));
        let of_hull = hull.map_or(0, |hull| due(&mut self.since_hull_update, hull.update_interval));
        let is_wanted = self.has(Hook::Update) || self.instances.iter().any(|instance| instance.spfx.is_some());
        let of_outfits = due(&mut self.since_update, UPDATE_INTERVAL) * usize::from(is_wanted);
        std::iter::repeat_n(Cue::UpdateHull, of_hull).chain(std::iter::repeat_n(Cue::UpdateOutfits, of_outfits))
    }
}

/// Runs the hooks for `cue`. Returns false if one of them forbids what was about to happen.
pub(super) fn answer(lua: &Lua, id: PilotId, cue: Cue) -> bool {
    let target = CueTarget::new(lua, id);
    let rules = target.rules;
    let mut is_allowed = true;
    match cue {
        Cue::Start => outfits::start(lua, id),
        Cue::Init => outfits::init(lua, id),
        Cue::FirstStep if rules.script_slips => target.first_step(),
        Cue::FirstStep => {}
        Cue::Press(slot) => drop(target.press(Place::Slot(slot))),
        Cue::Disable => target.switch_all_off(),
        Cue::Die => {
            target.switch_all_off();
            target.on_outfits(Hook::Death, &[]);
        }
        Cue::LetGo(slot) => {
            target.toggle(Place::Slot(slot), false, true);
            target.set_state(Place::Slot(slot), State::Off);
        }
        Cue::MayFire(slot) => is_allowed = target.may_fire(Place::Slot(slot)),
        Cue::Fire if rules.own_onshoot => {
            call::at(lua, id, Place::Hull, Hook::ShootAny, Vec::new());
            target.on_outfits(Hook::ShootAny, &[]);
        }
        Cue::Fire => target.on_outfits(Hook::Shoot, &[]),
        Cue::Hit { attacker, harm } => {
            let disable = rules.tells_harm.then_some(Number(harm.disable));
            let attacker = Argument::Pilot(attacker.unwrap_or(PilotId::NOBODY));
            let place = rules.tells_natural.then(|| Argument::Vector(host(lua).pilots[&id].motion.position));
            let arguments = [Number(harm.armour), Number(harm.shield)].into_iter().chain(disable).chain([attacker]);
            target.on_outfits(Hook::Hit, &arguments.chain(place).collect::<Vec<_>>());
        }
        Cue::Impact(impact) => target.impact(impact),
        Cue::RunDry => {
            target.switch_all_off();
            target.on_outfits(Hook::OutOfEnergy, &[]);
        }
        Cue::BeginCooling(seconds) => {
            target.switch_all_off();
            cooldown(lua, id, false, Number(seconds));
        }
        Cue::EndCooling(is_complete) => cooldown(lua, id, true, Flag(is_complete)),
        Cue::DoubleTap(key) => target.on_outfits(Hook::DoubleTap, &[Argument::Word(key)]),
        Cue::Release(key) => target.on_outfits(Hook::Release, &[Argument::Word(key)]),
        Cue::UpdateHull => {
            let interval = target.with(|pilot| pilot.instance(Place::Hull).map(|hull| hull.update_interval));
            call::at(lua, id, Place::Hull, Hook::Update, interval.map(Number).into_iter().collect());
        }
        Cue::UpdateOutfits => {
            target.on_outfits(Hook::Update, &[Number(UPDATE_INTERVAL)]);
            target.advance_spfx();
        }
        Cue::EndEffects => effects::remove(lua, id, usize::MAX, |_, active| active.left <= 0.0),
        Cue::Lurk(has_shown_itself) => {
            if has_shown_itself || stealth::is_exposed(&host(lua), id) {
                stealth::set(lua, id, false);
            }
        }
        Cue::Leave => {
            target.switch_all_off();
            target.with(|pilot| pilot.running.is_leaving = true);
            target.on_outfits(Hook::Cleanup, &[]);
            call::at(lua, id, Place::Hull, Hook::Cleanup, Vec::new());
        }
    }
    host(lua).recalculate_touched();
    is_allowed
}

/// Runs the `cooldown` hooks. `detail` is the cooldown's length when it starts, and whether it was completed when it
/// ends.
pub(super) fn cooldown(lua: &Lua, id: PilotId, is_done: bool, detail: Argument) {
    let arguments = [Flag(is_done), detail];
    call::on_outfits(lua, id, Hook::Cooldown, &arguments);
    call::at(lua, id, Place::Hull, Hook::Cooldown, arguments.to_vec());
}

/// The pilot that a cue is for, with the steps that several cues share.
pub(super) struct CueTarget<'a> {
    lua: &'a Lua,
    id: PilotId,
    rules: Rules,
}

impl<'a> CueTarget<'a> {
    /// The pilot must be in the scene.
    pub fn new(lua: &'a Lua, id: PilotId) -> Self {
        Self { lua, id, rules: host(lua).pilots[&id].fitted.rules }
    }

    fn with<T>(&self, act: impl FnOnce(&mut Pilot) -> T) -> T {
        act(host(self.lua).pilots.get_mut(&self.id).expect("no pilot leaves during a cue"))
    }

    fn on_outfits(&self, hook: Hook, arguments: &[Argument]) {
        call::on_outfits(self.lua, self.id, hook, arguments);
    }

    fn state(&self, place: Place) -> State {
        self.with(|pilot| pilot.fitted.tuning.state(place))
    }

    fn set_state(&self, place: Place, state: State) {
        self.with(|pilot| pilot.set_state(place, state));
    }

    fn in_state(&self, state: State) -> Vec<Place> {
        self.with(|pilot| {
            let settings = pilot.fitted.tuning.scripted.iter();
            settings.filter(|(_, setting)| setting.state == state).map(|(place, _)| *place).collect()
        })
    }

    /// Runs `ontoggle`, and returns whether it accepts. It is `None` if the script has no such hook.
    fn toggle(&self, place: Place, on: bool, is_natural: bool) -> Option<bool> {
        let arguments = [Flag(on)].into_iter().chain(self.rules.tells_natural.then_some(Flag(is_natural)));
        call::at(self.lua, self.id, place, Hook::Toggle, arguments.collect()).as_ref().map(is_true)
    }

    /// Presses the key of the outfit in `place`, and returns whether its script accepts.
    pub fn press(&self, place: Place) -> bool {
        let is_accepted = match self.state(place) {
            State::Off => self.toggle(place, true, true),
            State::On => self.toggle(place, false, true),
            State::Warmup | State::Cooldown => None,
        };
        if self.rules.script_slips {
            self.with(|pilot| pilot.running.is_touched = is_accepted == Some(true));
        }
        is_accepted == Some(true)
    }

    pub fn switch_all_off(&self) {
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

    /// Whether the weapon in `place` may fire. As in the game, a hook that refuses but also changes the ship lets it
    /// fire. So does a script that has met a call which Shakedown lacks, since that may be why it refuses.
    fn may_fire(&self, place: Place) -> bool {
        let has_met_lack = || {
            let script = self.with(|pilot| pilot.instance(place).map(|instance| instance.script));
            script.is_some_and(|script| host(self.lua).scripts[&script].first_lack.is_some())
        };
        let agrees = |answer: Option<bool>| {
            answer != Some(false) || self.with(|pilot| pilot.running.is_touched) || has_met_lack()
        };
        if !self.rules.own_onshoot || self.state(place) == State::Off {
            match self.toggle(place, true, true) {
                answer if !agrees(answer) => return false,
                Some(_) => self.set_state(place, State::On),
                None => {}
            }
            host(self.lua).recalculate_touched();
        }
        !self.rules.own_onshoot
            || agrees(call::at(self.lua, self.id, place, Hook::Shoot, Vec::new()).as_ref().map(is_true))
    }

    /// Updates the `spfx` objects that the pilot's scripts have made. They are not drawn, but some of them are mines.
    fn advance_spfx(&self) {
        let Ok(advance) = self.lua.named_registry_value::<Function>(ADVANCE_SPFX) else { return };
        let caller = |owner: &Instance| Caller { script: owner.script, pilot: Some(self.id), place: Some(owner.place) };
        let callers: Vec<Caller> =
            self.with(|pilot| pilot.running.instances.iter().filter(|one| one.spfx.is_some()).map(caller).collect());
        for caller in callers {
            let any_left = call::with_memory(self.lua, caller, &advance, UPDATE_INTERVAL);
            if !matches!(any_left, Ok(Value::Boolean(true)))
                && let Some(instance) = host(self.lua).instance(caller)
            {
                instance.spfx = None;
            }
            if let Err(failure) = any_left {
                call::report(self.lua, caller, &failure);
            }
        }
    }

    /// Runs the impact hooks. The script is that of the shot's outfit, but its `mem` is that of the slot which fired.
    fn impact(&self, Impact { place, outfit, struck, position, velocity }: Impact) {
        let shot = [Argument::Vector(position), Argument::Vector(velocity), Argument::Outfit(outfit.clone())];
        let dealt = struck.filter(|_| self.rules.tells_harm).map(|(_, harm)| [harm.armour, harm.shield, harm.disable]);
        let victim = struck.map(|(victim, _)| Argument::Pilot(victim));
        let arguments: Vec<_> = victim.into_iter().chain(shot).chain(dealt.into_iter().flatten().map(Number)).collect();
        let script = load::script_of(self.lua, &Owner::Outfit(outfit), &self.with(|pilot| pilot.fitted.clone()));
        if let Some(script) = script {
            let caller = Caller { script, pilot: Some(self.id), place: Some(place) };
            call::hook(self.lua, caller, if struck.is_some() { Hook::Impact } else { Hook::Miss }, arguments.clone());
        }
        if struck.is_some() {
            self.on_outfits(Hook::AnyImpact, &arguments);
        }
    }
}
