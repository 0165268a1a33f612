//! Trail definitions.

use crate::base::{diagnostic::At, xml::Node};

/// What an engine is doing, which chooses its trail's colour and width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TrailState {
    #[default]
    Idle,
    Glow,
    Afterburn,
}

const STATES: [&str; 3] = ["idle", "glow", "afterburn"];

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
    /// From a `type` such as `trail_flame` or a `shader` such as `trail/flame.frag`.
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

/// A trail with everything inherited.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Trail {
    /// Half its width, in pixels.
    pub thickness: f64,
    /// The life of a point, in seconds.
    pub ttl: f64,
    pub look: TrailLook,
    pub nebula_only: bool,
    /// How fast points drift astern: a factor on thrust, and a constant.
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

/// A trail as its file gives it: only what it changes of its parent.
#[derive(Debug)]
pub(crate) struct TrailDraft {
    pub name: At<String>,
    pub parent: Option<At<String>>,
    look: Option<TrailLook>,
    /// `thickness`, `ttl`, `accel_mod`, `accel_base` and `nebula`.
    numbers: [Option<f64>; 5],
    /// For each state: `r`, `g`, `b`, `a` and `scale`.
    styles: [[Option<f32>; 5]; 3],
}

impl TrailDraft {
    pub(super) fn read(node: Node, name: At<String>) -> Self {
        const NUMBERS: [&str; 5] = ["thickness", "ttl", "accel_mod", "accel_base", "nebula"];
        const CHANNELS: [&str; 5] = ["r", "g", "b", "a", "scale"];
        Self {
            name,
            parent: node.some_attribute("inherits"),
            look: node.child("shader").or(node.child("type")).map(|look| TrailLook::named(&look.element.text)),
            numbers: NUMBERS.map(|name| node.child(name).map(|number| number.number().value)),
            styles: STATES.map(|state| {
                let state = node.child(state);
                CHANNELS.map(|channel| state?.number_attribute(channel).map(|number| number.value as f32))
            }),
        }
    }

    pub(super) fn apply(&self, trail: &mut Trail) {
        let [thickness, ttl, accel_mod, accel_base, nebula] = self.numbers;
        trail.thickness = thickness.unwrap_or(trail.thickness);
        trail.ttl = ttl.unwrap_or(trail.ttl);
        trail.accel_mod = accel_mod.unwrap_or(trail.accel_mod);
        trail.accel_base = accel_base.unwrap_or(trail.accel_base);
        trail.nebula_only = nebula.map_or(trail.nebula_only, |flag| flag != 0.0);
        trail.look = self.look.unwrap_or(trail.look);
        for (style, given) in trail.styles.iter_mut().zip(self.styles) {
            for (value, given) in style.colour.iter_mut().chain([&mut style.scale]).zip(given) {
                *value = given.unwrap_or(*value);
            }
        }
    }
}
