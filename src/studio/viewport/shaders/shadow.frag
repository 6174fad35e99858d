// What a texture cuts away casts no shadow.
uniform sampler2D base_texture;
uniform float alpha_cutoff;
in vec2 texel;
in vec4 paint;

void main() {
    if (alpha_cutoff > 0.0 && texture(base_texture, texel).a * paint.a < alpha_cutoff) discard;
    pixel = vec4(1.0);
}
