//! The numbers that `constants.lua` gives the game, with those that plugins add in `constants/`.

use mlua::{Table, Value};

use super::{ScriptFiles, add_common, compile_module};
use crate::{
    base::lua::{self, Allowance, Failure, Fault},
    data::prelude::*,
};

/// Runs `constants.lua`, and returns the name and value of each constant that is a number.
pub(super) fn constants(layers: &Layers) -> Result<Vec<(String, f64)>, Diagnostic> {
    let files = ScriptFiles::new(layers.clone());
    let (code, home) = match (files.file("constants.lua"), layers.list("constants/").first()) {
        (Some(code), _) => code.map(|code| (code.clone(), code.at))?,
        (None, Some(first)) => {
            let origin = Origin { path: "constants.lua".to_owned(), built_in: true, ..Origin::default() };
            let gatherer = Source::new(origin, include_str!("constants.lua").to_owned());
            (gatherer.whole(), layers.origin(first).unwrap_or_default().location())
        }
        (None, None) => return Ok(Vec::new()),
    };
    let run = || -> Result<_, Failure> {
        let lua = lua::sandbox()?;
        add_common(&lua)?;
        let layers = layers.clone();
        let enumerate = lua.create_function(move |_, folder: String| Ok(enumerate(&layers, &folder)))?;
        lua.globals().set("file", lua.create_table_from([("enumerate", enumerate)])?)?;
        let find = lua.create_function(move |lua, (name, globals): (String, Table)| {
            compile_module(lua, &name, files.module(&name), globals)
        })?;
        let chunk = lua::compile(&lua, &code, lua::environment(&lua, Some(find))?)?;
        let Value::Table(table) = lua::run(&lua, &mut Allowance::default(), &chunk, ())? else {
            return Err(Failure::new(Fault::Error, "it returns no table"));
        };
        let number = |value: Value| value.as_f64().or(value.as_integer().map(|whole| whole as f64));
        Ok(table.pairs::<String, Value>().flatten().filter_map(|(name, value)| Some((name, number(value)?))).collect())
    };
    run().map_err(|failure| failure.finding("the script of the constants", &home))
}

/// The names of the files and folders directly inside `folder`, in order.
pub(crate) fn enumerate(layers: &Layers, folder: &str) -> Vec<String> {
    let Some(folder) = layers::join("", folder) else { return Vec::new() };
    let prefix = if folder.is_empty() { folder } else { folder + "/" };
    let inside = layers.list(&prefix).into_iter().filter_map(|path| path[prefix.len()..].split('/').next());
    let mut names: Vec<String> = inside.map(str::to_owned).collect();
    names.dedup();
    names
}
