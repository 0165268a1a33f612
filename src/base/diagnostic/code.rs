//! The stable name of each kind of problem, its usual severity, and why it matters.

use std::{fmt, str::FromStr};

use super::{Severity, did_you_mean};

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $why:literal,)*) => {
        /// A kind of problem. Its name, given by `Display`, never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $why] $variant,)*
        }

        impl Code {
            /// Every code, in the order in which `check --list-codes` prints them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            const fn row(self) -> (&'static str, Severity, &'static str) {
                match self {
                    $(Self::$variant => ($name, Severity::$severity, $why),)*
                }
            }
        }
    };
}

codes! {
    Unreadable "unreadable-file" Error "nothing in the file can be used",
    Encoding "bad-encoding" Error "a parser rejects the whole file",
    Malformed "malformed" Error "a parser rejects the whole file",
    OverLimit "over-limit" Error "it is far beyond anything the game's own data needs",
    UnknownElement "unknown-element" Error "the element is skipped, so its value has no effect",
    UnknownAttribute "unknown-attribute" Warning "the attribute is skipped, so its value has no effect",
    LetterCase "letter-case" Error "the game matches names exactly, and skips one in another case",
    Repeated "repeated-element" Warning "only the last value counts, except of a stat, where all do",
    Missing "missing-value" Warning "the game warns on loading, and takes nothing or zero",
    BadNumber "bad-number" Error "the game reads digits up to the first stray character, and says nothing",
    EmptyNumber "empty-number" Warning "the game reads it as 0, and says nothing",
    OutOfRange "out-of-range" Error "the game uses the value as it is, with broken results",
    Mismatch "conflicting-values" Warning "the game warns on loading, and one of the two has no effect",
    WrongSign "wrong-sign" Warning "the sign of `cpu` tells whether an outfit uses some or adds it",
    UnknownValue "unknown-value" Error "only a fixed set of names means anything here",
    UnknownClass "unknown-class" Warning "the class decides how the game's pilots fly and equip the ship",
    UnknownStat "unknown-stat" Error "the game skips the stat, so it changes nothing",
    WrongEra "wrong-era" Error "this version of the game does not read that spelling",
    Deprecated "deprecated" Note "it still loads, but a later version of the game may drop it",
    LuaSyntax "lua-syntax" Error "the game runs none of it, so a condition stops the sale and a script does nothing",
    ScriptError "script-error" Error "the game logs the error and skips the rest of that hook",
    ScriptWarning "script-warning" Warning "the game logs a warning and carries on",
    UndefinedGlobal "undefined-global" Error "Lua takes it as nil, and the hook fails where that is used",
    UnknownHook "unknown-hook" Warning "the game finds a hook or a setting only by its exact name, among the globals",
    UnknownCall "unknown-call" Error "the hook fails when it comes to the call",
    StatsNeverCount "stats-never-count" Warning "a scripted outfit's stats count only while its state is on",
    StatCountsTwice "stat-counts-twice" Warning "the game adds the script's value to the XML's",
    UnsupportedCall "unsupported-call" Note "if the game has this call, the script does more there than here",
    StandIn "stand-in-library" Note "the game's own library may do more",
    BaseGameMissing "base-game-missing" Warning "names that the base game would supply cannot be checked",
    UnknownOutfit "unknown-outfit" Error "the ship goes without that outfit",
    UnbuiltOutfit "unbuilt-outfit" Note "the game's build makes this outfit from a template",
    UnknownSlotProperty "unknown-slot-property" Error
        "the slot loses its restriction, and outfits made for it fit elsewhere",
    UnknownTrail "unknown-trail" Error "the game drops the emitter",
    UnknownSound "unknown-sound" Warning "it stays silent",
    UnknownLicence "unknown-licence" Error "nobody can hold the licence, so nobody can buy it",
    UnknownFaction "unknown-faction" Warning "the shop shows no faction colours",
    UnknownName "unknown-name" Error "the game warns on loading, and goes without it",
    LostName "lost-name" Error "whatever still uses the old name finds nothing",
    HidesFile "hides-file" Warning "the game reads one plugin's file at each path, and none of the others",
    StaleRecord "stale-record" Note "a saved fit or an art recipe finds what it names by that name alone",
    UnappliedUnidiff "unapplied-unidiff" Warning "a unidiff changes nothing until a script applies it",
    NotOnSale "not-on-sale" Note "a shop has only what its lists name",
    Drifted "drifted-from-parent" Note "the game takes an heir's stats in place of all its parent's",
    UnknownParent "unknown-parent" Error "the game crashes on a missing parent",
    Inheritance "inheritance" Error "the game resolves parents in a single pass",
    UnknownShip "unknown-ship" Error "the bay has nothing to launch",
    MissingFile "missing-file" Error "the game has nothing to load",
    PathCase "path-case" Error "the path works on Windows but not on Linux or in a zip",
    DuplicateName "duplicate-name" Error "the game keeps both, and a look-up finds either",
    Misfit "outfit-does-not-fit" Error "a player who takes the outfit out cannot put it back",
    EmptyRequiredSlot "empty-required-slot" Warning "the ship cannot take off as sold",
    Cpu "cpu-overdrawn" Error "the ship cannot take off as sold",
    Deficit "negative-figure" Error "the ship cannot take off as sold",
    Overloaded "over-engine-limit" Warning "thrust, turn and speed all fall once mass passes the limit",
    Immobile "cannot-move" Warning "speed, turn and thrust come from an engine or from `movement`",
    CannotJump "cannot-jump" Warning "the ship cannot leave the system as sold",
    BadImage "bad-image" Error "the game cannot draw it",
    BadModel "bad-model" Error "the game cannot draw it",
    ModelLook "model-look" Warning "the game will not draw it as a modelling program does",
    BadShader "bad-shader" Error "the game cannot compile it, and draws nothing with it",
    UnrunShader "unrun-shader" Warning "the game's driver may take it, but Shakedown draws a plain look in its place",
    UnsetUniform "unset-uniform" Warning "it stays at zero",
    IgnoredShader "ignored-shader" Warning "a trail that inherits keeps its parent's shader",
    SheetGrid "sheet-grid" Error "the game cuts the sheet by `sx` and `sy`, whatever is drawn on it",
    Transparency "sheet-transparency" Warning "the game draws each frame whole, and only alpha shapes the ship",
    SpriteSize "sprite-size" Warning "`size` should be the width of one frame",
    EngineImage "engine-image" Warning "the engine glow fades to this sheet, frame for frame",
    CommImage "comm-image" Warning "the shop and the comm window show this picture",
    MountOffHull "mount-off-hull" Warning "shots appear out of empty space",
    EmitterOffHull "emitter-off-hull" Warning "the trail starts in empty space",
    Askew "askew-pair" Note "a pair that is almost symmetric is often a slip",
    LostTrails "trails-not-inherited" Note "an heir takes all from its parent except the trail emitters",
    OverriddenByModel "overridden-by-model" Note "markers in a model replace the XML's positions",
    FewModelMounts "few-model-mounts" Warning "the game reuses mounts, so several weapons fire from one",
    NoMarkers "no-model-markers" Note "an export leaves markers out unless it is told to keep them",
    BadMarker "bad-model-marker" Warning "a weapon or a trail does not start where it was marked",
    Collision "collision-polygon" Warning "shots hit the polygon, not the picture",
    Balance "unusual-for-class" Note "a figure this far from its class is often a slip",
    WeaponClass "weapon-class" Error "each Dirtside gun is made in a fixed range of classes",
    MissingQuality "missing-quality" Error "quality sets the cost and the capacity taken",
    ExceedsSize "exceeds-size" Error "armour and stealth may not exceed the vehicle's size",
    ArmourSpecials "both-armour-specials" Error "armour is reactive or ablative, never both",
    Oversize "oversize" Warning "the rules for vehicles above size 5 are not applied",
    OverCapacity "over-capacity" Error "a vehicle holds five capacity points for each size class",
    UnknownVehicle "unknown-vehicle" Error "the entry adds nothing to the army's cost",
    WrappedZip "wrapped-zip" Error "the game looks only at the top of a zip, and so finds nothing in this one",
    ZipNames "zip-entry-names" Error "the game takes a name in a zip letter for letter, and so does not find the file",
}

