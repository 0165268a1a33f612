//! Every bound on input, in one place. Each is far above real use; `docs/limits.md` lists them.

use std::{ops::RangeInclusive, time::Duration};

const MB: u64 = 1024 * 1024;

/// An XML, TOML or JSON file. The largest real one, a collision polygon, is under 1 MB.
pub(crate) const TEXT_BYTES: u64 = 8 * MB;
/// An image, a sound or a model's buffer, after any unzipping.
pub(crate) const BINARY_BYTES: u64 = 128 * MB;
/// A clip or a zip that is written together with other files, or that such a one replaces.
pub(crate) const OUTPUT_BYTES: u64 = 4096 * MB;
/// How many changes to one folder `undo` keeps, and the total size of their backups. The latest is kept at any size.
pub(crate) const UNDO_CHANGES: usize = 20;
pub(crate) const UNDO_BYTES: u64 = 64 * MB;
/// One message from an editor, which may hold a whole file with every character escaped.
pub(crate) const MESSAGE_BYTES: u64 = 64 * MB;
/// Files in one layer.
pub(crate) const LAYER_FILES: usize = 200_000;
/// XML elements inside one another, and model nodes likewise.
pub(crate) const NESTING: usize = 64;
/// Elements in one XML file.
pub(crate) const ELEMENTS: usize = 100_000;
/// Attributes on one element.
pub(crate) const ATTRIBUTES: usize = 64;
/// Findings kept for one file.
pub(crate) const FINDINGS: usize = 200;
/// The magnitude of any number in a data file.
pub(crate) const NUMBER: f64 = 1e12;
/// A figure in an army list or in house rules.
pub(crate) const DIRTSIDE_NUMBER: f64 = 1e6;
/// Slots on one ship, and trail emitters, intrinsic outfits and a vehicle's barrels likewise.
pub(crate) const SLOTS: usize = 256;
/// Ancestors of one ship or trail.
pub(crate) const INHERITANCE: usize = 32;
/// Fighters that carry fighters, as a depth. This also stops a ship that carries itself.
pub(crate) const BAY_DEPTH: usize = 2;
/// Frames in one sprite sheet.
pub(crate) const FRAMES: u32 = 4096;
/// Either side of an image in pixels, which is also what every graphics adapter can hold.
pub(crate) const IMAGE_SIDE: u32 = 8192;
/// Vertices in one model, and triangles likewise, counting each use of a mesh.
pub(crate) const MODEL_VERTICES: usize = 2_000_000;
/// The triangles of an artist's model that are quartered to fit them around the holes in its textures.
pub(crate) const MODEL_SPLITS: usize = 20_000;
/// The pixels in all the textures of an artist's model.
pub(crate) const MODEL_TEXELS: u64 = 32 * 4096 * 4096;
/// A shader with all that it includes. The largest of Naev 0.10.4 has 35 kB.
pub(crate) const SHADER_BYTES: u64 = 512 << 10;
/// The words that are handled while a shader's macros are expanded, and the words in one of its statements.
pub(crate) const SHADER_TOKENS: usize = 500_000;
pub(crate) const SHADER_STATEMENT: usize = 4000;
/// The time that one shader may take to translate.
pub(crate) const SHADER_TIME: Duration = Duration::from_secs(20);
/// A shader's functions and declarations, and the bytes of its variables.
pub(crate) const SHADER_ITEMS: usize = 2000;
pub(crate) const SHADER_MEMORY: u64 = 64 << 10;
/// The operations in a shader, with each call counted and each loop once. Its loops may take `SHADER_LOOPS` more for
/// one pixel, and then stop.
pub(crate) const SHADER_OPERATIONS: u32 = 30_000;
pub(crate) const SHADER_LOOPS: u32 = 300_000;
/// The drawn width of a model, in pixels.
pub(crate) const MODEL_SIZE: f64 = 4096.0;
/// The width of a new ship, and so of each frame that is rendered for it, in pixels.
pub(crate) const NEW_SIZE: RangeInclusive<u32> = 8..=1024;
/// Game seconds per real second, whether `time_mod` or the user sets the rate.
pub(crate) const TIME_RATE: RangeInclusive<f64> = 0.05..=20.0;
/// A ship's own rate of time, from `time_speedup`, in its seconds per game second.
pub(crate) const OWN_TIME_RATE: RangeInclusive<f64> = 0.05..=4.0;
/// Projectiles in one volley.
pub(crate) const VOLLEY: u32 = 100;
/// The shortest cycle of a weapon in seconds, so that a delay of zero cannot flood the scene.
pub(crate) const SHORTEST_DELAY: f64 = 0.01;
/// The life of a shot.
pub(crate) const SHOT_SECONDS: f64 = 120.0;
/// The cost of one call into Lua. In flight, a script regains `LUA_INSTRUCTIONS` in each game second.
pub(crate) const LUA_INSTRUCTIONS: u32 = 1_000_000;
pub(crate) const LUA_TIME: Duration = Duration::from_secs(2);
pub(crate) const LUA_CALL_BYTES: usize = 16 * MB as usize;
/// The words `and`, `or`, `elseif` and `break` in one piece of Lua. The most in a file of Naev 0.10.4 is 144.
pub(crate) const LUA_BRANCHES: usize = 5000;
/// The longest Lua whose names `check` reads. The longest file of Naev 0.10.4 has 87 kB.
pub(crate) const LUA_OUTLINE_BYTES: usize = 512 << 10;
/// The memory of one Lua state, which serves one ship at rest or one whole scene.
pub(crate) const LUA_BYTES: usize = 128 * MB as usize;
/// How long all the scripts of one ship may take to start.
pub(crate) const LUA_START: Duration = Duration::from_secs(5);
/// How many times the instructions and the time of one call a faction's script may take to fit a ship.
pub(crate) const LUA_FITTING: u32 = 10;
/// The columns, the rows and the coefficients of one integer program. Naev 0.10.4's largest has under 1,000 columns.
pub(crate) const PROGRAM_SIDE: usize = 20_000;
pub(crate) const PROGRAM_ENTRIES: usize = 200_000;
/// The branches that the solver tries for one program, and the time that it takes, before it gives its best so far.
pub(crate) const SOLVER_BRANCHES: u64 = 50_000;
pub(crate) const SOLVER_TIME: Duration = Duration::from_secs(10);
/// The fits that `equip` makes at once.
pub(crate) const FITS: RangeInclusive<u32> = 1..=10_000;
/// The values that one sweep tries.
pub(crate) const SWEEP_STEPS: RangeInclusive<usize> = 2..=50;
/// The depth of hooks that call other hooks, as a message from one slot to another does.
pub(crate) const LUA_DEPTH: usize = 16;
/// The stack that one call of a script may use. Windows gives a program's first thread 1 MB.
pub(crate) const LUA_STACK_BYTES: usize = 512 << 10;
/// Effects on one ship.
pub(crate) const EFFECTS: usize = 1000;
/// The pilots that scripts have added to one scene at a time, and the tasks that one pilot has yet to do.
pub(crate) const ADDED_PILOTS: usize = 100;
pub(crate) const TASKS: usize = 100;
/// The factions that the scripts of one scene name.
pub(crate) const FACTIONS: usize = 1000;

