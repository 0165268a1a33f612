//! Guesses which of the game's objects an expression is, so that its methods can be offered.

use crate::base::lua::tokens::{Token, TokenKind, ends_with, nesting, open_bracket};
use crate::data::scripts::{Module, ScriptKind};

/// The most names and calls that are followed back from one expression.
const DEPTH: usize = 16;

/// For each kind of object, the names that scripts usually give it.
const USUAL_NAMES: [(&str, &[&str]); 5] = [
    ("pilot", &["p", "pp", "plt", "target", "attacker", "scanner", "enemy"]),
    ("pilotoutfit", &["po"]),
    ("outfit", &["o"]),
    ("ship", &["s"]),
    ("vec2", &["pos", "vel"]),
];

/// Each row has a module, some of its calls, and the kind of object that those return.
const RETURNS: [(&str, &[&str], &str); 15] = [
    ("pilot", &["add", "clone", "leader", "mothership", "target"], "pilot"),
    ("pilot", &["pos", "vel"], "vec2"),
    ("pilot", &["ship"], "ship"),
    ("pilot", &["faction"], "faction"),
    ("pilot", &["outfitSlot"], "outfit"),
    ("pilotoutfit", &["outfit"], "outfit"),
    ("player", &["pilot"], "pilot"),
    ("player", &["pos"], "vec2"),
    ("outfit", &["get"], "outfit"),
    ("ship", &["get"], "ship"),
    ("faction", &["get", "player", "dynAdd"], "faction"),
    ("system", &["cur", "get"], "system"),
    ("spfx", &["new"], "spfx"),
    ("audio", &["new", "clone"], "audio"),
    ("vec2", &["new", "newP", "clone", "add", "sub", "mul", "div", "normalize"], "vec2"),
];

/// The module whose calls may follow `tokens`, which end in a `.` or a `:`.
pub(super) fn module_after(tokens: &[Token], kind: Option<ScriptKind>) -> Option<&'static Module> {
    Guess { kind, depth: DEPTH }.module_after(tokens)
}

#[derive(Clone, Copy)]
struct Guess {
    kind: Option<ScriptKind>,
    /// How many more steps may be followed.
    depth: usize,
}

impl Guess {
    fn module_after(self, tokens: &[Token]) -> Option<&'static Module> {
        match tokens {
            [before @ .., name, dot] if dot.text == "." && !is_member(before) => Module::named(name.text),
            [object @ .., colon] if colon.text == ":" => self.object(object),
            _ => None,
        }
    }

    /// The kind of object that the expression at the end of `tokens` is.
    fn object(self, tokens: &[Token]) -> Option<&'static Module> {
        let deeper = Self { depth: self.depth.checked_sub(1)?, ..self };
        let (last, before) = tokens.split_last()?;
        if last.text == ")" {
            let (call, owner) = before[..open_bracket(before)?].split_last()?;
            let module = deeper.module_after(owner)?.name;
            let (.., returned) = RETURNS.iter().find(|(own, calls, _)| *own == module && calls.contains(&call.text))?;
            return Module::named(returned);
        }
        let bound = || (!is_member(before)).then(|| deeper.bound(last.text, before)).flatten();
        bound().or_else(|| usually_called(last.text))
    }

    /// The kind of object that `name` was last given in `tokens`, by an assignment or as a parameter of a hook.
    fn bound(self, name: &str, tokens: &[Token]) -> Option<&'static Module> {
        let is_it = |&index: &usize| tokens[index].text == name && !is_member(&tokens[..index]);
        let is_assigned = |index: usize| tokens.get(index + 1).is_some_and(|next| next.text == "=");
        let binding = |&index: &usize| is_assigned(index) || parameter_of(&tokens[..index]).is_some();
        let index = (0..tokens.len()).rev().filter(is_it).find(binding)?;
        match parameter_of(&tokens[..index]) {
            Some((function, place)) => {
                let hook = self.kind?.hooks().iter().find(|hook| hook.name == function)?;
                usually_called(hook.parameters.get(place)?)
            }
            None => self.object(&tokens[..end_of_chain(tokens, index + 2)]),
        }
    }
}

/// Whether a name that follows `tokens` is a field or a method.
pub(super) fn is_member(tokens: &[Token]) -> bool {
    ends_with(tokens, &["."]) || ends_with(tokens, &[":"])
}

fn usually_called(name: &str) -> Option<&'static Module> {
    Module::named(USUAL_NAMES.iter().find(|(_, names)| names.contains(&name.trim_start_matches('_')))?.0)
}

/// If a name that follows `tokens` is a parameter, the name of its function and its place in the list.
fn parameter_of<'a>(tokens: &[Token<'a>]) -> Option<(&'a str, usize)> {
    let earlier = tokens.rchunks_exact(2).take_while(|pair| pair[0].kind == TokenKind::Word && pair[1].text == ",");
    let place = earlier.count();
    match &tokens[..tokens.len() - 2 * place] {
        [.., keyword, name, bracket] if keyword.text == "function" && bracket.text == "(" => Some((name.text, place)),
        _ => None,
    }
}

/// The index after a chain such as `p:ship():get(1)`, whose first name is at `start`.
fn end_of_chain(tokens: &[Token], start: usize) -> usize {
    let mut depth = 0;
    let is_past = |&index: &usize| {
        let is_inside = depth > 0;
        depth += nesting(&tokens[index]);
        !is_inside && !matches!(tokens[index].text, "." | ":" | "(") && !is_member(&tokens[..index])
    };
    (start + 1..tokens.len()).find(is_past).unwrap_or(tokens.len())
}
