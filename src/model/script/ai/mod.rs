//! Lets the data's own scripts in `ai/` fly a ship, as they fly the game's pilots.
//!
//! `tasks.lua` keeps each pilot's tasks, timers and messages, and decides which of the script's functions run. The
//! other files here are the calls of the Lua module `ai` that read the scene or work the ship's [`Helm`].

mod arsenal;
mod helm;
mod senses;
mod steering;

use std::sync::Weak;

pub(super) use helm::Helm;

use super::{Scripts, api::prelude::*, call, load};
use crate::{
    data::scripts::Library,
    model::{blueprint::Gun, flight::GunState},
};

/// The registry key of the function in `tasks.lua` that prepares the globals of an AI.
const PREPARE: &str = "prepare_ai";

/// One pilot's AI, and what it knows between steps.
pub(crate) struct Mind {
    path: &'static str,
    /// The script, and the data in which it was found.
    routine: Option<(Owner, Weak<Library>)>,
    helm: Helm,
    allowance: Allowance,
    /// The seconds that the pilot has lived.
    clock: f64,
    /// The pilots that have hit it since it last thought.
    attackers: Vec<PilotId>,
}

/// What an AI has decided, which holds until it next thinks.
pub(crate) struct Thought {
    controls: Controls,
    rudder: steering::Rudder,
    pub target: Option<PilotId>,
    /// Whether a fighter has come back to its bay.
    pub docks: bool,
}

impl Thought {
    /// The controls for the next step of a ship that is on `heading`. An order to cool is given only once.
    pub fn next_controls(&mut self, heading: f64) -> Controls {
        Controls {
            turn: self.rudder.at(heading),
            cooldown: std::mem::take(&mut self.controls.cooldown),
            ..self.controls
        }
    }
}

impl Mind {
    /// The game's AI thinks in every frame, which would be half the cost of a bout here. With the rudder following its
    /// course in between, thinking in every third step matches the game's bouts as well.
    pub const STEPS_TO_A_THOUGHT: u32 = 3;

    /// The AI of a ship in a bout. It attacks on sight, and never flees, lands or jumps.
    pub fn duellist() -> Self {
        Self::of("ai/noidle.lua")
    }

    /// The AI that the game gives a fighter from a bay.
    pub fn escort() -> Self {
        Self::of("ai/escort.lua")
    }

    fn of(path: &'static str) -> Self {
        let (helm, allowance) = Default::default();
        Self { path, routine: None, helm, allowance, clock: 0.0, attackers: Vec::new() }
    }

    /// The path of the script that would fly `ship`, if its data has one that Shakedown can run.
    pub fn script_for(&self, ship: &Fitted) -> Option<&'static str> {
        (ship.rules.runs_ai && ship.library().files.layers.has(self.path)).then_some(self.path)
    }

    pub fn can_fly(&mut self, ship: &Fitted) -> bool {
        self.routine_for(ship).is_some()
    }

    pub fn note_attacker(&mut self, attacker: PilotId) {
        if !self.attackers.contains(&attacker) {
            self.attackers.push(attacker);
        }
    }

    /// Lets `dt` seconds pass, and tells the pilot of its `guns` by weapon slot. `incoming` says whether any shot is
    /// aimed at it, and whether any seeker is.
    pub fn observe<'a>(
        &mut self,
        dt: f64,
        guns: impl Iterator<Item = (usize, &'a Arc<Gun>, &'a GunState)>,
        incoming: (bool, bool),
    ) {
        self.clock += dt;
        self.allowance.refill(dt);
        self.helm.arsenal.update(guns);
        (self.helm.is_shot_at, self.helm.is_sought) = incoming;
    }

    fn routine_for(&mut self, ship: &Fitted) -> Option<&Owner> {
        let library = ship.library();
        if self.routine.as_ref().is_none_or(|(_, known)| known.as_ptr() != Arc::as_ptr(library)) {
            let owner = Owner::routine(library, self.script_for(ship)?, Some(PREPARE))?;
            self.routine = Some((owner, Arc::downgrade(library)));
        }
        self.routine.as_ref().map(|(owner, _)| owner)
    }
}

