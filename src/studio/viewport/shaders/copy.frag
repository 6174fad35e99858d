uniform sampler2D picture;
in vec2 at;

void main() { pixel = vec4(texture(picture, at * 0.5 + 0.5).rgb, 1.0); }
