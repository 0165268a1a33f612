//! Wraps one shader in an entry point of ours, and has naga translate it.
//!
//! A vertex is the quad's origin and depth, the corner as the game gives it, the quad's two axes, and its values.

use std::{error::Error, fmt::Write, iter};

use naga::{
    ShaderStage, Span, WithSpan,
    back::wgsl,
    compact::{KeepUnused, compact},
    front::glsl::{self, ErrorKind},
    valid::{Capabilities, ExpressionError, FunctionError, ValidationError, ValidationFlags, Validator},
};

use super::{
    Recipe, budget, inputs, mistake,
    outline::{Outline, PREFIX, Tie, Variable},
    unsupported,
};
use crate::data::prelude::*;

/// The vectors of a quad's values, which take the first locations between the stages.
const VALUES: usize = 5;
/// Every adapter can pass this many more.
const MOST_PASSED: usize = 10;

/// The variables that the vertex shader passes to the fragment shader. Unless the former `is_own`, it may lack some.
pub(super) fn passed_between<'a>(
    vertex: &Outline,
    fragment: &'a Outline,
    is_own: bool,
) -> Result<Vec<&'a Variable>, Diagnostic> {
    let mut passed = Vec::new();
    for wanted @ Variable { kind, name, .. } in fragment.tied_by(Tie::In).filter(|wanted| fragment.uses(wanted)) {
        if !vertex.tied_by(Tie::Out).any(|given| given.name.text == name.text && given.kind == *kind) {
            let message = format!("`{}` has no `out {kind} {}`", vertex.start.origin().path, name.text);
            if is_own {
                return Err(mistake(&name.at, message));
            }
        } else if passed.len() < MOST_PASSED && ["float", "vec2", "vec3", "vec4"].contains(&kind.as_str()) {
            passed.push(wanted);
        } else {
            return Err(unsupported(
                &name.at,
                &format!("it may take only {MOST_PASSED} inputs, all floats or vectors"),
            ));
        }
    }
    Ok(passed)
}

/// A whole shader in the GLSL that naga reads.
pub(super) struct Stage<'a> {
    stage: ShaderStage,
    outline: &'a Outline,
    text: String,
    /// Where each of the outline's tokens starts in `text`.
    starts: Vec<usize>,
}

impl<'a> Stage<'a> {
    pub fn vertex(recipe: &Recipe, outline: &'a Outline, passed: &[&Variable]) -> Self {
        let mut ties = "layout(set = 0, binding = 0) uniform sd_View { mat4 sd_clip_from_world; };
            layout(location = 0) in vec3 sd_origin;
            layout(location = 1) in vec2 sd_corner;
            layout(location = 2) in vec4 sd_axes;
            mat4 sd_projection;\n"
            .to_owned();
        let mut before = "sd_projection = sd_clip_from_world
            * mat4(vec4(sd_axes.xy, 0, 0), vec4(sd_axes.zw, 0, 0), vec4(0, 0, 1, 0), vec4(sd_origin, 1));\n"
            .to_owned();
        // A vertex shader may enlarge its quad, but not so far that the cost of its pixels is out of all proportion.
        let mut after = "vec4 sd_base = sd_projection[3];
            vec2 sd_reach = 3.0 * (abs(sd_projection[0].xy) + abs(sd_projection[1].xy));
            vec2 sd_place = clamp(gl_Position.xy / gl_Position.w, sd_base.xy - sd_reach, sd_base.xy + sd_reach);
            gl_Position = vec4(sd_place, clamp(sd_base.z, 0.0, 1.0), 1.0);\n"
            .to_owned();
        for index in 0..VALUES {
            let _ = writeln!(ties, "layout(location = {}) in vec4 sd_{index};", 3 + index);
            let _ = writeln!(ties, "layout(location = {index}) flat out vec4 sd_out_{index};");
            let _ = writeln!(after, "sd_out_{index} = sd_{index};");
        }
        for (Variable { kind, name, .. }, index) in passed.iter().zip(VALUES..) {
            let _ = writeln!(ties, "layout(location = {index}) out {kind} sd_out_{index};");
            let _ = writeln!(after, "sd_out_{index} = {};", name.text);
        }
        for Variable { kind, .. } in outline.tied_by(Tie::In).filter(|input| input.name.is("vertex")) {
            let _ = writeln!(before, "vertex = {kind}(vec4(sd_corner, 0, 1));");
        }
        if outline.tied_by(Tie::Uniform).any(|uniform| uniform.name.is("projection") && uniform.kind == "mat4") {
            before += "projection = sd_projection;\n";
        }
        Self::new(ShaderStage::Vertex, recipe, outline, [ties, before, after])
    }

    pub fn fragment(recipe: &Recipe, outline: &'a Outline, passed: &[&Variable]) -> Result<Self, Diagnostic> {
        let (mut ties, mut before) = ("layout(location = 0) out vec4 sd_out;\n".to_owned(), String::new());
        for index in 0..VALUES {
            let _ = writeln!(ties, "layout(location = {index}) flat in vec4 sd_{index};");
        }
        for (Variable { kind, name, .. }, index) in passed.iter().zip(VALUES..) {
            let _ = writeln!(ties, "layout(location = {index}) in {kind} sd_in_{index};");
            let _ = writeln!(before, "{} = sd_in_{index};", name.text);
        }
        let output = outline.tied_by(Tie::Out).find(|output| output.kind == "vec4");
        let output = output.ok_or_else(|| unsupported(&outline.start, "it has no `out vec4` for its colour"))?;
        let after = format!("sd_out = sd_finished({});\n", output.name.text);
        Ok(Self::new(ShaderStage::Fragment, recipe, outline, [ties, before, after]))
    }

