//! Turns an artist's materials into ones that the game draws alike, and gathers the textures that they use.

use glam::{Affine2, Vec2, Vec4};
use image::{ImageFormat, RgbaImage};
use serde_json::{Map, Value, json};

use super::{
    holes::{Cover, Holes},
    index, item, numbers, picked,
};
use crate::{
    data::art::{Material, ModelError::Malformed},
    tools::{
        import::{ArtError, source::decode},
        prelude::*,
    },
};

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const TRANSMISSION: &str = "KHR_materials_transmission";
const UNLIT: &str = "KHR_materials_unlit";
const GLOW_STRENGTH: &str = "KHR_materials_emissive_strength";
/// The extensions of a material that are applied here, or that only tint its highlights.
const UNDERSTOOD: [&str; 6] =
    [SPECULAR_GLOSSINESS, TRANSMISSION, UNLIT, GLOW_STRENGTH, "KHR_materials_ior", "KHR_materials_specular"];
/// The opacity that clear glass is given, so that it still shows.
const GLASS: f32 = 0.25;
const REPEAT: u32 = 10497;

/// Reads the bytes of one of the artist's images.
pub(super) type ReadImage<'a> = &'a mut dyn FnMut(&Value) -> Result<Vec<u8>, ArtError>;

/// The materials that have been asked for so far, as the game should have them.
pub(super) struct Palette<'a> {
    json: &'a Value,
    read_image: ReadImage<'a>,
    materials: Vec<Value>,
    textures: Vec<Value>,
    samplers: Vec<Value>,
    /// The bytes and the extension of each image.
    pub images: Vec<(Vec<u8>, &'static str)>,
    /// By the index of the artist's material.
    paints: HashMap<usize, Arc<Paint>>,
    /// By the index of the artist's image, and the bits of the numbers of its [`Retouch`].
    pictures: HashMap<(Option<usize>, Option<u32>, [u32; 4]), Arc<Picture>>,
    /// How many texels have been decoded.
    texels: u64,
    /// What is lost, with what to do about it.
    pub notes: BTreeSet<String>,
}

/// What one of the artist's materials has become.
pub(super) struct Paint {
    material: usize,
    pub is_invisible: bool,
    /// If its colour texture is clear in places, that texture and an opaque copy of the material.
    solid: Option<(Laid, usize)>,
    /// For each of its sets of texture coordinates, the artist's set and what is done to it. The colour goes by the
    /// first.
    pub mappings: Vec<(u64, Affine2)>,
}

impl Paint {
    /// The material for a triangle with these first texture coordinates.
    pub fn material_at(&self, corners: Option<[Vec2; 3]>) -> usize {
        let solid = self.solid.as_ref().filter(|_| corners.is_some_and(|it| self.cover_at(it) == Cover::Solid));
        solid.map_or(self.material, |(_, solid)| *solid)
    }

    pub fn has_holes(&self) -> bool {
        self.solid.is_some()
    }

    pub fn cover_at(&self, [a, b, c]: [Vec2; 3]) -> Cover {
        let Some((laid, _)) = &self.solid else { return Cover::Clear };
        let tile = if laid.repeats { a.min(b).min(c).floor() } else { Vec2::ZERO };
        let beyond = if laid.repeats { Cover::Mixed } else { Cover::Clear };
        laid.picture.holes.cover_at([a - tile, b - tile, c - tile]).unwrap_or(beyond)
    }
}

/// A picture as a texture lays it.
struct Laid {
    picture: Arc<Picture>,
    repeats: bool,
}

/// What is worked into a colour texture, because the game would not apply it.
#[derive(Clone, Copy)]
struct Retouch {
    /// The alpha from which a texel is made quite opaque, and below which it is made quite clear.
    cutoff: Option<f32>,
    /// The linear colour that each texel is then multiplied by.
    tint: Vec4,
}

impl Retouch {
    const NONE: Self = Self { cutoff: None, tint: Vec4::ONE };

