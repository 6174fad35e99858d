void main() { pixel = vec4(0.04, 0.05, 0.07, 0.6); }
