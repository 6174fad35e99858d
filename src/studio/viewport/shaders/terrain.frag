// Sand, with a line each two metres of its own grid.
uniform vec3 eye, to_sun, horizon, sand;
uniform float haze_distance;
in vec3 world, facing;
in vec2 texel;
in vec4 paint;

void main() {
    float light = 0.3 + 0.8 * max(dot(normalize(facing), to_sun), 0.0) * mix(0.35, 1.0, sunlight(world));
    float marks = max(lines(0.5 * texel.x, 0.015), lines(0.5 * texel.y, 0.015));
    vec3 colour = to_srgb(to_linear(sand) * paint.rgb * light * (1.0 - 0.3 * marks));
    pixel = vec4(mix(colour, horizon, smoothstep(0.35, 1.0, length(world.xz) / haze_distance)), 1.0);
}
