//! Reads a ship's glTF model as the game does: a scene for the hull, one for the lit engines, and marker nodes.
//!
//! Geometry comes out flattened, in ship axes (x forward, y to port, z up) and with a radius of 1.

use glam::{Mat3, Mat4, Vec3, Vec4};
use gltf::{
    Accessor, Gltf, Node, Primitive, Semantic,
    accessor::{DataType, Dimensions},
    mesh::Mode,
};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use self::ModelError::Malformed;
use super::{Flaw, Material, Search, flaws};
use crate::data::prelude::*;

/// Advice on exporting a model that the game can read.
pub(crate) const EXPORT_ADVICE: &str =
    "export it as \"glTF Separate\", which writes a `.gltf`, a `.bin` and the textures";

/// Why a model cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ModelError {
    #[error("it embeds a buffer or an image, and the game reads only separate files")]
    Embeds,
    #[error("it needs {0}, which the game does not read")]
    Compressed(String),
    #[error("it has more than {} vertices or triangles", limits::MODEL_VERTICES)]
    TooLarge,
    #[error("its nodes nest more than {} deep, or in a loop", limits::NESTING)]
    TooDeep,
    /// A flaw that the gltf crate lets through.
    #[error("{0}")]
    Malformed(&'static str),
    #[error("node {}: {}", quoted(.0), .1)]
    InNode(String, Box<Self>),
    #[error(transparent)]
    Gltf(#[from] gltf::Error),
    #[error(transparent)]
    Unreadable(#[from] Diagnostic),
}

#[derive(Debug, Default)]
pub(crate) struct Model {
    pub hull: Vec<Part>,
    /// The hull again, with its engines lit.
    pub engine: Vec<Part>,
    /// The positions of the weapon markers, sorted by their indices.
    pub mounts: Vec<Vec3>,
    /// The index that each of `mounts` is marked with.
    pub mount_numbers: Vec<i64>,
    /// The trail name and position of each trail marker.
    pub emitters: Vec<(String, Vec3)>,
    /// How many markers the game passes over, because they are on children of other nodes.
    pub ignored_markers: usize,
    /// How many nodes hold nothing at all, and so may be markers that lost their properties.
    pub empty_nodes: usize,
    pub flaws: Vec<Flaw>,
    /// The path of each buffer and image that the model names.
    pub files: Vec<String>,
    /// Files that the model names and no layer has. If a buffer is missing, there are markers but no parts.
    pub missing: Vec<Search>,
}

/// The triangles of one glTF primitive, which share a material.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Both sets of texture coordinates.
    pub uvs: [Vec<[f32; 2]>; 2],
    /// Triangles, anticlockwise from outside.
    pub indices: Vec<u32>,
    pub material: Material,
}

impl Part {
    /// The part with flat faces, as glTF asks of one that has no normals.
    fn faceted(self) -> Self {
        let uvs = self.uvs.each_ref().map(|uvs| self.indices.iter().map(|corner| uvs[*corner as usize]).collect());
        let (positions, indices) =
            (Vec::from_iter(self.triangles().flatten()), Vec::from_iter(0..self.indices.len() as u32));
        Self { normals: face_normals(&positions, &indices), positions, uvs, indices, material: self.material }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices.as_chunks().0.iter().map(|corners| corners.map(|corner| self.positions[corner as usize]))
    }
}

impl Model {
    /// glTF has the nose along +Z, port along +X and up along +Y.
    pub const TO_SHIP_AXES: Mat4 = Mat4::from_cols(Vec4::Y, Vec4::Z, Vec4::X, Vec4::W);

    pub fn load(layers: &Layers, path: &str, era: Era) -> Result<Self, Diagnostic> {
        let (origin, bytes) = layers.read(path, limits::TEXT_BYTES)?;
        Self::parse(layers, origin, &bytes, era)
    }

    pub fn parse(layers: &Layers, origin: Origin, bytes: &[u8], era: Era) -> Result<Self, Diagnostic> {
        // A binary file is caught first, because the advice for bad text is to save as UTF-8, which would ruin it.
        if bytes.contains(&0) && encoding_rs::Encoding::for_bom(bytes).is_none() {
            let kind = if bytes.starts_with(b"glTF") { "binary glTF (`.glb`)" } else { "a binary file" };
            let message = format!("cannot use the model: it is {kind}, and the game reads only the text form");
            return Err(Diagnostic::new(Code::BadModel, &origin.location(), message).help(EXPORT_ADVICE));
        }
        let source = Source::decode(origin, bytes, encoding_rs::UTF_8)?;
        let json: Value = serde_json::from_str(&source.text).map_err(|error| {
            let line_start: usize =
                source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let offset = line_start + error.column().saturating_sub(1);
            let message = format!("the model is not valid JSON: {error}");
            Diagnostic::new(Code::BadModel, &source.at(offset..offset + 1), message)
        })?;
        let read = || {
            let gltf = validated(json)?;
            Flattener::in_layers(&gltf, layers, layers::parent(&source.origin.path), era.rules())?.run(&gltf)
        };
        read().map_err(|cause| {
            Diagnostic::new(Code::BadModel, &source.at(0..0), format!("cannot use the model: {cause}"))
                .help_if_any((matches!(cause, ModelError::Embeds)).then(|| EXPORT_ADVICE.to_owned()))
        })
    }

    /// Reads a model whose buffers are already in memory. Its textures keep their URIs as their paths.
    pub fn from_json(json: Value, buffers: Vec<Vec<u8>>, rules: Rules) -> Result<Self, ModelError> {
        let gltf = validated(json)?;
        let images = gltf.as_json().images.iter().map(|image| image.uri.clone()).collect();
        Flattener::new(rules, buffers.into_iter().map(Some).collect(), images, Self::default()).run(&gltf)
    }

    pub fn is_drawable(&self) -> bool {
        !self.hull.is_empty()
    }
}

/// The items of a JSON array. Any other value has none.
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Gives each texture a `source` of its own. Real models name it only in an extension such as `EXT_texture_webp`, which
/// the gltf crate rejects.
fn copy_texture_sources(json: &mut Value) {
    for texture in json.get_mut("textures").and_then(Value::as_array_mut).into_iter().flatten() {
        let extensions = texture["extensions"].as_object();
        if let Some(source) = extensions.and_then(|all| all.values().find_map(|one| one.get("source"))).cloned() {
            texture["source"] = source;
        }
    }
}

fn validated(mut json: Value) -> Result<Gltf, ModelError> {
    let root = json.as_object_mut().ok_or(Malformed("it is not a glTF object"))?;
    let required = root.remove("extensionsRequired").unwrap_or_default();
    let is_compression = |name: &&str| ["draco", "meshopt", "quantization"].iter().any(|kind| name.contains(kind));
    if let Some(name) = list(&required).iter().filter_map(Value::as_str).find(is_compression) {
        return Err(ModelError::Compressed(name.to_owned()));
    }
    copy_texture_sources(&mut json);
    // The gltf crate uses the index of a mesh's positions before it checks it, and would panic.
    let primitives = list(&json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"]));
    let mut positions = primitives.filter_map(|primitive| primitive["attributes"]["POSITION"].as_u64());
    if positions.any(|index| index >= list(&json["accessors"]).len() as u64) {
        return Err(Malformed("a mesh names positions that do not exist"));
    }
    Ok(Gltf::from_slice(json.to_string().as_bytes())?)
}

/// Walks a glTF's nodes, applying their transforms and collecting parts and markers into a [`Model`].
struct Flattener {
    rules: Rules,
    /// The index and position of each weapon marker.
    mounts: Vec<(i64, Vec3)>,
    /// The nodes whose markers have been seen. Several scenes may share one.
    marked: BTreeSet<usize>,
    buffers: Vec<Option<Vec<u8>>>,
    images: Vec<Option<String>>,
    model: Model,
    radius: f32,
    /// How many more vertices, triangles and nodes may be visited. A small file can reuse one mesh without end.
    budget: usize,
}

impl Flattener {
    fn new(rules: Rules, buffers: Vec<Option<Vec<u8>>>, images: Vec<Option<String>>, model: Model) -> Self {
        let budget = 2 * limits::MODEL_VERTICES;
        Self { rules, mounts: Vec::new(), marked: BTreeSet::new(), buffers, images, model, radius: 0.0, budget }
    }

    fn in_layers(gltf: &Gltf, layers: &Layers, folder: &str, rules: Rules) -> Result<Self, ModelError> {
        let mut missing = Vec::new();
        let mut files = Vec::new();
        let mut find = |uri: &Option<String>| {
            let uri = uri.as_deref().filter(|uri| !uri.starts_with("data:"));
            let uri = uri.ok_or(ModelError::Embeds)?;
            let path = if rules.decodes_uris { percent_decode_str(uri).decode_utf8_lossy() } else { uri.into() };
            let search = Search::image(folder, &path);
            let found = search.find(layers);
            missing.extend(found.is_none().then_some(search));
            files.extend(found.clone());
            Ok::<_, ModelError>(found)
        };
        let json = gltf.as_json();
        let mut room = limits::BINARY_BYTES;
        let mut buffers = Vec::new();
        for buffer in &json.buffers {
            let embedded = buffer.uri.as_deref().and_then(|uri| uri.strip_prefix("data:")?.split_once(";base64,"));
            if let Some((_, text)) = embedded.filter(|_| rules.decodes_uris) {
                let bytes = data_encoding::BASE64_NOPAD.decode(text.trim_end_matches('=').as_bytes());
                buffers.push(Some(bytes.map_err(|_| Malformed("a buffer that it embeds is not valid base64"))?));
                continue;
            }
            let read = find(&buffer.uri)?.map(|path| layers.read(&path, room)).transpose()?;
            room -= read.as_ref().map_or(0, |(_, bytes)| bytes.len() as u64);
            buffers.push(read.map(|(_, bytes)| bytes));
        }
        let images = json.images.iter().map(|image| find(&image.uri)).collect::<Result<_, _>>()?;
        Ok(Self::new(rules, buffers, images, Model { files, missing, ..Model::default() }))
    }

    fn run(mut self, gltf: &Gltf) -> Result<Model, ModelError> {
        let hull = gltf.scenes().position(|scene| scene.name() == Some("body")).unwrap_or(0);
        for scene in gltf.scenes() {
            let mut parts = Vec::new();
            scene.nodes().try_for_each(|node| self.visit(&node, Model::TO_SHIP_AXES, 0, &mut parts))?;
            match scene.name() {
                _ if scene.index() == hull => self.model.hull = parts,
                Some("engine") => self.model.engine = parts,
                _ => {}
            }
        }
        if self.rules.nested_markers {
            self.read_markers_outside_scenes(gltf);
        }
        if !(self.radius.is_normal()) {
            return Err(Malformed("it has no triangles"));
        }
        self.mounts.sort_by_key(|(index, _)| *index);
        let (mount_numbers, mounts) = self.mounts.into_iter().unzip();
        let (flaws, empty_nodes) = (Flaw::all_in(gltf, &self.rules), flaws::empty_nodes(gltf));
        let mut model = Model { mounts, mount_numbers, empty_nodes, flaws, ..self.model };
        let vertices = model.hull.iter_mut().chain(&mut model.engine).flat_map(|part| &mut part.positions);
        for place in vertices.chain(&mut model.mounts).chain(model.emitters.iter_mut().map(|(_, place)| place)) {
            *place /= self.radius;
        }
        Ok(model)
    }

    /// Records any marker on `node`. `transform` includes those of the node's ancestors.
    fn read_markers(&mut self, node: &Node, transform: Mat4, is_nested: bool) {
        let is_new = self.marked.insert(node.index());
        let extras = flaws::properties(node.extras());
        let index = flaws::mount_number(&extras[flaws::MOUNT], self.rules.era);
        let trail = extras[flaws::TRAIL].as_str();
        let place = transform.w_axis.truncate();
        if is_nested && !self.rules.nested_markers {
            self.model.ignored_markers += usize::from(is_new && (index.is_some() || trail.is_some()));
        } else if (is_new || !self.rules.nested_markers)
            && place.is_finite()
            && self.mounts.len().max(self.model.emitters.len()) < limits::SLOTS
        {
            self.mounts.extend(index.map(|index| (index, place)));
            self.model.emitters.extend(trail.map(|trail| (trail.to_owned(), place)));
        }
    }

    fn read_markers_outside_scenes(&mut self, gltf: &Gltf) {
        let children: BTreeSet<usize> =
            gltf.nodes().flat_map(|node| node.children()).map(|node| node.index()).collect();
        let roots = gltf.nodes().filter(|node| !children.contains(&node.index()));
        let mut waiting: Vec<_> = roots.map(|node| (node, Model::TO_SHIP_AXES)).collect();
        while let Some((node, parent)) = waiting.pop() {
            if !self.marked.contains(&node.index()) {
                let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
                self.read_markers(&node, transform, true);
                waiting.extend(node.children().map(|child| (child, transform)));
            }
        }
    }

    fn spend(&mut self, cost: usize) -> Result<(), ModelError> {
        self.budget = self.budget.checked_sub(cost).ok_or(ModelError::TooLarge)?;
        Ok(())
    }

    fn visit(&mut self, node: &Node, parent: Mat4, depth: usize, parts: &mut Vec<Part>) -> Result<(), ModelError> {
        self.spend(10)?;
        if depth > limits::NESTING {
            return Err(ModelError::TooDeep);
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        self.read_markers(node, transform, depth > 0);
        let draws_strips = self.rules.draws_strips;
        let is_drawn = |primitive: &Primitive| match primitive.mode() {
            Mode::TriangleStrip | Mode::TriangleFan => draws_strips,
            mode => mode == Mode::Triangles,
        };
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives).filter(is_drawn) {
            self.spend(10)?;
            let in_node = |cause| ModelError::InNode(node.name().unwrap_or("?").to_owned(), Box::new(cause));
            parts.extend(self.read_part(&primitive, transform).map_err(in_node)?);
        }
        node.children().try_for_each(|child| self.visit(&child, transform, depth + 1, parts))
    }

    fn read_part(&mut self, primitive: &Primitive, transform: Mat4) -> Result<Option<Part>, ModelError> {
        let positions = primitive.get(&Semantic::Positions).ok_or(Malformed("it has no positions"))?;
        if self.buffers.iter().any(Option::is_none) {
            self.widen_by_bounds(&positions, transform);
            return Ok(None);
        }
        let corners_each = if primitive.mode() == Mode::Triangles { 3 } else { 1 };
        let faces = primitive.indices().map_or(0, |indices| indices.count() / corners_each);
        self.spend(positions.count().saturating_add(faces))?;
        check_layout(primitive)?;
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index())?.as_deref());
        let truncated = || Malformed("its buffer is too short");
        let positions = reader.read_positions().ok_or_else(truncated)?;
        let positions: Vec<Vec3> = positions.map(|position| transform.transform_point3(position.into())).collect();
        let corners: Vec<u32> = match primitive.indices() {
            Some(_) => reader.read_indices().ok_or_else(truncated)?.into_u32().collect(),
            None => (0..positions.len() as u32).collect(),
        };
        let mut indices = triangles(primitive.mode(), corners);
        if indices.iter().any(|&index| index as usize >= positions.len())
            || !positions.iter().all(|position| position.is_finite())
        {
            return Err(Malformed("its triangles name vertices that are missing or not numbers"));
        }
        // A mirrored node turns its triangles inside out.
        if transform.determinant() < 0.0 {
            for triangle in indices.chunks_exact_mut(3) {
                triangle.swap(1, 2);
            }
        }
        let turn = Mat3::from_mat4(transform).inverse().transpose();
        let normals = reader
            .read_normals()
            .map(|normals| normals.map(|normal| (turn * Vec3::from(normal)).normalize_or(Vec3::Z)).collect::<Vec<_>>());
        let normals = normals.filter(|normals| normals.len() == positions.len()).unwrap_or_default();
        let uvs = [0, 1].map(|set| {
            let given = reader.read_tex_coords(set).into_iter().flat_map(|uvs| uvs.into_f32());
            given.chain(std::iter::repeat([0.0; 2])).take(positions.len()).collect()
        });
        self.radius = positions.iter().map(|position| position.length()).fold(self.radius, f32::max);
        let material = Material::read(&primitive.material(), &self.images, &self.rules);
        let part = Part { positions, normals, uvs, indices, material };
        self.spend(if part.normals.is_empty() { part.indices.len() } else { 0 })?;
        Ok((!part.indices.is_empty()).then(|| if part.normals.is_empty() { part.faceted() } else { part }))
    }

    /// Estimates the radius when the buffer is missing, from the middles of the faces of the bounding box.
    fn widen_by_bounds(&mut self, positions: &Accessor, transform: Mat4) {
        let corner = |value: Option<Value>| {
            value.and_then(|value| serde_json::from_value::<Vec3>(value).ok()).unwrap_or_default()
        };
        let min = corner(positions.min());
        let max = corner(positions.max());
        for reach in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            self.radius =
                self.radius.max(transform.transform_point3(min.midpoint(max) + reach * (max - min) / 2.0).length());
        }
    }
}

