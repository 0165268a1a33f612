// A ship's model, lit by a sun from the upper left, a blue rim light and a soft sky.
// The instance's transform holds the camera's tilt, so the eye looks straight down -z.

#import bevy_sprite::mesh2d_functions as mesh

struct Surface {
    colour: vec4<f32>,
    emissive: vec3<f32>,
    // Six bits for each texture: two for its wrap across, two for its wrap down, whether it is blocky, and its set of
    // coordinates. A wrap is 0 to repeat, 1 to clamp and 2 to mirror.
    maps: u32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    blended: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> surface: Surface;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var colour_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var colour_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var emissive_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var emissive_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var metal_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var metal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var normal_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var normal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var occlusion_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var occlusion_sampler: sampler;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) second_uv: vec2<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uvs: vec4<f32>,
    @location(3) opacity: f32,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let transform = mesh::get_world_from_local(in.instance);
    let clip = mesh::mesh2d_position_local_to_clip(transform, vec4(in.position, 1.0));
    let opacity = f32(mesh::get_tag(in.instance)) / 255.0;
    return Fragment(clip, (transform * vec4(in.position, 0.0)).xyz, (transform * vec4(in.normal, 0.0)).xyz, vec4(in.uv, in.second_uv), opacity);
}

fn uv_of(texture: u32, uvs: vec4<f32>) -> vec2<f32> {
    return select(uvs.xy, uvs.zw, (surface.maps >> (6u * texture + 5u) & 1u) == 1u);
}

// Every sampler repeats and blends, so any other way of laying a texture is worked out here.
fn sampled(texture: u32, map: texture_2d<f32>, blender: sampler, uvs: vec4<f32>) -> vec4<f32> {
    let bits = surface.maps >> (6u * texture);
    let uv = uv_of(texture, uvs);
    if (bits & 31u) == 0u {
        return textureSample(map, blender, uv);
    }
    let wraps = vec2(bits & 3u, bits >> 2u & 3u);
    let size = vec2<f32>(textureDimensions(map));
    var place = select(uv, 1.0 - abs(2.0 * fract(uv / 2.0) - 1.0), wraps == vec2(2u));
    place = select(place, clamp(place, 0.5 / size, 1.0 - 0.5 / size), wraps != vec2(0u));
    place = select(place, (floor(place * size) + 0.5) / size, (bits & 16u) != 0u);
    return textureSampleGrad(map, blender, place, dpdx(uv), dpdy(uv));
}

// Bends a normal by the normal map, with tangents taken from how the coordinates change on screen.
fn bumped(normal: vec3<f32>, place: vec3<f32>, uvs: vec4<f32>) -> vec3<f32> {
    let uv = uv_of(3u, uvs);
    let bump = (sampled(3u, normal_map, normal_sampler, uvs).xy * 2.0 - 1.0) * surface.normal_scale;
    let across = cross(dpdy(place), normal);
    let down = cross(normal, dpdx(place));
    let tangent = across * dpdx(uv).x + down * dpdy(uv).x;
    let bitangent = across * dpdx(uv).y + down * dpdy(uv).y;
    let scale = inverseSqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-30));
    return normalize(normal - scale * (tangent * bump.x - bitangent * bump.y));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let painted = sampled(0u, colour_map, colour_sampler, in.uvs);
    let colour = surface.colour.rgb * pow(painted.rgb, vec3(2.2));
    let glow = surface.emissive * pow(sampled(1u, emissive_map, emissive_sampler, in.uvs).rgb, vec3(2.2));
    let finish = sampled(2u, metal_map, metal_sampler, in.uvs);
    let metallic = surface.metallic * finish.b;
    let roughness = clamp(surface.roughness * finish.g, 0.12, 1.0);
    let openness = sampled(4u, occlusion_map, occlusion_sampler, in.uvs).r;
    // A triangle may be seen from behind, so turn its normal to the eye.
    let normal = bumped(normalize(in.normal) * select(1.0, -1.0, in.normal.z < -0.3 * length(in.normal)), in.place, in.uvs);

    let sun = normalize(vec3(-0.6, 0.62, 0.5));
    let sunlight = max(dot(normal, sun), 0.0);
    let rim = vec3(0.12, 0.3, 0.5) * max(dot(normal, normalize(vec3(0.85, 0.3, -0.25))), 0.0);
    let sky = vec3(0.17, 0.21, 0.29) * (0.75 + 0.45 * normal.y) * openness;
    let sharpness = 2.0 / pow(roughness, 4.0);
    let glint = sunlight * (sharpness + 8.0) / 8.0 * pow(max(dot(normal, normalize(sun + vec3(0.0, 0.0, 1.0))), 0.0), sharpness);
    // With nothing around to reflect, a metal keeps some of its diffuse light so that it does not go black.
    let lit = colour * (1.0 - 0.5 * metallic) * (vec3(1.1, 1.03, 0.92) * sunlight + sky + rim) + mix(vec3(0.04), colour, metallic) * min(glint, 8.0);

    let alpha = in.opacity * select(1.0, surface.colour.a * painted.a, surface.blended == 1u);
    return vec4(min(lit + glow, vec3(1.0)) * alpha, alpha);
}
