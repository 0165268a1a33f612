//! The ways in which a stroke is filled.

use bevy::prelude::*;

/// How the shader fills a stroke, from the `uv` and `extra` of its vertices.
#[derive(Clone, PartialEq)]
pub(super) enum Brush {
    /// Solid where `uv` is zero, and fading to nothing where its length is 1.
    Soft,
    /// A trail. `uv` is the life left and the position across the ribbon. `extra` is the look and the pixels along it.
    Trail,
    /// A billow of fire. `extra.x` is its age from 0 to 1, and the red of its colour is its seed.
    Fire,
    /// A ripple over a shield, from where `uv.x` is 1. `extra.x` is its age, and its colour's alpha how far it gets.
    Shield,
    /// A pair of the data's own shaders, and their pictures. Its strokes are quads.
    Shader([Handle<Shader>; 2], [Option<Handle<Image>>; 3]),
    /// A picture, times a colour that is the same at each corner of a triangle.
    Picture(Handle<Image>),
    /// The first picture, faded into the second by `extra.x`.
    CrossFade(Handle<Image>, Handle<Image>),
    /// Like `CrossFade`, for a picture so magnified that its pixels should show as squares.
    Pixels(Handle<Image>, Handle<Image>),
    /// A picture of egui's, times a colour in sRGB.
    Widget {
        picture: Handle<Image>,
        /// Whether it is the picture of egui's letters, which is white, so that only its alpha need be read.
        is_letters: bool,
    },
    /// One colour of egui's, in sRGB.
    Panel { is_opaque: bool },
}

/// The shaders of a brush. Each has a pipeline of its own, since a software adapter pays for every branch of a shader.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Filler {
    /// The part of `canvas.wgsl` that this flag turns on.
    Own(&'static str),
    Data([Handle<Shader>; 2]),
}

impl Brush {
    pub fn filler(&self) -> Filler {
        Filler::Own(match self {
            Self::Shader(stages, _) => return Filler::Data(stages.clone()),
            Self::Soft => "SOFT",
            Self::Trail => "TRAIL",
            Self::Fire => "FIRE",
            Self::Shield => "SHIELD",
            Self::Picture(_) => "PICTURE",
            Self::CrossFade(..) => "CROSS_FADE",
            Self::Pixels(..) => "PIXELS",
            Self::Widget { is_letters: true, .. } => "LETTERS",
            Self::Widget { .. } => "WIDGET",
            Self::Panel { .. } => "PANEL",
        })
    }

    /// The picture for each of the shader's three bindings.
    pub fn pictures(&self) -> [Option<&Handle<Image>>; 3] {
        match self {
            Self::Shader(_, pictures) => pictures.each_ref().map(Option::as_ref),
            Self::Picture(only) | Self::Widget { picture: only, .. } => [Some(only), None, None],
            Self::CrossFade(first, second) | Self::Pixels(first, second) => [Some(first), Some(second), None],
            Self::Soft | Self::Trail | Self::Fire | Self::Shield | Self::Panel { .. } => [None; 3],
        }
    }
}
