//! The schema's rows for every file but a ship's or an outfit's, and the rows that those two share.

use super::{Types, field::*};
use crate::data::naev::{Era::*, Eras, era::spans::*};

pub(super) const SIZE: Choice =
    Choice { any_case: true, ..Choice::exact("size", &[(ALL, &["small", "medium", "large"])]) };
pub(super) const CONDITION: Field = lua("cond", "A Lua condition that must hold for it to be sold.").since(V0_9);
pub(super) const CONDITION_TEXT: Field = text("condstr", "That condition, in words for the player.").since(V0_9);
pub(super) const TAGS: Field = group("tags", "Words for scripts to look for.", &[text("tag", "One word.").repeated()]);
pub(super) const STATS: Field =
    group("stats", "Changes to a ship's figures, one element for each stat.", &[]).with_stats(&[(ALL, Types::ALL)]);

#[rustfmt::skip]
pub(super) const SLOT: Field = group("slot", "A slot property, in `slots.xml` or, from 0.10, a file under `slots/`.", &[
    text("@name", "What `prop` calls it.").required(),
    text("display", "The name that players see."),
    text("description", "What the equipment screen says of it.").game_only(),
    flag("required", "A ship cannot take off with such a slot empty."),
    flag("exclusive", "Such a slot takes only outfits with this property."),
    flag("locked", "The player cannot change what is in such a slot.").since(V0_9),
    flag("visible", "Such a slot is shown although it is locked.").game_only().since(V0_10),
    name("icon", Referent::Image("gfx/slots"), "The picture that marks such a slot.").game_only().since(V0_10),
    TAGS.since(V0_12),
]);

#[rustfmt::skip]
const TRAIL_TYPE: Choice = Choice::exact("kind of trail", &[(ALL, &[
    "trail_default", "trail_pulse", "trail_wave", "trail_flame", "trail_nebula", "trail_arc", "trail_bubbles",
    "trail_split",
])]);

const RED: Field = amount("@r", "", "Red, from 0 to 1.").or("0");
const GREEN: Field = amount("@g", "", "Green, from 0 to 1.").or("0");
const BLUE: Field = amount("@b", "", "Blue, from 0 to 1.").or("0");
const OPACITY: Field = amount("@a", "", "Opacity, from 0 to 1.").or("0");
const STYLE: &[Field] = &[RED, GREEN, BLUE, OPACITY, amount("@scale", "×", "A factor on its thickness.").or("1")];

#[rustfmt::skip]
pub(super) const TRAIL: Field = group("trail", "A trail, in `trails.xml` or, from 0.10, a file under `trails/`.", &[
    text("@name", "What a `trail_generator` calls it.").required(),
    name("@inherits", Referent::Trail, "The trail that gives it every value that it leaves out."),
    amount("thickness", "px", "Half its width.").required_when(When::NoParent, ALL, Types::ALL),
    amount("ttl", "s", "How long each part of it lasts.").required_when(When::NoParent, ALL, Types::ALL),
    choice("type", &TRAIL_TYPE, "Which of the game's patterns draws it.").until(V0_11),
    text("shader", "The file that draws it, under `glsl/` or, from 0.13, `shaders/`.").since(V0_12)
        .required_when(When::NoParent, ALL, Types::ALL),
    switch("nebula", "It shows only inside a nebula.").or("0"),
    number("accel_mod", "×", "How fast it drifts astern, as a factor on the ship's acceleration.").since(V0_12),
    number("accel_base", "px/s", "How fast it drifts astern, whatever the ship does.").since(V0_12),
    group("idle", "Its look while the ship coasts.", STYLE),
    group("glow", "Its look under thrust.", STYLE),
    group("afterburn", "Its look with the afterburner on.", STYLE),
    group("jumping", "Its look during a jump.", STYLE).game_only(),
    group("none", "Its look while it is off.", STYLE).game_only(),
]);

#[rustfmt::skip]
pub(super) const EFFECT: Field = group("effect",
    "Stats that a script puts on a ship for a while, in a file under `effects/`.", &[
    text("@name", "What scripts call it.").required(),
    text("description", "What the player is told of it.").game_only().required(),
    amount("duration", "s", "How long it lasts, unless the script says otherwise. `inf` is for ever.")
        .stated_when(When::Always, ALL, Types::ALL),
    name("icon", Referent::Image(""), "The path of the picture that shows it in flight.").game_only().required().with(&[
        count("@sx", "frames", "Columns in the sheet.").or("1"),
        count("@sy", "frames", "Rows in the sheet.").or("1"),
    ]),
    text("overwrite", "Effects with the same word here replace one another."),
    count("priority", "", "Of two such effects, the lower number stays.").or("5").within(Range::Any),
    flag("buff", "It helps the ship."),
    flag("debuff", "It harms the ship."),
    text("shader", "The file that draws it on the hull, under `glsl/` or, from 0.13, `shaders/`.").with(&[
        text("@vertex", "The vertex shader that goes with it."),
        text("@img", "A picture for the shader to draw with."),
    ]),
    name("lua", Referent::Script, "The script that runs with it."),
    STATS,
]);

