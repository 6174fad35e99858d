// The sky, and a ground at y = 0 with half-metre tiles, a line each metre and a tick each 10 cm along the track.
uniform mat4 world_from_clip;
uniform vec3 sky, horizon, ground, grid;
uniform vec2 travelled;
uniform float haze_distance, track, orthographic;
in vec2 at;

// A square wave between -1 and 1, which fades to 0 where it is finer than the pixels.
float stripes(float value) {
    float size = fwidth(value);
    return clamp((abs(fract(value * 0.5 + 0.25) - 0.5) * 2.0 - 0.5) * 2.0 / max(size, 1e-6), -1.0, 1.0) * (1.0 - smoothstep(0.2, 0.8, size));
}

void main() {
    vec4 near = world_from_clip * vec4(at, -1.0, 1.0), ahead = world_from_clip * vec4(at, 0.9, 1.0);
    vec3 eye = near.xyz / near.w, ray = normalize(ahead.xyz / ahead.w - eye);
    float range = (orthographic > 0.5 ? eye.y : max(eye.y, 0.0)) / max(-ray.y, 1e-4);
    vec3 point = vec3(eye.x + ray.x * range, 0.0, eye.z + ray.z * range);
    vec2 place = point.xz + travelled;

    vec3 colour = ground * (1.0 + 0.055 * stripes(2.0 * place.x) * stripes(2.0 * place.y));
    float ticks = track * lines(10.0 * place.y, 0.05) * (1.0 - smoothstep(0.49, 0.51, abs(point.x)));
    colour = mix(colour, grid, max(0.55 * max(lines(place.y, 0.014), mix(1.0, 0.5, track) * lines(place.x + 0.5, 0.014)), 0.3 * ticks));
    colour *= mix(0.58, 1.0, sunlight(point));
    vec3 air = mix(horizon, sky, smoothstep(-0.12, 0.16, ray.y));
    float haze = ray.y < 0.0 ? smoothstep(0.12, 1.0, length(point.xz) / haze_distance) : 1.0;
    colour = mix(colour, air, haze);

    // Seen edge on or from below, the ground shows nothing, so a wall of metre squares stands behind the scene.
    vec3 wall = eye + vec3(travelled.x, 0.0, travelled.y);
    vec2 on_wall = abs(ray.y) > 0.7 ? wall.xz : vec2(abs(ray.x) > abs(ray.z) ? wall.z : wall.x, wall.y);
    vec3 ruled = mix(eye.y < 0.0 ? ground : horizon, grid, 0.4 * max(lines(on_wall.x, 0.01), lines(on_wall.y, 0.01)));
    pixel = vec4(orthographic > 0.5 && ray.y > -0.01 ? ruled : colour, 1.0);
}
