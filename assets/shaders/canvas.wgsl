// Everything flat. Colours are linear and premultiplied by alpha, so light with no alpha adds.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4<f32>;

@group(1) @binding(0) var first: texture_2d<f32>;
@group(1) @binding(1) var first_sampler: sampler;
@group(1) @binding(2) var second: texture_2d<f32>;
@group(1) @binding(3) var second_sampler: sampler;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) extra: vec2<f32>,
}

// A software adapter pays for each value that it interpolates, and again to correct that for perspective.
struct Fragment {
    @builtin(position) clip: vec4<f32>,
#ifdef NO_PERSPECTIVE
    @location(0) @interpolate(linear) uv: vec2<f32>,
#else
    @location(0) uv: vec2<f32>,
#endif
#ifdef PICTURE
    @location(1) @interpolate(flat, either) colour: vec4<f32>,
#else
    @location(1) colour: vec4<f32>,
#endif
    @location(2) extra: vec2<f32>,
}

fn from_srgb(colour: vec4<f32>) -> vec4<f32> {
    let curve = pow((colour.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(select(curve, colour.rgb / 12.92, colour.rgb < vec3(0.04045)), colour.a);
}

fn to_srgb(colour: vec4<f32>) -> vec4<f32> {
    let curve = 1.055 * pow(colour.rgb, vec3(1.0 / 2.4)) - 0.055;
    return vec4(select(curve, colour.rgb * 12.92, colour.rgb < vec3(0.0031308)), colour.a);
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let clip = clip_from_world * vec4(in.position, 1.0);
#ifdef PANEL
    let colour = from_srgb(in.colour);
#else
    let colour = in.colour;
#endif
    // The layers lie deeper than an app's own camera may see, and must not be cut off.
    return Fragment(vec4(clip.xy, clamp(clip.z, 0.0, clip.w), clip.w), in.uv, colour, in.extra);
}

// A smooth wobble from -1 to 1 that does not visibly repeat.
fn wobble(x: f32) -> f32 {
    return 0.55 * sin(x) + 0.3 * sin(2.31 * x + 1.7) + 0.15 * sin(5.17 * x);
}

// How opaque a trail is. `life` falls from 1 to 0, `across` runs from -1 to 1, and `along` is in pixels.
// The looks are numbered as `TrailLook` lists them.
fn trail(look: i32, life: f32, across: f32, along: f32) -> f32 {
    var v = across;
    var pattern = 1.0;
    switch look {
        case 1: { pattern = 0.6 + 0.4 * sin(along * 0.3); }
        case 2: { v += 0.6 * (1.0 - life) * sin(along * 0.08); }
        case 3: { v += 0.5 * (1.0 - life) * wobble(along * 0.16); }
        case 4: { return life * min(1.0, 8.0 * (1.0 - life)) * (1.0 - v * v) * (0.6 + 0.4 * wobble(along * 0.05 + 3.0 * v)); }
        case 5: { v = 2.5 * (v + 0.6 * wobble(along * 0.45)); pattern = 1.6; }
        case 6: { pattern = 0.3 + 2.0 * abs(sin(along * 0.35) * sin(5.0 * v + wobble(along * 0.1))); }
        case 7: { return min(1.0, 3.0 * life) * min(1.0, 5.0 * (1.0 - abs(v))) * (0.8 + 0.2 * sin(along * 1.3)); }
        default: {}
    }
    // A bulb just behind the nozzle, thinning to a thread.
    let q = 30.0 * (1.0 - life);
    let fullness = 0.5 + 0.5 * q * exp(1.0 - q);
    return pattern * min(1.0, 2.0 * life) * (1.0 - pow(abs(sin(1.5708 * clamp(v, -1.0, 1.0))), fullness));
}

// Smooth noise from 0 to 1, with about one bump in each unit.
fn noise(place: vec2<f32>) -> f32 {
    let corner = vec2<u32>(vec2<i32>(floor(place)));
    var bits = (corner.xxxx + vec4(0u, 1u, 0u, 1u)) * 2654435761u + (corner.yyyy + vec4(0u, 0u, 1u, 1u)) * 40503u;
    bits = (bits ^ (bits >> vec4(15u))) * 2246822519u;
    let levels = vec4<f32>(bits >> vec4(16u)) / 65535.0;
    let share = smoothstep(vec2(0.0), vec2(1.0), fract(place));
    let rows = mix(levels.xz, levels.yw, share.x);
    return mix(rows.x, rows.y, share.y);
}

// A billow of fire that cools to smoke and frays away. `uv` runs from -1 to 1, and `age` from 0 to 1.
fn fire(uv: vec2<f32>, age: f32, seed: f32) -> vec4<f32> {
    let reach = length(uv);
    // The pattern is finer towards the rim, as on a ball, and rolls outwards.
    let place = uv * (2.0 + 0.9 * reach * reach - 0.7 * age) + seed * vec2(97.0, 61.0);
    let broad = noise(place);
    let fine = noise(2.3 * place + 1.4 * broad + age);
    let lumps = 0.5 * broad + 0.3 * fine + 0.2 * noise(5.1 * place - 1.6 * fine);
    let body = (1.0 - reach * reach) * (0.35 + 1.3 * lumps);
    let density = smoothstep(0.2 + 0.55 * age * age, 0.55 + 0.9 * age, body) * (1.0 - smoothstep(0.7, 1.0, age));
    let heat = max(body * (1.25 - age) * (0.3 + 1.3 * lumps) - 0.75 * age, 0.0);
    let flame = vec3(3.0 * heat, 1.3 * heat * heat, 0.7 * heat * heat * heat * heat) * min(3.0 * heat, 1.0);
    let smoke = vec3(0.075, 0.068, 0.066) * (0.2 + 1.6 * lumps * lumps);
    return vec4(min(flame + smoke, vec3(1.3)), 0.9) * density;
}

// How bright a shield is, as a ripple spreads over it from where `uv.x` is 1 to an angle of `reach`.
fn shield(uv: vec2<f32>, age: f32, reach: f32) -> f32 {
    let square = dot(uv, uv);
    let point = vec3(uv, sqrt(max(1.0 - square, 0.0)));
    let gap = acos(clamp(dot(point, vec3(0.94, 0.0, 0.34)), -1.0, 1.0)) / reach;
    let behind = (sqrt(age) - gap) * 7.0;
    let ripple = exp(-behind * behind) + 0.3 * smoothstep(0.0, 1.0, behind) * (0.6 + 0.4 * cos(3.0 * behind));
    let rim = (0.25 + 1.2 * square * square) * (1.0 - smoothstep(0.9, 1.0, square));
    return (ripple * (0.6 + 0.8 * noise(9.0 * uv + 3.0 * age)) + 0.04) * rim * (1.0 - age) * (1.0 - age);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
#ifdef SOFT
    let fall = max(1.0 - dot(in.uv, in.uv), 0.0);
    return in.colour * fall * fall * fall;
#else ifdef TRAIL
    return in.colour * clamp(trail(i32(in.extra.x + 0.5), max(in.uv.x, 0.0), in.uv.y, in.extra.y), 0.0, 1.0);
#else ifdef FIRE
    return fire(in.uv, in.extra.x, in.colour.r);
#else ifdef SHIELD
    return vec4(in.colour.rgb * shield(in.uv, in.extra.x, in.colour.a), 0.0);
#else ifdef PANEL
    return in.colour;
#else ifdef LETTERS
    return from_srgb(in.colour * textureSampleLevel(first, first_sampler, in.uv, 0.0).a);
#else ifdef WIDGET
    return from_srgb(in.colour * to_srgb(textureSampleLevel(first, first_sampler, in.uv, 0.0)));
#else ifdef PIXELS
    // Flat within each pixel of the picture, and blended over one pixel of the screen between them.
    let size = vec2<f32>(textureDimensions(first));
    let at = in.uv * size;
    let seam = round(at);
    let uv = (seam + clamp((at - seam) / fwidth(at), vec2(-0.5), vec2(0.5))) / size;
    return in.colour * mix(textureSampleLevel(first, first_sampler, uv, 0.0), textureSampleLevel(second, second_sampler, uv, 0.0), in.extra.x);
#else ifdef CROSS_FADE
    return in.colour * mix(textureSampleLevel(first, first_sampler, in.uv, 0.0), textureSampleLevel(second, second_sampler, in.uv, 0.0), in.extra.x);
#else
    return in.colour * textureSampleLevel(first, first_sampler, in.uv, 0.0);
#endif
}
