//! Turns a shader into code that has no ties to OpenGL, and a list of the variables that were its ties.

use super::{
    Failure, mistake,
    tokens::{Token, too_large},
    unsupported,
};
use crate::data::prelude::*;

/// The words that may come before a variable's type, and that mean nothing once it is a plain variable.
#[rustfmt::skip]
const QUALIFIERS: [&str; 11] = [
    "uniform", "in", "out", "flat", "smooth", "noperspective", "centroid", "invariant", "lowp", "mediump", "highp",
];
/// Names that a shader of the game's may use, and that later versions of GLSL keep for themselves.
const RESERVED: [&str; 7] = ["sampler", "buffer", "shared", "sample", "restrict", "readonly", "writeonly"];
/// The functions that `inputs` has versions of.
const REPLACED: [&str; 8] =
    ["main", "texture", "texture2D", "textureLod", "textureGrad", "textureOffset", "textureSize", "texelFetch"];
/// What the names that Shakedown adds to a shader start with.
pub(super) const PREFIX: &str = "sd_";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tie {
    Uniform,
    In,
    Out,
}

/// A uniform, an input or an output.
pub(super) struct Variable {
    pub tie: Tie,
    /// Its type, with `[]` after it if it is an array.
    pub kind: String,
    pub name: Token,
}

pub(super) struct Outline {
    pub code: Vec<Token>,
    pub variables: Vec<Variable>,
    /// The start of the shader's file, for a mistake that has no line.
    pub start: Location,
}

impl Outline {
    /// If the shader has subroutines, it will call the one named `pattern`, or else the first.
    pub fn of(tokens: Vec<Token>, pattern: Option<&str>, start: Location) -> Result<Self, Failure> {
        let mut outline = Self { code: Vec::new(), variables: Vec::new(), start };
        let (mut order, mut patterns, mut chooser) = (Vec::new(), Vec::new(), None);
        for mut item in items(tokens)? {
            if item.first().is_some_and(|first| first.is("subroutine")) {
                if !item.get(1).is_some_and(|open| open.is("(")) {
                    let is_uniform = item.iter().any(|token| token.is("uniform"));
                    chooser = item.iter().rfind(|token| is_uniform && token.is_name()).cloned().or(chooser);
                    continue;
                }
                skip_brackets(&mut item);
                patterns.extend(function_name(&item).map(|name| name.to_string()));
            }
            if !item.first().is_some_and(|first| first.is("precision") || first.is(";")) {
                order.push(outline.untied(item)?);
            }
        }
        outline.code = with_lengths(&callees_first(order));
        if let Some((chooser, pattern)) = chooser.zip(pattern.or(patterns.first().map(String::as_str))) {
            if !patterns.iter().any(|known| known == pattern) {
                return Err(Failure::NoSuchPattern(patterns));
            }
            let calls = outline.code.iter_mut().filter(|token| token.text == chooser.text);
            calls.for_each(|call| *call = call.saying(pattern));
        }
        if !outline.code.iter().any(|token| token.is("main")) {
            return Err(mistake(&outline.start, "the shader has no `main`").into());
        }
        let is_other_sampler = |token: &&Token| {
            let kind = token.text.trim_start_matches(['i', 'u']).strip_prefix("sampler");
            !token.is("sampler2D")
                && kind.is_some_and(|kind| ["1D", "2D", "3D", "Cube", "Buffer"].iter().any(|it| kind.starts_with(it)))
        };
        if let Some(sampler) = outline.code.iter().find(is_other_sampler) {
            return Err(unsupported(&sampler.at, "the game gives it no picture of this kind").into());
        }
        outline.code.iter_mut().chain(outline.variables.iter_mut().map(|it| &mut it.name)).for_each(respell);
        Ok(outline)
    }

    pub fn tied_by(&self, tie: Tie) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(move |variable| variable.tie == tie)
    }

    /// Whether the code names `variable` anywhere but where it is declared.
    pub fn uses(&self, variable: &Variable) -> bool {
        self.code.iter().filter(|token| token.text == variable.name.text).count() > 1
    }

    /// `item` without the words that tie it to OpenGL. Any variables that it ties are noted.
    fn untied(&mut self, mut item: Vec<Token>) -> Result<Vec<Token>, Diagnostic> {
        let mut tie = None;
        while let Some(word) = item.first().filter(|word| word.is("layout") || QUALIFIERS.contains(&&*word.text)) {
            let ties = [("uniform", Tie::Uniform), ("in", Tie::In), ("out", Tie::Out)];
            tie = ties.into_iter().find(|(name, _)| word.is(name)).map(|(_, tie)| tie).or(tie);
            if word.is("layout") { skip_brackets(&mut item) } else { drop(item.remove(0)) }
        }
        let (Some(tie), [kind, rest @ ..]) = (tie, &item[..]) else { return Ok(item) };
        if rest.first().is_some_and(|open| open.is("{")) {
            return Err(unsupported(&kind.at, "the game gives a trail, a shot or an effect no block of values"));
        }
        let mut depth = 0;
        for (index, name) in rest.iter().enumerate() {
            if depth == 0 && name.is_name() && (index == 0 || rest[index - 1].is(",")) {
                let brackets = if rest.get(index + 1).is_some_and(|open| open.is("[")) { "[]" } else { "" };
                self.variables.push(Variable { tie, kind: format!("{}{brackets}", kind.text), name: name.clone() });
            }
            depth += name.nesting();
        }
        Ok(item)
    }
}

