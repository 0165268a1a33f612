//! The schema's rows for an outfit's file. Most apply only to some types of outfit.

use super::{
    field::*,
    other::{CONDITION, CONDITION_TEXT, SIZE, STATS, TAGS},
    ship::{EMITTER, OVERLAYS},
    types::{TYPE_NAMES, Types},
};
use crate::data::naev::{Era::*, Eras, era::spans::*};

const BOLT: Types = Types::BOLT;
const BEAM: Types = Types::BEAM;
const LAUNCHER: Types = Types::LAUNCHER;
const BAY: Types = Types::BAY;
const AMMO: Types = Types::AMMO;
const AFTERBURNER: Types = Types::AFTERBURNER;
const MODIFICATION: Types = Types::MODIFICATION;
const FIXED_LAUNCHER: Types = LAUNCHER.but(Types::TURRET);
const GUN: Types = BOLT.and(BEAM);
const SHOOTER: Types = BOLT.and(LAUNCHER);
const WEAPON: Types = GUN.and(LAUNCHER);

#[rustfmt::skip]
const TYPE: Choice = Choice { any_case: true, ..Choice::exact("outfit type", &[
    (ALL, TYPE_NAMES.split_at(9).0),
    (ALL, &["map", "localmap", "license"]),
    (TO_9, &["ammo", "fighter"]),
    (NAEV, &["gui"]),
    (FROM_13, &["licence"]),
]) };
const SLOT_KIND: Choice = Choice::exact(
    "kind of slot",
    &[(ALL, &["weapon", "utility", "structure"]), (FROM_9, &["intrinsic"]), (FROM_10, &["none"])],
);
const GUIDANCE: Choice = Choice::exact("kind of guidance", &[(ALL, &["unguided", "seek", "smart"])]);
const BLOWUP: Choice = Choice::exact("way to blow up", &[(ALL, &["armour", "shield"])]);
const DRAWN_BY: Choice = Choice::exact("way to draw a shot", &[(ALL, &["shader"])]);

#[rustfmt::skip]
pub(super) const OUTFIT: Field = group("outfit", "Something that is fitted or bought, in a file under `outfits/`.", &[
    text("@name", "What everything else calls it. No two outfits may share one.").required(),
    group("general", "What every outfit has. It must come before `<specific>`.", GENERAL),
    group("specific", "What its type has. For most types, any other child is a ship stat.", SPECIFIC).required()
        .with_stats(&[(ALL, MODIFICATION), (AFTER_8, Types::FITTED)]),
    STATS,
    TAGS.since(V0_9),
]);

#[rustfmt::skip]
const GENERAL: &[Field] = &[
    choice("slot", &SLOT_KIND, "The kind of slot that it goes in.").required_when(When::Sold, ALL, Types::FITTED)
        .with(&[
        name("@prop", Referent::SlotProperty, "The property that its slot must have."),
        name("@prop_extra", Referent::SlotProperty, "Another property that will do.").since(V0_12),
    ]),
    choice("size", &SIZE, "The smallest slot that takes it.").required_when(When::Sized, ALL, Types::FITTED),
    amount("mass", "t", "What it weighs. From 0.11 that includes its rounds or fighters.")
        .required_of(BOLT.and(AMMO), TO_13),
    number("cpu", "", "The computing power that it adds, so a negative number is what it uses.").during(NAEV)
        .required_of(BOLT, TO_9).required_of(LAUNCHER, TO_10).required_of(BEAM.and(BAY), TO_11)
        .required_of(AFTERBURNER, ONLY_8),
    number("cpu", "", "The computing power that it uses.").during(NAIKARI),
    count("price", "credits", "What it costs."),
    count("rarity", "", "How rare it is, which the shop shows as stars.").game_only().or("0"),
    count("priority", "", "Where it comes in lists.").game_only().or("0").within(Range::Any),
    text("description", "What the shop says of it.").required_when(When::Sold, ALL, Types::ALL),
    text("desc_extra", "More for the shop, set after its figures.").since(Naikari),
    text("display", "The name that players see, if not its own.").game_only().since(V0_14),
    text("shortname", "A name for where there is little room.").since(V0_10),
    text("typename", "What the shop calls its kind, if not by its type."),
    name("gfx_store", Referent::Image("gfx/outfit/store"), "Its picture in the shop.").game_only()
        .required_when(When::Sold, ALL, Types::ALL),
    OVERLAYS,
    text("limit", "A ship may carry one outfit for each such word."),
    flag("unique", "The player can have only one, and cannot sell it."),
    name("license", Referent::Licence, "The licence that a buyer must hold."),
    name("licence", Referent::Licence, "The licence that a buyer must hold.").since(V0_13).also_called("license"),
    CONDITION.game_only(), CONDITION_TEXT.game_only(),
    group("illegalto", "Who forbids it.", &[name("faction", Referent::Faction, "One such faction.").repeated()])
        .since(V0_9),
    flag("shoot_dry", "It runs its script and pays for each shot, but fires nothing itself.").since(V0_10),
    flag("template", "It is only a pattern for scripts, and needs no slot, size, picture or description.").game_only()
        .since(V0_11),
    flag("stealth_on", "It stays on while the ship hides.").game_only().since(V0_11),
    amount("overheat_min", "K", "The temperature at which it starts to weaken.").dropped().or("350")
        .during(Eras::between(V0_11, V0_12)),
    amount("overheat_max", "K", "How much hotter it is when it stops.").dropped().or("500")
        .during(Eras::between(V0_11, V0_12)),
];

