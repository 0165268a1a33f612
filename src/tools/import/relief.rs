//! One picture from above, raised into a low relief so that it can be lit and tilted as a model is.

use glam::{Vec3, Vec4};
use image::{DynamicImage, RgbaImage, imageops};

use super::{
    ArtError::{self, Unsuitable},
    Nose,
    source::Content,
};
use crate::data::art::{Map, Material, Model, Part, Silhouette, Textures, face_normals, picture};

/// Cells of the relief along the picture's longer side.
const CELLS: u32 = 56;
/// The relief's greatest height, as a share of the distance from its thickest place to the edge.
const SLOPE: f32 = 0.4;
/// How far each channel may be from the backdrop's and still count as backdrop, out of 255.
const BACKDROP_TOLERANCE: u8 = 28;
/// The fewest pixels across that make a ship.
const SMALLEST: u32 = 4;

/// Checks that `image` shows a ship on a clear background. An opaque picture has its backdrop removed, if that is
/// plain.
pub(super) fn cut_out(mut image: RgbaImage, notes: &mut Vec<String>) -> Result<RgbaImage, ArtError> {
    if Silhouette::clear_share(&image) == 0.0 {
        if !remove_backdrop(&mut image) || Silhouette::clear_share(&image) == 1.0 {
            return Err(Unsuitable(
                "it has no transparent pixel, and no ship on a backdrop of one colour. \
                Save it with an alpha channel, and nothing behind the ship",
            ));
        }
        notes.push("it has no transparency, so the colour around its edge was taken for empty space".to_owned());
    }
    if Silhouette::clear_share(&image) == 1.0 {
        return Err(Unsuitable("it is transparent all over; export it again with the ship's layer shown"));
    }
    let (width, height) = picture::trimmed(&image).dimensions();
    if width.max(height) < SMALLEST {
        return Err(ArtError::TooSmall(width, height));
    }
    Ok(image)
}

/// Clears the pixels that match the top left one and connect to the border. Returns `false` and changes nothing if over
/// a tenth of the border has another colour.
fn remove_backdrop(image: &mut RgbaImage) -> bool {
    let (width, height) = image.dimensions();
    let backdrop = *image.get_pixel(0, 0);
    let is_backdrop = |image: &RgbaImage, (x, y): (u32, u32)| {
        let pixel = image.get_pixel(x, y);
        pixel[3] > 0 && (0..3).all(|channel| pixel[channel].abs_diff(backdrop[channel]) <= BACKDROP_TOLERANCE)
    };
    let across = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    let border: Vec<(u32, u32)> = across.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)])).collect();
    let mut waiting: Vec<(u32, u32)> = border.iter().copied().filter(|place| is_backdrop(image, *place)).collect();
    if 10 * waiting.len() < 9 * border.len() {
        return false;
    }
    // The pixels that touch the backdrop are mixed with it, and would leave a fringe.
    let mut fringe = Vec::new();
    while let Some((x, y)) = waiting.pop() {
        let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1), (x, y)];
        for (x, y) in around.into_iter().filter(|(x, y)| *x < width && *y < height) {
            if is_backdrop(image, (x, y)) {
                image.get_pixel_mut(x, y)[3] = 0;
                waiting.push((x, y));
            } else if image.get_pixel(x, y)[3] > 0 {
                fringe.push((x, y));
            }
        }
    }
    fringe.into_iter().for_each(|(x, y)| image.get_pixel_mut(x, y)[3] = 0);
    true
}

/// Builds the relief, with x down the picture and y to its right, and guesses which way the nose points.
pub(super) fn raise(image: &RgbaImage) -> (Content, Nose) {
    let ship = picture::trimmed(image);
    // A clear margin keeps one side of the texture from wrapping round to the other.
    let longer = ship.width().max(ship.height());
    let side = longer + 2 * (longer / 16 + 1);
    let square = DynamicImage::from(picture::centred(&ship, side));
    let cells = square.resize_exact(CELLS, CELLS, imageops::Triangle).into_rgba8();

    let corners = CELLS + 1;
    let heights = heights(&cells);
    let grid = || (0..corners).flat_map(|row| (0..corners).map(move |column| (row, column)));
    let place = |((row, column), height): ((u32, u32), f32)| Vec3::new(row as f32, column as f32, height);
    let positions: Vec<Vec3> = grid().zip(heights).map(place).collect();
    let square_at = |(column, row, _): (u32, u32, _)| {
        let first = row * corners + column;
        [first, first + corners, first + 1, first + 1, first + corners, first + corners + 1]
    };
    let indices: Vec<u32> = cells.enumerate_pixels().filter(|(.., cell)| cell[3] > 0).flat_map(square_at).collect();
    let part = Part {
        normals: face_normals(&positions, &indices),
        uvs: [grid().map(|(row, column)| [column, row].map(|at| at as f32 / CELLS as f32)).collect(), Vec::new()],
        material: Material {
            colour: Vec4::ONE,
            is_prelit: true,
            blended: true,
            textures: [Some(Map::default()), None, None, None, None],
            ..Material::default()
        },
        positions,
        indices,
    };
    let paints = Textures::of([&part], |_| Some(square.to_rgba8()));
    let model = Model { hull: vec![part], ..Model::default() };
    (Content::Solid { model, paints, materials: None }, likely_nose(&cells))
}

/// The height at each corner of the cells, row by row. The ship is inflated like a membrane pinned at its outline, so a
/// fuselage stands higher than a wing.
fn heights(cells: &RgbaImage) -> Vec<f32> {
    const ROUNDS: usize = 150;
    let corners = CELLS as usize + 1;
    let is_inside = |index: &usize| {
        let (x, y) = ((index % corners) as u32, (index / corners) as u32);
        let around = [(x, y), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1)), (x.wrapping_sub(1), y.wrapping_sub(1))];
        around.iter().all(|&(x, y)| cells.get_pixel_checked(x, y).is_some_and(|cell| cell[3] > 127))
    };
    let inside: Vec<usize> = (0..corners * corners).filter(is_inside).collect();
    let mut bulge = vec![0.0_f32; corners * corners];
    for &at in inside.iter().cycle().take(ROUNDS * inside.len()) {
        bulge[at] = (bulge[at - 1] + bulge[at + 1] + bulge[at - corners] + bulge[at + corners] + 2.0) / 4.0;
    }
    // Across a long strip, the bulge in the middle is the square of the distance to its edge.
    let thickest = bulge.iter().copied().fold(1.0, f32::max).sqrt();
    bulge.into_iter().map(|bulge| SLOPE * bulge / thickest).collect()
}

/// Guesses the nose from the axis of symmetry. Most ships are drawn facing up or to the right.
fn likely_nose(cells: &RgbaImage) -> Nose {
    let difference = |mirrored: RgbaImage| -> u32 {
        cells.pixels().zip(mirrored.pixels()).map(|(a, b)| u32::from(a[3].abs_diff(b[3]))).sum()
    };
    let is_upright = difference(imageops::flip_horizontal(cells)) <= difference(imageops::flip_vertical(cells));
    if is_upright { Nose::Up } else { Nose::Right }
}
