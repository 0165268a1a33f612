//! The numbers that `constants.lua` gives the game, with those that plugins add in `constants/`.

use mlua::{Table, Value};

use super::{ScriptFiles, add_common, compile_module};
use crate::{
    base::{
        diagnostic::Severity,
        lua::{self, Allowance, Failure, Fault},
    },
    data::{naev::Constant, prelude::*},
};

/// Runs `constants.lua`. Returns the name and value of each constant that is a number, and what is wrong with any.
pub(super) fn constants(layers: &Layers) -> (Vec<(String, f64)>, Vec<Diagnostic>) {
    let given = match evaluate(layers) {
        Ok(given) => given,
        Err(problem) => return (Vec::new(), vec![problem]),
    };
    let problems = given.iter().filter_map(|(name, value)| problem(layers, name, *value)).collect();
    (given.into_iter().filter_map(|(name, value)| Some((name, value?))).collect(), problems)
}

/// Why the constant `name` does not act as it is written. Scripts may have constants of their own, of any name.
fn problem(layers: &Layers, name: &str, value: Option<f64>) -> Option<Diagnostic> {
    let warning =
        |code, message: String| Diagnostic::new(code, &place_of(layers, name), message).graded(Severity::Warning);
    let Some(constant) = Constant::named(name) else {
        let is_near = |known: &&Constant| strsim::osa_distance(known.name, &name.to_ascii_uppercase()) <= 2;
        let meant = Constant::ALL.iter().find(is_near)?.name;
        let finding = warning(Code::UnknownValue, format!("the game has no constant {}", quoted(name)));
        return Some(finding.help(format!("did you mean `{meant}`?")));
    };
    let Some(value) = value else {
        return Some(warning(Code::BadNumber, format!("`{name}` is not a number, so its usual value is used")));
    };
    let (least, most) = (rounded(*constant.range.start(), 2), rounded(*constant.range.end(), 2));
    let span =
        if constant.range.end().is_finite() { format!("from {least} to {most}") } else { format!("from {least}") };
    let message = format!("`{name}` is {value}, and Shakedown uses {}", rounded(constant.nearest(value), 2));
    let advice = format!("the game takes any value, but Shakedown follows only those {span}");
    (!constant.range.contains(&value)).then(|| warning(Code::OverLimit, message).help(advice))
}

/// Where the constant `name` is written. The files of `constants/` come first, since they override the game's own.
fn place_of(layers: &Layers, name: &str) -> Location {
    let files = ScriptFiles::new(layers.clone());
    let paths: Vec<&str> = layers.list("constants/").into_iter().chain(["constants.lua"]).collect();
    let in_file = |path: &&str| {
        let source = files.file(path)?.ok()?.at.source;
        source.text.find(name).map(|start| source.at(start..start + name.len()))
    };
    paths.iter().find_map(in_file).unwrap_or_else(|| layers.origin(paths[0]).unwrap_or_default().location())
}

/// Each constant by name, with its value if that is a number.
fn evaluate(layers: &Layers) -> Result<BTreeMap<String, Option<f64>>, Diagnostic> {
    let files = ScriptFiles::new(layers.clone());
    let (code, home) = match (files.file("constants.lua"), layers.list("constants/").first()) {
        (Some(code), _) => code.map(|code| (code.clone(), code.at))?,
        (None, Some(first)) => {
            let origin = Origin { path: "constants.lua".to_owned(), built_in: true, ..Origin::default() };
            let gatherer = Source::new(origin, include_str!("constants.lua").to_owned());
            (gatherer.whole(), layers.origin(first).unwrap_or_default().location())
        }
        (None, None) => return Ok(BTreeMap::new()),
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
        // The game takes text that reads as a number for that number.
        let number = |value: Value| lua.coerce_number(value).ok().flatten().filter(|number| !number.is_nan());
        Ok(table.pairs::<String, Value>().flatten().map(|(name, value)| (name, number(value))).collect())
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