const BLOWS_UP: Field =
    choice("@blowup", &BLOWUP, "Which of its two special effects shows when its life ends.").game_only();
const SHORTEST: Field = amount("@min", "s", "The least that this can be, after a short burst.");
const SPEED: Field = amount("speed", "px/s", "How fast it leaves.");
const DURATION: Field = amount("duration", "s", "How long it flies.").with(&[BLOWS_UP]);
const RANGE: Field = amount("range", "px", "How far it reaches.").with(&[BLOWS_UP]);
const FALLOFF: Field = amount("falloff", "px", "The distance at which it starts to fade.").or("its range");
const TURN: Field = amount("turn", "°/s", "How fast it turns.");
const GUIDED_BY: Field =
    choice("ai", &GUIDANCE, "How it steers. With none, the game takes it for a seeker before 0.14.");
const RESIST: Field = number("resist", "%", "How well it ignores jamming.");
const ENERGY: Field = number("energy", "MJ", "What each shot takes, or each second of a beam or a burn.");
const SWIVEL: Field = amount("swivel", "°", "How far it aims to either side.");
const SOUND: Field = name("sound", Referent::Sound, "The sound that it makes.");
const SOUND_HIT: Field = name("sound_hit", Referent::Sound, "The sound of a hit.");
const SOUND_ON: Field = name("sound_on", Referent::Sound, "The sound of it starting.").game_only();
const SOUND_OFF: Field = name("sound_off", Referent::Sound, "The sound of it stopping.").game_only();
const ON_SHIELD: Field = name("spfx_shield", Referent::Spfx, "What a hit on a shield looks like.");
const ON_ARMOUR: Field = name("spfx_armour", Referent::Spfx, "What a hit on armour looks like.");
const SHIP: Field = name("ship", Referent::Ship, "The fighter that it launches.").required();
const COLUMNS: Field = super::ship::COLUMNS.or("6");
const ROWS: Field = super::ship::ROWS.or("6");
const SCRIPT: Field = name("lua", Referent::Script, "The path of the script that runs with it.");

#[rustfmt::skip]
const SHOT: Field = name("gfx", Referent::Image("gfx/outfit/space"), "The picture of what it fires.").with(&[
    COLUMNS, ROWS,
    amount("@spin", "s", "The time for each frame, if the sheet is an animation and not a ring of headings."),
    choice("@type", &DRAWN_BY, "With `shader`, the text names a shader and not a picture.").since(V0_11),
    amount("@size", "px", "How large a shader draws it.").since(V0_11),
    amount("@col_size", "px", "The radius with which it hits.").since(V0_11),
    text("@vertex", "The vertex shader that goes with it.").since(V0_11),
]);

#[rustfmt::skip]
const DAMAGE: Field = group("damage", "What a hit does, or a second of a beam.", &[
    name("type", Referent::DamageType, "Its kind, which weighs it against shields and armour."),
    amount("physical", "MJ", "The damage.").required_when(When::Fires, TO_13, Types::ALL),
    amount("disable", "MJ", "The stress, which disables a ship."),
    number("penetrate", "%", "How much of the target's absorption it ignores."),
    number("knockback", "t·px/s", "The push that it gives its target.").since(V0_14),
]);

/// The row as a launcher has it from 0.10, when launchers took over the fields of their ammunition.
const fn of_launchers(field: Field) -> Field {
    field.of(LAUNCHER).since(V0_10)
}

/// A launcher's row as a bolt has it from 0.14, which reads bolts and launchers alike.
const fn of_bolts(field: Field) -> Field {
    field.of(BOLT).since(V0_14)
}

