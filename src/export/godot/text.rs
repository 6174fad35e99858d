//! Values as Godot's text resources spell them.

/// Always with a point or an exponent, since Godot refuses a slope that reads as an integer.
pub fn float(value: f64) -> String {
    format!("{:?}", (value as f32).clamp(-f32::MAX, f32::MAX) + 0.0)
}

pub fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// The name that Godot makes of a node's or a clip's.
pub fn valid_name(name: &str) -> String {
    name.replace(['.', ':', '@', '/', '"', '%', ',', '['], "_")
}
