//! Why an artist's file cannot be used, and why a ship or its art was not made.

use crate::{data::art::ModelError, tools::prelude::*};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    /// Says which ship or file is in the way. Overwriting would get past it.
    #[error("{0}")]
    InTheWay(String),
    #[error("cannot use {}: {}", .0.shown(), .1)]
    Art(PathBuf, Box<ArtError>),
    #[error("give the ship a name, on one line")]
    BadName,
    #[error("there is already a ship named {}", quoted(.0))]
    NameTaken(String),
    #[error("a file that would be replaced is used by {0}, so choose another name")]
    ArtInUse(String),
    #[error("{} is not a folder", .0.shown())]
    NotAFolder(PathBuf),
    #[error("the nose of a flat picture points up, down, left or right")]
    NoseOutOfPicture,
    #[error(
        "{}×{} frames of {size} px make a sheet {side} px across, and the limit is {}",
        .grid.columns, .grid.rows, limits::IMAGE_SIDE
    )]
    SheetTooLarge { grid: Grid, size: u32, side: u64 },
    #[error("nothing of {} can be seen at {size} px", .file.shown())]
    Invisible { file: PathBuf, size: u32 },
    #[error("cannot write `{0}`: {1}")]
    Encoding(String, io::Error),
    #[error("{} is {why}, so name a plugin for the new files with `--into`", quoted(.ship))]
    NoPlugin { ship: String, why: String },
    #[error("what {} was made from is not known, so give it with `--art`", quoted(.0))]
    NoRecipe(String),
    #[error("{} is a model, so a picture cannot replace its art", quoted(.0))]
    PictureForModel(String),
    #[error("{} is a model, from which the game draws its portrait", quoted(.0))]
    PortraitOfModel(String),
    #[error("the polygon of {} is named as `{path}`, where no polygon belongs", quoted(.ship))]
    MisplacedPolygon { ship: String, path: String },
    #[error("{} reads no polygons for this ship, and goes by its pixels", .0.game())]
    NoPolygons(Era),
    /// Says which of the ship's present art is missing.
    #[error("{0}")]
    MissingArt(String),
    #[error(transparent)]
    Unreadable(#[from] Diagnostic),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What is wrong with an artist's file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ArtError {
    /// The file reads, but does not hold a ship in a form that can be used.
    #[error("{0}")]
    Unsuitable(&'static str),
    #[error("the ship on it is only {0}×{1} pixels")]
    TooSmall(u32, u32),
    #[error("its buffers and images come to more than {} MB", limits::BINARY_BYTES >> 20)]
    TooLarge,
    #[error("its textures have more than {} million pixels in all; make them smaller", limits::MODEL_TEXELS / 1_000_000)]
    TooManyTexels,
    #[error("it has {} frames, and the limit is {}", .0, limits::FRAMES)]
    TooManyFrames(u32),
    #[error("a grid of {}×{} cuts through its ships, or leaves frames empty", .0.columns, .0.rows)]
    WrongGrid(Grid),
    #[error("its buffer {} lies outside the model's folder", quoted(.0))]
    BufferOutside(String),
    #[error("its meshes are packed with {}; export it again with Compression off", quoted(.0))]
    Compressed(String),
    #[error("there is no {} beside the model", quoted(.0))]
    MissingFile(String),
    /// A fault in one of its parts, such as a texture.
    #[error("{0}: {1}")]
    In(String, Box<Self>),
    #[error("{}", .0.message)]
    Undecodable(#[from] Diagnostic),
    #[error("it is not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ArtError {
    pub(super) fn within(self, part: String) -> Self {
        Self::In(part, Box::new(self))
    }
}