const SPEED_MAX: Field = amount("speed_max", "px/s", "The speed at which it stops gaining.").or("its speed");
const ACCEL: Field = number("accel", "px/s²", "How fast it gains speed.");
const AMOUNT: Field = count("amount", "", "How many rounds or fighters it holds.");
const RELOAD: Field = amount("reload_time", "s", "The time to make one more.");
const LOCKON: Field = amount("lockon", "s", "The time that it takes to lock on.");
const ARC: Field = amount("arc", "°", "How far to either side it can lock on.");
const STRAIGHT: Field = amount("iflockon", "s", "How long it flies straight before it steers.");
const ARMOUR: Field = amount("armour", "MJ", "The damage that shoots a round down.");
const ABSORB: Field = number("absorb", "%", "The share of that damage which a round shrugs off.");

#[rustfmt::skip]
pub(super) const SPECIFIC: &[Field] = &[
    choice("@type", &TYPE, "What it is.").required(),
    switch("@secondary", "It fires with the secondary weapons.").or("0"),
    count("@group", "", "The weapon set that it is put in.").dropped().within(Range::Between(1.0, 10.0)).until(V0_9),
    count("@group", "", "The weapon set that it is put in.").dropped().within(Range::Between(0.0, 10.0))
        .during(Eras::between(V0_10, V0_12)),

    amount("delay", "s", "The time between shots or launches.").of(SHOOTER.and(BAY)).required(),
    amount("delay", "s", "The rest after a full burn.").of(BEAM).required().with(&[SHORTEST.since(V0_12)]),
    ENERGY.of(GUN.and(AFTERBURNER).and(AMMO)).required_of(BOLT, TO_13).required_of(BEAM.and(AFTERBURNER), ALL),
    of_launchers(ENERGY),
    amount("heatup", "s", "How long it can run before it overheats.").dropped().of(GUN.and(AFTERBURNER)).until(V0_12)
        .required(),
    SPEED.of(BOLT.and(AMMO)).required_in(TO_13),
    of_launchers(SPEED),
    RANGE.of(GUN).required_of(BOLT, TO_13).required_of(BEAM, ALL),
    RANGE.of(LAUNCHER).since(V0_14),
    FALLOFF.of(BOLT),
    FALLOFF.of(LAUNCHER).since(V0_14),
    DURATION.of(AMMO).required(),
    of_launchers(DURATION).required_when(When::Fires, TO_13, LAUNCHER),
    of_bolts(DURATION),
    amount("duration", "s", "The longest burn.").of(BEAM).required().with(&[SHORTEST.until(V0_11)]),
    amount("duration_falloff", "s", "The age at which it starts to fade.").of(SHOOTER).since(V0_14),
    amount("warmup", "s", "The time that it takes to start.").of(BEAM),
    DAMAGE.of(GUN.and(AMMO)),
    of_launchers(DAMAGE),
    count("shots", "", "How many it fires at once.").or("1").of(SHOOTER).since(V0_10),
    amount("dispersion", "°", "How far its shots stray to either side.").of(SHOOTER).since(V0_10),
    amount("speed_dispersion", "", "How much its shots differ in speed.").of(SHOOTER).since(V0_10),
    count("salvo", "", "How many it fires at once.").of(SHOOTER).during(NAIKARI),
    amount("spread", "°", "The whole angle that its shots scatter over.").of(SHOOTER).during(NAIKARI),
    amount("charge", "s", "The waiting that it can store up for its next volley.").of(BOLT).during(NAIKARI),
    number("recoil", "t·px/s", "The push that it gives its own ship.").of(WEAPON).since(V0_14),
    amount("radius", "px", "The size of its blast.").of(SHOOTER).since(V0_11)
        .with(&[flag("@friendlyfire", "The blast harms its own side too.")]),
    count("mining_rarity", "", "The rarest ore that it can mine.").game_only().of(WEAPON).since(V0_10),
    flag("pointdefense", "It shoots at missiles.").of(WEAPON).since(V0_11),
    flag("pointdefence", "It shoots at missiles.").of(WEAPON).since(V0_13).also_called("pointdefense"),
    flag("miss_ships", "It passes through ships.").of(WEAPON).since(V0_11),
    flag("miss_asteroids", "It passes through asteroids.").game_only().of(WEAPON).since(V0_11),
    flag("miss_explode", "It goes off when its life ends.").of(SHOOTER).since(V0_11),
    flag("onlyhittarget", "It passes through all but its target.").of(SHOOTER).since(V0_11),

    SWIVEL.of(BOLT),
    SWIVEL.of(BEAM.and(LAUNCHER)).since(Naikari),
    TURN.of(BEAM.and(AMMO)).required_of(BEAM.but(BEAM.but(Types::TURRET)), ALL).required_of(BEAM, NAIKARI)
        .required_when(When::Seeks, ALL, AMMO),
    of_launchers(TURN).required_when(When::Seeks, ALL, LAUNCHER),
    of_bolts(TURN).required_when(When::Seeks, ALL, BOLT),
    amount("track", "", "How well it leads a target.").of(BOLT).during(ONLY_8).required_when(When::Aims, ALL, BOLT),
    amount("ew_lockon", "", "The game reads this, and does not use it.").dropped().game_only().of(BOLT).during(ONLY_8),
    amount("trackmin", "px", "The signature below which it cannot follow a target.").of(SHOOTER).since(V0_9)
        .stated_when(When::Aims, TO_13, BOLT).stated_when(When::Seeks, ALL, LAUNCHER),
    amount("trackmax", "px", "The signature from which it follows a target fully.").of(SHOOTER).since(V0_9)
        .stated_when(When::Aims, TO_13, BOLT).stated_when(When::Seeks, ALL, LAUNCHER),
    amount("rdr_range", "px", "The distance within which it follows a target fully.").of(SHOOTER).during(NAIKARI)
        .required_when(When::Aims, ALL, SHOOTER).required_when(When::Seeks, ALL, LAUNCHER),
    amount("rdr_range_max", "px", "The distance beyond which it cannot follow a target.").of(SHOOTER).during(NAIKARI)
        .required_when(When::Aims, ALL, SHOOTER).required_when(When::Seeks, ALL, LAUNCHER),
    amount("ew_target", "", "How well hidden a target is when the lock takes just `lockon`.").of(LAUNCHER)
        .during(ONLY_8)
        .required_when(When::Seeks, ALL, LAUNCHER),
    LOCKON.of(LAUNCHER).required_when(When::Seeks, TO_9, LAUNCHER),
    of_bolts(LOCKON),
    ARC.of(FIXED_LAUNCHER).required_when(When::Seeks, ALL, LAUNCHER),
    of_bolts(ARC),
    STRAIGHT.of(LAUNCHER).since(V0_9),
    of_bolts(STRAIGHT),

    name("ammo", Referent::Outfit, "The outfit that describes its round or fighter.").of(LAUNCHER.and(BAY)).until(V0_9)
        .required(),
    AMOUNT.of(LAUNCHER.and(BAY)).required_of(LAUNCHER, TO_13).required_of(BAY, ALL),
    of_bolts(AMOUNT),
    RELOAD.of(LAUNCHER.and(BAY)).required_of(LAUNCHER, TO_13).required_of(BAY, ALL),
    of_bolts(RELOAD),
    amount("ammo_mass", "t", "What one round weighs.").dropped().of(LAUNCHER).since(V0_10).required_in(TO_13)
        .deprecated_in(FROM_14, "remove it, since rounds no longer weigh anything"),
    SHIP.of(Types::FIGHTER),
    SHIP.of(BAY).since(V0_10),
    amount("ship_mass", "t", "What one docked fighter weighs.").dropped().of(BAY).since(V0_10).required_in(TO_13)
        .deprecated_in(FROM_14, "remove it, since docked fighters no longer weigh anything"),
    number("thrust", "px/s²", "How fast it gains speed.").of(AMMO).required_when(When::Seeks, NAIKARI, AMMO),
    number("thrust", "px/s²", "How fast it gains speed.").of(LAUNCHER).during(Eras::only(V0_10)).also_called("accel"),
    ACCEL.of(LAUNCHER).since(V0_11).also_called("thrust"),
    of_bolts(ACCEL),
    of_launchers(SPEED_MAX), of_bolts(SPEED_MAX),
    GUIDED_BY.of(AMMO), of_launchers(GUIDED_BY), of_bolts(GUIDED_BY),
    RESIST.of(AMMO), of_launchers(RESIST), of_bolts(RESIST),
    ARMOUR.of(LAUNCHER).since(V0_11), of_bolts(ARMOUR),
    ABSORB.of(LAUNCHER).since(V0_11), of_bolts(ABSORB),

    SHOT.of(BOLT.and(AMMO)).required_of(AMMO, ALL).required_of(BOLT, TO_10),
    of_launchers(SHOT).required_when(When::Fires, Eras::only(V0_10), LAUNCHER),
    SHOT.of(BEAM).during(ONLY_8).required(),
    name("gfx_end", Referent::Image("gfx/outfit/space"), "The picture that a shot fades into.").of(BOLT)
        .with(&[COLUMNS.game_only(), ROWS.game_only()]),
    text("shader", "Which of the game's patterns draws the beam.").of(BEAM).since(Naikari).required().with(&[
        amount("@r", "", "Red, from 0 to 1."), amount("@g", "", "Green, from 0 to 1."),
        amount("@b", "", "Blue, from 0 to 1."),
        amount("@a", "", "Opacity, from 0 to 1."), amount("@width", "px", "The beam's width.").required(),
    ]),
    EMITTER.of(AMMO), of_launchers(EMITTER), of_bolts(EMITTER),
    ON_SHIELD.of(GUN.and(AMMO)).required_in(TO_12), of_launchers(ON_SHIELD).required_when(When::Fires, TO_12, LAUNCHER),
    ON_ARMOUR.of(GUN.and(AMMO)).required_in(TO_12), of_launchers(ON_ARMOUR).required_when(When::Fires, TO_12, LAUNCHER),
    SOUND.of(GUN.and(AMMO).and(AFTERBURNER)), of_launchers(SOUND),
    SOUND_HIT.of(BOLT.and(AMMO)), of_launchers(SOUND_HIT),
    SOUND_ON.of(AFTERBURNER), SOUND_ON.of(MODIFICATION).during(NAIKARI),
    SOUND_OFF.of(BEAM.and(AFTERBURNER)), SOUND_OFF.of(MODIFICATION).during(NAIKARI),
    name("sound_warmup", Referent::Sound, "The sound of it starting.").game_only().of(BEAM),
    name("sound_charged", Referent::Sound, "The sound of a charged volley.").game_only().of(BOLT).during(NAIKARI),

    amount("active", "s", "It is switched on by hand, and stays on this long. With none, until it is switched off.")
        .or_blank()
        .of(MODIFICATION).with(&[amount("@cooldown", "s", "The rest before it can be switched on again.")]),
    number("thrust", "%", "The acceleration that it adds.").of(AFTERBURNER).until(V0_10).also_called("accel"),
    number("accel", "%", "The acceleration that it adds.").of(AFTERBURNER).since(V0_11).also_called("thrust"),
    number("speed", "%", "The speed that it adds.").of(AFTERBURNER),
    amount("mass_limit", "t", "The heaviest ship that it has its full effect on.").of(AFTERBURNER).required(),
    amount("heat_base", "K", "The temperature at which it starts to weaken.").dropped().of(AFTERBURNER).until(V0_12),
    amount("heat_cap", "K", "How much hotter it is when it stops.").dropped().of(AFTERBURNER).until(V0_12),
    amount("rumble", "", "How hard it shakes the screen.").game_only().of(AFTERBURNER).during(NAEV),
    SCRIPT.of(MODIFICATION).since(Naikari),
    SCRIPT.of(Types::FITTED.but(MODIFICATION)).since(V0_10),
    lua("lua_inline", "The script itself, in place of a file.").of(Types::FITTED).since(V0_13),

    group("sys", "A system that the map shows.", &[
        name("@name", Referent::System, "Which one.").required(),
        name("asset", Referent::Spob, "A place in it that the map shows.").repeated().until(V0_9).also_called("spob"),
        name("spob", Referent::Spob, "A place in it that the map shows.").repeated().since(V0_10).also_called("asset"),
        name("jump", Referent::System, "A jump from it that the map shows.").repeated(),
    ]).game_only().of(Types::MAP).repeated(),
    text("short_desc", "What the shop says it shows.").game_only().of(Types::MAP),
    flag("all", "It shows everything.").game_only().of(Types::MAP),
    number("jump_detect", "", "How well hidden a jump it finds.").game_only().of(Types::LOCAL_MAP).during(NAEV),
    number("asset_detect", "", "How well hidden a place it finds.").game_only().of(Types::LOCAL_MAP)
        .during(TO_9.without(Naikari)).also_called("spob_detect"),
    number("spob_detect", "", "How well hidden a place it finds.").game_only().of(Types::LOCAL_MAP).since(V0_10)
        .also_called("asset_detect"),
    count("range", "jumps", "How far around it shows.").game_only().of(Types::LOCAL_MAP).since(V0_12),
    text("gui", "The cockpit display that it unlocks.").game_only().of(Types::GUI).required(),
    text("provides", "The licence that it gives.").or("its own name").of(Types::LICENCE).since(V0_9),
];
