//! Reads the game's special effects, from `spfx.xml` or the files under `spfx/`. Each is a burst: a hit or an explosion.

use super::{
    Grid, Rules,
    shader::{Draws, ShaderName, Uniform},
};
use crate::base::{prelude::*, xml::Node};

#[derive(Debug)]
pub(crate) struct Burst {
    pub name: String,
    pub look: BurstLook,
    /// The seconds that its sheet takes to play, and that it lasts.
    pub animation: f64,
    pub life: f64,
}

#[derive(Debug)]
pub(crate) enum BurstLook {
    /// The path of a picture, whose frames are played in order.
    Sheet(String, Grid),
    /// A shader, on a square of this side.
    Shader(Arc<ShaderName>, f64),
}

impl Burst {
    pub fn is_file(path: &str) -> bool {
        path == "spfx.xml" || (path.starts_with("spfx/") && path.ends_with(".xml"))
    }

    pub fn shader(&self) -> Option<&Arc<ShaderName>> {
        if let BurstLook::Shader(shader, _) = &self.look { Some(shader) } else { None }
    }

    /// Reads an `<spfx>`, unless it lacks something without which the game cannot draw it. `find` gives the
    /// path of a sheet.
    pub fn read(node: Node, rules: &Rules, find: impl FnOnce(At<String>) -> Option<String>) -> Option<Self> {
        let number = |parent: Node, name| Some(parent.child(name)?.number().value).filter(|number| *number > 0.0);
        let look = match node.child("shader") {
            Some(shader) => {
                let text = |name| shader.child(name)?.some_text();
                let uniforms = shader.child("uniforms").into_iter().flat_map(Node::children).map(uniform).collect();
                let name = ShaderName { draws: Draws::Burst, name: text("frag")?, vertex: text("vert"), uniforms };
                BurstLook::Shader(Arc::new(name), number(shader, "size")?)
            }
            None => {
                let gfx = node.child("gfx")?;
                let count = |name, usual| attribute(gfx, name).map_or(usual, |count| count.clamp(1.0, 64.0) as u32);
                BurstLook::Sheet(find(gfx.some_text()?)?, Grid { columns: count("sx", 6), rows: count("sy", 5) })
            }
        };
        let animation = number(node, "anim")?;
        // No burst lasts a minute, so a larger number is in milliseconds in any era.
        let unit = if rules.bursts_may_use_seconds && animation < 60.0 { 1.0 } else { 1e-3 };
        let life = (number(node, "ttl").unwrap_or(animation) * unit).min(limits::SHOT_SECONDS);
        Some(Self { name: node.some_attribute("name")?.value, look, animation: animation * unit, life })
    }
}

fn attribute(node: Node, name: &str) -> Option<f64> {
    Some(node.to_number(node.some_attribute(name)?, false).value)
}

fn uniform(node: Node) -> Uniform {
    let parts = ["x", "y", "z", "w"].map(|name| attribute(node, name));
    let count = parts.iter().rposition(Option::is_some).unwrap_or(0) + 1;
    let kind = match (attribute(node, "int").is_some_and(|flag| flag != 0.0), count) {
        (true, 1) => "int".to_owned(),
        (false, 1) => "float".to_owned(),
        (true, _) => format!("ivec{count}"),
        (false, _) => format!("vec{count}"),
    };
    let numbers: Vec<String> = parts[..count].iter().map(|part| format!("{:?}", part.unwrap_or(0.0) as f32)).collect();
    Uniform { value: format!("{kind}({})", numbers.join(", ")), kind, name: node.name().to_owned() }
}
