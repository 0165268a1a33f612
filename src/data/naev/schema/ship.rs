//! The schema's rows for a ship's file.

use super::{
    Types,
    field::*,
    other::{CONDITION, CONDITION_TEXT, SIZE, STATS, TAGS},
};
use crate::{
    base::diagnostic::Code,
    data::naev::{Emitter, Era::*, Eras, era::spans::*},
};

#[rustfmt::skip]
const CLASS: Choice = Choice { code: Code::UnknownClass, ..Choice::exact("class", &[
    (ALL, &[
        "Yacht", "Scout", "Courier", "Fighter", "Bomber", "Freighter", "Corvette", "Destroyer", "Armoured Transport",
        "Cruiser", "Carrier",
    ]),
    (TO_9, &["Luxury Yacht", "Cruise Ship", "Bulk Carrier", "Drone", "Heavy Drone", "Mothership"]),
    (NAIKARI, &["Armored Transport", "Light Cruiser", "Light Fighter", "Station"]),
    (AFTER_8, &["Interceptor", "Bulk Freighter", "Battleship"]),
]) };

pub(super) const COLUMNS: Field = count("@sx", "frames", "Columns in the sheet.").within(Range::Any).or("8");
pub(super) const ROWS: Field = count("@sy", "frames", "Rows in the sheet.").within(Range::Any).or("8");
const WIDTH: Field = number("@size", "px", "The width that it is drawn at.").within(Range::Positive);
const POLYGON: Field = text("@polygon", "The name of its collision polygon, if not that of the picture.");

#[rustfmt::skip]
const BODY: &[Field] = &[
    COLUMNS, ROWS, WIDTH.since(Naikari), POLYGON.since(V0_11),
    switch("@noengine", "There is no sheet with the engines lit.").or("0"),
    text("@comm", "The path of its portrait, from the root of the data.").since(V0_12),
    text("@extension", "The sheet's extension, with its dot.").since(V0_12),
];
const SHEET: &[Field] = &[COLUMNS, ROWS, WIDTH.since(V0_10).game_only(), POLYGON.since(V0_10).game_only()];
/// Shakedown cuts the engine sheet by the grid of the plain one.
const ENGINE_SHEET: &[Field] = &[COLUMNS.game_only(), ROWS.game_only(), SHEET[2], SHEET[3]];

const X: Field = number("@x", "px", "How far forward of the centre it is.").or("0");
const Y: Field = number("@y", "px", "How far to port of the centre it is.").or("0");
const H: Field = number("@h", "px", "How far above the centre it is.").or("0");

#[rustfmt::skip]
pub(super) const EMITTER: Field = name("trail_generator", Referent::Trail, "A place that leaves a trail.")
    .or(Emitter::DEFAULT_TRAIL).or_blank().since(Naikari).with(&[
        X, Y, H,
        switch("@always_under", "The trail is drawn beneath the hull at every heading."),
        switch("@always_over", "The trail is drawn above the hull at every heading.").during(NAIKARI),
    ]);

pub(super) const OVERLAYS: Field = group(
    "gfx_overlays",
    "Pictures laid over its picture in the shop.",
    &[name("gfx_overlay", Referent::Image("gfx/overlays"), "One such picture.").repeated().with(&[COLUMNS, ROWS])],
)
.game_only();

/// A coordinate of a weapon slot, which 0.8 requires.
const fn coordinate(axis: Field) -> Field {
    axis.stated_when(When::Always, ONLY_8, Types::ALL)
}

/// A coordinate on a slot that is not a weapon's. Descriptions of the format show them, but the game reads none.
const fn ignored_axis(axis: &'static str) -> Field {
    number(axis, "px", "The game passes over this, except on a weapon slot.")
        .game_only()
        .deprecated_in(ALL, "remove it")
}

/// The attributes of every kind of slot. A weapon slot has all but the last three, and the others all but the first
/// three.
#[rustfmt::skip]
const SLOT: &[Field] = &[
    coordinate(X), coordinate(Y), coordinate(H),
    choice("@size", &SIZE, "The largest outfit that it takes.").required(),
    name("@prop", Referent::SlotProperty, "The property that an outfit may need of its slot."),
    text("@name", "What scripts call it.").since(V0_9),
    switch("@exclusive", "It takes only outfits with its property."),
    switch("@required", "The ship cannot take off with it empty."),
    switch("@locked", "The player cannot change what is in it.").since(V0_9),
    switch("@visible", "Only a slot property can set this; here it does nothing.").game_only().since(V0_10),
    ignored_axis("@x"), ignored_axis("@y"), ignored_axis("@h"),
];
const WEAPON_SLOT: &[Field] = SLOT.split_at(SLOT.len() - 3).0;
const OTHER_SLOT: &[Field] = SLOT.split_at(3).1;

const fn slot(kind: &'static str, help: &'static str, inside: &'static [Field]) -> Field {
    name(kind, Referent::Outfit, help).or_blank().repeated().with(inside)
}

#[rustfmt::skip]
const INTRINSIC: Field = name("intrinsic", Referent::Outfit, "An outfit that is part of the hull, and takes no slot.")
    .repeated().with(&[count("@count", "", "How many of it there are.").or("1")]);

