// Widens an edge into a ribbon on the screen, a little nearer than the faces that meet in it.
uniform mat4 clip_from_world;
uniform vec3 eye;
uniform vec2 half_width;
in vec3 position, other_end;
in float side;
in vec4 row_x, row_y, row_z;

vec4 on_screen(vec3 own) {
    vec3 world = vec3(dot(row_x, vec4(own, 1.0)), dot(row_y, vec4(own, 1.0)), dot(row_z, vec4(own, 1.0)));
    vec4 clip = clip_from_world * vec4(world, 1.0), nearer = clip_from_world * vec4(mix(world, eye, 0.002), 1.0);
    return vec4(clip.xy, nearer.z * clip.w / nearer.w, clip.w);
}

void main() {
    vec4 own = on_screen(position), other = on_screen(other_end);
    // This is the edge's direction on the screen, even where an end is behind the camera.
    vec2 along = normalize((other.xy * own.w - own.xy * other.w) / half_width + 1e-12);
    gl_Position = own + vec4(vec2(-along.y, along.x) * side * half_width * own.w, 0.0, 0.0);
}