/// A demo, a recording or a simulated drive, in seconds.
pub(crate) const FLIGHT_SECONDS: f64 = 3600.0;
/// A distance in pixels or a cargo in tonnes, in a demo.
pub(crate) const DEMO_NUMBER: f64 = 1e6;
/// Rows in all the traces of one run of `simulate`.
pub(crate) const TRACE_ROWS: f64 = 2e6;
/// Calls of hooks that one case of `simulate` lists.
pub(crate) const TRACE_CALLS: usize = 500_000;
/// Steps in a simulated second, as `simulate --hz` sets them.
pub(crate) const STEP_RATE: RangeInclusive<f64> = 10.0..=1000.0;
/// Ships in one scene, and the targets among them.
pub(crate) const SCENE_SHIPS: usize = 5000;
pub(crate) const TARGETS: usize = 64;
/// Ships on one side of a bout, and bouts in one duel.
pub(crate) const WING: usize = 32;
pub(crate) const BOUTS: RangeInclusive<u32> = 1..=100_000;
/// The real seconds that one script may take for each game second.
pub(crate) const LUA_SHARE_OF_FLIGHT: f64 = 0.25;
/// Launched fighters on one side at a time.
pub(crate) const FIGHTERS: usize = 100;
/// Screen pixels for each pixel of the world.
pub(crate) const ZOOM: RangeInclusive<f64> = 0.05..=16.0;
/// Either side of a recording in pixels, and its frames a second.
pub(crate) const CLIP_SIDE: RangeInclusive<u32> = 16..=4096;
pub(crate) const CLIP_RATE: RangeInclusive<u32> = 1..=240;
/// Either side of the view that a demo was flown in, in pixels.
pub(crate) const VIEW_SIDE: u32 = 16_384;
/// Frames a second in a GIF. Its delays are in hundredths of a second, and browsers slow down any under two.
pub(crate) const GIF_RATE: u32 = 50;
/// Either side of a model's texture, or of a frame in a line-up, as it is drawn.
pub(crate) const TEXTURE_SIDE: u32 = 1024;
/// Samples of a sound that are played: a minute of stereo.
pub(crate) const SOUND_SAMPLES: usize = 48_000 * 2 * 60;