    /// Returns whether that changes `image`.
    fn apply(self, image: &mut RgbaImage) -> bool {
        let factors = self.tint.truncate().powf(picture::GAMMA.recip()).extend(self.tint.w);
        let mut is_changed = false;
        for texel in image.pixels_mut().filter(|_| self.cutoff.is_some() || self.tint != Vec4::ONE) {
            let levels = Vec4::from(texel.0.map(f32::from));
            let alpha = self.cutoff.map_or(levels.w, |cutoff| 255.0 * f32::from(levels.w >= 255.0 * cutoff));
            let new = (levels.with_w(alpha) * factors + 0.5).to_array().map(|level| level as u8);
            is_changed |= std::mem::replace(&mut texel.0, new) != new;
        }
        is_changed
    }
}

struct Picture {
    index: usize,
    holes: Holes,
    /// The mean of its blue, from 0 to 1.
    metal: f32,
}

impl<'a> Palette<'a> {
    pub fn new(json: &'a Value, read_image: ReadImage<'a>) -> Self {
        let (materials, textures, samplers, images, paints, pictures, texels, notes) = Default::default();
        Self { json, read_image, materials, textures, samplers, images, paints, pictures, texels, notes }
    }

    pub fn note(&mut self, note: &str) {
        self.notes.insert(note.to_owned());
    }

    /// A glTF with only the materials and all that they name. Each image's URI is its index.
    pub fn lists(&self) -> Value {
        let images = Value::from_iter((0..self.images.len()).map(|index| json!({ "uri": index.to_string() })));
        let is_strong = self.materials.iter().any(|material| material.get("extensions").is_some());
        json!({
            "extensionsUsed": Vec::from_iter(is_strong.then_some(GLOW_STRENGTH)),
            "materials": self.materials, "textures": self.textures, "samplers": self.samplers, "images": images,
        })
    }

    /// What the material that `reference` names has become, if it names one.
    pub fn paint(&mut self, reference: &Value) -> Result<Option<Arc<Paint>>, ArtError> {
        let Some(number) = index(reference) else { return Ok(None) };
        if !self.paints.contains_key(&number) {
            let original = self.json["materials"].get(number).ok_or(Malformed("its material does not exist"))?;
            let paint = self.convert(original)?;
            self.paints.insert(number, Arc::new(paint));
        }
        Ok(self.paints.get(&number).cloned())
    }

    fn convert(&mut self, original: &Value) -> Result<Paint, ArtError> {
        let mut material = self.in_core_terms(original);
        let mut colour = numbers(&material["pbrMetallicRoughness"]["baseColorFactor"], Vec4::ONE);
        // The alpha of a texel, or without a texture 1, from which the surface is solid. A blended one has none.
        let cutoff = match original["alphaMode"].as_str() {
            Some("BLEND") => None,
            Some("MASK") => Some(numbers(&original["alphaCutoff"], 0.5) / colour.w.max(1e-9)),
            _ => Some(0.0),
        };
        colour.w = cutoff.map_or(colour.w, |_| 1.0) * self.opacity_of_glass(&original["extensions"][TRANSMISSION]);
        let is_opaque = cutoff == Some(0.0) && colour.w >= 1.0;
        // Naev 0.12 ignores the colour of a material that has a texture. A tinted copy is made while there is room.
        let tint = if self.texels < limits::MODEL_TEXELS / 2 { colour } else { Vec4::ONE };
        let retouch = Retouch { cutoff: cutoff.filter(|_| !is_opaque), tint };

        let (mut mappings, mut painted) = (Vec::new(), None);
        let mut metal = numbers(&material["pbrMetallicRoughness"]["metallicFactor"], 1.0);
        for place in [
            "/pbrMetallicRoughness/baseColorTexture",
            "/emissiveTexture",
            "/normalTexture",
            "/pbrMetallicRoughness/metallicRoughnessTexture",
            "/occlusionTexture",
        ] {
            let Some(info) = material.pointer_mut(place).filter(|info| !info.is_null()) else { continue };
            let is_colour = place.ends_with("baseColorTexture");
            if place == "/normalTexture"
                && numbers(&info["extensions"]["KHR_texture_transform"]["rotation"], 0.0) != 0.0
            {
                self.note(
                    "a normal map is turned, so its bumps may be lit from the wrong side; turn the UV map instead",
                );
            }
            let laid = self.lay(info, &mut mappings, if is_colour { retouch } else { Retouch::NONE })?;
            metal *= if place.ends_with("metallicRoughnessTexture") { laid.picture.metal } else { 1.0 };
            painted = painted.or(is_colour.then_some(laid));
        }
        if metal >= Material::BARE_METAL && original["extensions"].get(UNLIT).is_none() {
            material["pbrMetallicRoughness"]["metallicFactor"] = json!(0.5);
            self.note("bare metal is nearly black in the game, so its Metallic is lowered to 0.5");
        }
        let is_invisible = colour.w <= 0.0 || cutoff.is_some_and(|cutoff| cutoff > 1.0);
        let left = if painted.is_some() && tint == colour { Vec4::ONE } else { colour };
        material["pbrMetallicRoughness"]["baseColorFactor"] = json!(left);

        let holed = painted.filter(|laid| !is_opaque && laid.picture.holes.are_any());
        let mut add = |mode: &str| {
            material["alphaMode"] = mode.into();
            self.materials.push(material.clone());
            self.materials.len() - 1
        };
        let own = add(if colour.w < 1.0 || holed.is_some() { "BLEND" } else { "OPAQUE" });
        let solid = holed.filter(|_| colour.w >= 1.0).map(|laid| (laid, add("OPAQUE")));
        Ok(Paint { material: own, is_invisible, solid, mappings })
    }

