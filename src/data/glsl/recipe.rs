//! Finds the files that a shader's name stands for in each era.

use crate::data::{
    layers::EMBEDDED,
    naev::{Draws, ShaderName, Uniform},
    prelude::*,
};

/// All that decides what a program is, apart from the text of its files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub(super) draws: Draws,
    /// The folder that each `#include` starts from.
    pub folder: &'static str,
    pub fragment: String,
    /// The paths that are tried for the vertex shader, in order.
    vertices: Vec<String>,
    /// The subroutine to call, in a file that has several.
    pub(super) pattern: Option<String>,
    pub(super) uniforms: Vec<Uniform>,
    /// Whether the shader works with linear colours, and not with sRGB.
    pub(super) is_linear: bool,
}

impl Recipe {
    /// The built-in fleet's shaders stay where they are, whichever era its files are read by.
    pub fn of(shader: &ShaderName, catalogue: &Catalogue) -> Self {
        let origin = shader.name.at.origin();
        Self::in_era(shader, if origin.built_in { Era::BUILT_IN } else { catalogue.era_of(origin) })
    }

    pub(super) fn in_era(shader: &ShaderName, era: Era) -> Self {
        let (rules, name) = (era.rules(), shader.name.as_str());
        let (fragment, pattern, vertices): (String, _, &[&str]) = match shader.draws {
            Draws::Trail if !name.ends_with(".frag") && era.reads("trail/type") => {
                ("trail.frag".into(), Some(name), &["project_pos.vert"])
            }
            Draws::Trail => (name.into(), None, &["trail.vert", "project_pos.vert"]),
            Draws::Beam if rules.beams_have_files => {
                (format!("beam/{}.frag", name.trim_start_matches("beam_")), None, &["beam.vert"])
            }
            Draws::Beam => ("beam.frag".into(), Some(name), &["beam.vert", "project_pos.vert"]),
            Draws::PicturedBeam => ("beam.frag".into(), None, &["beam.vert"]),
            Draws::Bolt | Draws::Burst => (name.into(), None, &["project_pos.vert"]),
            Draws::Hull => (name.into(), None, &["effect.vert"]),
        };
        let path = |name: &str| layers::join(rules.shader_folder, name).unwrap_or_default();
        let named = shader.vertex.iter().map(|name| name.as_str());
        Self {
            draws: shader.draws,
            folder: rules.shader_folder,
            fragment: path(&fragment),
            vertices: named.chain(vertices.iter().copied()).map(path).collect(),
            pattern: pattern.map(str::to_owned),
            uniforms: shader.uniforms.clone(),
            is_linear: rules.linear_light,
        }
    }

    /// Whether the file at `path` may be a part of the program.
    pub fn may_read(&self, path: &str) -> bool {
        path.starts_with(self.folder) || path == self.fragment || self.vertices.iter().any(|vertex| vertex == path)
    }

    pub(super) fn vertex(&self, layers: &Layers) -> Option<&String> {
        self.vertices.iter().find(|path| layers.has(path))
    }

    /// What stands in for the game's vertex shaders, when a plugin is open without them.
    pub(super) fn stand_in_vertex(&self) -> Arc<Source> {
        const PATH: &str = "stand-ins/shaders/quad.vert";
        let text = EMBEDDED.get_file(PATH).and_then(|file| file.contents_utf8()).expect("the stand-in is built in");
        Source::new(Origin { display: PATH.to_owned(), built_in: true, ..Origin::default() }, text.to_owned())
    }
}