impl Scripts {
    /// Runs the AI of pilot `id` once. It gives `None` if the script cannot fly the ship here, because it did
    /// not load, passed a limit or needs a call that Shakedown lacks. After any other error it flies on, as in the
    /// game.
    pub fn think(&mut self, id: PilotId, mind: &mut Mind) -> Option<Thought> {
        let lua = &self.lua;
        let think = self.think.get_or_insert_with(|| install(lua).expect("only Shakedown's own Lua runs"));
        let ship = fitted(lua, id).ok()?;
        let script = load::script_of(lua, mind.routine_for(&ship)?, &ship)?;
        // The script may refit the ship, which would otherwise have to be copied.
        drop(ship);
        let globals = load::globals_of(lua, script)?;
        let caller = Caller { script, pilot: Some(id), place: None };

        mind.helm.let_go();
        host(lua).helm = Some((id, std::mem::take(&mut mind.helm)));
        let attackers = (!mind.attackers.is_empty()).then(|| std::mem::take(&mut mind.attackers));
        let arguments = (globals, id.0 as f64, mind.clock, attackers);
        let outcome = call::enter_on(lua, caller, &mut mind.allowance, think, arguments);
        mind.helm = host(lua).helm.take().expect("no script takes it").1;

        if let Err(failure) = outcome {
            call::report(lua, caller, &failure);
            if failure.fault != Fault::Error {
                return None;
            }
        }
        let mut host = host(lua);
        host.recalculate_touched();
        Some(mind.helm.thought(&host.pilots, id))
    }
}

/// Adds the module `ai`, and returns the function that runs a pilot for one step.
fn install(lua: &Lua) -> Result<Function> {
    let (ai, natives) = (Module::global(lua, "ai")?, Module { lua, table: lua.create_table()? });
    steering::install(&ai)?;
    senses::install(&ai, &natives)?;
    helm::install(&ai, &natives)?;
    let (prepare, think): (Function, Function) =
        lua.load(include_str!("tasks.lua")).set_name("=tasks").call(natives.table)?;
    lua.set_named_registry_value(PREPARE, prepare)?;
    Ok(think)
}

/// Runs `act` on the pilot whose AI is running, with its helm and the whole scene.
fn at_helm<T>(lua: &Lua, act: impl FnOnce(&Pilot, &mut Helm, &Scene) -> Result<T>) -> Result<T> {
    let mut host = host(lua);
    let Host { pilots, helm, .. } = &mut *host;
    let (id, helm) = helm.as_mut().ok_or_else(|| mlua::Error::runtime("no pilot's AI is running"))?;
    let scene = Scene { pilots, own: *id };
    act(scene.pilot(*id)?, helm, &scene)
}

/// All the pilots, as one of them sees them.
struct Scene<'a> {
    pilots: &'a BTreeMap<PilotId, Pilot>,
    own: PilotId,
}

/// A pilot or a place.
type Goal = Either<PilotId, Vector>;

impl Scene<'_> {
    fn pilot(&self, id: PilotId) -> Result<&Pilot> {
        self.pilots.get(&id).ok_or_else(|| mlua::Error::runtime("the pilot no longer exists"))
    }

    /// Where `goal` is and how it moves.
    fn motion(&self, goal: Goal) -> Result<Motion> {
        match goal {
            Either::Left(id) => Ok(self.pilot(id)?.motion),
            Either::Right(place) => Ok(Motion { position: place.finite()?, ..Motion::default() }),
        }
    }

    fn others(&self) -> impl Iterator<Item = (PilotId, &Pilot)> {
        self.pilots.iter().filter(|(id, _)| **id != self.own).map(|(id, pilot)| (*id, pilot))
    }
}
