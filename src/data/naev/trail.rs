//! Reads trails, each of which may inherit from another.

use super::{Draws, Entry, ShaderName};
use crate::base::prelude::*;

/// What an engine is doing, which chooses its trail's colour and width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TrailState {
    #[default]
    Idle,
    Glow,
    Afterburn,
}

/// Shakedown's own likeness of one of the game's patterns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TrailLook {
    #[default]
    Plain,
    Pulse,
    Wave,
    Flame,
    Nebula,
    Arc,
    Bubbles,
    /// Marks on the ground, which only vehicles leave.
    Tread,
}

impl TrailLook {
    /// The look for a `type` such as `trail_flame`, or a `shader` such as `trail/flame.frag`.
    fn named(name: &str) -> Self {
        let stem = name.rsplit('/').next().unwrap_or(name).trim_end_matches(".frag").trim_start_matches("trail_");
        match stem.to_lowercase().as_str() {
            "pulse" => Self::Pulse,
            "wave" => Self::Wave,
            "flame" => Self::Flame,
            "nebula" => Self::Nebula,
            "arc" => Self::Arc,
            "bubbles" => Self::Bubbles,
            _ => Self::Plain,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TrailStyle {
    /// sRGB and alpha.
    pub colour: [f32; 4],
    /// A factor on the trail's thickness.
    pub scale: f32,
}

impl Default for TrailStyle {
    fn default() -> Self {
        Self { colour: [0.0; 4], scale: 1.0 }
    }
}

/// A trail with all that it inherits applied.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    /// Half the trail's width, in pixels.
    pub thickness: f64,
    /// The life of a point, in seconds.
    pub ttl: f64,
    pub shader: Option<Arc<ShaderName>>,
    /// What is drawn where the shader cannot be.
    pub look: TrailLook,
    pub nebula_only: bool,
    /// Points drift astern at `accel_mod` times the ship's thrust, plus `accel_base`.
    pub accel_mod: f64,
    pub accel_base: f64,
    styles: [TrailStyle; 3],
}

impl Trail {
    pub fn style(&self, state: TrailState) -> TrailStyle {
        self.styles[state as usize]
    }

    /// A trail that looks the same in every state.
    pub fn plain(thickness: f64, ttl: f64, look: TrailLook, colour: [f32; 4]) -> Self {
        Self { thickness, ttl, look, styles: [TrailStyle { colour, scale: 1.0 }; 3], ..Self::default() }
    }
}

/// A trail as its file gives it, with `None` for each value that is left to its parent.
#[derive(Debug)]
pub(crate) struct TrailDraft {
    pub name: At<String>,
    pub parent: Option<At<String>>,
    pub shader: Option<Arc<ShaderName>>,
    /// `thickness`, `ttl`, `accel_mod`, `accel_base` and `nebula`.
    numbers: [Option<f64>; 5],
    /// For each state: `r`, `g`, `b`, `a` and `scale`.
    styles: [[Option<f32>; 5]; 3],
}

impl TrailDraft {
    pub(super) fn read(root: Entry, name: At<String>) -> Self {
        let style = |state| {
            ["@r", "@g", "@b", "@a", "@scale"].map(|name| Some(root.get(state).get(name).some_number()? as f32))
        };
        let parent = root.get("@inherits").some_text();
        // The game compiles no shader for a trail that inherits.
        let shader = root.get("shader").some_text().filter(|_| parent.is_none()).or(root.get("type").some_text());
        let usual = || parent.is_none().then(|| At { value: "trail_default".to_owned(), at: name.at.clone() });
        let shader = shader.or_else(usual).map(|name| ShaderName::new(Draws::Trail, name, None));
        Self {
            name,
            parent,
            shader,
            numbers: ["thickness", "ttl", "accel_mod", "accel_base", "nebula"].map(|name| root.get(name).some_number()),
            styles: ["idle", "glow", "afterburn"].map(style),
        }
    }

    /// Sets the values that this file gives, and leaves the rest of `trail` as it is.
    pub(super) fn apply(&self, trail: &mut Trail) {
        let [thickness, ttl, accel_mod, accel_base, nebula] = self.numbers;
        trail.thickness = thickness.unwrap_or(trail.thickness);
        trail.ttl = ttl.unwrap_or(trail.ttl);
        trail.accel_mod = accel_mod.unwrap_or(trail.accel_mod);
        trail.accel_base = accel_base.unwrap_or(trail.accel_base);
        trail.nebula_only = nebula.map_or(trail.nebula_only, |flag| flag != 0.0);
        if let Some(shader) = &self.shader {
            (trail.look, trail.shader) = (TrailLook::named(&shader.name), Some(shader.clone()));
        }
        for (style, given) in trail.styles.iter_mut().zip(self.styles) {
            for (value, given) in style.colour.iter_mut().chain([&mut style.scale]).zip(given) {
                *value = given.unwrap_or(*value);
            }
        }
    }
}
