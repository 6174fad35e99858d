//! A preset's problems that show only against its models and controllers.

use super::{
    kind::{Findings, Found},
    kind_of,
};
use crate::{
    assets::ModelRef,
    preset::{Preset, Problem, Section, Take, problem::closest_hint},
    runtime::Channel,
};

/// Every problem of a preset, errors first. `find` gives the model for a reference.
pub fn all(preset: &Preset, mut find: impl FnMut(&ModelRef) -> Found) -> Vec<Problem> {
    let mut findings = Findings { find: &mut find, problems: preset.problems() };
    for section in preset.present_sections() {
        let kind = kind_of(section);
        let reference = preset.model(section);
        // What is wrong with the character's model is told once, where the file names it.
        let asset = if preset.is_played_by_character(section) && reference == preset.model(Section::Character) {
            findings.quietly(&reference)
        } else {
            findings.model(&format!("{section}.authoring.model"), &reference)
        };
        kind.check(preset, asset.as_deref(), &mut findings);
        if let (Ok(inputs), Some(take)) = (kind.inputs(preset), preset.take(section)) {
            check_columns(section, take, &inputs, &mut findings.problems);
        }
    }
    findings.problems.sort_by_key(|problem| problem.severity);
    findings.problems
}

fn check_columns(section: Section, take: &Take, inputs: &[Channel], problems: &mut Vec<Problem>) {
    let names = || inputs.iter().map(|channel| channel.name.as_str());
    for (index, column) in take.columns.iter().enumerate().skip(1) {
        if names().all(|name| name != column) {
            let message = format!("{column:?} is not an input, and is ignored{}", closest_hint(column, names()));
            problems.push(Problem::warning(format!("{section}.authoring.take.columns[{index}]"), message));
        }
    }
}
