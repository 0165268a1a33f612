//! Heat, in the eras that have it. Temperatures are in kelvin.

use std::f64::consts::PI;

/// The temperature of space, and of everything at the start.
pub(crate) const AMBIENT: f64 = 250.0;
/// A gun starts to scatter at this temperature, slows from `OVERHEATED` and stops at `SEIZED`.
const WARM: f64 = 500.0;
const OVERHEATED: f64 = 800.0;
const SEIZED: f64 = 1100.0;

// The game treats every hull and outfit as a sphere of steel.
const CAPACITY_PER_TONNE: f64 = 490.0;
const CONDUCTIVITY: f64 = 54.0;
const DENSITY: f64 = 7880.0;
const RADIANCE: f64 = 0.8 * 5.67e-8;

/// The seconds that an active cooldown takes. `core_mass` is the tonnes of hull and cores, `outfit_mass` those of the
/// other outfits, and `excess` the heat that they all hold above ambient.
pub(crate) fn cooldown_seconds(core_mass: f64, outfit_mass: f64, excess: f64) -> f64 {
    let warmth = excess / (CAPACITY_PER_TONNE * (core_mass + outfit_mass).max(0.1) * AMBIENT);
    (5.0 + core_mass.max(0.0).sqrt() / 2.0) * (1.0 + warmth.max(0.0).powf(1.25))
}

/// A hull or an outfit, as something that holds heat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Body {
    pub temperature: f64,
    capacity: f64,
    area: f64,
}

impl Body {
    pub fn hull(tonnes: f64) -> Self {
        // A weightless body would divide by zero.
        let tonnes = tonnes.max(0.1);
        let area = 4.0 * PI * (750.0 * tonnes / (DENSITY * PI)).powf(2.0 / 3.0);
        Self { temperature: AMBIENT, capacity: CAPACITY_PER_TONNE * tonnes, area }
    }

    /// An outfit touches the hull with half its surface.
    pub fn outfit(tonnes: f64) -> Self {
        let sphere = Self::hull(tonnes);
        Self { area: sphere.area / 2.0, ..sphere }
    }

    pub fn as_hot_as(self, other: &Self) -> Self {
        Self { temperature: other.temperature, ..self }
    }

    /// Warms an outfit by `seconds` of use, where `heatup` seconds would overheat it.
    pub fn work(&mut self, seconds: f64, heatup: f64) {
        if heatup > 0.0 {
            self.temperature += self.heat_to_overheat() * seconds / heatup / self.capacity;
        }
    }

    /// The heat that overheats a cold outfit, allowing for what it passes to the hull in a second.
    pub fn heat_to_overheat(&self) -> f64 {
        (OVERHEATED - AMBIENT) * (self.capacity + CONDUCTIVITY * self.area)
    }

    /// Adds `heat`, or takes it away down to the temperature of space.
    pub fn warm(&mut self, heat: f64) {
        self.temperature = (self.temperature + heat / self.capacity).max(AMBIENT);
    }

    /// Passes heat from an outfit to the hull, and returns how much.
    pub fn conduct(&mut self, hull: &Self, dt: f64) -> f64 {
        let heat = CONDUCTIVITY * (self.temperature - hull.temperature) * self.area * dt;
        self.temperature -= heat / self.capacity;
        heat
    }

    /// Takes `heat` into a hull, and radiates for `dt`.
    pub fn radiate(&mut self, heat: f64, dissipation: f64, dt: f64) {
        let radiated = RADIANCE * self.area * dissipation * (self.temperature.powi(4) - AMBIENT.powi(4)) * dt;
        self.temperature = (self.temperature + (heat - radiated) / self.capacity).max(AMBIENT);
    }

    /// Cools the body until only this fraction of its heat above ambient is left.
    pub fn cool_to(&mut self, share: f64) {
        self.temperature = AMBIENT + (self.temperature - AMBIENT) * share;
    }

    /// The heat that the body holds above ambient.
    pub fn excess(&self) -> f64 {
        (self.temperature - AMBIENT) * self.capacity
    }

    /// How fast a gun's timer runs, from 1 down to 0.
    pub fn fire_rate(&self) -> f64 {
        ((SEIZED - self.temperature) / (SEIZED - OVERHEATED)).clamp(0.0, 1.0)
    }

    /// One standard deviation of a gun's aim.
    pub fn scatter(&self) -> f64 {
        38f64.to_radians() * self.strain()
    }

    /// How badly heat affects a gun: 0 up to [`WARM`], rising to 1 at [`SEIZED`].
    pub fn strain(&self) -> f64 {
        ((self.temperature - WARM) / (SEIZED - WARM)).clamp(0.0, 1.0)
    }

    /// The game's gauge: 0 until warm, 1 when overheated and 2 when seized.
    pub fn gauge(&self) -> f64 {
        ((self.temperature - WARM) / (OVERHEATED - WARM)).clamp(0.0, 2.0)
    }

    /// From 0 when cold to 1 when seized.
    pub fn share(&self) -> f64 {
        ((self.temperature - AMBIENT) / (SEIZED - AMBIENT)).clamp(0.0, 1.0)
    }

    /// How well an afterburner works, from 1 at `base` down to 0 at `span` above it.
    pub fn efficiency(&self, base: f64, span: f64) -> f64 {
        (1.0 - (self.temperature - base) / span.max(1.0)).clamp(0.0, 1.0)
    }
}
