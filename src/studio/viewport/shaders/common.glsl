// Put before each fragment shader. Colours come in and go out as sRGB, and are lit as linear.
uniform sampler2D shadow_map;
uniform mat4 shadow_from_world;
out vec4 pixel;

vec3 to_linear(vec3 colour) { return pow(colour, vec3(2.2)); }
vec3 to_srgb(vec3 colour) { return pow(clamp(colour, 0.0, 1.0), vec3(1.0 / 2.2)); }

// The share of the sun that reaches a point: a 3×3 tent of depth tests, weighted so that its edge is smooth.
float sunlight(vec3 point) {
    vec3 place = (shadow_from_world * vec4(point, 1.0)).xyz * 0.5 + 0.5;
    if (any(lessThan(place, vec3(0.01))) || any(greaterThan(place, vec3(0.99)))) return 1.0;
    vec2 texel = place.xy * vec2(textureSize(shadow_map, 0));
    vec2 within = fract(texel);
    vec3 across = vec3(1.0 - within.x, 1.0, within.x), down = vec3(1.0 - within.y, 1.0, within.y);
    float lit = 0.0;
    for (int y = 0; y < 3; y++) for (int x = 0; x < 3; x++) {
        lit += across[x] * down[y] * step(place.z - 0.001, texelFetch(shadow_map, ivec2(texel) + ivec2(x - 1, y - 1), 0).r);
    }
    return lit / 4.0;
}

// How much of this pixel is covered by lines of a given width, one at each whole number.
float lines(float value, float width) {
    float size = fwidth(value), drawn = max(width, size);
    float cover = 1.0 - smoothstep(0.5 * (drawn - size), 0.5 * (drawn + size), abs(fract(value + 0.5) - 0.5));
    return mix(cover * min(1.0, 2.0 * width / drawn), width, smoothstep(0.15, 0.5, size));
}
