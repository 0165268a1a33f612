//! Reads and writes the game's collision files, which hold one polygon for each heading.

use glam::DVec2;
use rayon::prelude::*;

use super::Silhouette;
use crate::{
    base::xml::{Node, Reader},
    data::prelude::*,
};

/// One polygon for each heading, and at least one. Corners are in pixels from the ship's centre, with y up.
#[derive(Debug)]
pub(crate) struct Polygons(pub Vec<At<Vec<DVec2>>>);

impl Polygons {
    pub fn load(layers: &Layers, path: &str) -> Result<Self, Diagnostic> {
        let (origin, bytes) = layers.read(path, limits::TEXT_BYTES)?;
        let document = Document::from_bytes(origin, &bytes)?;
        let reader = Reader::new(&document);
        let polygons = reader.root().children().filter(|node| node.element.is("polygon"));
        let outlines: Vec<_> = polygons.map(outline).collect::<Result<_, _>>()?;
        if outlines.is_empty() {
            return Err(Diagnostic::new(Code::Collision, &reader.root().at_name(), "this file holds no polygon"));
        }
        Ok(Self(outlines))
    }

    /// The XML of a collision file with a polygon traced around each frame of `silhouette`.
    pub fn traced(silhouette: &Silhouette) -> String {
        let polygon = |frame| {
            // Some versions of the game read past the end of an empty list, so an empty frame gets a tiny diamond.
            let dot = || vec![DVec2::X, DVec2::NEG_Y, DVec2::NEG_X, DVec2::Y];
            let corners = Some(silhouette.outline(frame)).filter(|corners| !corners.is_empty()).unwrap_or_else(dot);
            // The corners are reversed to run anticlockwise, as those in the game's own files do.
            let [x, y] = [0, 1]
                .map(|axis| corners.iter().rev().map(|corner| rounded(corner[axis], 1)).collect::<Vec<_>>().join(","));
            format!(" <polygon num=\"{}\">\n  <x>{x}</x>\n  <y>{y}</y>\n </polygon>\n", corners.len())
        };
        let frames = silhouette.frames();
        let polygons: String = (0..frames).into_par_iter().map(polygon).collect();
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<polygons num=\"{frames}\">\n{polygons}</polygons>\n")
    }

    pub fn frames(&self) -> u32 {
        self.0.len() as u32
    }

    /// Tests `place` by the even-odd rule: a ray from inside crosses an odd number of edges.
    pub fn contains(&self, frame: u32, place: DVec2) -> bool {
        let corners = &self.0[frame as usize].value;
        let crosses = |a: &DVec2, b: &DVec2| {
            (a.y > place.y) != (b.y > place.y) && place.x < a.x + (b.x - a.x) * (place.y - a.y) / (b.y - a.y)
        };
        let last_edge = corners.last().is_some_and(|last| crosses(last, &corners[0]));
        corners.array_windows().fold(last_edge, |is_inside, [a, b]| is_inside != crosses(a, b))
    }
}

fn outline(polygon: Node) -> Result<At<Vec<DVec2>>, Diagnostic> {
    let axis = |name| -> Result<Vec<f64>, Diagnostic> {
        let Some(list) = polygon.child(name) else { return Ok(Vec::new()) };
        let number = |text: &str| {
            let bad = || Diagnostic::new(Code::BadNumber, &list.at_name(), format!("{} is not a number", quoted(text)));
            text.parse().ok().filter(|number: &f64| number.abs() <= limits::NUMBER).ok_or_else(bad)
        };
        list.element.text.split(',').map(str::trim).filter(|text| !text.is_empty()).map(number).collect()
    };
    let (x, y) = (axis("x")?, axis("y")?);
    if x.len() != y.len() {
        let message = format!("this polygon has {} values of `x` and {} of `y`", x.len(), y.len());
        return Err(Diagnostic::new(Code::Collision, &polygon.at_name(), message).help("give each corner one of each"));
    }
    let corners = x.into_iter().zip(y).map(DVec2::from).collect();
    Ok(At { value: corners, at: polygon.at_name() })
}
