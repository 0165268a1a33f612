//! Chooses the Lua that is read without being run, and finds the scripts that each piece of it is part of.

use rayon::prelude::*;

use super::{
    names::NameCheck,
    program::{Outlines, Program},
    role_of,
};
use crate::{
    base::lua::{self, NoOutline},
    data::{
        naev::Script,
        scripts::{self, Dropped, Header, ScriptKind, TAKE_STATS},
    },
    tools::prelude::*,
};

/// The Lua files that `check` covers: the constants, the scripts of ships, outfits and effects, and all of a plugin's.
/// The rest of a game's Lua is missions and pilots.
pub(crate) fn script_files(catalogue: &Catalogue) -> impl Iterator<Item = Origin> {
    let paths = catalogue.layers.list("").into_iter().filter(|path| path.ends_with(".lua"));
    paths.filter_map(|path| catalogue.layers.origin(path)).filter(|origin| {
        ScriptKind::usually_at(&origin.path).is_some()
            || origin.path.starts_with("constants")
            || role_of(catalogue, origin) == Some(Role::Plugin)
    })
}

/// Compiles each piece of code without running it, since some are only libraries. The conditions in the headers of
/// missions and events are compiled too.
pub(crate) fn check_syntax(codes: impl Iterator<Item = scripts::Code>) -> Vec<Diagnostic> {
    let (mut lua, mut findings) = (None, Vec::new());
    for code in codes {
        match (code, lua.get_or_insert_with(lua::sandbox)) {
            (Err(problem), _) => findings.push(problem),
            (Ok(code), Ok(lua)) => {
                let what = if code.at.origin().path.ends_with(".lua") { "this file" } else { "this script" };
                findings.extend(lua::compile(lua, &code, lua.globals()).err().map(|why| why.finding(what, &code.at)));
                findings.extend(condition_in_header(&code).as_ref().and_then(check_condition_syntax));
            }
            (Ok(_), Err(_)) => {}
        }
    }
    findings
}

/// A finding if a `<cond>` is not valid Lua.
pub(in crate::tools::check) fn check_condition_syntax(code: &At<String>) -> Option<Diagnostic> {
    let compiled =
        lua::sandbox().map_err(Into::into).and_then(|lua| lua::compile_condition(&lua, code, lua.globals()).map(drop));
    let message = format!("this condition is not valid Lua: {}", compiled.err()?.message);
    Some(Diagnostic::new(Code::LuaSyntax, &code.at, message))
}

/// The mistaken names in the Lua files at `origins`, and in the scripts that are written inside `files`.
pub(in crate::tools::check) fn check_names(
    catalogue: &Catalogue,
    origins: &[Origin],
    files: &[&Arc<DataFile>],
    outlines: &Outlines,
) -> Vec<Diagnostic> {
    let scripts = files.iter().flat_map(|file| &file.definitions).filter_map(Definition::script);
    let inline = scripts.filter_map(|script| if let Script::Inline(code) = script { Some(code.clone()) } else { None });
    let in_files = origins.iter().filter_map(|origin| catalogue.libraries.whole.files.file(&origin.path)?.ok());
    let codes: Vec<At<String>> = in_files.chain(inline).filter(|code| !code.is_empty()).collect();

    // Only the scripts of a module's own layer are taken as its users, so that a plugin's check need not read the
    // game's.
    let layers: BTreeSet<usize> = codes.iter().map(|code| code.at.origin().layer_index).collect();
    let neighbours = catalogue.files().filter(|file| layers.contains(&file.source.origin.layer_index));
    let definitions: Vec<&Definition> = neighbours.flat_map(|file| &file.definitions).collect();
    let programs: Vec<Program> = definitions
        .par_iter()
        .filter_map(|definition| Program::of_definition(catalogue, definition, outlines))
        .collect();
    let mut users: HashMap<(&str, usize), Vec<&Program>> = HashMap::new();
    for program in &programs {
        program.codes.iter().for_each(|code| users.entry(key(code)).or_default().push(program));
    }
    let check = |code: &At<String>| match users.get(&key(code)) {
        Some(programs) => check_code(catalogue, code, programs, outlines),
        None => check_code(catalogue, code, &Vec::from_iter(&unnamed_program(catalogue, code, outlines)), outlines),
    };
    let conditions = codes.iter().filter_map(condition_in_header);
    let mut findings: Vec<Diagnostic> = codes.par_iter().flat_map_iter(check).collect();
    findings.extend(conditions.flat_map(|condition| check_condition(catalogue, &condition)));
    findings
}

fn condition_in_header(code: &At<String>) -> Option<At<String>> {
    Header::of(&code.at.source)?.condition()
}

fn key(code: &At<String>) -> (&str, usize) {
    (&code.at.origin().path, code.at.span.start)
}

/// The script that `code` would be, if it lies where scripts do but no XML names it yet.
fn unnamed_program<'a>(catalogue: &Catalogue, code: &At<String>, outlines: &'a Outlines) -> Option<Program<'a>> {
    let origin = code.at.origin();
    let kind = ScriptKind::usually_at(&origin.path)?;
    let mut program = Program::of(&catalogue.libraries.of(origin).files, kind, code.clone(), outlines);
    program.is_named = false;
    Some(program)
}

/// The mistaken names in a `<cond>`.
pub(in crate::tools::check) fn check_condition(catalogue: &Catalogue, code: &At<String>) -> Vec<Diagnostic> {
    check_code(catalogue, code, &[], &Outlines::default())
}

fn check_code(catalogue: &Catalogue, code: &At<String>, programs: &[&Program], outlines: &Outlines) -> Vec<Diagnostic> {
    let era = catalogue.era_of(code.at.origin());
    // Outside a script only dropped calls and stats are judged, so most missions need not be parsed.
    let mut telling = Dropped::by(era).map(|dropped| dropped.name).chain(TAKE_STATS);
    if !era.rules().runs_scripts || (programs.is_empty() && !telling.any(|word| code.contains(word))) {
        return Vec::new();
    }
    match outlines.of(code) {
        Ok(outline) => {
            let findings = NameCheck::new(code, &outline, era, programs).findings();
            findings.into_iter().map(|finding| super::spare_game(catalogue, finding)).collect()
        }
        // Compiling it reports that.
        Err(NoOutline::NotLua) => Vec::new(),
        Err(why) => {
            let message = format!("the names in this Lua are not checked, since {why}");
            vec![
                Diagnostic::new(Code::OverLimit, &code.at.source.at_line(code.at.line()), message)
                    .graded(Severity::Note),
            ]
        }
    }
}
