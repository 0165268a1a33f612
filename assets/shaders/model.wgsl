// A ship's model, drawn into its tile of an atlas. `src/data/art/lighting.rs` has the lights, and explains the sums.
// Directions are in the camera's axes, and a hull's radius is 1.
//
// No branch or loop here may depend on a uniform. Mesa's software adapter would compile the shader again for every
// draw, and keep each copy.

struct Light {
    // Turns the camera's axes into those of the light's shadow map.
    view: mat3x3<f32>,
    // `w` is 1 for a lamp, and 0 for a sun.
    place: vec4<f32>,
    strength: vec3<f32>,
}

struct Lights {
    each: array<Light, 3>,
    eye: vec3<f32>,
    ambient: f32,
}

struct Material {
    colour: vec4<f32>,
    emissive: vec3<f32>,
    glow_gamma: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    // One bit for each texture that goes by the second set of coordinates.
    second_sets: u32,
    blended: u32,
    one_sided: u32,
}

@group(0) @binding(0) var<uniform> lights: Lights;
@group(0) @binding(1) var shadows: texture_2d_array<f32>;

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var colour_map: texture_2d<f32>;
@group(1) @binding(2) var colour_sampler: sampler;
@group(1) @binding(3) var emissive_map: texture_2d<f32>;
@group(1) @binding(4) var emissive_sampler: sampler;
@group(1) @binding(5) var metal_map: texture_2d<f32>;
@group(1) @binding(6) var metal_sampler: sampler;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;

const PI = 3.14159265;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uvs: vec4<f32>,
    // The ship's axes as they are seen.
    @location(3) forward: vec3<f32>,
    @location(4) port: vec3<f32>,
    @location(5) up: vec3<f32>,
    // The middle of its tile and half of its size, in clip space.
    @location(6) tile: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uvs: vec4<f32>,
    @location(3) @interpolate(flat) tile: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let turn = mat3x3(in.forward, in.port, in.up);
    let place = turn * in.position;
    var depth = 0.5 + 0.49 * place.z;
#ifdef EDGES
    depth += 0.003;
#endif
    return Fragment(vec4(in.tile.xy + in.tile.zw * place.xy, depth, 1.0), place, turn * in.normal, in.uvs, in.tile);
}

fn uv_of(texture: u32, uvs: vec4<f32>) -> vec2<f32> {
    return select(uvs.xy, uvs.zw, (material.second_sets >> texture & 1u) == 1u);
}

// Bends a normal by the normal map, with tangents taken from how the coordinates change on screen.
fn bumped(in: Fragment, side: f32) -> vec3<f32> {
    let normal = normalize(in.normal);
#ifndef BUMPED
    return normal * side;
#else
    let uv = uv_of(3u, in.uvs);
    let bump = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let winding = sign(dpdx(uv).x * dpdy(uv).y - dpdy(uv).x * dpdx(uv).y);
    let along = (dpdx(in.place) * dpdy(uv).y - dpdy(in.place) * dpdx(uv).y) * winding;
    let upward = (dpdx(in.place) * dpdy(uv).x - dpdy(in.place) * dpdx(uv).x) * winding;
    let bent = flat_on(along, normal) * bump.x + flat_on(upward, normal) * bump.y;
    return normalize(bent * material.normal_scale + normal * max(bump.z, 1e-3)) * side;
#endif
}

// The direction of `vector` within the plane that has this `normal`.
fn flat_on(vector: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let within = vector - normal * dot(vector, normal);
    return within * inverseSqrt(max(dot(within, within), 1e-30));
}

fn reaching(light: u32, in: Fragment) -> f32 {
    let seen = lights.each[light].view * in.place;
    let size = vec2<f32>(textureDimensions(shadows));
    let at = ((in.tile.xy + in.tile.zw * seen.xy) * vec2(0.5, -0.5) + 0.5) * size - 0.5;
    // OpenGL 3.3 cannot gather the four texels in one call.
    let low = clamp(vec2<i32>(floor(at)), vec2(0), vec2<i32>(size) - 2);
    let left = vec2(textureLoad(shadows, low, light, 0).r, textureLoad(shadows, low + vec2(0, 1), light, 0).r);
    let right = vec2(textureLoad(shadows, low + vec2(1, 0), light, 0).r, textureLoad(shadows, low + 1, light, 0).r);
    let rows = mix(left, right, fract(at.x));
    let depth = max((mix(rows.x, rows.y, fract(at.y)) - 0.5) / 0.49 - seen.z, 0.0);
    return max((4e-4 / (4e-4 + depth * depth) - 0.1) / 0.9, 0.0);
}