impl Code {
    /// The name used in output and by `--allow`.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub(crate) const fn severity(self) -> Severity {
        self.row().1
    }

    /// Why problems of this kind matter.
    pub const fn why(self) -> &'static str {
        self.row().2
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The error of parsing text that names no [`Code`]. Its message suggests the nearest name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no rule has this code; {}", .advice.as_deref().unwrap_or("`check --list-codes` lists them"))]
pub struct UnknownCode {
    advice: Option<String>,
}

/// Lets `?` pass the error on in a function that fails with a `String`.
impl From<UnknownCode> for String {
    fn from(error: UnknownCode) -> Self {
        error.to_string()
    }
}

impl FromStr for Code {
    type Err = UnknownCode;

    fn from_str(name: &str) -> Result<Self, UnknownCode> {
        let code = Self::ALL.iter().copied().find(|code| code.name().eq_ignore_ascii_case(name.trim()));
        code.ok_or_else(|| UnknownCode { advice: did_you_mean(name, Self::ALL.iter().map(|code| code.name())) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_code_names_the_nearest() {
        assert_eq!("Wrong-Era".parse(), Ok(Code::WrongEra));
        let error = "wrong-ear".parse::<Code>().unwrap_err();
        assert_eq!(String::from(error), "no rule has this code; did you mean `wrong-era`?");
    }
}
