//! The table of the rules that differ between eras. Code that computes a figure or a flight asks this, not the era.
//!
//! Each row ends with the functions of the game in which it was read. `docs/rules.md` says which are also measured.

mod constants;
mod laws;

use std::{f64::consts::FRAC_1_SQRT_2, sync::LazyLock};

pub(crate) use constants::Constant;
pub(crate) use laws::*;

use super::{Era, PLUGIN_TOML, PLUGIN_XML};

/// Each row gives its value in 0.8, and then each era in which it changed. Naikari is as 0.9 unless it is named.
/// The rows in the opening braces follow from the schema instead, so that a field starts in one era only.
macro_rules! table {
    (
        { $($(#[$about:meta])* $derived:ident: $its_kind:ty = $of_era:expr;)* }
        $($(#[$doc:meta])* $row:ident: $kind:ty = $first:expr $(, $era:ident => $value:expr)*;)*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) struct Rules {
            pub era: Era,
            $($(#[$about])* pub $derived: $its_kind,)*
            $($(#[$doc])* pub $row: $kind,)*
        }

        static RULES: LazyLock<[Rules; Era::ALL.len()]> = LazyLock::new(|| Era::ALL.map(|era| Rules {
            era,
            $($derived: ($of_era as fn(Era) -> $its_kind)(era),)*
            $($row: era.pick($first, &[$((Era::$era, $value)),*]),)*
        }));
    };
}

table! {
    {
        /// The manifest that is read. A game that reads none loads no plugins. `plugin_init`, `Plugin::from_path`.
        manifest: Option<&'static str> = manifest_read_by;
        /// Whether `<gfx>` may give the path of the portrait in `comm`. `ship_parse`.
        reads_comm_attribute: bool = |era| era.reads("ship/gfx/@comm");
        /// Whether weapons and afterburners heat up. `pilot_update`.
        heat: bool = |era| era.reads("outfit/specific/heatup");
        /// Whether `<radius>`, `<pointdefense>` and the `miss_` flags do anything. `weapon_hitExplode`,
        /// `weapon_damage`.
        blasts: bool = |era| era.reads("outfit/specific/radius");
        /// Whether a bolt gun's `<charge>` does anything. `pilot_update`, `pilot_shootWeapon`.
        guns_charge: bool = |era| era.reads("outfit/specific/charge");
        /// Whether a bolt may have a motor, guidance and a magazine, and a missile may fade. `outfit_parseSMunition`.
        rounds_are_alike: bool = |era| era.reads("outfit/specific/duration_falloff");
        /// Whether a weapon's own `<knockback>` pushes what it hits. `weapon_hit`, `weapon_hitBeam`.
        weapons_knock_back: bool = |era| era.reads("outfit/specific/damage/knockback");
        /// Whether outfits may have scripts. `outfit_parseSMod`.
        runs_scripts: bool = |era| era.reads("outfit/specific/lua");
        /// Whether an emitter's `always_over` does anything. `pilot_sample_trails`.
        trails_may_be_over: bool = |era| era.reads("ship/trail_generator/@always_over");
    }

    // Files.

    /// Whether an entry of the plugin folder is passed over if its name starts with a dot, or if `.NAME.disabled` lies
    /// beside it. `plugin_init`, `discover_local_plugins`, `Plugin::is_disabled`.
    skips_plugins: bool = false, V0_13 => true;
    /// Whether the user's `naev` folder is itself a data root, between the game and the plugins. Naikari's has another
    /// name. `ndata_setupReadDirs`, `ndata::setup`.
    reads_user_folder: bool = false, Naikari => false, V0_9 => true;
    /// The game's folder in the user's `Application Support`, on macOS. `migrate_pref`.
    macos_folder: &'static str = "org.naev.Naev", V0_13 => "naev";
    /// The extensions that are tried for a sheet, in order, or none if it may be any kind of image. Its `_engine` and
    /// `_comm` images must have the same one. `ship_loadGFX`, `ship_gfxLoad`, `ship_gfxLoad2D`.
    sheet_extensions: &'static [&'static str] = &["png"], V0_9 => &["webp", "png"], V0_13 => &[];
    /// The extensions that are tried for a sound, in order. `sound_makeList`, `Buffer::get_valid_path`, and the
    /// changelog for when the last two came.
    sound_extensions: &'static [&'static str] = &["ogg", "wav"], V0_13 => &["opus", "ogg", "flac", "wav"],
        V0_14 => &["opus", "ogg", "flac", "wav", "aac", "mp3"];
    /// How `<gfx>` names a model. `ship_gfxLoad`.
    model_name: ModelName = ModelName::NoModels, V0_12 => ModelName::Stem, V0_13 => ModelName::StemOrFile;
    /// The folders of a model's collision polygon. That of 0.12 is inferred from plugins. `ship_loadPLG`.
    model_polygons: &'static [&'static str] = &[], V0_12 => &["collision/ship", "collision/ship3d"],
        V0_13 => &["collision/ship"];
    /// The folders of a sheet's collision polygon. Which of its two 0.12 uses is not known. `ship_loadPLG`.
    sheet_polygons: &'static [&'static str] = &["gfx/ship_polygon"], V0_12 => &["collision/ship", "collision/ship2d"],
        V0_13 => &["collision/ship2d"], V0_14 => &[];
    /// Whether a marker counts on any node of a model, and not only at the top of a scene. `gltf_loadNode`,
    /// `Model::from_path`.
    nested_markers: bool = true, V0_13 => false;
    /// Whether a model may have `data:` buffers, and escapes such as `%20` in its paths. `gltf_loadFromFile`,
    /// `load_buffer`.
    decodes_uris: bool = true, V0_13 => false;
    /// Whether a model's triangle strips and fans are drawn. `Model::from_path`.
    draws_strips: bool = false, V0_13 => true;
    /// Whether a mesh with no material is black, and a material with no emissive texture has no glow. Otherwise what is
    /// missing is white. `gltf_loadMaterial`, `Material::from_gltf`.
    unset_is_black: bool = false, V0_13 => true;
    /// Whether a material's colour is ignored if it has a colour texture. `gltf_loadMaterial`, `Material::from_gltf`.
    texture_replaces_colour: bool = true, V0_13 => false;
    /// Whether a texture with no sampler stops at its edge, and does not repeat. `gltf_loadTexture`.
    textures_clamp: bool = true, V0_13 => false;
    /// Whether an emissive texture is read as linear, and so is brighter, in a material that has a colour texture too.
    /// `Material::from_gltf`.
    glow_may_be_linear: bool = false, V0_13 => true;
    /// Whether shaders work with linear colours, and not with sRGB. The data of 0.10 does, and an alpha of 0.9 did not,
    /// so 0.9 is a guess. `gl_defState`.
    linear_light: bool = false, Naikari => false, V0_9 => true;
    /// Whether a beam's shader is a file under `beam/`, and not a part of `beam.frag`. `outfit_parseSBeam`.
    beams_have_files: bool = false, V0_14 => true;
    /// Whether a special effect's times may be in seconds. They are in 0.14, and which era began it is not known.
    /// `spfx_base_parse`.
    bursts_may_use_seconds: bool = false, V0_11 => true;
    /// The folder that a shader's name and its `#include` lines start from. `GLSL_PATH`.
    shader_folder: &'static str = "glsl/", V0_13 => "shaders/";

    // Loading.

    /// Whether a slot that does not say `required` or `exclusive` takes them from its property. `ship_parseSlot`.
    slots_take_flags: bool = true, V0_9 => false, V0_10 => true;
    /// Whether a slot with no `size` takes one from its ship's class. Otherwise it is small. `ship_parseSlot`.
    slots_take_size: bool = true, Naikari => false, V0_10 => false;
    /// What rounds add to a launcher's mass. `outfit_parseSLauncher`, `outfit_parseSFighterBay`.
    ammunition: Ammunition = Ammunition::Extra, V0_11 => Ammunition::Included, V0_14 => Ammunition::Weightless;
    /// Whether `reload_time` loses its fraction. `outfit_parseSLauncher`.
    whole_reload: bool = true, V0_10 => false;

    // Figures.
    /// Whether an outfit's `cpu` is what it uses, and so is positive. `outfit_cpu`, in Naikari's releases.
    cpu_is_use: bool = false, Naikari => true;


    /// How percentages combine. `ss_statsModSingle`, `ss_statsMerge`.
    stacking: Stacking = Stacking::Sum, Naikari => Stacking::ProductButShares, V0_9 => Stacking::Product,
        V0_12 => Stacking::Mixed, V0_13 => Stacking::Grouped;
    /// Whether a weapon's own stats apply. In 0.8 it counts as an outfit that is switched off. `pilot_calcStats`.
    weapons_give_stats: bool = false, V0_9 => true;
    /// Whether regeneration stops at zero before drains are taken off. `pilot_calcStats`.
    floors_regeneration: bool = false, V0_11 => true;
    /// Whether shield and energy stop at zero. `pilot_calcStats`.
    floors_capacities: bool = false, V0_12 => true;
    /// The least and the most that a ship can absorb. `pilot_calcStats`.
    absorb_range: (f64, f64) = (0.0, f64::MAX), V0_9 => (0.0, 1.0), V0_12 => (f64::MIN, f64::MAX);
    /// Whether `mass_mod` scales outfits as well as the hull. `pilot_updateMass`.
    mass_mod_covers_outfits: bool = false, V0_13 => true;
    /// The least that a fitted ship can weigh, as a share of its hull. `pilot_updateMass`.
    least_mass: f64 = 0.0, V0_13 => 0.5;
    /// What mass over the engine's limit costs. `pilot_updateMass`, `pilot_massFactor`.
    overload: Overload = Overload::Ratio, Naikari => Overload::RatioCubed, V0_11 => Overload::Polynomial;
    /// Whether a ship with no engine limit cannot move. `pilot_massFactor`.
    needs_engine_limit: bool = false, V0_14 => true;
    /// The game's time units that one jump takes. `pilot_hyperspaceDelay`.
    jump_time: f64 = 10_000.0;
    /// The least that a ship's stealth range can be, before `ew_stealth_min`. `pilot_ewUpdate`.
    least_stealth_range: f64 = 1000.0;
    /// Whether detection and signature also stop at that range. From the changelog.
    floors_every_range: bool = false, V0_13 => true;

    // Spaceworthiness, all in `pilot_checkSpaceworthy` or `pilot_reportSpaceworthy`.

    /// Whether an outfit that does not fit its slot keeps a ship on the ground.
    misfit_grounds: bool = true, V0_11 => false;
    /// When a ship must regenerate energy.
    needs_power: NeedsPower = NeedsPower::Never, V0_11 => NeedsPower::WithBattery, V0_14 => NeedsPower::Always;
    /// The least share of its agility that an overloaded ship may keep.
    least_agility: f64 = 0.0, V0_12 => 0.05;
    /// Whether a ship needs some crew.
    needs_crew: bool = false, V0_11 => true;
    /// Whether a ship needs some armour.
    needs_armour: bool = false, Naikari => true;
    /// Whether a negative `fuel_regen` keeps a ship on the ground.
    leak_grounds: bool = false, Naikari => true;
    /// Whether a ship needs an `action_speed` above −100%.
    needs_time: bool = false, V0_14 => true;

    // Flight.

    /// Deceleration per unit of speed above the ship's `speed`, per second. `solid_update_rk4`.
    drag: f64 = 3.0, V0_13 => 4.0;
    /// Whether drag is divided by `speed_mod`. `pilot_calcStats`.
    speed_mod_eases_drag: bool = false, V0_13 => true;
    /// The order of a step's move and its acceleration. `solid_update_rk4`.
    integrator: Integrator = Integrator::PositionFirst, V0_10 => Integrator::VelocityFirst;
    /// Reverse thrust, as a share of forward thrust. `player_think`.
    reverse_thrust: f64 = 0.4;
    /// How a battery fills. `pilot_update`.
    recharge: Recharge = Recharge::Exponential, Naikari => Recharge::Linear, V0_12 => Recharge::Linear;
    /// A ship over an afterburner's `mass_limit` gets `(mass_limit / mass)` to this power of its boost. `pilot_update`.
    burner_mass_power: i32 = 1, Naikari => 3;
    /// An afterburner lights only with the energy to burn for this many seconds. `pilot_afterburn`.
    burner_reserve: f64 = 0.0, V0_11 => 0.5;
    /// An afterburner that is too hot to give this share of its thrust will not light. `pilot_afterburn`.
    burner_least_efficiency: f64 = 0.3, V0_11 => 0.1;

    // Weapons.

    /// How a fire rate stat changes the delay. `pilot_getRateMod`.
    fire_rate: FireRate = FireRate::Subtracts, V0_9 => FireRate::Divides;
    /// Whether a shot takes the speed that turning gives its mount. `pilot_shootWeapon`.
    shots_take_spin: bool = false, Naikari => true, V0_10 => true;
    /// What decides how well a weapon follows a target. `pilot_ewWeaponTrack`, and Naikari's `pilot_weaponTrack`.
    tracking: Tracking = Tracking::Evasion, Naikari => Tracking::Radar, V0_9 => Tracking::SignatureDivided,
        V0_11 => Tracking::Signature;
    /// What poor tracking does to a gun's aim. `weapon_aimTurret`.
    aiming: Aiming = Aiming::Held, V0_9 => Aiming::Blended, V0_13 => Aiming::FromHeading;
    /// How fast a seeker's lock builds. `pilot_lockUpdateSlot`.
    locking: Locking = Locking::ByHiding, Naikari => Locking::Steady, V0_9 => Locking::TrackingTimesStat,
        V0_10 => Locking::TrackingOverStat;
    /// How a missile starts and speeds up. `weapon_createAmmo`.
    motor: Motor = Motor::FromRest, Naikari => Motor::AtSpeed, V0_10 => Motor::Free;
    /// Whether `launch_speed` shortens a missile's life, and so adds no range. `weapon_createAmmo`.
    speed_shortens_life: bool = false, V0_13 => true;
    /// How a guided missile turns. `think_seeker`.
    steering: Steering = Steering::Eased, Naikari => Steering::EasedByTracking, V0_11 => Steering::Bearing,
        V0_13 => Steering::Direct;
    /// Whether `jam_chance` does anything. `think_seeker`.
    jamming: bool = false, Naikari => false, V0_9 => true;
    /// Whether `weapon_speed` reaches launchers. `weapon_createMunition`.
    weapon_speed_covers_launchers: bool = false, V0_14 => true;
    /// Whether `fwd_tracking` and `tur_tracking` do anything. From the changelog.
    mounts_track: bool = false, V0_14 => true;
    /// Whether a launcher with no `<amount>` never runs out. `outfit_parseSMunition`.
    endless_ammunition: bool = false, V0_14 => true;
    /// How much heat a beam makes. `outfit_parseSBeam`, `think_beam`.
    beam_heat: BeamHeat = BeamHeat::None, Naikari => BeamHeat::Plain, V0_9 => BeamHeat::Cycle,
        V0_10 => BeamHeat::CycleOverDelay;
    /// What a ship's stats do to its beams. `think_beam`, `weapon_hitBeam`.
    beam_stats: BeamStats = BeamStats::Nothing, V0_9 => BeamStats::Rest, V0_11 => BeamStats::Damage,
        V0_13 => BeamStats::Clock;
    /// Whether heat makes a beam's burn run out sooner. `weapons_updateLayer`, `weapons_updateCollide`,
    /// `pilot_stopBeam`.
    heat_shortens_beams: bool = false, Naikari => true, V0_10 => true;
    /// What pushes a ship back as it fires. `pilot_shootWeapon`, `think_beam`, and Naikari's `weapon_createBolt` and
    /// `weapon_createAmmo`.
    recoil: Recoil = Recoil::None, Naikari => Recoil::ByDamageType, V0_14 => Recoil::ByOutfit;
    /// Whether shots move after ships in a step, and so already in the step that fires them. `update_routine`.
    shots_move_last: bool = false, V0_11 => true;
    /// Whether a shot hits along the whole of its last move, and not only where it is. `weapon_testCollision`.
    shots_sweep: bool = false, V0_11 => true;
    /// Whether a beam hits within half its width of its line. `weapon_testCollision`.
    wide_beams: bool = false, V0_11 => true;
    /// Whether a fixed beam turns to its target at its `turn`, and not at once. `think_beam`.
    fixed_beams_sweep: bool = false, Naikari => true;
    /// Whether `fwd_` and `tur_` stats reach launchers. `weapon_createAmmo`, `pilot_getRateMod`.
    mount_stats_cover_launchers: bool = false, Naikari => true;
    /// Whether point defence that has nothing small to shoot at takes the ship's target. From the game's own script for
    /// it.
    defence_takes_any_ship: bool = false, V0_13 => true;
    /// Whether falloff and damage stats scale disabling damage too. `weapon_hit`.
    disabling_scales: bool = false, V0_9 => true;

    // A hit, all in `pilot_hit`, `pilot_updateDisable` or `pilot_update`.

    absorption: Absorption = Absorption::Linear, V0_14 => Absorption::Compound;
    /// Seconds that a shield stays down after armour is hit.
    shield_down: f64 = 3.0, V0_12 => 5.0;
    stress: Stress = Stress::ByArmour, V0_9 => Stress::ByMass;
    /// Whether stress shrinks with the armour that carries it.
    stress_shrinks: bool = true, V0_11 => false;
    /// Whether stress stops at the armour that is left.
    caps_stress: bool = true, V0_13 => false;
    /// Seconds after a disabling hit in which stress does not fall.
    stress_wait: f64 = 0.0, V0_14 => 5.0;
    /// The share of its armour below which a hit disables a ship that is not on the player's side.
    disabled_armour: f64 = 0.0, V0_13 => 0.1;
    disabling_empties_shield: bool = false, V0_13 => true;
    knockback: Knockback = Knockback::ShieldOrArmour, V0_9 => Knockback::ShieldOrBoth;
    /// What is subtracted from the factor of a percentage that a damage type names, to give the share of damage that is
    /// resisted. `dtype_calcDamage`.
    resistance_base: f64 = 1.0, V0_9 => 0.0;
    /// How far a wreck's blast reaches, in widths of its hull, before its mass adds to that.
    wreck_reach: f64 = 0.5, V0_9 => 0.625;
    /// Whether the game's pilots still launch seekers and fighters once they are near gun range. `dogfight_seekers`.
    pilots_launch_up_close: bool = false, V0_9 => true;

    // Scripts.

    /// Whether scripts meet the quirks of the 0.9 alpha. There `po:set` takes `absorb` as a fraction and flags
    /// inverted, `mem` needs `init`, a refused switch leaves figures stale, and a ship's first step switches its
    /// outfits off. Ships have three sizes, and `outfits` skips empty slots. `ss_statsSet`, `ship_size`,
    /// `pilot_outfitLOntoggle`, `pilot_update`.
    script_slips: bool = true, V0_10 => false;
    /// Whether `require` is given a file's name, with its `.lua`, and not a module's. `nlua_packfileLoader`.
    requires_files: bool = true, Naikari => false, V0_9 => false;
    /// Whether Shakedown has the calls that the era's `ai/` scripts make, in the units that they use. `ai_think`.
    runs_ai: bool = true, Naikari => false, V0_9 => false, V0_10 => true, V0_11 => false;
    /// The seconds in one unit of `ai.settimer`. `aiL_settimer`.
    ai_timer_unit: f64 = 0.001, V0_10 => 1.0;
    /// Whether `init` runs twice on a new ship. `pilot_init`, `pilot_create`.
    inits_twice: bool = false, V0_13 => true;
    /// Whether scripts give and take angles in degrees. `pilotL_dir`, `vectorL_newP`.
    script_degrees: bool = true, V0_10 => false;
    /// Whether `camera.get` gives a vector. Later it gives x, y and the zoom. From the game's scripts, with the era of
    /// the change inferred.
    camera_gives_vector: bool = true, V0_11 => false;
    /// Whether `onshoot` is a weapon's own hook, and `onshootany` that of any shot. Before, a weapon's `ontoggle` is
    /// asked and `onshoot` follows any shot. `pilot_shootWeapon`.
    own_onshoot: bool = false, V0_11 => true;
    /// Whether `update` runs while a ship is disabled or cooling down. `pilot_update`.
    updates_while_idle: bool = false, V0_11 => true;
    /// Whether `ontoggle` is told that the pilot asked for it, and `onhit` is given a position.
    /// `pilot_outfitLOntoggle`, `pilot_outfitLOnhit`.
    tells_natural: bool = false, V0_12 => true;
    /// Whether `onhit` is given the disabling damage, and the impact hooks the damage that was dealt.
    /// `pilot_outfitLOnhit`, `pilot_hit`.
    tells_harm: bool = false, V0_14 => true;
    /// What scripts see for an absorb or a penetration of 100. `pilotL_getStats`, `outfitL_specificstats`.
    script_full_absorb: f64 = 1.0, V0_14 => 100.0;
    /// The least that `rnd.rnd(n)` gives. `rndL_int`, `rng::open_rnd`.
    script_least_roll: i64 = 0, V0_14 => 1;
    /// Whether `weapstats` gives one table, in which the energy is that of a shot, and not a row of numbers.
    /// `outfitL_weapStats`.
    weapstats_in_table: bool = false, V0_14 => true;

    // The picture.

    /// What sets how fast the engine glow changes. `pilot_update`.
    glow: GlowRule = GlowRule::SpeedOverThrust, V0_12 => GlowRule::ThrustOverSpeed;
    /// The least share of its glow that an engine loses in a second. `pilot_update`, and the changelog for its era.
    least_glow_fade: f64 = 0.0, V0_13 => 0.5;
    /// When a missile's trail is in its `afterburn` state. `weapon_sample_trail`.
    missile_trail: MissileTrail = MissileTrail::WhileThrusting, V0_11 => MissileTrail::UntilTopSpeed;
    /// Whether a trail stays bright until the engine's glow has died. `pilot_sample_trails`.
    trails_follow_glow: bool = true, V0_12 => false;
    /// Whether a trail lies under the hull unless its emitter says otherwise. `ship_parse`.
    trails_default_under: bool = false, V0_12 => true;
    /// How a weapon's coordinates become a place on the picture. `pilot_getMount`.
    projection: Projection = Projection::Snapped, V0_13 => Projection::Exact;
    /// Screen y for each unit of world y. `gl_gameToScreenCoords`.
    world_squash: f64 = 1.0, V0_13 => FRAC_1_SQRT_2;
}

/// The rules that ground vehicles fight by. They are the last in which low armour does not disable.
impl Default for Rules {
    fn default() -> Self {
        Era::V0_12.rules()
    }
}

fn manifest_read_by(era: Era) -> Option<&'static str> {
    let files = [("plugin.xml", PLUGIN_XML.eras), ("plugin.toml", PLUGIN_TOML.eras)];
    files.into_iter().find(|(_, eras)| eras.contains(era)).map(|(file, _)| file)
}

impl Era {
    pub(crate) fn rules(self) -> Rules {
        RULES[self as usize]
    }

    /// The value in this era of a row that starts as `first` and then has `changes`.
    fn pick<T: Copy>(self, first: T, changes: &[(Self, T)]) -> T {
        let latest = if self == Self::Naikari { Self::V0_9 } else { self };
        let own = changes.iter().find(|(era, _)| *era == self);
        let inherited = || changes.iter().rfind(|(era, _)| *era != Self::Naikari && *era <= latest);
        own.or_else(inherited).map_or(first, |(_, value)| *value)
    }
}

impl Rules {
    /// What thrust, turn and speed are multiplied by when `mass` rides on an engine rated for `limit`.
    pub fn overload_factor(&self, mass: f64, limit: f64) -> f64 {
        if mass <= limit {
            return 1.0;
        }
        if limit <= 0.0 {
            return if self.needs_engine_limit { 0.0 } else { 1.0 };
        }
        let excess = (mass - limit) / limit;
        match self.overload {
            Overload::Ratio => limit / mass,
            Overload::RatioCubed => (limit / mass).powi(3),
            Overload::Polynomial => 1.0 / (1.0 + 2.0 * excess + 4.0 * excess.powi(3)),
        }
    }

    /// How much an outfit whose file gives this `cpu` adds to a ship's free CPU.
    pub fn cpu_added(&self, cpu: f64) -> f64 {
        if self.cpu_is_use { -cpu } else { cpu }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twice_the_limit_costs_each_era_its_own_share() {
        let factor = |era: Era| era.rules().overload_factor(200.0, 100.0);
        assert_eq!([Era::V0_8, Era::Naikari, Era::V0_13].map(factor), [1.0 / 2.0, 1.0 / 8.0, 1.0 / 7.0]);
        assert_eq!([Era::V0_8, Era::V0_14].map(|era| era.rules().overload_factor(200.0, 0.0)), [1.0, 0.0]);
    }

    #[test]
    fn an_era_keeps_the_latest_change_before_it_but_none_of_naikaris() {
        let values = |changes| Era::ALL.map(|era| era.pick(0, changes));
        assert_eq!(values(&[(Era::Naikari, 1), (Era::V0_11, 2)]), [0, 1, 0, 0, 2, 2, 2, 2]);
        assert_eq!(values(&[(Era::V0_9, 1), (Era::V0_10, 2)]), [0, 1, 1, 2, 2, 2, 2, 2]);
    }
}
