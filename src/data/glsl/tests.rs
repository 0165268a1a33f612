use super::*;
use crate::{
    data::naev::{Draws, ShaderName},
    testing,
};

const PLAIN: &str = "out vec4 colour;\nvoid main() { colour = vec4(1.0); }\n";

fn compile_as(draws: Draws, name: &str, era: Era, files: &[(&str, &str)]) -> Result<Program, Failure> {
    let (_folder, catalogue) = testing::plugin(&[files, &[("ships/a.xml", "<ship name='A'/>")]].concat());
    let name = At { value: name.to_owned(), at: Origin::default().location() };
    Recipe::in_era(&ShaderName { draws, name, vertex: None, uniforms: Vec::new() }, era).compile(&catalogue.layers)
}

fn bolt(text: &str) -> Result<Program, Failure> {
    compile_as(Draws::Bolt, "a.frag", Era::V0_13, &[("shaders/a.frag", text)])
}

#[track_caller]
fn finding(outcome: Result<Program, Failure>) -> Diagnostic {
    match outcome {
        Err(Failure::Faulty(finding) | Failure::Incomplete(finding)) => finding,
        other => panic!("{other:?}"),
    }
}

/// The tokens of `text` once it is preprocessed.
fn expanded(text: &str) -> String {
    let lines = tokens::Paster::new(&Layers::built_in(), "").paste(&Source::new(Origin::default(), text.to_owned()));
    let tokens = macros::preprocess(lines.unwrap(), ShaderStage::Fragment).unwrap();
    Vec::from_iter(tokens.iter().map(|token| &*token.text)).join(" ")
}

#[test]
fn macros_expand_as_in_c() {
    for (text, expected) in [
        ("#define A 1.5e-3\nA+A", "1.5e-3 + 1.5e-3"),
        ("#define F(a, b) (a * b)\nF(F(1, 2), g(3, 4)) F", "( ( 1 * 2 ) * g ( 3 , 4 ) ) F"),
        ("#define F (a)\nF(1)", "( a ) ( 1 )"),
        ("#define G(a) a\n#define F G\nF(1)", "1"),
        ("#define x x + 1\nx", "x + 1"),
        ("#define N 3\n#define JOIN(a, b) a ## b b\nJOIN(vec, N)", "vecN 3"),
        ("#define A 1 \\\r\n 2 /* two\nlines */ 3 // é\nA\n#undef A\nA", "1 2 3 A"),
        ("#if defined(FRAG) && !defined VERT && GLSL_VERSION >= 330\na\n#else\nb\n#endif", "a"),
        ("#if 1 + 2 * 3 == 9\na\n#elif (1 + 2) * 3 == 9 || UNSET\nb\n#elif 1\nc\n#endif", "b"),
        ("#ifdef UNSET\n#if 1 / 0\n#error no\n#else\na\n#endif\n#else\nb\n#endif", "b"),
    ] {
        assert_eq!(expanded(text), expected, "{text}");
    }
}

#[test]
fn what_opengl_takes_and_naga_does_not_is_translated() {
    for text in [
        "uniform bool on = true; uniform float a = 1.0, b[2]; uniform sampler2D sampler; in vec2 pos;
        layout(location = 0) out highp vec4 c;
        vec4 at(sampler2D from, vec2 sample) { return texture(from, sample) + texelFetch(from, ivec2(0), 0); }
        void main(void) { c = on ? at(sampler, pos) * a : vec4(b[1]); }",
        "float last(float x); out vec4 c; float next(float x) { return last(x); } void main() { c = vec4(next(1.0)); }
        float late(float x) { return x; } float last(float x) { return late(x); }",
        "out vec4 c; const float few[] = float[](1.0, 2.0); void main() { c = vec4(few[1]); }",
        "out vec4 c; uniform float t; const vec2 A = mix(vec2(0), vec2(1), 0.5), B = A * 2.0; const int N = 2;
        void turn(inout float x, const in highp float by) { x += by; }
        float pick(int n) { switch (n) { case 0: return 1.0; case 1: { n++; break; } default: n--; } while (true) { return 2.0; } }
        void main() { precision highp float; const int M = N + 1; vec2 all[M]; all[M - 1] = B * mat2(cos(t + vec4(0, 11, 33, 0)));
        turn(c.x, modf(pick(int(t)), c.y)); c.z = float(isnan(t)) + outerProduct(A, all[2])[0].x; }",
        "float f(vec2 x); float f(float x) { return f(vec2(x)); } float f(vec2 x) { return x.y; }
        out vec4 c; void main() { c = vec4(f(1.0)); }",
        &format!("\u{feff}{}", PLAIN.replace('\n', "\r\n")),
    ] {
        bolt(text).unwrap();
    }
}

#[test]
fn a_pattern_picks_its_subroutine() {
    let text = "subroutine vec4 shape(float x); subroutine uniform shape chosen; out vec4 c;
        subroutine(shape) vec4 beam_red(float x) { return vec4(0.125); }
        subroutine(shape) vec4 beam_blue(float x) { return vec4(0.375); }
        void main() { c = chosen(1.0); }";
    let beam = |name| compile_as(Draws::Beam, name, Era::V0_10, &[("glsl/beam.frag", text)]);
    let blue = beam("beam_blue").unwrap().fragment;
    assert!(blue.contains("0.375") && !blue.contains("0.125"));
    assert!(matches!(beam("beam_green"), Err(Failure::NoSuchPattern(known)) if known == ["beam_red", "beam_blue"]));
    compile_as(Draws::Beam, "beam_own", Era::V0_14, &[("shaders/beam/own.frag", PLAIN)]).unwrap();
}

