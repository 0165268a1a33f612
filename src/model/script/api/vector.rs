//! The Lua module `vec2`. The operators on vectors are in `handles`.

use glam::DVec2;
use mlua::{FromLua, UserDataRefMut};

use super::prelude::*;
use crate::model::script::handles::{OPERATIONS, Operand, parts};

fn from_polar(lua: &Lua, (length, angle): (Option<f64>, Option<f64>)) -> DVec2 {
    DVec2::from_angle(angle.unwrap_or(0.0) * angle_unit(lua)) * length.unwrap_or(0.0)
}

pub(super) fn install(vec2: &Module) -> Result<()> {
    type Own = UserDataRefMut<Vector>;
    let gap = |(a, b): (Vector, Option<Vector>)| a.0 - b.map_or(DVec2::ZERO, |b| b.0);
    vec2.add("new", |_, (x, y): (Option<Operand>, _)| Ok(Vector(x.map_or(DVec2::ZERO, |x| parts(x, y)))))?;
    vec2.add("newP", |lua, polar| Ok(Vector(from_polar(lua, polar))))?;
    vec2.add("clone", |_, vector: Vector| Ok(vector))?;
    vec2.alias("copy", "clone")?;
    vec2.add("get", |_, Vector(vector)| Ok((vector.x, vector.y)))?;
    vec2.add("polar", |lua, Vector(vector)| Ok((vector.length(), vector.to_angle() / angle_unit(lua))))?;
    vec2.add("mod", |_, Vector(vector)| Ok(vector.length()))?;
    vec2.add("angle", |lua, Vector(vector)| Ok(vector.to_angle() / angle_unit(lua)))?;
    vec2.add("dist", move |_, pair| Ok(gap(pair).length()))?;
    vec2.add("dist2", move |_, pair| Ok(gap(pair).length_squared()))?;
    vec2.add("dot", |_, (Vector(a), Vector(b))| Ok(a.dot(b)))?;
    vec2.add("cross", |_, (Vector(a), Vector(b))| Ok(a.perp_dot(b)))?;

    // The calls below change the vector in place. It is borrowed last, since it may also be the operand.
    let change = |lua: &Lua, own: Value, to: &dyn Fn(DVec2) -> DVec2| {
        let mut own = Own::from_lua(own, lua)?;
        own.0 = to(own.0);
        Ok(*own)
    };
    vec2.add("set", move |lua, (own, x, y)| change(lua, own, &|_| parts(x, y)))?;
    vec2.add("setP", move |lua, (own, polar)| change(lua, own, &|_| from_polar(lua, polar)))?;
    vec2.add("normalize", move |lua, (own, length): (_, Option<f64>)| {
        change(lua, own, &|own| own.normalize_or_zero() * length.unwrap_or(1.0))
    })?;
    for (name, _, apply) in OPERATIONS {
        vec2.add(name, move |lua, (own, x, y)| change(lua, own, &|own| apply(own, parts(x, y))))?;
    }
    Ok(())
}
