//! Works shape keys, skins, instances and the mapping of textures into plain meshes, as a modelling program shows them.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3};
use gltf::mesh::Mode;
use serde_json::{Value, json};

use super::{
    accessors::{Accessors, Stored},
    holes::Mesh,
    index, item, numbers,
    palette::Palette,
    picked,
};
use crate::{
    data::art::{
        ModelError::{self, Malformed},
        list, triangles,
    },
    tools::{import::ArtError, prelude::*},
};

const MISSING_VERTICES: ModelError = Malformed("its triangles name vertices that are missing or not numbers");

/// A glTF with the scenes and nodes of `stored`, plain meshes and the materials of `palette`, and its one buffer.
pub(super) fn bake(stored: Stored, palette: &mut Palette) -> Result<(Value, Vec<u8>), ArtError> {
    let json = stored.json;
    let originals = list(&json["nodes"]);
    let children = |(parent, node): (usize, &Value)| {
        Vec::from_iter(list(&node["children"]).iter().filter_map(index).map(|child| (child, parent)))
    };
    let parents = originals.iter().enumerate().flat_map(children).collect();
    let budget = 2 * limits::MODEL_VERTICES;
    let mut baker = Baker {
        stored,
        parents,
        palette,
        out: Accessors::default(),
        meshes: Vec::new(),
        baked: HashMap::new(),
        budget,
        splits: limits::MODEL_SPLITS,
    };

    let roots =
        BTreeSet::from_iter(list(&json["scenes"]).iter().flat_map(|scene| list(&scene["nodes"])).filter_map(index));
    let keys = ["name", "children", "matrix", "translation", "rotation", "scale", "extras"];
    let mut nodes = Vec::from_iter(originals.iter().map(|node| picked(node, &keys)));
    for (at, node) in originals.iter().enumerate().filter(|(_, node)| node.get("mesh").is_some()) {
        let is_hidden = |at: usize| originals[at]["extensions"]["KHR_node_visibility"]["visible"] == false;
        if !baker.ancestry(at).any(|at| roots.contains(&at)) || baker.ancestry(at).any(is_hidden) {
            continue;
        }
        let in_node = |cause: ArtError| match cause {
            ArtError::Model(cause) => {
                ModelError::InNode(node["name"].as_str().unwrap_or("?").to_owned(), cause.into()).into()
            }
            other => other,
        };
        let Some(mesh) = baker.mesh_of(at).map_err(in_node)? else { continue };
        match node["extensions"].get("EXT_mesh_gpu_instancing") {
            None => nodes[at]["mesh"] = mesh.into(),
            Some(instancing) => {
                let copies = baker.instances(&instancing["attributes"], mesh).map_err(|cause| in_node(cause.into()))?;
                let added = (nodes.len()..nodes.len() + copies.len()).map(Value::from);
                nodes[at]["children"] = list(&node["children"]).iter().cloned().chain(added).collect();
                nodes.extend(copies);
            }
        }
    }
    let Baker { out, meshes, palette, .. } = baker;
    let mut plain = palette.lists();
    for (key, value) in [
        ("asset", picked(&json["asset"], &["version", "copyright"])),
        ("scenes", json["scenes"].clone()),
        ("nodes", nodes.into()),
        ("meshes", meshes.into()),
        ("accessors", out.list.into()),
        ("bufferViews", out.views.into()),
        ("buffers", json!([{ "byteLength": out.bytes.len() }])),
    ] {
        plain[key] = value;
    }
    Ok((plain, out.bytes))
}

struct Baker<'a, 'b> {
    stored: Stored<'a>,
    parents: HashMap<usize, usize>,
    palette: &'a mut Palette<'b>,
    out: Accessors,
    meshes: Vec<Value>,
    /// By the index of an original mesh, what it has become in the nodes that do not deform it.
    baked: HashMap<Option<usize>, Option<usize>>,
    /// How many more vertices and triangles may be read. A small file can deform one mesh without end.
    budget: usize,
    /// How many more triangles may be split around holes.
    splits: usize,
}

/// The vertices of one primitive. There may be no normals.
struct Vertices {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
}

impl Baker<'_, '_> {
    fn spend(&mut self, cost: usize) -> Result<(), ModelError> {
        self.budget = self.budget.checked_sub(cost).ok_or(ModelError::TooLarge)?;
        Ok(())
    }