#[rustfmt::skip]
pub(super) const SHIP: Field = group("ship", "A hull, in a file under `ships/`.", &[
    text("@name", "What everything else calls it. No two ships may share one.").required(),
    name("@inherits", Referent::Ship, "The ship that gives it every value that it leaves out, but for trails.")
        .since(V0_12),
    text("display", "The name that players see, if not its own.").since(V0_14),
    text("base_type", "The family that it is a variant of.").required().with(&[
        text("@path", "The folder of its model under `gfx/ship3d/`, if not the family's name.").since(V0_12),
    ]),
    choice("class", &CLASS, "Its role, which decides how the game's pilots fly and equip it.").required().with(&[
        text("@display", "The class that players see.").since(Naikari),
    ]),
    name("GFX", Referent::Body, "The name of its sprite sheet.").until(V0_12).also_called("gfx").with(BODY)
        .required_when(When::NoSheetPath, TO_11, Types::ALL)
        .deprecated_in(Eras::only(V0_12), "write `gfx`, which is all that 0.13 reads"),
    name("gfx", Referent::Body, "The name of its model or sprite sheet.").since(V0_12).also_called("GFX").with(BODY)
        .required_when(When::NoSheetPath, ALL, Types::ALL),
    name("gfx_space", Referent::Body, "The path of its sheet under `gfx/`.").until(V0_11).with(SHEET),
    name("gfx_engine", Referent::Body, "The path of the sheet with its engines lit.").until(V0_11).with(ENGINE_SHEET),
    name("gfx_comm", Referent::Body, "The path of its portrait.").until(V0_11),
    OVERLAYS,
    text("GUI", "The cockpit display that it comes with.").dropped().required_in(TO_9)
        .deprecated_in(FROM_12, "remove it, since the game no longer reads it"),
    name("sound", Referent::Sound, "The sound of its engine.").with(&[
        amount("@pitch", "×", "A factor on the sound's pitch.").or("1").since(V0_9),
    ]),
    number("time_mod", "×", "How fast time passes while the player flies it.").or("1").within(Range::Positive)
        .required_in(TO_9),
    count("price", "credits", "What the bare hull costs.").required(),
    count("points", "", "What it counts for in the player's fleet.").since(V0_9).required_in(Eras::only(V0_12)),
    count("rarity", "", "How rare it is, which the shop shows as stars.").or("0"),
    name("license", Referent::Licence, "The licence that a buyer must hold.").until(V0_12).also_called("licence"),
    name("licence", Referent::Licence, "The licence that a buyer must hold.").since(V0_13).also_called("license"),
    CONDITION, CONDITION_TEXT,
    name("faction", Referent::Faction, "The faction whose colours the shop shows it in.").since(V0_11),
    text("fabricator", "Who builds it.").required(),
    text("description", "What the shop says of it.").required(),
    text("desc_extra", "More for the shop, set after its figures.").since(V0_10),
    name("lua", Referent::ShipScript, "The script that runs with it.").since(V0_10),
    group("flags", "What may not be done with it.", &[
        flag("noplayer", "The player cannot fly it."),
        flag("noescort", "It cannot be an escort."),
        flag("unique", "It cannot be sold."),
    ]).since(V0_10),
    TAGS.since(Naikari),
    group("mission", "The game passes over this.", &[]).game_only(),
    amount("rdr_scale", "×", "How easily radar finds it.").game_only().during(NAIKARI).required(),
    EMITTER.repeated(),
    group("movement", "How the hull moves before any engine is added.", &[
        amount("thrust", "px/s²", "How fast it gains speed.").until(V0_10).also_called("accel"),
        amount("accel", "px/s²", "How fast it gains speed.").since(V0_11).also_called("thrust"),
        amount("turn", "°/s", "How fast it turns."),
        amount("speed", "px/s", "Its top speed, before what thrust adds."),
    ]),
    group("health", "What the hull can take before any outfit is added.", &[
        amount("armour", "MJ", "The damage that destroys it, once its shield is down.").required(),
        number("armour_regen", "MJ/s", "How fast its armour mends."),
        amount("shield", "MJ", "The damage that its shield stops."),
        number("shield_regen", "MJ/s", "How fast its shield comes back."),
        amount("energy", "MJ", "What its battery holds."),
        number("energy_regen", "MJ/s", "How fast its battery fills."),
        number("absorb", "%",
            "The share of damage that it shrugs off. From 0.14, each point takes off 1% of what is left."),
    ]),
    group("characteristics", "The hull's size and stores.", &[
        count("crew", "", "The people aboard, who count in boarding.").during(NAEV).required_in(TO_12),
        amount("mass", "t", "What the bare hull weighs.").required(),
        number("cpu", "", "The computing power that it has for outfits."),
        count("fuel", "", "What its tanks hold."),
        count("fuel_consumption", "", "The fuel that one jump takes.").required(),
        number("fuel_regen", "/s", "How fast its tanks fill.").during(NAIKARI),
        amount("cargo", "t", "What its hold takes."),
        amount("rdr_range", "px", "How far its radar sees ships.").game_only().during(NAIKARI).required(),
        amount("rdr_jump_range", "px", "How far its radar sees jump points.").game_only().during(NAIKARI),
    ]),
    group("slots", "Where outfits go. A name inside a slot is the outfit that it is sold with.", &[
        slot("weapon", "A slot for a gun, a launcher or a bay, and where it fires from.", WEAPON_SLOT),
        slot("utility", "A slot for core systems and devices.", OTHER_SLOT),
        slot("structure", "A slot for engines, plating and holds.", OTHER_SLOT),
        INTRINSIC.since(V0_11).deprecated_in(FROM_13, "move it into `<intrinsics>`"),
    ]),
    group("intrinsics", "Outfits that are part of the hull.", &[INTRINSIC]).since(V0_13),
    STATS,
]);
