uniform mat4 clip_from_world;
in vec3 position, normal;
in vec2 uv;
in vec4 colour;
// For each copy: the rows of its matrix, and a colour that multiplies the vertex's.
in vec4 row_x, row_y, row_z, tint;
out vec3 world, facing;
out vec2 texel;
out vec4 paint;

void main() {
    vec4 point = vec4(position, 1.0);
    world = vec3(dot(row_x, point), dot(row_y, point), dot(row_z, point));
    // The cofactors are the inverse transpose up to a factor, and stay finite when a scale is zero.
    vec3 x = row_x.xyz, y = row_y.xyz, z = row_z.xyz;
    vec3 turned = vec3(dot(cross(y, z), normal), dot(cross(z, x), normal), dot(cross(x, y), normal));
    facing = turned / max(length(turned), 1e-30) * (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0);
    texel = vec2(uv.x, 1.0 - uv.y);
    paint = colour * tint;
    gl_Position = clip_from_world * vec4(world, 1.0);
}