/// Three indices for each triangle of a list, a strip or a fan.
pub(crate) fn triangles(mode: Mode, mut corners: Vec<u32>) -> Vec<u32> {
    let runs = corners.windows(3);
    match mode {
        Mode::TriangleFan => runs.flat_map(|run| [corners[0], run[1], run[2]]).collect(),
        // Every other triangle of a strip runs clockwise.
        Mode::TriangleStrip => runs.enumerate().flat_map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}

/// Refuses vertex data on which the gltf crate's readers would panic.
fn check_layout(primitive: &Primitive) -> Result<(), ModelError> {
    use DataType::{F32, U8, U16, U32};
    let wanted: [(Option<Accessor>, Dimensions, &[DataType]); 5] = [
        (primitive.get(&Semantic::Positions), Dimensions::Vec3, &[F32]),
        (primitive.get(&Semantic::Normals), Dimensions::Vec3, &[F32]),
        (primitive.get(&Semantic::TexCoords(0)), Dimensions::Vec2, &[U8, U16, F32]),
        (primitive.get(&Semantic::TexCoords(1)), Dimensions::Vec2, &[U8, U16, F32]),
        (primitive.indices(), Dimensions::Scalar, &[U8, U16, U32]),
    ];
    let is_sound = |accessor: &Accessor, dimensions: Dimensions, types: &[DataType]| {
        let within = |size: usize| size as u64 <= limits::BINARY_BYTES;
        let view =
            accessor.view().filter(|view| within(view.offset()) && within(view.length()) && within(accessor.offset()));
        view.is_some_and(|view| view.stride().is_none_or(|stride| stride >= accessor.size()))
            && accessor.sparse().is_none()
            && (1..=3 * limits::MODEL_VERTICES).contains(&accessor.count())
            && accessor.dimensions() == dimensions
            && types.contains(&accessor.data_type())
    };
    let sound = wanted.iter().all(|(accessor, dimensions, types)| {
        accessor.as_ref().is_none_or(|accessor| is_sound(accessor, *dimensions, types))
    });
    if sound { Ok(()) } else { Err(Malformed("its vertex data is empty, sparse or of the wrong type")) }
}

/// A normal for each vertex, as the average over its triangles weighted by their areas.
pub(crate) fn face_normals(positions: &[Vec3], indices: &[u32]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        for &index in triangle.iter() {
            normals[index as usize] += (b - a).cross(c - a);
        }
    }
    normals.into_iter().map(|normal| normal.normalize_or(Vec3::Z)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_triangles_of_a_strip_or_a_fan_all_face_one_way() {
        assert_eq!(triangles(Mode::TriangleStrip, vec![0, 1, 2, 3]), [0, 1, 2, 1, 3, 2]);
        assert_eq!(triangles(Mode::TriangleFan, vec![0, 1, 2, 3]), [0, 1, 2, 0, 2, 3]);
    }
}
