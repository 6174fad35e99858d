uniform mat4 clip_from_world;
in vec3 position, normal;
in vec2 uv;
in vec4 colour;
out vec3 world, facing;
out vec2 texel;
out vec4 paint;

void main() {
    world = position;
    facing = normal;
    texel = vec2(uv.x, 1.0 - uv.y);
    paint = colour;
    gl_Position = clip_from_world * vec4(position, 1.0);
}