const PRIORITY: Field =
    count("priority", "", "Where two plugins have one file, the lower number wins.").or("5").within(Range::Any);

#[rustfmt::skip]
pub(crate) const PLUGIN_XML: Field = group("plugin", "`plugin.xml`, the manifest from 0.10 to 0.12.", &[
    text("@name", "The plugin's name.").required(),
    text("author", "Who made it.").game_only().required(),
    text("version", "Its own version.").game_only().required(),
    text("description", "What it does.").game_only().required(),
    text("compatibility", "A regular expression for the versions of the game that it suits.").required(),
    text("naev_version", "The same, as a range of versions."),
    text("source", "The address where it is published. The game warns if there is none.").game_only(),
    PRIORITY,
    text("blacklist", "A regular expression for files of the game to hide.").repeated(),
    text("whitelist", "A regular expression for files to keep in spite of that.").repeated(),
    flag("total_conversion", "It hides the game's ships, outfits, factions and universe."),
]).during(Eras::between(V0_10, V0_12));

pub(crate) const RELEASE_STATUS: Choice = Choice::exact("status", &[(ALL, &["stable", "testing", "development"])]);

#[rustfmt::skip]
pub(crate) const PLUGIN_TOML: Field = group("plugin.toml",
    "The manifest from 0.13. With any fault the game ignores all of it.", &[
    text("identifier", "What other plugins call it: at most 25 ASCII letters and digits.").required(),
    text("name", "The name that players see.").required(),
    text("author", "Who made it.").game_only().required(),
    text("version", "Its own version, as three numbers.").required(),
    text("abstract", "What it does, in at most 200 bytes.").required(),
    text("naev_version", "The range of the game's versions that it suits.").required(),
    text("description", "What it does, at length.").game_only(),
    text("license", "The terms that it is shared under.").game_only(),
    choice("release_status", &RELEASE_STATUS, "How finished it is.").or("stable"),
    text("tags", "A list of words to find it by.").game_only(),
    text("image_url", "The address of a picture of it."),
    text("depends", "A list of the plugins that it needs."),
    text("recommends", "A list of the plugins that go well with it."),
    text("conflicts", "A list of the plugins that it cannot be used with.").since(V0_14),
    text("source", "Where it is published: `{ git = … }`, `{ download = … }` or `\"local\"`.").or("local"),
    PRIORITY,
    flag("total_conversion", "If `true`, it hides the game's ships, outfits, factions and universe."),
    text("blacklist", "A list of regular expressions for files of the game to hide."),
    text("whitelist", "A list of regular expressions for files to keep in spite of that."),
    flag("compatible", "The game accepts this, and then sets it itself.").game_only(),
    text("mountpoint", "The game accepts this, and then sets it itself.").game_only(),
    flag("disabled", "The game accepts this, and then sets it itself.").game_only(),
]).since(V0_13);

#[rustfmt::skip]
pub(super) const FACTION: Field = group("faction",
    "A faction, in `faction.xml` or a file under `factions/`. Only what Shakedown reads is listed.", &[
    text("@name", "What ships and outfits call it."),
    text("name", "The same, if there is no such attribute."),
    text("colour", "The name of the colour that the shop shows its ships in. If empty, the attributes give it.")
        .with(&[RED, GREEN, BLUE]),
    text("player", "The player's reputation with it at the start."),
    text("equip", "The script in `factions/equip/` that fits its pilots' ships, without `.lua`."),
    name("generator", Referent::Faction, "A faction that is also present wherever this one is.")
        .game_only().repeated().since(V0_9),
    group("allies", "The factions that it helps.", &[name("ally", Referent::Faction, "One of them.").repeated()]),
    group("enemies", "The factions that it fights.", &[name("enemy", Referent::Faction, "One of them.").repeated()]),
    group("tags", "Words that scripts look for.", &[text("tag", "One such word.").repeated()]),
]);

const RESISTED_BY: Field = text("@stat", "The victim's stat that lessens this damage.");

#[rustfmt::skip]
pub(super) const DAMAGE_TYPE: Field = group("dtype",
    "A damage type, in `damagetype.xml` or an XML file under `damagetype/`. Only what Shakedown reads is listed.", &[
    text("@name", "What a weapon's `damage` calls it."),
    number("shield", "×", "A factor on damage to shields.").or("1").with(&[RESISTED_BY]),
    number("armour", "×", "A factor on damage to armour.").or("1").with(&[RESISTED_BY]),
    number("knockback", "", "How hard a hit pushes its target.").or("0"),
    number("recoil", "", "How hard a shot pushes the ship that fires it.").or("0").during(NAIKARI),
]);
