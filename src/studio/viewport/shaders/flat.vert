uniform mat4 clip_from_world;
in vec3 position;
in vec4 colour;
out vec4 paint;

void main() {
    paint = colour;
    gl_Position = clip_from_world * vec4(position, 1.0);
}