#[test]
fn a_mistake_is_placed_on_its_own_file_and_line() {
    let main = "uniform float u_time; // One\n#include \"lib/b.glsl\"\nout vec4 c;\nvoid main() { c = vec4(f()); }";
    for (line, code, words) in [
        ("return amuont;", Code::BadShader, "nothing is called `amuont`"),
        ("return amount", Code::BadShader, "expected `;`"),
        ("return g(amount);", Code::BadShader, "no function `g`"),
        ("return (amount;", Code::BadShader, "`(` is never closed"),
        ("return “amount”;", Code::BadShader, "has no meaning"),
        ("return vec2(amount).q2;", Code::BadShader, "no such parts"),
        ("return vec3(amount);", Code::BadShader, "type"),
        ("vec4 v = vec3(amount); return v.x;", Code::BadShader, "type"),
        ("return vec4(amount, 1.0).x;", Code::BadShader, "parts"),
        ("return amount % 2.0;", Code::BadShader, "whole numbers"),
        ("int whole = 1.5; return 1.0;", Code::BadShader, "type"),
        ("return (vec3(amount) + vec2(amount)).x;", Code::BadShader, "different sizes"),
        ("float half = 0.5; return half;", Code::BadShader, "keeps the word"),
        ("u_time *= 2.0; return u_time;", Code::BadShader, "cannot be changed"),
        ("#endif", Code::BadShader, "follows no `#if`"),
        ("#include \"a.frag\"", Code::BadShader, "includes itself"),
        ("#include \"lib/c.glsl\"", Code::MissingFile, "`shaders/lib/c.glsl`"),
    ] {
        let library = format!("float f() {{\r\n  float amount = 1.0; /* a\r\n comment */\r\n{line}\r\n}}");
        let files = [("shaders/a.frag", main), ("shaders/lib/b.glsl", &library)];
        let found = finding(compile_as(Draws::Bolt, "a.frag", Era::V0_13, &files));
        assert_eq!((&*found.at.origin().path, found.line(), found.code), (files[1].0, 4, code), "{line}: {found}");
        assert!(found.message.contains(words), "{found}");
    }
}

#[test]
fn an_input_that_the_vertex_shader_lacks_is_a_mistake_only_if_it_is_used() {
    let vertex = "in vec4 vertex; out vec2 pos; void main() { pos = vertex.xy; gl_Position = vertex; }";
    let with = |value: &str| {
        let text = format!("in vec2 pos;\nin vec2 spare; out vec4 c; void main() {{ c = {value}.xyxy; }}");
        compile_as(
            Draws::Bolt,
            "a.frag",
            Era::V0_13,
            &[("shaders/a.frag", &text), ("shaders/project_pos.vert", vertex)],
        )
    };
    with("pos").unwrap();
    assert_eq!(finding(with("spare")).line(), 2);
}

#[test]
fn a_shader_that_would_swamp_the_translator_or_the_adapter_is_refused() {
    let doubling = |each: fn(usize) -> String| String::from_iter((1..40).map(each));
    let main = |body: &str| format!("out vec4 c; uniform float u_r; void main() {{ {body} }}");
    let structs =
        (1..26).map(|n| format!("struct S{n} {{ S{0} a, b; }}; const S{n} C{n} = S{n}(C{0}, C{0});\n", n - 1));
    let structs = String::from_iter(structs);
    let calls = doubling(|n| format!("float f{n}(float x) {{ return f{0}(x) + f{0}(x + 1.0); }}\n", n - 1));
    for text in [
        doubling(|n| format!("#define M{n} M{0} M{0}\n", n - 1)) + "M39",
        format!("#define D(x) x x\n{}1{}", "D(".repeat(40), ")".repeat(40)),
        format!("#define J(x) x ## x\n#define K(x) J(x)\n{}a{}", "K(".repeat(40), ")".repeat(40)),
        format!("float f0(float x) {{ return x; }}\n{calls}{}", main("c = vec4(f39(u_r));")),
        main("float table[512]; c = vec4(table[int(u_r)], table[int(u_r) + 1], table[int(u_r) + 2], 1.0);"),
        format!("struct S0 {{ float a; }}; const S0 C0 = S0(1.0);\n{structs}{}", main("c.x = u_r; S25 s = C25;")),
        main("float many[100000000]; many[int(u_r)] = 1.0; c = vec4(many[7]);"),
        main(&format!("c = vec4({}1.0{});", "(".repeat(5000), ")".repeat(5000))),
        main(&format!("c = vec4(u_r{});", " + u_r".repeat(50_000))),
    ] {
        assert_eq!(finding(bolt(&text)).code, Code::OverLimit, "{}", &text[..60]);
    }
    for text in [
        format!("layout(set = 3, binding = 0) uniform Block {{ vec4 v; }};\n{}", main("c = v;")),
        format!("uniform samplerCube sky;\n{}", main("c = texture(sky, vec3(1.0));")),
        main(&format!("{} c = vec4(1.0);", "if (u_r > 0.5) c.x += 1.0; else ".repeat(2000))),
    ] {
        assert_eq!(finding(bolt(&text)).code, Code::UnrunShader, "{}", &text[..60]);
    }
}
