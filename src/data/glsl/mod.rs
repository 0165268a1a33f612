//! Translates the data's own GLSL into WGSL that any graphics adapter can run safely.
//!
//! The game gives OpenGL one quad at a time, with its values in loose uniforms. Here a shader's uniforms, inputs and
//! outputs become plain variables, and a `main` of ours fills them from vertex data and then calls the shader's own.
//! So any number of quads are drawn at once, and the shader's code is left as it is.

mod budget;
mod condition;
mod explain;
mod inputs;
mod items;
mod macros;
mod mend;
mod outline;
mod recipe;
mod rewrite;
mod stage;
mod strict;
#[cfg(test)]
mod tests;
mod tokens;

use std::{sync::mpsc, thread};

pub(crate) use inputs::{PICTURES_GROUP, Values};
use naga::ShaderStage;
use outline::{Outline, Tie, Variable};
pub(crate) use recipe::Recipe;
use stage::Stage;

use crate::data::prelude::*;

/// The stack of the thread that compiles. naga walks an expression by recursion.
const STACK_BYTES: usize = 256 << 20;

/// A pair of shaders in WGSL, each with the entry point `main`.
#[derive(Debug, PartialEq)]
pub(crate) struct Program {
    pub vertex: String,
    pub fragment: String,
    /// The most operations that one pixel can take.
    pub cost: u32,
}

/// Why there is no program.
#[derive(Debug)]
pub(crate) enum Failure {
    /// No layer has a file that the recipe names.
    Absent,
    /// The shader includes a file that no layer has, which may be one of the game's.
    Incomplete(Diagnostic),
    /// The shader has these patterns, and the recipe asks for another.
    NoSuchPattern(Vec<String>),
    Faulty(Diagnostic),
}

impl From<Diagnostic> for Failure {
    fn from(finding: Diagnostic) -> Self {
        Self::Faulty(finding)
    }
}

impl Recipe {
    pub fn compile(&self, layers: &Layers) -> Result<Program, Failure> {
        let ((answer, answered), recipe, own_layers) = (mpsc::channel(), self.clone(), layers.clone());
        // naga cannot be stopped, so one that takes too long is left behind.
        let compiler =
            thread::Builder::new().stack_size(STACK_BYTES).spawn(move || answer.send(recipe.link(&own_layers)).is_ok());
        compiler.ok().and_then(|_| answered.recv_timeout(limits::SHADER_TIME).ok()).unwrap_or_else(|| {
            let origin = layers.origin(&self.fragment).unwrap_or_default();
            Err(unsupported(&origin.location(), "its translator gave up").into())
        })
    }

    /// The paths of the shader's files and of all that they include, as far as they can be read.
    pub fn files(&self, layers: &Layers) -> BTreeSet<String> {
        let mut paster = tokens::Paster::new(layers, self.folder);
        for path in [&self.fragment].into_iter().chain(self.vertex(layers)) {
            // A mistake only ends the list.
            let _ = paster.open(path);
        }
        paster.files
    }

    /// A finding for each plain uniform that the fragment shader reads, and that neither it nor the game gives a value.
    pub fn unset_uniforms(&self, layers: &Layers) -> Vec<Diagnostic> {
        let source = tokens::read(layers, &self.fragment);
        let Ok(outline) = source.and_then(|it| self.outline(layers, it, ShaderStage::Fragment)) else {
            return Vec::new();
        };
        let set = Vec::from_iter(inputs::uniforms(self.draws).iter().map(|(kind, name, _)| format!("`{kind} {name}`")));
        let read = outline.tied_by(Tie::Uniform).filter(|it| !it.has_value && outline.uses(it));
        let judge = |Variable { kind, name, .. }: &Variable| {
            let declared = format!("`{kind} {}`", name.text);
            let is_unset = !set.contains(&declared) && kind != "sampler2D" && !kind.ends_with("[]");
            let finding =
                Diagnostic::new(Code::UnsetUniform, &name.at, format!("the game gives this shader no {declared}"));
            is_unset.then(|| finding.help(format!("it gives {}", set.join(", "))))
        };
        read.filter_map(judge).collect()
    }

    fn outline(&self, layers: &Layers, source: Arc<Source>, stage: ShaderStage) -> Result<Outline, Failure> {
        let lines = tokens::Paster::new(layers, self.folder).paste(&source)?;
        Outline::of(macros::preprocess(lines, stage)?, self.pattern.as_deref(), source.at(0..0))
    }

    fn link(&self, layers: &Layers) -> Result<Program, Failure> {
        let outline = |source, stage| self.outline(layers, source, stage);
        let fragment = outline(tokens::read(layers, &self.fragment)?, ShaderStage::Fragment)?;
        let own_vertex = self.vertex(layers).map(|path| tokens::read(layers, path)).transpose()?;
        let is_own = own_vertex.is_some();
        let vertex = outline(own_vertex.unwrap_or_else(|| self.stand_in_vertex()), ShaderStage::Vertex)?;
        let passed = stage::passed_between(&vertex, &fragment, is_own)?;
        let (fragment, cost) = Stage::fragment(self, &fragment, &passed)?.translate()?;
        let (vertex, _) = Stage::vertex(self, &vertex, &passed).translate()?;
        Ok(Program { vertex, fragment, cost })
    }
}

/// A mistake for which the game's driver refuses the shader too.
fn mistake(at: &Location, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadShader, at, message)
}

/// Something that Shakedown cannot run, and that a driver might.
fn unsupported(at: &Location, why: &str) -> Diagnostic {
    Diagnostic::new(Code::UnrunShader, at, format!("this shader cannot be run here: {why}"))
}
