// Gives a fragment shader what any of the game's plain vertex shaders would.

uniform mat4 projection;
uniform mat4 tex_mat;
uniform vec2 dimensions;

in vec4 vertex;
out vec2 pos, pos_tex, pos_px, tex_coord, tex_scale;

void main() {
    gl_Position = projection * vertex;
    pos = vertex.xy;
    pos_tex = vertex.xy * vec2(1.0, 2.0) - vec2(0.0, 1.0);
    pos_px = vertex.xy * dimensions;
    tex_scale = (tex_mat * vec4(1.0, 1.0, 0.0, 0.0)).xy;
    tex_coord = vertex.xy * tex_scale;
}
