//! Turns a shader into code that has no ties to OpenGL, and a list of the variables that were its ties.

use super::{
    Failure,
    items::{callees_first, function_name, items},
    mistake,
    rewrite::Rewriter,
    strict,
    tokens::Token,
    unsupported,
};
use crate::data::prelude::*;

/// The words that may come before a variable's type, and that mean nothing once it is a plain variable.
const QUALIFIERS: [&str; 8] = ["uniform", "in", "out", "flat", "smooth", "noperspective", "centroid", "invariant"];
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
    /// Whether its declaration gives it a value.
    pub has_value: bool,
}

pub(super) struct Outline {
    pub code: Vec<Token>,
    pub variables: Vec<Variable>,
    /// The functions that give variables their first values: those to call before the uniforms are set, and after.
    pub starts: [Vec<String>; 2],
    /// The start of the shader's file, for a mistake that has no line.
    pub start: Location,
}

impl Outline {
    /// If the shader has subroutines, it will call the one named `pattern`, or else the first.
    pub fn of(tokens: Vec<Token>, pattern: Option<&str>, start: Location) -> Result<Self, Failure> {
        let mut outline = Self { code: Vec::new(), variables: Vec::new(), starts: Default::default(), start };
        let (mut untied, mut are_uniforms, mut patterns, mut chooser) = (Vec::new(), Vec::new(), Vec::new(), None);
        for mut item in items(tokens)? {
            let is_uniform = item.iter().any(|token| token.is("uniform"));
            if item[0].is("subroutine") {
                if !item.get(1).is_some_and(|open| open.is("(")) {
                    chooser = item.iter().rfind(|token| is_uniform && token.is_name()).cloned().or(chooser);
                    continue;
                }
                skip_brackets(&mut item);
                patterns.extend(function_name(&item).map(|name| name.to_string()));
            }
            if !item.first().is_some_and(|first| first.is("precision") || first.is(";")) {
                untied.push(outline.untied(item)?);
                are_uniforms.push(is_uniform);
            }
        }
        strict::check(&untied, &outline.variables)?;
        let mut rewriter = Rewriter::new(&untied);
        let rewritten = untied.iter().zip(are_uniforms).flat_map(|(item, is_uniform)| rewriter.item(item, is_uniform));
        outline.code = callees_first(rewritten.collect());
        outline.starts = rewriter.starts;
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
        item.retain(|token| !["lowp", "mediump", "highp"].contains(&&*token.text));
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
                self.variables.push(Variable {
                    tie,
                    kind: format!("{}{brackets}", kind.text),
                    name: name.clone(),
                    has_value: rest.get(index + 1).is_some_and(|next| next.is("=")),
                });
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