    /// `ties` declares the stage's inputs and outputs. `before` and `after` run around the shader's own `main`.
    fn new(stage: ShaderStage, recipe: &Recipe, outline: &'a Outline, [ties, before, after]: [String; 3]) -> Self {
        let mut text = format!("#version 450\n{ties}{}", inputs::library(recipe.draws, recipe.is_linear));
        let mut starts = Vec::with_capacity(outline.code.len() + 1);
        for token in &outline.code {
            starts.push(text.len());
            text.extend([&*token.text, " "]);
        }
        starts.push(text.len());
        text += "\nvoid main() {\n";
        let fixed = recipe.uniforms.iter().map(|uniform| (&*uniform.kind, &*uniform.name, &*uniform.value));
        // OpenGL leaves a uniform alone if it is set as another type than it has.
        for (kind, name, value) in fixed.chain(inputs::uniforms(recipe.draws).iter().copied()) {
            if outline.tied_by(Tie::Uniform).any(|uniform| uniform.name.is(name) && uniform.kind == kind) {
                let _ = writeln!(text, "{name} = {value};");
            }
        }
        let _ = writeln!(text, "{before}sd_main();\n{after}}}");
        Self { stage, outline, text, starts }
    }

    /// The shader in WGSL, and the most operations that one run of it can take.
    pub fn translate(&self) -> Result<(String, u32), Diagnostic> {
        let start = &self.outline.start;
        let parsed = glsl::Frontend::default().parse(&self.stage.into(), &self.text);
        let mut module = parsed.map_err(|all| self.explain(&all.errors[0]))?;
        let validate = |module: &naga::Module| {
            let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
            validator.validate(module).map_err(|error| self.explain_invalid(&error))
        };
        validate(&module)?;
        compact(&mut module, KeepUnused::No);
        let cost = budget::impose(&mut module, start)?;
        let wgsl = wgsl::write_string(&module, &validate(&module)?, wgsl::WriterFlags::empty());
        let wgsl = wgsl.map_err(|error| unsupported(start, &error.to_string()))?;
        // The renderer reads the text again, and must never be given one that it would refuse.
        let again = naga::front::wgsl::parse_str(&wgsl).map_err(|error| unsupported(start, error.message()))?;
        validate(&again).map_err(|finding| Diagnostic { at: start.clone(), ..finding })?;
        Ok((wgsl, cost))
    }

    /// The index of the shader's own token at which `span` starts.
    fn token_at(&self, span: Span) -> Option<usize> {
        let start = span.to_range()?.start;
        self.starts.partition_point(|own| *own <= start).checked_sub(1).filter(|at| *at < self.outline.code.len())
    }

    fn locate(&self, span: Span) -> Option<&Location> {
        Some(&self.outline.code[self.token_at(span)?].at)
    }

    /// naga is stricter with types than GLSL is, so only the plainest mismatches are taken for mistakes.
    fn explain_invalid(&self, error: &WithSpan<ValidationError>) -> Diagnostic {
        let at = error.spans().filter_map(|(span, _)| self.locate(*span)).last().unwrap_or(&self.outline.start);
        let causes = iter::successors(Some(error.as_inner() as &dyn Error), |&error| error.source());
        let cause = causes.last().expect("an error is its own first cause");
        match cause.downcast_ref() {
            Some(FunctionError::InvalidReturnType { .. }) => {
                mistake(at, "this is not of the type that its function returns")
            }
            Some(FunctionError::InvalidStoreTypes { .. }) => mistake(at, "this value is not of its variable's type"),
            _ if matches!(cause.downcast_ref(), Some(ExpressionError::Compose(_))) => {
                mistake(at, "this is made of the wrong number or type of parts")
            }
            _ => unsupported(at, "a value here has a type that does not suit its use")
                .help(format!("naga says: {cause}")),
        }
    }

    fn explain(&self, glsl::Error { kind, meta }: &glsl::Error) -> Diagnostic {
        let (code, index) = (&self.outline.code, self.token_at(*meta));
        let at = self.locate(*meta).unwrap_or(&self.outline.start);
        let named = |name: &str| quoted(name.trim_start_matches(PREFIX));
        match kind {
            ErrorKind::UnknownVariable(name) if name.starts_with("gl_") => {
                unsupported(at, &format!("it uses {}", named(name)))
            }
            ErrorKind::UnknownVariable(name) => mistake(at, format!("nothing is called {}", named(name)))
                .help_if_any(did_you_mean(name, code.iter().map(|it| &*it.text).filter(|it| it != name))),
            ErrorKind::UnknownType(name) => mistake(at, format!("there is no type {}", named(name))),
            ErrorKind::UnknownField(name) => mistake(at, format!("this has no part {}", named(name))),
            ErrorKind::VariableAlreadyDeclared(name) => mistake(at, format!("{} is declared twice", named(name))),
            ErrorKind::InvalidToken(_, expected) => {
                let found = index.map_or("the end".to_owned(), |index| named(&code[index].text));
                let may_end = expected.iter().any(|token| token.to_string() == "Semicolon");
                match index.and_then(|index| code.get(index.checked_sub(1)?)).filter(|_| may_end) {
                    Some(last) => mistake(&last.at, format!("expected `;` after this, and not {found}")),
                    None => mistake(at, format!("{found} cannot come here")),
                }
            }
            ErrorKind::SemanticError(why) => match why.strip_prefix("Unknown function ") {
                Some(name) if name.starts_with("'tex") => unsupported(at, &format!("it calls {name}")),
                Some(name) => {
                    mistake(at, format!("no function {} takes these arguments", named(name.trim_matches('\''))))
                }
                None if why.starts_with("Invalid swizzle") => mistake(at, why.replace("Invalid", "invalid")),
                None => unsupported(at, why),
            },
            _ => unsupported(at, &kind.to_string()),
        }
    }
}