/// Removes the first word of `item`, and the brackets that follow it.
fn skip_brackets(item: &mut Vec<Token>) {
    item.drain(..=item.iter().position(|token| token.is(")")).unwrap_or(0));
}

fn respell(token: &mut Token) {
    if token.is("sampler2D") {
        // A sampler is the number of a picture.
        *token = token.saying("int");
    } else if RESERVED.iter().chain(&REPLACED).any(|name| token.is(name)) {
        *token = token.saying(&format!("{PREFIX}{}", token.text));
    }
}

/// `code` with a length in each array that leaves it to be counted from its values, which naga cannot do.
fn with_lengths(code: &[Token]) -> Vec<Token> {
    let length = |rest: &[Token]| {
        let values = match rest {
            [close, equals, values @ ..] | [close, _, equals, values @ ..] if close.is("]") && equals.is("=") => values,
            _ => return None,
        };
        let values = values.iter().take_while(|token| !token.is(";"));
        let (mut depth, mut commas) = (0, 0);
        for token in values.skip_while(|token| !token.is("(") && !token.is("{")) {
            depth += token.nesting();
            commas += usize::from(depth == 1 && token.is(","));
            if depth == 0 {
                return Some(commas + 1);
            }
        }
        None
    };
    let with_length = |(index, token): (usize, &Token)| {
        let length = token.is("[").then(|| length(&code[index + 1..])).flatten();
        [token.clone()].into_iter().chain(length.map(|length| token.saying(&length.to_string())))
    };
    code.iter().enumerate().flat_map(with_length).collect()
}

/// Splits a shader into its declarations and its functions.
fn items(tokens: Vec<Token>) -> Result<Vec<Vec<Token>>, Diagnostic> {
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
fn has_body(item: &[Token]) -> bool {
    item.windows(2).find(|pair| pair[1].is("{")).is_some_and(|pair| pair[0].is(")"))
}

/// The name of the function that `item` declares or defines.
fn function_name(item: &[Token]) -> Option<&Arc<str>> {
    let pair = item.windows(2).find(|pair| ["(", "=", "{", "["].iter().any(|mark| pair[1].is(mark)))?;
    pair[1].is("(").then_some(&pair[0].text)
}

/// Joins `items` without their prototypes. naga needs a function to come after all that it calls, so one that calls
/// through a prototype waits for that function's body.
fn callees_first(items: Vec<Vec<Token>>) -> Vec<Token> {
    let mut bodies_left: HashMap<Arc<str>, usize> = HashMap::new();
    for name in items.iter().filter(|item| has_body(item)).filter_map(|item| function_name(item)) {
        *bodies_left.entry(name.clone()).or_default() += 1;
    }
    let (mut code, mut awaited, mut waiting) = (Vec::new(), HashSet::new(), Vec::new());
    for item in items {
        let Some(name) = function_name(&item).cloned() else {
            code.extend(item);
            continue;
        };
        if !has_body(&item) {
            awaited.extend(bodies_left.get(&name).is_some_and(|left| *left > 0).then_some(name));
            continue;
        }
        let calls =
            item.windows(2).filter(|pair| pair[0].text != name && awaited.contains(&pair[0].text) && pair[1].is("("));
        let calls: HashSet<Arc<str>> = calls.map(|pair| pair[0].text.clone()).collect();
        awaited.extend((!calls.is_empty()).then(|| name.clone()));
        waiting.push((name, calls, item));
        while let Some(ready) = waiting.iter().position(|(_, calls, _)| calls.is_disjoint(&awaited)) {
            let (name, _, item) = waiting.remove(ready);
            code.extend(item);
            if *bodies_left.entry(name.clone()).and_modify(|left| *left -= 1).or_default() == 0 {
                awaited.remove(&name);
            }
        }
    }
    // These call each other, which GLSL forbids, and naga will say so.
    code.extend(waiting.into_iter().flat_map(|(.., item)| item));
    code
}