    /// The opacity that stands for a material's `transmission`, since the game bends no light.
    fn opacity_of_glass(&mut self, transmission: &Value) -> f32 {
        let clarity = numbers(&transmission["transmissionFactor"], 0.0_f32).clamp(0.0, 1.0);
        if clarity > 0.0 && transmission.get("transmissionTexture").is_some() {
            self.note("its glass is left solid, since a texture shapes it; join that texture to Alpha instead");
            return 1.0;
        } else if clarity > 0.0 {
            self.note(
                "its glass is blended, since the game bends no light; set Alpha, and not Transmission, to say how",
            );
        }
        1.0 - clarity * (1.0 - GLASS)
    }

    /// `original` with its extensions said in the terms of core glTF, as far as they can be.
    fn in_core_terms(&mut self, original: &Value) -> Value {
        let keys = ["name", "extras", "doubleSided", "emissiveFactor", "emissiveTexture"];
        let mut material = picked(original, &[&keys[..], &["normalTexture", "occlusionTexture"]].concat());
        let keys =
            ["baseColorFactor", "baseColorTexture", "metallicFactor", "roughnessFactor", "metallicRoughnessTexture"];
        let (mut pbr, extensions) = (picked(&original["pbrMetallicRoughness"], &keys), &original["extensions"]);

        if let Some(old) = extensions.get(SPECULAR_GLOSSINESS) {
            let (colour, gloss) = (numbers(&old["diffuseFactor"], Vec4::ONE), numbers(&old["glossinessFactor"], 1.0));
            pbr = json!({ "baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": 1.0 - gloss });
            old.get("diffuseTexture").into_iter().for_each(|texture| pbr["baseColorTexture"] = texture.clone());
            self.note("its specular colours are left out; make its materials of metal and roughness");
        }
        let colour = numbers(&pbr["baseColorFactor"], Vec4::ONE);
        if extensions.get(UNLIT).is_some() {
            material["emissiveFactor"] = json!(colour.truncate());
            pbr.get("baseColorTexture").into_iter().for_each(|texture| material["emissiveTexture"] = texture.clone());
            pbr["baseColorFactor"] = json!([0.0, 0.0, 0.0, colour.w]);
        }
        if let Some(strength) = extensions.get(GLOW_STRENGTH) {
            material["extensions"] = json!({ GLOW_STRENGTH: strength });
        }
        for name in
            extensions.as_object().into_iter().flat_map(Map::keys).filter(|it| !UNDERSTOOD.contains(&it.as_str()))
        {
            self.note(&format!("its {} is left out; bake what it shows to the base colour", quoted(name)));
        }
        material["pbrMetallicRoughness"] = pbr;
        material
    }

