//! The line as text: for people, and as a function to paste into a game.

use crate::preset::{Locomotion, Outside, Segment};

/// `value` to `digits` significant digits, without an exponent or trailing zeros.
pub fn figure(value: f64, digits: usize) -> String {
    // What is left of a zero after rounding errors is not worth printing.
    if value.abs() < 1e-12 { "0".to_owned() } else { crate::math::rounding::rounded(value, digits).to_string() }
}

/// `2.898 · velocity + 0.5659`
pub fn formula(segment: &Segment, digits: usize) -> String {
    let slope = format!("{} · velocity", figure(segment.slope, digits));
    match figure(segment.intercept.abs(), digits).as_str() {
        "0" => slope,
        size => format!("{slope} {} {size}", if segment.intercept < 0.0 { '−' } else { '+' }),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    CSharp,
    GdScript,
    Cpp,
}

/// How a language spells what the function needs.
struct Syntax {
    comment: &'static str,
    /// Up to and with the declaration of `v`, the velocity's magnitude.
    opening: &'static str,
    closing: &'static str,
    indent: &'static str,
    float_suffix: &'static str,
    max: &'static str,
    min: &'static str,
    end_of_statement: &'static str,
    return_if: fn(&str, &str) -> String,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::Rust, Self::CSharp, Self::GdScript, Self::Cpp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rust => "Rust",
            Self::CSharp => "C#",
            Self::GdScript => "GDScript",
            Self::Cpp => "C++",
        }
    }

    fn syntax(self) -> Syntax {
        let c_like = Syntax {
            comment: "//",
            opening: "public static float AnimSpeed(float velocity)\n{\n    float v = System.Math.Abs(velocity);\n",
            closing: "}\n",
            indent: "    ",
            float_suffix: "f",
            max: "System.Math.Max",
            min: "System.Math.Min",
            end_of_statement: ";",
            return_if: |condition, value| format!("if ({condition}) return {value};"),
        };
        match self {
            Self::CSharp => c_like,
            Self::Cpp => Syntax {
                opening: "#include <cmath>\n\ninline float AnimSpeed(float velocity)\n{\n    const float v = std::fabs(velocity);\n",
                max: "std::fmax",
                min: "std::fmin",
                ..c_like
            },
            Self::Rust => Syntax {
                opening: "pub fn anim_speed(velocity: f32) -> f32 {\n    let v = velocity.abs();\n",
                float_suffix: "",
                max: "f32::max",
                min: "f32::min",
                return_if: |condition, value| format!("if {condition} {{\n        return {value};\n    }}"),
                ..c_like
            },
            Self::GdScript => Syntax {
                comment: "#",
                opening: "func anim_speed(velocity: float) -> float:\n\tvar v := absf(velocity)\n",
                closing: "",
                indent: "\t",
                float_suffix: "",
                max: "maxf",
                min: "minf",
                end_of_statement: "",
                return_if: |condition, value| format!("if {condition}:\n\t\treturn {value}"),
            },
        }
    }
}

/// A function from velocity to animation speed that gives what the runtime does at a steady speed.
pub fn code(section: &Locomotion, language: Language) -> String {
    let Syntax { comment, opening, closing, indent, float_suffix, max, min, end_of_statement, return_if } =
        language.syntax();
    let number = |value: f64| format!("{:?}{float_suffix}", value as f32);
    let (segments, zero) = (&section.segments, number(0.0));
    let mut text = format!(
        "{comment} Animation speed ({}) for a velocity in {}.\n{opening}",
        section.rate_unit, section.speed_unit
    );
    let stopped =
        if section.stop_speed > 0.0 { format!("v < {}", number(section.stop_speed)) } else { format!("v == {zero}") };
    text += &format!("{indent}{}\n", return_if(&stopped, &zero));
    for (index, segment) in segments.iter().enumerate() {
        let next = segments.get(index + 1);
        let mut v = "v".to_owned();
        if section.outside == Outside::Clamp && index == 0 {
            v = format!("{max}({v}, {})", number(segment.from));
        }
        if section.outside == Outside::Clamp && next.is_none() {
            v = format!("{min}({v}, {})", number(segment.to));
        }
        let sign = if segment.intercept < 0.0 { '-' } else { '+' };
        let value =
            format!("{max}({zero}, {} * {v} {sign} {})", number(segment.slope), number(segment.intercept.abs()));
        if !segment.clip.is_empty() {
            // Quoting escapes line ends, so that a name cannot get out of the comment.
            text += &format!("{indent}{comment} Clip {:?}\n", segment.clip);
        }
        let statement = match next {
            Some(next) => return_if(&format!("v < {}", number(segment.to.midpoint(next.from))), &value),
            None if language == Language::Rust => value,
            None => format!("return {value}{end_of_statement}"),
        };
        text += &format!("{indent}{statement}\n");
    }
    text + closing
}
