//! Naev's data files: the schema that describes them, their readers, and the rules that differ between eras.
//!
//! A reader accepts every era's spellings and never depends on another file. Names are resolved afterwards, through
//! [`Definitions`], and whatever differs by era comes from [`Rules`].

mod burst;
mod definitions;
mod effect;
mod era;
mod faction;
mod outfit;
mod rules;
mod schema;
mod script;
mod shader;
mod ship;
mod slot;
mod start;
mod stat;
mod trail;
mod weapon;

pub(crate) use burst::{Burst, BurstLook};
pub(crate) use definitions::{Definition, Definitions, Kind};
pub(crate) use effect::Effect;
pub(crate) use era::Eras;
pub use era::{Era, UnknownEra};
pub(crate) use faction::Faction;
pub(crate) use outfit::{Outfit, Purpose, Switch};
pub(crate) use rules::*;
pub(crate) use schema::*;
pub(crate) use script::Script;
pub(crate) use shader::{Draws, ShaderName, Uniform};
pub(crate) use ship::{Emitter, Grid, Hull, Point, Ship};
pub use slot::SlotKind;
pub(crate) use slot::{Size, Slot, SlotId, SlotProperty};
pub(crate) use start::starting_ship;
pub(crate) use stat::{Spelling, Stat, StatKind, StatTerm};
pub(crate) use trail::{Trail, TrailLook, TrailState};
pub(crate) use weapon::{Blast, Damage, DamageType, Guidance, Round, ShotLook, Weapon, WeaponKind};
