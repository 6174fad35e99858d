// One triangle over the whole target.
in vec2 corner;
out vec2 at;

void main() {
    at = corner;
    gl_Position = vec4(corner, 0.0, 1.0);
}
