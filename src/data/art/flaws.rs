//! Finds mistakes in a model that Shakedown can draw anyway, but that make the game misread it.

use gltf::{Gltf, Node, Primitive, Semantic, json::Extras, material::AlphaMode, mesh::Mode};
use serde_json::Value;

use super::Material;
use crate::{
    base::prelude::*,
    data::naev::{Era, Rules},
};

/// The glTF custom properties that make a node a marker for a weapon mount or a trail.
pub(crate) const MOUNT: &str = "NAEV_weapon_mount";
pub(crate) const TRAIL: &str = "NAEV_trail_generator";

/// One mistake in a model. Names of nodes, meshes and materials are already quoted for a message.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    MaskedMaterial(String),
    /// A material with an emissive colour and no texture for it.
    DarkGlow(String),
    /// A material whose colour is ignored, because it has a texture.
    IgnoredColour(String),
    /// A material, and its index, that is metal all over unless a texture says otherwise.
    BareMetal(String, usize),
    NoMaterial(String),
    NoNormals(String),
    ZeroScale(String),
    Unindexed(String),
    /// No scene is called `body`, so the game takes the first for the hull, and the first has this name.
    WrongFirstScene(String),
    UnreadMarker {
        node: String,
        property: &'static str,
        value: String,
        wanted: &'static str,
    },
    MisspeltMarker {
        node: String,
        written: String,
        property: &'static str,
    },
    MarkerOnMesh(String),
}

impl Flaw {
    pub fn loses_a_marker(&self) -> bool {
        matches!(self, Self::UnreadMarker { .. } | Self::MisspeltMarker { .. } | Self::MarkerOnMesh(_))
    }

    pub(super) fn all_in(gltf: &Gltf, rules: &Rules) -> Vec<Self> {
        let era = rules.era;
        let mut flaws: Vec<Self> = gltf.nodes().flat_map(|node| of_markers(&node, era)).take(limits::SLOTS).collect();
        let is_marked = |extras: Value| [MOUNT, TRAIL].iter().any(|property| extras.get(property).is_some());
        let marked = gltf.meshes().find(|mesh| is_marked(properties(mesh.extras())));
        flaws.extend(marked.map(|mesh| Self::MarkerOnMesh(label(mesh.name(), mesh.index()))));
        if gltf.scenes().len() > 1 && gltf.scenes().all(|scene| scene.name() != Some("body")) {
            let first = gltf.scenes().next().and_then(|scene| scene.name().map(str::to_owned));
            flaws.extend(first.filter(|name| name == "engine" || name == "meta").map(Self::WrongFirstScene));
        }
        flaws.extend(of_surfaces(gltf, rules));
        if era >= Era::V0_13 {
            let masked = gltf.materials().enumerate().filter(|(_, material)| material.alpha_mode() == AlphaMode::Mask);
            let masked = masked.map(|(index, material)| Self::MaskedMaterial(label(material.name(), index)));
            flaws.extend(masked.take(limits::SLOTS));
            let name = |node: Node| label(node.name(), node.index());
            let is_flat = |node: &Node| {
                node.mesh().is_some() && glam::Mat4::from_cols_array_2d(&node.transform().matrix()).determinant() == 0.0
            };
            flaws.extend(gltf.nodes().find(is_flat).map(name).map(Self::ZeroScale));
            let is_unindexed =
                |node: &Node| node.mesh().is_some_and(|mesh| mesh.primitives().any(|part| part.indices().is_none()));
            flaws.extend(gltf.nodes().find(is_unindexed).map(name).map(Self::Unindexed));
        }
        flaws
    }
}

/// What the game will draw black, unlit or in another colour.
fn of_surfaces(gltf: &Gltf, rules: &Rules) -> Vec<Flaw> {
    let first_with = |is_so: fn(&Primitive) -> bool| {
        let is_drawn_so = |part: Primitive| part.mode() == Mode::Triangles && is_so(&part);
        let node = gltf.nodes().find(|node| node.mesh().is_some_and(|mesh| mesh.primitives().any(is_drawn_so)))?;
        Some(label(node.name(), node.index()))
    };
    let bare = first_with(|part| part.material().index().is_none()).filter(|_| rules.unset_is_black);
    let flat = first_with(|part| part.get(&Semantic::Normals).is_none());
    let parts = gltf.meshes().flat_map(|mesh| mesh.primitives());
    let used = BTreeMap::from_iter(parts.filter_map(|part| Some((part.material().index()?, part.material()))));
    let judge = |(index, material): (usize, gltf::Material)| {
        let (name, pbr) = (label(material.name(), index), material.pbr_metallic_roughness());
        let is_tinted = pbr.base_color_texture().is_some() && pbr.base_color_factor().iter().any(|part| *part < 0.99);
        if rules.unset_is_black && material.emissive_texture().is_none() && material.emissive_factor() != [0.0; 3] {
            return Some(Flaw::DarkGlow(name));
        }
        let is_metal = pbr.metallic_factor() >= Material::BARE_METAL;
        if rules.texture_replaces_colour && is_tinted {
            return Some(Flaw::IgnoredColour(name));
        }
        let is_painted = pbr.base_color_factor()[..3].iter().any(|part| *part > 0.0);
        (is_metal && is_painted && material.emissive_factor() == [0.0; 3]).then_some(Flaw::BareMetal(name, index))
    };
    let of_materials = used.into_iter().filter_map(judge).take(limits::SLOTS);
    bare.map(Flaw::NoMaterial).into_iter().chain(flat.map(Flaw::NoNormals)).chain(of_materials).collect()
}

/// The custom properties of a node or a mesh.
pub(super) fn properties(extras: &Extras) -> Value {
    extras.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}

/// The index that a mount marker's property gives, unless the game of `era` would drop the marker.
pub(super) fn mount_number(value: &Value, era: Era) -> Option<i64> {
    if era >= Era::V0_13 {
        value.as_i64().or_else(|| value.as_str()?.parse().ok()).filter(|number| *number >= 0)
    } else {
        value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).map(|number| number as i64)
    }
}

/// Counts the nodes with no mesh, camera, children or properties. A marker looks like that when an export has left out
/// custom properties.
pub(super) fn empty_nodes(gltf: &Gltf) -> usize {
    let is_empty = |node: &Node| {
        node.mesh().is_none() && node.camera().is_none() && node.children().len() == 0 && node.extras().is_none()
    };
    gltf.nodes().filter(is_empty).count()
}

/// The marker properties on `node` that are misspelt, or whose values the game cannot read.
fn of_markers(node: &Node, era: Era) -> Vec<Flaw> {
    let judge = |(key, value): (&String, &Value)| {
        let node = label(node.name(), node.index());
        let (property, wanted) = match key.as_str() {
            MOUNT if mount_number(value, era).is_none() => (MOUNT, "a whole number from 0"),
            TRAIL if !value.is_string() => (TRAIL, "text"),
            MOUNT | TRAIL => return None,
            _ => {
                let is_near = |property: &&str| {
                    property.eq_ignore_ascii_case(key.trim()) || did_you_mean(key, [*property]).is_some()
                };
                let property = [MOUNT, TRAIL].into_iter().find(is_near)?;
                return Some(Flaw::MisspeltMarker { node, written: quoted(key), property });
            }
        };
        Some(Flaw::UnreadMarker { node, property, value: quoted(&value.to_string()), wanted })
    };
    properties(node.extras()).as_object().into_iter().flatten().filter_map(judge).collect()
}

fn label(name: Option<&str>, index: usize) -> String {
    name.map_or_else(|| index.to_string(), quoted)
}
