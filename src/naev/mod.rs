//! Naev's data files, and the rules that turn a hull and its outfits into figures.
//!
//! Reading accepts every era's spellings and never depends on another file. Names are resolved
//! afterwards, through [`Definitions`], and whatever differs by era comes from [`Rules`].

mod cores;
mod definitions;
mod era;
mod faction;
mod figure;
mod fit;
mod fitted;
mod modifiers;
mod outfit;
mod rating;
mod reckon;
mod rules;
mod ship;
mod shipyard;
mod slot;
mod stat;
mod trail;
mod weapon;

pub(crate) use definitions::{Definition, Definitions, Kind};
pub use era::Era;
pub(crate) use era::{Detected, Eras, Evidence};
pub(crate) use figure::{Fault, Term};
pub use figure::{Figure, Figures};
pub(crate) use fit::{Fit, SavedFits};
pub(crate) use fitted::{Fitted, FittedSlot};
pub(crate) use modifiers::Modifiers;
pub(crate) use outfit::{Outfit, Purpose};
pub(crate) use rating::Rating;
pub(crate) use rules::{FireRate, GlowRule, Integrator, Projection, Recharge, Rules};
pub(crate) use ship::{Emitter, Grid, Hull, Point, Ship};
pub(crate) use shipyard::{TestPilot, Verdict};
pub(crate) use slot::{Size, SlotId, SlotKind};
pub(crate) use stat::{Stat, StatTerm};
pub(crate) use trail::{Trail, TrailLook, TrailState};
pub(crate) use weapon::{Damage, DamageType, Guidance, Round, ShotLook, Weapon, WeaponKind};