    /// Points `info` at a plain texture, and at one of `mappings`, to which it may add.
    fn lay(
        &mut self,
        info: &mut Value,
        mappings: &mut Vec<(u64, Affine2)>,
        retouch: Retouch,
    ) -> Result<Laid, ArtError> {
        let moved = &info["extensions"]["KHR_texture_transform"];
        let (scale, offset) = (numbers(&moved["scale"], Vec2::ONE), numbers(&moved["offset"], Vec2::ZERO));
        // The angle is anticlockwise as the texture is seen, and its second coordinate runs down.
        let transform = Affine2::from_scale_angle_translation(scale, -numbers(&moved["rotation"], 0.0), offset);
        let mapping = (moved["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0), transform);
        if !mappings.contains(&mapping) && mappings.len() < 2 {
            mappings.push(mapping);
        }
        let set = mappings.iter().position(|known| *known == mapping).unwrap_or_else(|| {
            self.note("a material lays its textures in over two ways, and the game has only two; use fewer UV maps");
            0
        });

        let texture = item(self.json, "textures", &info["index"]);
        // An extension's image may be of a kind that cannot be read, so it is taken only if there is no other.
        let others = texture["extensions"].as_object().into_iter().flat_map(Map::values);
        let source = [texture].into_iter().chain(others).find_map(|holder| holder.get("source"));
        let picture = self.picture(source.unwrap_or(&Value::Null), retouch)?;
        // Naev 0.12 clamps a texture that has no sampler, where glTF repeats it.
        let given = item(self.json, "samplers", &texture["sampler"]);
        let usual = [("magFilter", 9729), ("minFilter", 9987), ("wrapS", REPEAT), ("wrapT", REPEAT)];
        let sampler = Value::from_iter(usual.map(|(key, usual)| (key, numbers(&given[key], usual))));
        let repeats = sampler["wrapS"] == REPEAT && sampler["wrapT"] == REPEAT;
        let texture = json!({ "source": picture.index, "sampler": place_in(&mut self.samplers, sampler) });

        *info = picked(info, &["scale", "strength"]);
        (info["index"], info["texCoord"]) = (place_in(&mut self.textures, texture).into(), set.into());
        Ok(Laid { picture, repeats })
    }

    /// The image that `reference` names, in a format that every era with models reads.
    fn picture(&mut self, reference: &Value, retouch: Retouch) -> Result<Arc<Picture>, ArtError> {
        let key = (index(reference), retouch.cutoff.map(f32::to_bits), retouch.tint.to_array().map(f32::to_bits));
        if let Some(known) = self.pictures.get(&key) {
            return Ok(known.clone());
        }
        let original = item(self.json, "images", reference);
        let name = original["name"].as_str().map_or(reference.to_string(), quoted);
        let read = (self.read_image)(original).and_then(|bytes| Ok((decode(&bytes)?, bytes)));
        let (mut image, bytes) = read.map_err(|cause| cause.within(format!("its texture {name}")))?;
        self.texels += image.pixels().len() as u64;
        if self.texels > limits::MODEL_TEXELS {
            return Err(ArtError::TooManyTexels);
        }
        let is_changed = retouch.apply(&mut image);
        let picture =
            Arc::new(Picture { index: self.images.len(), holes: Holes::of(&image), metal: Material::metal_in(&image) });
        self.images.push(match image::guess_format(&bytes).ok().filter(|_| !is_changed) {
            Some(ImageFormat::Png) => (bytes, "png"),
            Some(ImageFormat::Jpeg) => (bytes, "jpg"),
            Some(ImageFormat::WebP) => (bytes, "webp"),
            _ => (picture::encode(image, "png")?, "png"),
        });
        self.pictures.insert(key, picture.clone());
        Ok(picture)
    }
}

/// The index of `item` in `items`, to which it is added if it is new.
pub(super) fn place_in(items: &mut Vec<Value>, item: Value) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}
