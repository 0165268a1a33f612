//! What the game gives each kind of shader: the values of its uniforms, and its pictures.
//!
//! A quad's values travel as five vectors, `sd_0` to `sd_4`. [`Values::packed`] and [`uniforms`] agree on where each is.

use glam::{Vec2, Vec3, Vec4};

use crate::data::naev::Draws;

/// The bind group of the pictures: a hull, the same hull with its engines lit, and any picture that the file names.
/// Each is followed by its sampler.
pub(crate) const PICTURES_GROUP: usize = 1;

/// The values of one quad. Colours are sRGB, times are in seconds, and a `seed` is a number from 0 to 1 of its own.
pub(crate) enum Values {
    /// One segment. Each pair has the newer end first. `along` is the screen pixels from the trail's oldest point.
    Trail {
        colours: [Vec4; 2],
        lives: Vec2,
        along: Vec2,
        thicknesses: Vec2,
        age: f32,
        seed: f32,
        nebula: Vec3,
    },
    /// `size` is half its width in screen pixels.
    Bolt {
        age: f32,
        strength: f32,
        seed: f32,
        size: f32,
    },
    /// `repeats` is how often its picture, if it has one, fits along it.
    Beam {
        colour: Vec4,
        size: Vec2,
        age: f32,
        seed: f32,
        repeats: f32,
    },
    /// `frame` is the top left and bottom right of the hull in its pictures, and `glow` fades one into the other.
    Hull {
        left: f32,
        age: f32,
        seed: f32,
        heading: f32,
        size: Vec2,
        zoom: f32,
        glow: f32,
        frame: Vec4,
    },
    Burst {
        age: f32,
        seed: f32,
        size: f32,
    },
}

impl Values {
    pub fn packed(self, opacity: f32) -> [Vec4; 5] {
        let (four, none) = (Vec4::new, Vec4::ZERO);
        let mut packed = match self {
            Self::Trail { colours: [newer, older], lives, along, thicknesses, age, seed, nebula } => {
                // The game swaps the two thicknesses.
                let ends = four(along.x, thicknesses.y, along.y, thicknesses.x);
                [newer, older, four(lives.x, lives.y, age, seed), ends, nebula.extend(0.0)]
            }
            Self::Bolt { age, strength, seed, size } => [four(age, seed, size, strength), none, none, none, none],
            Self::Burst { age, seed, size } => [four(age, seed, size, 0.0), none, none, none, none],
            Self::Beam { colour, size, age, seed, repeats } => {
                [colour, four(size.x, size.y, age, seed), Vec4::X * repeats, none, none]
            }
            Self::Hull { left, age, seed, heading, size, zoom, glow, frame } => {
                [four(left, age, seed, heading), four(size.x, size.y, zoom, glow), frame, none, none]
            }
        };
        packed[4].w = opacity;
        packed
    }
}

/// The type, the name and the value in GLSL of each uniform that the game sets, apart from `projection`.
pub(super) fn uniforms(draws: Draws) -> &'static [(&'static str, &'static str, &'static str)] {
    match draws {
        Draws::Trail => &[
            ("vec4", "c1", "sd_colour(sd_0)"),
            ("vec4", "c2", "sd_colour(sd_1)"),
            ("vec2", "t", "sd_2.xy"),
            ("float", "t1", "sd_2.x"),
            ("float", "t2", "sd_2.y"),
            ("float", "dt", "sd_2.z"),
            ("float", "r", "sd_2.w"),
            ("vec2", "pos1", "sd_3.xy"),
            ("vec2", "pos2", "sd_3.zw"),
            ("vec3", "nebu_col", "sd_4.xyz"),
        ],
        Draws::Bolt => &[
            ("float", "u_time", "sd_0.x"),
            ("float", "u_r", "sd_0.y"),
            ("vec2", "dimensions", "sd_0.zz"),
            ("float", "u_fade", "sd_0.w"),
        ],
        Draws::Burst => &[("float", "u_time", "sd_0.x"), ("float", "u_r", "sd_0.y"), ("float", "u_size", "sd_0.z")],
        Draws::Beam => &[
            ("vec4", "color", "sd_colour(sd_0)"),
            ("vec4", "colour", "sd_colour(sd_0)"),
            ("vec2", "dimensions", "sd_1.xy"),
            ("float", "dt", "sd_1.z"),
            ("float", "r", "sd_1.w"),
        ],
        Draws::PicturedBeam => &[("mat4", "tex_mat", "sd_stretch(vec2(sd_2.x, 1.0), -5.0 * sd_1.z)")],
        Draws::Hull => &[
            ("float", "u_timer", "sd_0.x"),
            ("float", "u_elapsed", "sd_0.y"),
            ("float", "u_r", "sd_0.z"),
            ("float", "u_dir", "sd_0.w"),
            ("vec3", "dimensions", "vec3(sd_screen, sd_1.z)"),
            ("mat4", "tex_mat", "sd_stretch(sd_1.xy / sd_screen, 0.0)"),
            ("sampler2D", "u_img", "1"),
        ],
    }
}

/// The GLSL that comes before a shader's own code.
pub(super) fn library(draws: Draws, is_linear: bool) -> String {
    let pictures = ["hull", "lit", "named"].into_iter().zip((0..).step_by(2)).map(|(name, binding)| {
        let layout = |binding| format!("layout(set = {PICTURES_GROUP}, binding = {binding}) uniform");
        format!("{} texture2D sd_{name}; {} sampler sd_{name}_sampler;\n", layout(binding), layout(binding + 1))
    });
    let switches = format!("const bool sd_is_linear = {is_linear}, sd_has_hull = {};\n", draws == Draws::Hull);
    pictures.chain([switches, include_str!("library.glsl").to_owned()]).chain((1..=4).map(lacking)).collect()
}

/// The functions that naga lacks, for numbers, vectors and matrices of this `size`.
fn lacking(size: usize) -> String {
    let [float, truth, whole] = if size == 1 {
        ["float", "bool", "uint"].map(str::to_owned)
    } else {
        ["vec", "bvec", "uvec"].map(|kind| format!("{kind}{size}"))
    };
    let bits = format!("{whole}(floatBitsToUint(x) & {whole}(0x7fffffffu))");
    let [is_more, is_same] = [("greaterThan", ">"), ("equal", "==")].map(|(function, operator)| match size {
        1 => format!("{bits} {operator} 0x7f800000u"),
        _ => format!("{function}({bits}, {whole}(0x7f800000u))"),
    });
    let columns = |each: fn(usize) -> String| Vec::from_iter((0..size).map(each)).join(", ");
    let (parts, outer) = (columns(|at| format!("a[{at}] * b[{at}]")), columns(|at| format!("a * b[{at}]")));
    let of_matrices = format!(
        "mat{size} sd_matrixCompMult(mat{size} a, mat{size} b) {{ return mat{size}({parts}); }}
        mat{size} sd_outerProduct({float} a, {float} b) {{ return mat{size}({outer}); }}
        mat2 sd_mat2(mat{size} m) {{ return mat2(m[0].xy, m[1].xy); }}\n"
    );
    format!(
        "{float} sd_modf({float} x, out {float} whole) {{ whole = trunc(x); return x - whole; }}
        {truth} sd_isnan({float} x) {{ return {is_more}; }}
        {truth} sd_isinf({float} x) {{ return {is_same}; }}\n{}",
        if size == 1 { "" } else { &of_matrices }
    )
}
