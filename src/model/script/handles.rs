//! The Rust values that scripts hold as userdata: pilots, slots, munitions, outfits, ships, factions and vectors.
//!
//! A handle's methods are the functions of its module in `api`, which is looked up by name in Lua's registry.

use glam::DVec2;
use mlua::{
    Either, FromLua, MetaMethod, Result, UserData, UserDataFields, UserDataMethods, UserDataRef, UserDataRegistry,
};

use super::{
    ordnance::{Mark, MunitionId},
    prelude::*,
};

/// One outfit's place on one pilot: the `po` that its hooks are given.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SlotRef {
    pub pilot: PilotId,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub(super) struct Vector(pub DVec2);

/// Lets a call take each of these handles as an argument. The text is its name in the error for any other value.
macro_rules! arguments {
    ($($handle:ty: $what:literal),*) => {$(
        impl FromLua for $handle {
            fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
                handle_in(value, lua, $what)
            }
        }
    )*};
}

arguments!(PilotId: "pilot", SlotRef: "pilot outfit", MunitionId: "munition", Vector: "vec2");

impl FromLua for Mark {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let munition = MunitionId::from_lua(value.clone(), lua).map(Self::Munition);
        munition.or_else(|_| PilotId::from_lua(value, lua).map(Self::Pilot))
    }
}

/// A faction, by its name. As in the game, a call that takes one also takes the name.
#[derive(Clone, PartialEq)]
pub(super) struct FactionRef(pub String);

impl FromLua for FactionRef {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let Value::String(name) = value else { return handle_in(value, lua, "faction") };
        Ok(Self(clipped(&name)))
    }
}

impl UserData for FactionRef {
    fn register(registry: &mut UserDataRegistry<Self>) {
        add_module_and_equality(registry, "faction", Self::eq);
        registry.add_meta_method(MetaMethod::ToString, |_, own, ()| Ok(own.0.clone()));
    }
}

impl UserData for MunitionId {
    fn register(registry: &mut UserDataRegistry<Self>) {
        add_module_and_equality(registry, "munition", Self::eq);
        registry.add_meta_function(MetaMethod::ToString, |lua, id: Self| {
            let outfit = host(lua).munitions.get(&id).and_then(|munition| munition.outfit.clone());
            Ok(outfit.map_or("(inexistent munition)".to_owned(), |outfit| outfit.name.value.clone()))
        });
    }
}

/// As much of a script's `text` as is worth keeping.
pub(super) fn clipped(text: &mlua::LuaString) -> String {
    const LONGEST: usize = 200;
    let bytes = text.as_bytes();
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).into_owned()
}

/// Declares a handle on a definition. As in the game, a call that takes one also takes the definition's name.
macro_rules! definition {
    ($handle:ident, $kind:ty, $module:literal, $table:ident) => {
        #[derive(Clone)]
        pub(super) struct $handle(pub Arc<$kind>);

        impl FromLua for $handle {
            fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
                let Value::String(name) = value else { return handle_in(value, lua, $module) };
                let (name, library) = (name.to_string_lossy(), host(lua).library()?);
                let known = &library.definitions.$table;
                known.get(&name).cloned().map(Self).ok_or_else(|| unknown(lua, $module, &name, known.keys()))
            }
        }

        impl UserData for $handle {
            fn register(registry: &mut UserDataRegistry<Self>) {
                add_module_and_equality(registry, $module, |a, b| *a.0.name == *b.0.name);
                registry.add_meta_method(MetaMethod::ToString, |_, own, ()| Ok(own.0.name.value.clone()));
            }
        }
    };
}

definition!(OutfitRef, Outfit, "outfit", outfits);
definition!(ShipRef, Ship, "ship", ships);

impl UserData for PilotId {
    fn register(registry: &mut UserDataRegistry<Self>) {
        add_module_and_equality(registry, "pilot", Self::eq);
        registry.add_meta_function(MetaMethod::ToString, |lua, id: Self| {
            let name = host(lua).pilots.get(&id).map(Pilot::name);
            Ok(name.unwrap_or("(inexistent pilot)".to_owned()))
        });
    }
}

impl UserData for SlotRef {
    fn register(registry: &mut UserDataRegistry<Self>) {
        add_module_and_equality(registry, "pilotoutfit", Self::eq);
    }
}

fn add_module_and_equality<T: FromLua + 'static>(
    registry: &mut UserDataRegistry<T>,
    module: &'static str,
    eq: fn(&T, &T) -> bool,
) {
    registry.add_meta_field_with(MetaMethod::Index, move |lua| lua.named_registry_value::<Table>(module));
    registry.add_meta_function(MetaMethod::Eq, move |_, (a, b): (T, T)| Ok(eq(&a, &b)));
}

fn handle_in<T: Clone + 'static>(value: Value, lua: &Lua, what: &str) -> Result<T> {
    let given = value.type_name();
    let handle = UserDataRef::<T>::from_lua(value, lua);
    handle.map(|handle| T::clone(&handle)).map_err(|_| mlua::Error::runtime(format!("{what} expected, got {given}")))
}

/// The error for a `name` that is not among `known`. Without the game's data the name may be one of the game's own, so
/// it is then reported as something that Shakedown lacks.
pub(super) fn unknown<'a>(lua: &Lua, what: &str, name: &str, known: impl Iterator<Item = &'a String>) -> mlua::Error {
    if host(lua).library().is_ok_and(|library| !library.has_base_game) {
        return Stop::Lack(format!("the game's {what} {name}")).into();
    }
    let advice = did_you_mean(name, known.map(String::as_str)).map(|advice| format!("; {advice}"));
    mlua::Error::runtime(format!("there is no {what} named {}{}", quoted(name), advice.unwrap_or_default()))
}

impl Vector {
    /// The vector clamped to what the simulation can take as a position or a velocity.
    pub fn finite(self) -> Result<DVec2> {
        let clamped = self.0.clamp(DVec2::splat(-limits::NUMBER), DVec2::splat(limits::NUMBER));
        if self.0.is_nan() { Err(mlua::Error::runtime("the vector holds NaN")) } else { Ok(clamped) }
    }
}

/// A vector, or a number that stands for both of its parts.
pub(super) type Operand = Either<f64, Vector>;

pub(super) fn parts(operand: Operand, y: Option<f64>) -> DVec2 {
    match operand {
        Either::Left(x) => DVec2::new(x, y.unwrap_or(x)),
        Either::Right(vector) => vector.0,
    }
}

pub(super) const OPERATIONS: [(&str, MetaMethod, fn(DVec2, DVec2) -> DVec2); 4] = [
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
