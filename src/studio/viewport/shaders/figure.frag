// A sun with shadows, a sky above and a ground below, a little light from the eye, and a soft sheen.
uniform sampler2D base_texture;
uniform vec3 eye, to_sun;
uniform vec4 ghost;
uniform float alpha_cutoff, shadow_texel;
in vec3 world, facing;
in vec2 texel;
in vec4 paint;

void main() {
    vec4 sampled = texture(base_texture, texel);
    if (sampled.a * paint.a < alpha_cutoff) discard;
    vec3 to_eye = normalize(eye - world), normal = normalize(facing + 1e-6 * to_eye);
    // Both sides are lit alike, whichever way a mirrored mesh winds.
    if (dot(normal, to_eye) < -0.25) normal = -normal;
    vec3 base = ghost.a > 0.0 ? to_linear(ghost.rgb) : to_linear(sampled.rgb) * paint.rgb;
    float sun = max(dot(normal, to_sun), 0.0) * sunlight(world + normal * 2.5 * shadow_texel);
    float head_on = max(dot(normal, to_eye), 0.0);
    vec3 light = vec3(1.0, 0.96, 0.89) * 0.85 * sun + mix(vec3(0.11, 0.10, 0.10), vec3(0.27, 0.30, 0.36), normal.y * 0.5 + 0.5) + 0.2 * head_on;
    float sheen = 0.1 * sun * pow(max(dot(normal, normalize(to_sun + to_eye)), 0.0), 36.0) + 0.05 * pow(1.0 - head_on, 3.0);
    pixel = vec4(to_srgb(base * light + sheen), ghost.a > 0.0 ? ghost.a : 1.0);
}
