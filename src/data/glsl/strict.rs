//! Finds what naga must not be given: mistakes that it would let through, and code that it would get wrong or never finish.

use super::{
    items::{function_name, has_body},
    mistake,
    outline::{Tie, Variable},
    rewrite::declared_name,
    tokens::{Token, too_large},
    unsupported,
};
use crate::data::prelude::*;

/// The words that GLSL 3.30 keeps for later use.
#[rustfmt::skip]
const KEPT: [&str; 29] = [
    "active", "asm", "cast", "class", "common", "enum", "extern", "external", "filter", "fixed", "goto", "half", "inline",
    "input", "interface", "long", "namespace", "noinline", "output", "partition", "public", "short", "sizeof", "static",
    "template", "this", "typedef", "union", "unsigned",
];

/// Checks a shader's `items`, whose uniforms, inputs and outputs are the `variables`.
pub(super) fn check(items: &[Vec<Token>], variables: &[Variable]) -> Result<(), Diagnostic> {
    let mut seen = HashSet::new();
    if let Some(Variable { name, .. }) = variables.iter().find(|variable| !seen.insert(&variable.name.text)) {
        return Err(mistake(&name.at, format!("{} is declared twice", quoted(&name.text))));
    }
    check_structs(items)?;
    let constants = items.iter().filter(|item| item.first().is_some_and(|first| first.is("const")));
    let constants = constants.filter_map(|item| declared_name(item.split(|token| token.is("=")).next()?));
    let given = variables.iter().filter(|variable| variable.tie != Tie::Out).map(|variable| &variable.name);
    let read_only = HashSet::from_iter(given.chain(constants).map(|name| &*name.text));
    for item in items {
        if let Some(word) = item.iter().find(|token| KEPT.contains(&&*token.text)) {
            return Err(mistake(&word.at, format!("GLSL keeps the word {} for itself", quoted(&word.text))));
        } else if let Some(name) = function_name(item).filter(|_| has_body(item)) {
            if !item.iter().any(|token| token.is("return")) && !item[0].is("void") {
                return Err(mistake(&item[0].at, format!("{} never returns a value", quoted(name))));
            }
            check_changes(item, &read_only)?;
        }
    }
    Ok(())
}

/// naga visits every part of a struct of structs, so a few lines could keep it busy for ever.
fn check_structs(items: &[Vec<Token>]) -> Result<(), Diagnostic> {
    let mut parts = HashMap::<&str, u64>::new();
    for mut rest in items.iter().map(Vec::as_slice) {
        while let Some(at) = rest.iter().position(|token| token.is("struct")) {
            let Some((name, after)) = rest[at + 1..].split_first() else { break };
            let length = after.iter().position(|token| token.is("}")).unwrap_or(after.len());
            let of_members = |members: &[Token]| {
                let each = members.iter().filter_map(|token| parts.get(&*token.text)).max().unwrap_or(&1);
                each * members.split(|token| token.is(",")).count() as u64
            };
            let count = after[..length].split(|token| token.is(";")).map(of_members).sum();
            if count > limits::SHADER_MEMORY / 4 {
                return Err(too_large(&name.at, format_args!("a struct of over {} kB", limits::SHADER_MEMORY >> 10)));
            }
            parts.insert(&name.text, count);
            rest = &after[length..];
        }
    }
    Ok(())
}

fn check_changes(function: &[Token], read_only: &HashSet<&str>) -> Result<(), Diagnostic> {
    // A name may be a variable of the function's own if it ever follows a type or starts a later part of a declaration.
    let may_declare = |[before, _, after]: &&[Token; 3]| {
        let is_type = before.is_name() && !["return", "else", "do"].contains(&&*before.text);
        is_type || before.is("]") || (before.is(",") && (after.is("=") || after.is(";")))
    };
    let own = HashSet::<&str>::from_iter(function.array_windows().filter(may_declare).map(|[_, name, _]| &*name.text));
    for (at, name) in function.iter().enumerate().skip(1).filter(|(at, it)| it.is_name() && !function[at - 1].is(".")) {
        let (mut rest, mut depth, mut index_steps) = (&function[at + 1..], 0, false);
        while let [next, later @ ..] = rest
            && (depth > 0 || next.is("[") || next.is("."))
        {
            (depth, index_steps) = (depth + next.nesting(), index_steps || next.steps());
            rest = if depth == 0 && next.is(".") { later.get(1..).unwrap_or_default() } else { later };
        }
        let Some(next) = rest.first() else { continue };
        if index_steps && next.assigns() && !next.is("=") {
            return Err(unsupported(&name.at, "it would step this index twice").help("step it on a line of its own"));
        }
        let is_changed = next.assigns() || next.steps() || function[at - 1].steps();
        if is_changed && read_only.contains(&*name.text) && !own.contains(&*name.text) {
            let finding = mistake(&name.at, format!("{} cannot be changed", quoted(&name.text)));
            return Err(finding.help("copy it into a variable of your own"));
        }
    }
    Ok(())
}