    /// The node, and then each node above it.
    fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.parents.get(node).copied()).take(limits::NESTING + 2)
    }

    fn world(&self, node: usize) -> Mat4 {
        let local = |at: usize| {
            let node = &self.stored.json["nodes"][at];
            let (scale, turn) = (numbers(&node["scale"], Vec3::ONE), numbers(&node["rotation"], Quat::IDENTITY));
            let composed =
                Mat4::from_scale_rotation_translation(scale, turn, numbers(&node["translation"], Vec3::ZERO));
            numbers(&node["matrix"], composed)
        };
        self.ancestry(node).fold(Mat4::IDENTITY, |below, at| local(at) * below)
    }

    /// The index of the plain mesh for the node `at`, unless it has no triangles.
    fn mesh_of(&mut self, at: usize) -> Result<Option<usize>, ArtError> {
        let json = self.stored.json;
        let (node, mesh) = (&json["nodes"][at], item(json, "meshes", &json["nodes"][at]["mesh"]));
        if !mesh.is_object() {
            return Err(Malformed("its mesh does not exist").into());
        }
        let is_shared = node.get("skin").is_none() && node.get("weights").is_none();
        if let Some(known) = self.baked.get(&index(&node["mesh"])).filter(|_| is_shared) {
            return Ok(*known);
        }
        let weights: Vec<f32> = numbers(node.get("weights").unwrap_or(&mesh["weights"]), Vec::new());
        let bones = self.bones(at)?;
        let mut primitives = Vec::new();
        for primitive in list(&mesh["primitives"]) {
            primitives.extend(self.primitives(primitive, &weights, &bones)?);
        }
        let made = (!primitives.is_empty()).then_some(self.meshes.len());
        self.meshes.extend(made.map(|_| json!({ "primitives": primitives })));
        self.baked.extend(is_shared.then_some((index(&node["mesh"]), made)));
        Ok(made)
    }

    /// How each joint of the skin of the node `at` moves a vertex. Only joints move a skinned mesh, so each undoes the
    /// node's own transform.
    fn bones(&mut self, at: usize) -> Result<Vec<Mat4>, ModelError> {
        let json = self.stored.json;
        let skin = item(json, "skins", &json["nodes"][at]["skin"]);
        self.spend(10 * list(&skin["joints"]).len())?;
        let at_rest = skin.get("inverseBindMatrices").map(|all| self.stored.read::<16>(all)).transpose()?;
        let (at_rest, undo) = (at_rest.unwrap_or_default(), self.world(at).inverse());
        let bone = |(number, joint): (usize, &Value)| {
            let unbind = at_rest.get(number).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            undo * self.world(index(joint).unwrap_or(usize::MAX)) * unbind
        };
        Ok(list(&skin["joints"]).iter().enumerate().map(bone).collect())
    }

    /// One value of the attribute that `reference` names for each of `count` vertices.
    fn attribute<const N: usize>(&self, reference: &Value, count: usize) -> Result<Vec<[f32; N]>, ModelError> {
        if reference.is_null() {
            return Ok(vec![[0.0; N]; count]);
        }
        let is_whole = index(&item(self.stored.json, "accessors", reference)["count"]) == Some(count);
        if is_whole { self.stored.read(reference) } else { Err(MISSING_VERTICES) }
    }

    fn vertices(&mut self, primitive: &Value, weights: &[f32], bones: &[Mat4]) -> Result<Vertices, ModelError> {
        let (attributes, vectors) = (&primitive["attributes"], |all: Vec<[f32; 3]>| all.into_iter().map(Vec3::from));
        let mut positions = Vec::from_iter(vectors(self.stored.read(&attributes["POSITION"])?));
        let count = positions.len();
        self.spend(count + 10)?;
        let given = attributes.get("NORMAL").map(|normals| self.attribute(normals, count)).transpose()?;
        let mut normals = Vec::from_iter(vectors(given.unwrap_or_default()));

        for (target, weight) in list(&primitive["targets"]).iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            self.spend(count / 10 + 1)?;
            for (own, key) in [(&mut positions, "POSITION"), (&mut normals, "NORMAL")] {
                let shifts = vectors(self.attribute(&target[key], count)?);
                own.iter_mut().zip(shifts).for_each(|(vector, shift)| *vector += shift * *weight);
            }
        }

        let sets = (0..).map(|set| ["JOINTS", "WEIGHTS"].map(|key| &attributes[format!("{key}_{set}")]));
        let mut moves = Vec::new();
        for [joints, shares] in sets.take_while(|[joints, _]| !bones.is_empty() && !joints.is_null()) {
            self.spend(count / 10 + 1)?;
            moves.resize(count, Mat4::ZERO);
            let each = self.attribute::<4>(joints, count)?.into_iter().zip(self.attribute::<4>(shares, count)?);
            for (sum, (joints, shares)) in moves.iter_mut().zip(each) {
                let pulls = joints.into_iter().zip(shares);
                *sum += pulls.filter_map(|(joint, share)| Some(*bones.get(joint as usize)? * share)).sum::<Mat4>();
            }
        }
        // The last number of a sum is that of its weights, which an exporter may not have made 1.
        for (at, sum) in moves.into_iter().enumerate().filter(|(_, sum)| sum.w_axis.w > 0.0) {
            positions[at] = sum.transform_point3(positions[at]) / sum.w_axis.w;
            if let Some(normal) = normals.get_mut(at) {
                *normal = Mat3::from_mat4(sum).inverse().transpose() * *normal;
            }
        }
        Ok(Vertices { positions, normals })
    }

    /// The plain primitives for `primitive`. Those of its triangles that cannot be seen through get an opaque material,
    /// because the game does not let blended triangles hide anything.
    fn primitives(&mut self, primitive: &Value, weights: &[f32], bones: &[Mat4]) -> Result<Vec<Value>, ArtError> {
        let mode = match primitive["mode"].as_u64() {
            None | Some(4) => Mode::Triangles,
            Some(5) => Mode::TriangleStrip,
            Some(6) => Mode::TriangleFan,
            Some(_) => {
                self.palette.note("its loose edges and points are left out; give them faces");
                return Ok(Vec::new());
            }
        };
        let Vertices { mut positions, mut normals } = self.vertices(primitive, weights, bones)?;
        let corners = match primitive.get("indices") {
            Some(indices) => self.stored.read(indices)?.into_iter().map(|[index]| index as u32).collect(),
            None => (0..positions.len() as u32).collect(),
        };
        let corners = triangles(mode, corners);
        self.spend(corners.len() / 3)?;
        if corners.iter().any(|corner| *corner as usize >= positions.len())
            || !positions.iter().all(|it| it.is_finite())
        {
            return Err(MISSING_VERTICES.into());
        }
        if primitive["attributes"].get("COLOR_0").is_some() {
            self.palette.note("its vertex colours are left out; bake them to a texture");
        }
        let paint = self.palette.paint(&primitive["material"])?;
        if paint.as_ref().is_some_and(|paint| paint.is_invisible) {
            return Ok(Vec::new());
        }
        let mut uvs = Vec::new();
        for (set, mapping) in paint.iter().flat_map(|paint| &paint.mappings) {
            let reference = &primitive["attributes"][format!("TEXCOORD_{set}")];
            if reference.is_null() {
                self.palette.note("a mesh lacks the UV map that its texture goes by; unwrap it, and export UVs");
            }
            let given = self.attribute(reference, positions.len())?;
            uvs.push(Vec::from_iter(given.into_iter().map(|uv| mapping.transform_point2(Vec2::from(uv)))));
        }
        let mut triangles = corners.as_chunks::<3>().0.to_vec();
        if let Some(paint) = paint.as_ref().filter(|paint| paint.has_holes()) {
            let mut mesh = Mesh { positions: &mut positions, normals: &mut normals, uvs: &mut uvs };
            triangles = mesh.split(&triangles, |corners| paint.cover_at(corners), &mut self.splits);
            if self.splits == 0 {
                self.palette.note("around some of its holes the hull hides nothing behind it; model the holes instead");
            }
        }
        let mut groups: BTreeMap<Option<usize>, Vec<u32>> = BTreeMap::new();
        for triangle in &triangles {
            let on_texture = || uvs.first().map(|uvs| triangle.map(|corner| uvs[corner as usize]));
            groups.entry(paint.as_ref().map(|paint| paint.material_at(on_texture()))).or_default().extend(triangle);
        }
        if groups.is_empty() {
            return Ok(Vec::new());
        }

        let mut attributes = json!({ "POSITION": self.out.positions(&positions) });
        if !normals.is_empty() {
            attributes["NORMAL"] = self.out.floats(normals.iter().map(Vec3::to_array)).into();
        }
        for (set, uvs) in uvs.iter().enumerate() {
            attributes[format!("TEXCOORD_{set}")] = self.out.floats(uvs.iter().map(Vec2::to_array)).into();
        }
        let plain = |(material, corners): (Option<usize>, Vec<u32>)| json!({ "attributes": attributes, "indices": self.out.indices(&corners), "material": material });
        Ok(groups.into_iter().map(plain).collect())
    }

    /// A node for each copy of `mesh` that the `attributes` of an instanced node place.
    fn instances(&mut self, attributes: &Value, mesh: usize) -> Result<Vec<Value>, ModelError> {
        let stored = self.stored;
        let [places, scales] = ["TRANSLATION", "SCALE"].map(|key| attributes.get(key).map(|it| stored.read::<3>(it)));
        let turns = attributes.get("ROTATION").map(|it| stored.read::<4>(it)).transpose()?.unwrap_or_default();
        let (places, scales) = (places.transpose()?.unwrap_or_default(), scales.transpose()?.unwrap_or_default());
        let count = places.len().max(turns.len()).max(scales.len());
        self.spend(40 * count)?;
        let copy = |at| json!({ "mesh": mesh, "translation": places.get(at), "rotation": turns.get(at), "scale": scales.get(at) });
        Ok((0..count).map(copy).collect())
    }
}
