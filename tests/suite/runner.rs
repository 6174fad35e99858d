//! The built-in runner, as the importer reads it.

use crate::support::*;
use animtune::{
    analysis::posed,
    assets::{Asset, ModelRef, RUNNER},
    glam::Vec3,
    playback::{Performer, Tunable},
    sections::locomotion::preview::Walker,
};
use serde_json::json;

const SPEEDS: [(&str, f64); 3] = [("walk", 1.4), ("jog", 3.0), ("run", 5.0)];

fn path(runner: &Asset, clip: &str, joint: &str) -> Vec<Vec3> {
    let (model, clip) = (&runner.model, &runner.model.clips[runner.model.clip_index(clip).unwrap()]);
    let at = |step: u16| {
        posed(&model.skeleton, Some(clip), f32::from(step) / 480.0)[model.skeleton.find(joint).unwrap()]
            .translation
            .into()
    };
    (0..=(clip.duration() * 480.0).round() as u16).map(at).collect()
}

#[test]
fn a_planted_toe_moves_back_at_the_stated_speed() {
    let runner = Asset::load(&ModelRef::new(RUNNER)).unwrap();
    for ((clip, speed), toe) in SPEEDS.into_iter().flat_map(|gait| [(gait, "toe.L"), (gait, "toe.R")]) {
        let path = path(&runner, clip, toe);
        let planted: Vec<Vec3> =
            path.windows(2).filter(|pair| pair[0].y.max(pair[1].y) < 0.0223).map(|pair| pair[0] - pair[1]).collect();
        assert!(planted.len() > path.len() / 6);
        let velocity = planted.iter().sum::<Vec3>() * 480.0 / planted.len() as f32;
        near(velocity.z, speed, 0.002 * speed);
        near(velocity.x, 0.0, 0.005);
    }
}

#[test]
fn every_gait_loops_and_keeps_its_soles_on_or_above_the_ground() {
    let runner = Asset::load(&ModelRef::new(RUNNER)).unwrap();
    for clip in ["idle", "walk", "jog", "run"].map(|name| &runner.motion_named(name).unwrap().clip) {
        let at = |share: f32| posed(&runner.model.skeleton, Some(clip), share * clip.duration());
        assert!(at(0.0).iter().zip(at(1.0)).all(|(start, end)| start.abs_diff_eq(end, 1e-5)));
        let extent = animtune::analysis::extent::Extent::of(&runner.model, (0..60).map(|step| at(step as f32 / 60.0)));
        near(extent.min.y, 0.0, 0.006);
    }
}

#[test]
fn feet_leave_dots_in_the_zone_and_streaks_outside_it() {
    let runner = Asset::load(&ModelRef::new(RUNNER)).unwrap();
    for (clip, speed) in SPEEDS {
        let longest_mark = |rate: f64| {
            let seconds = runner.motion_named(clip).unwrap().clip.duration();
            let segments = json!([{ "from": 0, "to": 9, "slope": 0, "intercept": rate }]);
            let body = json!({ "segments": segments, "clip": clip, "clips": [{ "name": clip, "duration": seconds }] });
            let mut walker = Walker::new(&preset_with("locomotion", body).locomotion.unwrap()).unwrap();
            (0..45).for_each(|_| walker.advance(&mut [Some(-speed as f32)], 1.0 / 15.0));
            let gait =
                runner.measure(&runner.model.clips[runner.model.clip_index(clip).unwrap()], &Default::default(), None);
            let streaks = walker.streaks(&runner, |_| Some(&gait));
            assert!(streaks.len() >= 3);
            streaks.iter().map(|streak| streak.points[0].distance(*streak.points.last().unwrap())).fold(0.0, f32::max)
        };
        assert!(longest_mark(1.0) < 0.03, "{clip}: {}", longest_mark(1.0));
        assert!(longest_mark(0.8) > 0.1 && longest_mark(1.25) > 0.1, "{clip}");
    }
}
