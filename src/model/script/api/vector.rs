//! `vec2`.

use glam::DVec2;
use mlua::{
    Either, FromLua, IntoLua, Lua, MetaMethod, Result, Table, UserData, UserDataMethods, UserDataRefMut, Value,
};

use super::{Module, handle};
use crate::{base::limits, model::script::host};

#[derive(Clone, Copy)]
pub(in crate::model::script) struct Vector(pub DVec2);

impl FromLua for Vector {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        handle(value, lua, "vec2")
    }
}

impl Vector {
    /// It as a place or a velocity that the simulation can take.
    pub(super) fn finite(self) -> Result<DVec2> {
        let limit = DVec2::splat(limits::NUMBER);
        if self.0.is_nan() {
            Err(mlua::Error::runtime("the vector holds NaN"))
        } else {
            Ok(self.0.clamp(-limit, limit))
        }
    }
}

/// A vector, or a number that stands for both of its parts.
type Operand = Either<f64, Vector>;

fn parts(operand: Operand, y: Option<f64>) -> DVec2 {
    match operand {
        Either::Left(x) => DVec2::new(x, y.unwrap_or(x)),
        Either::Right(vector) => vector.0,
    }
}

const OPERATIONS: [(&str, MetaMethod, fn(DVec2, DVec2) -> DVec2); 4] = [
    ("add", MetaMethod::Add, |a, b| a + b),
    ("sub", MetaMethod::Sub, |a, b| a - b),
    ("mul", MetaMethod::Mul, |a, b| a * b),
    ("div", MetaMethod::Div, |a, b| a / b),
];

impl UserData for Vector {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        for (_, operator, apply) in OPERATIONS {
            methods.add_meta_function(operator, move |_, (a, b)| Ok(Self(apply(parts(a, None), parts(b, None)))));
        }
        methods.add_meta_method(MetaMethod::Unm, |_, vector, _: Value| Ok(Self(-vector.0)));
        methods.add_meta_method(MetaMethod::ToString, |_, vector, ()| {
            Ok(format!("vec2( {}, {} )", vector.0.x, vector.0.y))
        });
        methods.add_meta_function(MetaMethod::Index, |lua, (vector, name): (Self, String)| match name.as_str() {
            "x" => vector.0.x.into_lua(lua),
            "y" => vector.0.y.into_lua(lua),
            _ => lua.named_registry_value::<Table>("vec2")?.get(name),
        });
    }
}

/// Radians in each unit of angle that the running script uses.
pub(super) fn angle_unit(lua: &Lua) -> f64 {
    if host(lua).rules().script_degrees { 1_f64.to_radians() } else { 1.0 }
}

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

    // These change the vector itself. It is borrowed last, since it may be its own operand.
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
