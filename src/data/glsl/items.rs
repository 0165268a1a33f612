//! Splits a shader into its declarations and its functions, and joins them again in the order that naga needs.

use super::{
    mistake,
    tokens::{Token, too_large},
};
use crate::data::prelude::*;

pub(super) fn items(tokens: Vec<Token>) -> Result<Vec<Vec<Token>>, Diagnostic> {
    let (mut items, mut item, mut open) = (Vec::new(), Vec::new(), Vec::<Token>::new());
    let mut statement = 0;
    for token in tokens {
        if token.nesting() > 0 {
            open.push(token.clone());
        } else if token.nesting() < 0 {
            let opener =
                open.pop().ok_or_else(|| mistake(&token.at, format!("this `{}` closes nothing", token.text)))?;
            if !matches!((&*opener.text, &*token.text), ("(", ")") | ("[", "]") | ("{", "}")) {
                return Err(never_closed(&opener));
            }
        }
        statement = if token.is(";") { 0 } else { statement + 1 };
        if token.is("#") || token.is("\\") || !token.text.is_ascii() || token.text.starts_with('"') {
            return Err(mistake(&token.at, format!("{} has no meaning in GLSL", quoted(&token.text))));
        } else if open.len() > limits::NESTING {
            return Err(too_large(&token.at, format_args!("brackets more than {} deep", limits::NESTING)));
        } else if statement > limits::SHADER_STATEMENT || items.len() > limits::SHADER_ITEMS {
            let (words, items) = (limits::SHADER_STATEMENT, limits::SHADER_ITEMS);
            return Err(too_large(
                &token.at,
                format_args!("over {words} words in a statement, or {items} declarations"),
            ));
        }
        let is_after_struct =
            item.first().is_some_and(|first: &Token| first.is("struct")) && open.is_empty() && token.is_name();
        if let [.., close, name] = &item[..]
            && is_after_struct
            && close.is("}")
            && name.is_name()
        {
            return Err(mistake(&close.at, "expected `;` after this"));
        }
        let ends = open.is_empty() && (token.is(";") || (token.is("}") && has_body(&item)));
        item.push(token);
        items.extend(ends.then(|| std::mem::take(&mut item)));
    }
    match (open.last(), item.last()) {
        (Some(opener), _) => Err(never_closed(opener)),
        (_, Some(last)) => Err(mistake(&last.at, "expected `;` after this")),
        _ => Ok(items),
    }
}

fn never_closed(opener: &Token) -> Diagnostic {
    mistake(&opener.at, format!("this `{}` is never closed", opener.text))
}

/// Whether `item` is a function with a body, and not a struct or an array's values.
pub(super) fn has_body(item: &[Token]) -> bool {
    item.windows(2).find(|pair| pair[1].is("{")).is_some_and(|pair| pair[0].is(")"))
}

/// The name of the function that `item` declares or defines.
pub(super) fn function_name(item: &[Token]) -> Option<&Arc<str>> {
    let pair = item.windows(2).find(|pair| ["(", "=", "{", "["].iter().any(|mark| pair[1].is(mark)))?;
    pair[1].is("(").then_some(&pair[0].text)
}

/// A function's body, and those of the functions that it calls which have yet to come.
struct Waiting {
    name: Arc<str>,
    calls: HashSet<Arc<str>>,
    item: Vec<Token>,
}

/// Joins `items` without their prototypes. naga needs a function to come after all that it calls, so one that calls
/// through a prototype waits for that function's body.
pub(super) fn callees_first(items: Vec<Vec<Token>>) -> Vec<Token> {
    let mut bodies_left: HashMap<Arc<str>, usize> = HashMap::new();
    for name in items.iter().filter(|item| has_body(item)).filter_map(|item| function_name(item)) {
        *bodies_left.entry(name.clone()).or_default() += 1;
    }
    let (mut code, mut awaited, mut waiting) = (Vec::new(), HashSet::new(), Vec::<Waiting>::new());
    for item in items {
        let Some(name) = function_name(&item).cloned() else {
            code.extend(item);
            continue;
        };
        if !has_body(&item) {
            awaited.extend(bodies_left.get(&name).is_some_and(|left| *left > 0).then_some(name));
            continue;
        }
        let body = item.windows(2).skip_while(|pair| !pair[0].is("{"));
        let calls = body.filter(|pair| awaited.contains(&pair[0].text) && pair[1].is("("));
        let calls: HashSet<Arc<str>> = calls.map(|pair| pair[0].text.clone()).collect();
        awaited.extend((!calls.is_empty()).then(|| name.clone()));
        waiting.push(Waiting { name, calls, item });
        loop {
            // A function that calls its own name calls another overload, and waits only for those that do not.
            let alike =
                |name: &Arc<str>| waiting.iter().filter(|it| it.name == *name && it.calls.contains(name)).count();
            let has_come = |own, name| !awaited.contains(name) || (name == own && bodies_left[name] == alike(name));
            let Some(ready) = waiting.iter().position(|it| it.calls.iter().all(|call| has_come(&it.name, call))) else {
                break;
            };
            let Waiting { name, item, .. } = waiting.remove(ready);
            code.extend(item);
            if *bodies_left.entry(name.clone()).and_modify(|left| *left -= 1).or_default() == 0 {
                awaited.remove(&name);
            }
        }
    }
    // These call each other, which GLSL forbids, and naga will say so.
    code.extend(waiting.into_iter().flat_map(|left| left.item));
    code
}
