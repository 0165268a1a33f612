// The game draws a hull into the corner of a picture as large as its window, and gives that to an effect.
const vec2 sd_screen = vec2(1280.0, 720.0);

vec3 sd_to_linear(vec3 srgb) {
    return mix(srgb / 12.92, pow((abs(srgb) + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 sd_to_srgb(vec3 light) {
    return mix(light * 12.92, 1.055 * pow(abs(light), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

// A colour from a file, as the shader expects it.
vec4 sd_colour(vec4 srgb) {
    return sd_is_linear ? vec4(sd_to_linear(srgb.rgb), srgb.a) : srgb;
}

// Whether a loop was stopped because the pixel's budget was spent.
bool sd_is_cut_short = false;

// The shader's colour as the canvas blends it: linear, and premultiplied by alpha. A pixel that was cut short has no true
// colour, and is given stripes of magenta and black.
vec4 sd_finished(vec4 own, vec2 pixel) {
    vec4 colour = sd_is_cut_short ? vec4(vec3(1, 0, 1) * step(4.0, mod(pixel.x + pixel.y, 8.0)), 1) : own;
    vec4 kept = min(max(colour, 0.0), 1.0);
    // A game that blends sRGB shows less of a faint colour against space.
    vec4 light = sd_is_linear ? kept : vec4(sd_to_linear(kept.rgb), pow(kept.a, 2.2));
    return vec4(light.rgb, 1.0) * light.a * sd_4.w;
}

mat4 sd_stretch(vec2 scale, float shift) {
    return mat4(vec4(scale.x, 0, 0, 0), vec4(0, scale.y, 0, 0), vec4(0, 0, 1, 0), vec4(shift, 0, 0, 1));
}

// OpenGL's pictures start at the bottom.
vec4 sd_texture(int unit, vec2 uv) {
    if (sd_has_hull && unit == 0) {
        vec2 place = uv * sd_screen / sd_1.xy;
        vec2 at = mix(sd_2.xw, sd_2.zy, place);
        vec4 cold = textureLod(sampler2D(sd_hull, sd_hull_sampler), at, 0.0);
        vec4 lit = textureLod(sampler2D(sd_lit, sd_lit_sampler), at, 0.0);
        return place == clamp(place, 0.0, 1.0) ? mix(cold, lit, sd_1.w) : vec4(0.0);
    }
    vec4 texel = textureLod(sampler2D(sd_named, sd_named_sampler), fract(vec2(uv.x, -uv.y)), 0.0);
    vec3 light = texel.rgb / max(texel.a, 1e-4);
    return vec4(sd_is_linear ? light : sd_to_srgb(light), texel.a);
}

ivec2 sd_textureSize(int unit, int level) {
    return sd_has_hull && unit == 0 ? ivec2(sd_screen) : textureSize(sampler2D(sd_named, sd_named_sampler), 0);
}

vec4 sd_texture(int unit, vec2 uv, float bias) { return sd_texture(unit, uv); }
vec4 sd_texture2D(int unit, vec2 uv) { return sd_texture(unit, uv); }
vec4 sd_textureLod(int unit, vec2 uv, float level) { return sd_texture(unit, uv); }
vec4 sd_textureGrad(int unit, vec2 uv, vec2 across, vec2 up) { return sd_texture(unit, uv); }

vec4 sd_textureOffset(int unit, vec2 uv, ivec2 offset) {
    return sd_texture(unit, uv + vec2(offset) / vec2(sd_textureSize(unit, 0)));
}

vec4 sd_texelFetch(int unit, ivec2 texel, int level) {
    return sd_texture(unit, (vec2(texel) + 0.5) / vec2(sd_textureSize(unit, 0)));
}

mat2 sd_mat2(float scale) { return mat2(scale, 0.0, 0.0, scale); }
mat2 sd_mat2(vec4 parts) { return mat2(parts.xy, parts.zw); }
