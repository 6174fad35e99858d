//! Which of a model's clips are its walk and its idle, by their names.

use super::Asset;

/// A shorter clip is a pose, and no motion.
const SHORTEST_MOTION_SECONDS: f32 = 0.2;

/// What gaits are called, slowest first.
pub const GAIT_WORDS: [&str; 7] = ["walk", "jog", "trot", "run", "canter", "sprint", "gallop"];

/// Parts of a name that say nothing about what kind of walk or run it is.
const PLAIN_WORDS: [&str; 4] = ["loop", "forward", "fwd", "ing"];

/// What says that a gait goes another way than forward, and what may go with that.
const WAY_WORDS: [&str; 4] = ["back", "bwd", "left", "right"];
const WAY_FILLERS: [&str; 5] = ["strafe", "straf", "wards", "ward", "side"];

/// A name may have this many more letters than the walk's that say something else, as `Running_Left_B` has.
const SPARE_LETTERS: usize = 2;

/// How far a clip's name is from being one word alone. Less is plainer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Clutter {
    letters: usize,
    lacks_loop: bool,
}

impl Clutter {
    fn of(lower_case_name: &str) -> Self {
        let mut rest = lower_case_name.to_owned();
        for word in PLAIN_WORDS {
            rest = rest.replace(word, "");
        }
        Self {
            letters: rest.chars().filter(|letter| letter.is_alphanumeric()).count(),
            lacks_loop: !lower_case_name.contains("loop"),
        }
    }
}

impl Asset {
    /// The clip that is most likely a plain forward walk or run, by its name; or else the first that has a length.
    pub fn likely_moving_clip(&self) -> Option<usize> {
        let by_name = GAIT_WORDS.iter().chain(&["move"]).find_map(|word| self.plainest_clip(word));
        by_name.or_else(|| self.model.clips.iter().position(|clip| clip.duration() > 0.0))
    }

    /// The clips that are named as plain gaits that go backward or sideways. `Crouch_Walk_Left` is not one.
    pub fn named_as_other_ways(&self) -> Vec<usize> {
        let name = |index: usize| self.model.clips[index].name().to_lowercase();
        let other_letters = |index: usize| {
            let words = PLAIN_WORDS.iter().chain(&GAIT_WORDS).chain(&WAY_WORDS).chain(&WAY_FILLERS);
            Clutter::of(&words.fold(name(index), |rest, word| rest.replace(word, ""))).letters
        };
        let most_letters = self.likely_moving_clip().map_or(0, other_letters) + SPARE_LETTERS;
        let is_other_way = |&index: &usize| {
            let has_any = |words: &[&str]| words.iter().any(|word| name(index).contains(word));
            has_any(&WAY_WORDS) && (has_any(&GAIT_WORDS) || has_any(&["straf"])) && other_letters(index) <= most_letters
        };
        (0..self.model.clips.len()).filter(is_other_way).collect()
    }

    pub fn likely_idle_clip(&self) -> Option<usize> {
        ["idle", "stand", "survey"].iter().find_map(|word| self.plainest_clip(word))
    }

    /// Of the clips with `word` in their names, the one with the least else.
    pub fn plainest_clip(&self, word: &str) -> Option<usize> {
        let clips = &self.model.clips;
        let name = |index: usize| clips[index].name().to_lowercase();
        (0..clips.len())
            .filter(|&index| name(index).contains(word) && clips[index].duration() > SHORTEST_MOTION_SECONDS)
            .min_by_key(|&index| Clutter::of(&name(index)))
    }
}
