//! A shader as a data file names it.

use crate::base::prelude::*;

/// What a shader draws, which decides its quad and its uniforms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Draws {
    Trail,
    Bolt,
    Beam,
    /// A beam of 0.8, which is a picture that scrolls.
    PicturedBeam,
    /// A hull that is under an effect.
    Hull,
    /// A hit or an explosion.
    Burst,
}

#[derive(Clone, Debug)]
pub(crate) struct ShaderName {
    pub draws: Draws,
    /// The fragment shader's file, or the name of one of the game's patterns.
    pub name: At<String>,
    pub vertex: Option<At<String>>,
    pub uniforms: Vec<Uniform>,
}

/// A value that a file gives to one of its shader's uniforms, as GLSL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Uniform {
    pub kind: String,
    pub name: String,
    pub value: String,
}

impl ShaderName {
    pub(super) fn new(draws: Draws, name: At<String>, vertex: Option<At<String>>) -> Arc<Self> {
        Arc::new(Self { draws, name, vertex, uniforms: Vec::new() })
    }
}
