//! Wraps one shader in an entry point of ours, and has naga translate it.
//!
//! A vertex is the quad's origin and depth, the corner as the game gives it, the quad's two axes, and its values.

use std::fmt::Write;

use naga::{
    ShaderStage,
    back::wgsl,
    compact::{KeepUnused, compact},
    front::glsl,
    valid::{Capabilities, ValidationFlags, Validator},
};

use super::{
    Recipe, budget,
    explain::Places,
    inputs,
    mend::mend,
    mistake,
    outline::{Outline, Tie, Variable},
    unsupported,
};
use crate::data::prelude::*;

/// The vectors of a quad's values, which take the first locations between the stages.
const VALUES: usize = 5;
/// Every adapter can pass this many more.
const MOST_PASSED: usize = 10;

/// The variables that the vertex shader passes to the fragment shader. Unless the former `is_own`, it is a
/// stand-in for the game's.
pub(super) fn passed_between<'a>(
    vertex: &Outline,
    fragment: &'a Outline,
    is_own: bool,
) -> Result<Vec<&'a Variable>, Diagnostic> {
    let mut passed = Vec::new();
    for wanted @ Variable { kind, name, .. } in fragment.tied_by(Tie::In).filter(|wanted| fragment.uses(wanted)) {
        if !vertex.tied_by(Tie::Out).any(|given| given.name.text == name.text && given.kind == *kind) {
            let given = Vec::from_iter(vertex.tied_by(Tie::Out).map(|given| quoted(&given.name.text))).join(", ");
            let finding = match is_own {
                true => {
                    mistake(&name.at, format!("`{}` has no `out {kind} {}`", vertex.start.origin().path, name.text))
                }
                false => {
                    unsupported(&name.at, &format!("the game's usual vertex shader gives no `{kind} {}`", name.text))
                }
            };
            return Err(finding.help(format!("it gives {given}")));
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
        let after = format!("sd_out = sd_finished({}, gl_FragCoord.xy);\n", output.name.text);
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
        let [early, late] =
            outline.starts.each_ref().map(|all| String::from_iter(all.iter().map(|name| format!("{name}();\n"))));
        let _ = write!(text, "\nvoid main() {{\n{early}");
        let fixed = recipe.uniforms.iter().map(|uniform| (&*uniform.kind, &*uniform.name, &*uniform.value));
        // OpenGL leaves a uniform alone if it is set as another type than it has.
        for (kind, name, value) in fixed.chain(inputs::uniforms(recipe.draws).iter().copied()) {
            if outline.tied_by(Tie::Uniform).any(|uniform| uniform.name.is(name) && uniform.kind == kind) {
                let _ = writeln!(text, "{name} = {value};");
            }
        }
        let _ = writeln!(text, "{before}{late}sd_main();\n{after}}}");
        Self { stage, outline, text, starts }
    }

    /// The shader in WGSL, and the most operations that one run of it can take.
    pub fn translate(&self) -> Result<(String, u32), Diagnostic> {
        let (start, places) = (&self.outline.start, Places { outline: self.outline, starts: &self.starts });
        let parsed = glsl::Frontend::default().parse(&self.stage.into(), &self.text);
        let mut module = parsed.map_err(|all| places.explain(&all.errors[0]))?;
        let validate = |module: &naga::Module| {
            let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
            validator.validate(module).map_err(|error| places.explain_invalid(&error))
        };
        mend(&mut module);
        places.check_remainders(&module, &validate(&module)?)?;
        compact(&mut module, KeepUnused::No);
        let types = validate(&module)?;
        let cost = budget::impose(&mut module, &types, start)?;
        let wgsl = wgsl::write_string(&module, &validate(&module)?, wgsl::WriterFlags::empty());
        let wgsl = wgsl.map_err(|error| {
            let (why, switch) = (error.to_string(), self.outline.code.iter().find(|token| token.is("switch")));
            match switch.filter(|_| why.contains("fall-through")) {
                Some(switch) => {
                    unsupported(&switch.at, "a case of a `switch` runs on into the next").help("end each with `break`")
                }
                None => unsupported(start, &why),
            }
        })?;
        // The renderer reads the text again, and must never be given one that it would refuse.
        let again = naga::front::wgsl::parse_str(&wgsl).map_err(|error| unsupported(start, error.message()))?;
        validate(&again).map_err(|finding| Diagnostic { at: start.clone(), ..finding })?;
        Ok((wgsl, cost))
    }
}