fn grazing(cosine: f32) -> f32 {
    let square = (1.0 - cosine) * (1.0 - cosine);
    return square * square * (1.0 - cosine);
}

fn reflects(normal: vec3<f32>, colour: vec3<f32>, metallic: f32, alpha: f32, towards: vec3<f32>) -> vec3<f32> {
    let halfway = normalize(towards + lights.eye);
    let lit = saturate(dot(normal, towards));
    let seen = clamp(dot(normal, lights.eye), 1e-4, 1.0);
    let aligned = saturate(dot(normal, halfway));
    let between = saturate(dot(towards, halfway));

    let rim = 2.0 * alpha * between * between - 0.5;
    let scatter = (1.0 + rim * grazing(lit)) * (1.0 + rim * grazing(seen)) / PI;

    let peak = alpha / max(1.0 - aligned * aligned * (1.0 - alpha * alpha), 1e-6);
    let slopes = sqrt(max(vec2(seen * seen, lit * lit) * (1.0 - alpha * alpha) + alpha * alpha, vec2(0.0)));
    let unmasked = 0.5 / max(dot(vec2(lit, seen), slopes), 1e-6);
    let fresnel = mix(mix(vec3(0.04), colour, metallic), vec3(1.0), grazing(between));
    return lit * (colour * (1.0 - metallic) * scatter + min(peak * peak / PI, 1.0) * min(unmasked, 1.0) * fresnel);
}

fn toned(unbounded: vec3<f32>) -> vec3<f32> {
    let light = clamp(unbounded, vec3(0.0), vec3(100.0));
    return saturate(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14));
}

@fragment
fn lit(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let painted = textureSample(colour_map, colour_sampler, uv_of(0u, in.uvs));
    let glowing = textureSample(emissive_map, emissive_sampler, uv_of(1u, in.uvs));
    let finish = textureSample(metal_map, metal_sampler, uv_of(2u, in.uvs));
    let openness = textureSample(occlusion_map, occlusion_sampler, uv_of(4u, in.uvs)).r;
    let normal = bumped(in, select(-1.0, 1.0, is_front));
    let colour = material.colour.rgb * pow(painted.rgb, vec3(2.2));
    let metallic = material.metallic * finish.b;
    let roughness = material.roughness * finish.g;

    var sum = material.emissive * pow(glowing.rgb, vec3(material.glow_gamma)) * glowing.a;
    sum += lights.ambient * openness * colour * (1.0 - metallic);
    for (var index = 0u; index < #{LIGHTS}u; index++) {
        let place = lights.each[index].place;
        let towards = select(normalize(place.xyz), place.xyz - in.place, place.w == 1.0);
        let arriving = lights.each[index].strength * reaching(index, in) / dot(towards, towards);
        sum += arriving * reflects(normal, colour, metallic, roughness * roughness, normalize(towards));
    }
    return vec4(toned(sum), 1.0) * select(1.0, material.colour.a * painted.a, material.blended == 1u);
}

// Red is to the right, green is up, and blue is towards the eye.
@fragment
fn normals(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    return vec4(pow(saturate(0.5 + 0.5 * bumped(in, select(-1.0, 1.0, is_front))), vec3(2.2)), 1.0);
}

// Plain shading by the slope of each face, which shows a hull's shape whatever its normals and its paint.
fn clay(in: Fragment) -> f32 {
    let facing = dot(normalize(cross(dpdx(in.place), dpdy(in.place))), normalize(vec3(-0.7, 0.6, 0.6)));
    return 0.2 + 0.8 * facing * facing;
}

// A back face is red if the game leaves it out, and blue if its material has two sides.
@fragment
fn back_faces(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let back = select(vec3(0.03, 0.2, 1.0), vec3(1.0, 0.01, 0.01), material.one_sided == 1u);
    return vec4(select(back, vec3(0.4), is_front) * clay(in), 1.0);
}

@fragment
fn wireframe(in: Fragment) -> @location(0) vec4<f32> {
#ifdef EDGES
    return vec4(1.0, 0.8, 0.35, 1.0);
#else
    return vec4(vec3(0.03, 0.04, 0.06) * clay(in), 1.0);
#endif
}
