//! Every bound on input, in one place. Each is far above real use; `docs/limits.md` lists them.

const MB: u64 = 1024 * 1024;

/// An XML, TOML or JSON file. The largest real one, a collision polygon, is under 1 MB.
pub(crate) const TEXT_BYTES: u64 = 8 * MB;
/// An image, a sound or a model's buffer, after any unzipping.
pub(crate) const BINARY_BYTES: u64 = 128 * MB;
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
/// Slots on one ship, and trail emitters, intrinsic outfits and a vehicle's barrels likewise.
pub(crate) const SLOTS: usize = 256;
/// Ancestors of one ship or trail.
pub(crate) const INHERITANCE: usize = 32;
/// Frames in one sprite sheet.
pub(crate) const FRAMES: u32 = 4096;
/// Either side of an image in pixels, which is also what every graphics adapter can hold.
pub(crate) const IMAGE_SIDE: u32 = 8192;
/// Vertices in one model, and triangles likewise, counting each use of a mesh.
pub(crate) const MODEL_VERTICES: usize = 2_000_000;
/// The drawn width of a model, in pixels.
pub(crate) const MODEL_SIZE: f64 = 4096.0;
/// Game seconds per real second, however they come about.
pub(crate) const TIME_RATE: std::ops::RangeInclusive<f64> = 0.05..=20.0;
/// Projectiles in one volley.
pub(crate) const VOLLEY: u32 = 100;
/// A demo, a recording or a simulated drive, in seconds.
pub(crate) const FLIGHT_SECONDS: f64 = 3600.0;
/// Ships in one scene.
pub(crate) const SCENE_SHIPS: usize = 5000;
/// Screen pixels for each pixel of the world.
pub(crate) const ZOOM: std::ops::RangeInclusive<f64> = 0.05..=16.0;
