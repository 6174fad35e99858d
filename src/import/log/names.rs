//! What a column's name says about it.

/// A longer cell that mentions a speed is a title, not a name.
const MOST_WORDS_IN_A_NAME: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Velocity,
    /// A bare "speed", which is the velocity unless another column is.
    Speed,
    Rate,
    Clip,
    /// A time or a counter, which is never a sample's value.
    Clock,
    Unknown,
}

/// The lower-case words of `PlayRate`, `anim_speed` or `player.velocity (m/s)`, without what is in brackets.
fn words(name: &str) -> Vec<String> {
    all_words(name.split(['(', '[']).next().unwrap_or(""))
}

pub(super) fn all_words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in text.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(if c.is_alphanumeric() { c } else { ' ' }.to_lowercase());
        previous = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}

pub(super) fn role(name: &str) -> Role {
    let words = words(name);
    let joined = words.concat();
    let is = |names: &[&str]| names.contains(&joined.as_str());
    let has = |parts: &[&str]| parts.iter().any(|part| joined.contains(part));
    let has_word = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
    let paced = has(&["speed", "rate", "tempo", "scale", "mult", "fps", "geschwindigkeit", "vitesse", "veloci", "spd"]);
    if is(&["clip", "clipname", "animation", "anim", "animname", "animationname", "gait"]) {
        Role::Clip
    } else if is(&["y", "rate", "multiplier", "tempo"])
        || (has(&["anim", "playback", "abspiel", "clip"]) && paced)
        || has(&["playrate", "playspeed", "timescale", "speedscale", "speedmult", "ratescale"])
    {
        Role::Rate
    } else if is(&["x", "v", "vx", "vy", "vz", "velx", "vely", "velz"])
        || has(&["veloci", "geschwindigkeit", "vitesse", "snelheid", "скорость"])
        || has_word(&["vel"])
        || (has(&["move", "ground", "walk", "run"]) && paced)
    {
        Role::Velocity
    } else if has(&["speed"]) || has_word(&["spd"]) {
        Role::Speed
    } else if name.trim() == "#"
        || has_word(&["time", "timestamp", "t", "ts", "dt", "frame", "tick", "date", "zeit", "index", "id", "no", "nr"])
        || is(&["n", "i", "row", "sample", "seconds", "unnamed0"])
    {
        Role::Clock
    } else {
        Role::Unknown
    }
}

/// How many of the two values of a sample these names cover.
pub(super) fn header_score<S: AsRef<str>>(names: &[S]) -> usize {
    let roles: Vec<Role> =
        names.iter().map(S::as_ref).filter(|name| words(name).len() <= MOST_WORDS_IN_A_NAME).map(role).collect();
    let has = |wanted: &[Role]| usize::from(roles.iter().any(|role| wanted.contains(role)));
    (has(&[Role::Velocity]) + has(&[Role::Speed]) + has(&[Role::Rate, Role::Clip])).min(2)
}

/// Whether a name with a value's role gives way to any other: a position's `x`, a limit, or the speed of something else.
pub(super) fn is_second_best(name: &str) -> bool {
    const OTHER_SPEEDS: [&str; 12] = [
        "max", "min", "target", "desired", "angular", "turn", "rotation", "vertical", "fall", "jump", "wind", "camera",
    ];
    is_one_letter(name) || words(name).iter().any(|word| OTHER_SPEEDS.contains(&word.as_str()))
}

pub(super) fn is_one_letter(name: &str) -> bool {
    name.trim().len() == 1
}

/// Whether a name says whose row it is.
pub(super) fn is_identity(name: &str) -> bool {
    const NAMES: [&str; 8] = ["id", "name", "character", "actor", "entity", "pawn", "agent", "who"];
    words(name).last().is_some_and(|word| NAMES.contains(&word.as_str()))
}

/// One part of a velocity that has a column for each axis.
pub(super) struct Component {
    /// What the columns share, as the `vel` of `vel_x`.
    pub stem: String,
    /// 0 for X, 1 for Y and 2 for Z.
    pub axis: usize,
}

/// Reads `vel_x`, `velocity.X`, `xSpeed` or `vx`.
pub(super) fn component(name: &str) -> Option<Component> {
    let mut words = words(name);
    if let [word] = &mut words[..]
        && word.ends_with(['x', 'y', 'z'])
        && ["v", "vel", "velocity", "speed"].contains(&&word[..word.len() - 1])
    {
        let letter = word.split_off(word.len() - 1);
        words.push(letter);
    }
    let axis_of = |word: &String| ["x", "y", "z"].iter().position(|letter| letter == word);
    let letter = words.remove(words.iter().rposition(|word| axis_of(word).is_some())?);
    let stem = words.join("_");
    matches!(role(&stem), Role::Velocity | Role::Speed).then_some(Component { stem, axis: axis_of(&letter)? })
}
