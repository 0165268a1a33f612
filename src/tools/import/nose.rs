//! Which way a ship points in an artist's file.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Mat3;
use serde::{Deserialize, Serialize};

/// The direction of the nose on a picture, in a sheet's first frame, or in Blender's top view. Blender's axes are
/// aliases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Nose {
    /// Or +y, in Blender
    #[value(alias = "+y", alias = "y")]
    Up,
    /// Or -y, as the game's own models point
    #[value(alias = "-y")]
    Down,
    /// Or -x
    #[value(alias = "-x")]
    Left,
    /// Or +x
    #[value(alias = "+x", alias = "x")]
    Right,
    /// A model that stands on its tail
    #[value(name = "+z", alias = "z")]
    Skyward,
    /// A model that stands on its nose
    #[value(name = "-z")]
    Groundward,
}

impl Nose {
    /// The rotation that points the nose along +x. Before it, x runs down the picture and y to its right.
    pub(super) fn turn(self) -> Mat3 {
        match self {
            Self::Down => Mat3::IDENTITY,
            Self::Up => Mat3::from_rotation_z(PI),
            Self::Right => Mat3::from_rotation_z(-FRAC_PI_2),
            Self::Left => Mat3::from_rotation_z(FRAC_PI_2),
            Self::Skyward => Mat3::from_rotation_y(FRAC_PI_2),
            Self::Groundward => Mat3::from_rotation_y(-FRAC_PI_2),
        }
    }

    /// Quarter turns anticlockwise from the right, unless it points out of the picture.
    pub fn quarters(self) -> Option<usize> {
        [Self::Right, Self::Up, Self::Left, Self::Down].iter().position(|nose| *nose == self)
    }

    /// The direction as a word for a picture, or as Blender's axis for a model.
    pub fn label(self, is_of_model: bool) -> &'static str {
        let names = [["up", "+Y"], ["down", "-Y"], ["left", "-X"], ["right", "+X"], ["+Z"; 2], ["-Z"; 2]];
        names[self as usize][usize::from(is_of_model)]
    }
}
