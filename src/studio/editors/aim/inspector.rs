//! The aim editor's right panel, which follows the tool.

use super::{AimEditor, Goal, Tool};
use crate::{
    assets::Asset,
    math::rounding::to_places,
    preset::{
        Aim, AimMapping, AimPoint, ClipPose, SweepKind,
        record::{Setting, Unit},
    },
    sections::aim::{edits, held_pose},
    studio::{
        editors::{
            clip_picker::{ClipList, clip_row},
            model_panel::{joint_row, pose_rows},
        },
        theme::Palette,
        widgets,
    },
};
use eframe::egui::{self, Sense, Stroke, Ui, vec2};
use glam::{Vec2, Vec3};

const DIAL_SIZE: f32 = 84.0;

impl AimEditor {
    pub(super) fn show_inspector(&mut self, ui: &mut Ui, section: &mut Aim) {
        let tools = [
            (Tool::Shoot, "Shoot", "Aim and fire (1)"),
            (Tool::Mask, "Mask", "Edit the layer's mask (2)"),
            (Tool::Muzzle, "Muzzle", "Place the muzzle (3)"),
        ];
        widgets::tabs(ui, self.tool, &tools).inspect(|&tool| self.choose_tool(tool));
        let character = self.staged.as_ref().map(|staged| staged.asset.clone());
        let (character, revealed) = (character.as_deref(), self.revealed.take().unwrap_or_default());
        let names = |fields: &[&str]| fields.iter().any(|field| revealed.contains(field));
        match self.tool {
            Tool::Mask => self.mask_inspector(ui, section),
            Tool::Muzzle => {
                widgets::group(ui, "Muzzle and head", true, false, |ui| self.muzzle(ui, section, character));
                widgets::group(ui, "Calibration", true, false, |ui| self.calibration(ui, section, character));
            }
            Tool::Shoot => {
                widgets::group(ui, "Try it", true, false, |ui| self.live_controls(ui, section));
                widgets::group(ui, "Calibration", true, names(&["table"]), |ui| {
                    self.calibration(ui, section, character)
                });
                widgets::group(ui, "The sweep", true, names(&["aim.clip", "poses", "_frame", "arc_"]), |ui| {
                    sweep(ui, section, character)
                });
                widgets::group(
                    ui,
                    "Cursor and facing",
                    false,
                    names(&["plane", "flip", "turn", "dead", "gun"]),
                    |ui| cursor(ui, section),
                );
                widgets::group(ui, "Base clips", false, names(&["_clip", "stride", "jump", "fade"]), |ui| {
                    base(ui, section, character)
                });
            }
        }
    }

    fn live_controls(&mut self, ui: &mut Ui, section: &Aim) {
        let output = self.output();
        let arc = self
            .surveyor
            .answer
            .calibration
            .reachable(section)
            .unwrap_or([section.arc_from as f32, section.arc_to as f32]);
        ui.horizontal(|ui| {
            dial(ui, output.degrees, output.facing, arc).inspect(|&direction| self.aim_at(Goal::Direction(direction)));
            widgets::stick(ui, "Stick", DIAL_SIZE, section.dead_zone as f32, self.pad_stick)
                .inspect(|&stick| self.aim_stick(stick));
            ui.vertical(|ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    self.pushed += widgets::steer(ui);
                });
                self.jump |= widgets::button(ui, "Jump (W)", "Jump");
                if widgets::button(ui, "Fire (Enter)", "Fire where the character aims") {
                    self.range.pull_trigger();
                }
            });
        });
        let mut degrees = to_places(output.degrees, 1);
        if widgets::setting(
            ui,
            &Setting {
                tooltip: "The aim, from straight up.",
                min: 0.0,
                max: 180.0,
                default: 90.0,
                ..AimPoint::DEGREES
            },
            &mut degrees,
        ) {
            self.aim_degrees(degrees as f32);
        }
        let natural = self.natural_speed(section);
        let mut speed = self.speed.unwrap_or(natural);
        let setting = Setting {
            label: "Run speed",
            tooltip: "How fast A and D move the character.",
            unit: Unit::Plain,
            min: 0.0,
            max: 100.0,
            default: natural,
        };
        if widgets::number(ui, &setting, "m/s", &mut speed) {
            self.speed = Some(speed);
        }
        ui.horizontal_wrapped(|ui| {
            if widgets::switch(ui, "Keep running", "Run without holding a key", &mut self.keep_moving) {
                self.go_live();
            }
            widgets::switch(
                ui,
                "Fire from the muzzle",
                "Fire along the real barrel, to see the miss that the cursor avoids (M)",
                &mut self.from_muzzle,
            );
        });
    }

    fn muzzle(&mut self, ui: &mut Ui, section: &mut Aim, character: Option<&Asset>) {
        let model = character.map(|character| ClipList::of(character, &section.authoring.staging));
        let mut moved = joint_row(
            ui,
            "Muzzle joint",
            "The joint that carries the gun.",
            &mut section.muzzle.joint,
            model.as_deref(),
        );
        if let Some((skeleton, joint)) =
            model.as_deref().and_then(|model| Some((&model.skeleton, self.tree.selected(&model.skeleton)?)))
        {
            let name = &skeleton.joints()[joint].name;
            if *name != section.muzzle.joint
                && widgets::button(ui, &format!("Put it on {name}"), "Use the joint that is selected in the tree")
            {
                (section.muzzle.joint, moved) = (name.clone(), true);
            }
        }
        widgets::vector(
            ui,
            "Offset (own units)",
            "The barrel's end, in the joint's own space and units.",
            &mut section.muzzle.offset,
            Vec3::ZERO,
        );
        widgets::vector(
            ui,
            "Direction",
            "The way that the barrel points, in the joint's own space.",
            &mut section.muzzle.direction,
            Vec3::Z,
        );
        if let Some(character) = character
            && (widgets::button(
                ui,
                "Point it ahead at mid-sweep",
                "Guess the offset and the direction, taking the sweep's middle to be level",
            ) || moved)
        {
            edits::level_muzzle(section, character);
        }
        widgets::note(
            ui,
            None,
            "Drag the arrows to the end of the barrel, and the orange dot until its line runs along the barrel.",
        );
        joint_row(ui, "Head joint", "The joint that aim is taken from.", &mut section.head_joint, model.as_deref());
        widgets::setting(ui, &Aim::GUN_LENGTH, &mut section.gun_length);
    }

    fn calibration(&mut self, ui: &mut Ui, section: &mut Aim, character: Option<&Asset>) {
        let (palette, survey) = (Palette::of(ui), &self.surveyor.answer);
        widgets::choice(ui, "Mapping", "How an angle becomes a frame.", &mut section.mapping);
        let Some(character) = character.filter(|_| section.has_sweep()) else {
            return widgets::note(
                ui,
                None,
                "With a model, a sweep and a layer that shows it, the barrel can be measured.",
            );
        };
        ui.horizontal(|ui| {
            if widgets::button(
                ui,
                "Calibrate",
                "Measure the barrel at each frame, and store the table that straightens it",
            ) {
                edits::calibrate(section, character);
            }
            let is_stale = section.mapping == AimMapping::Calibrated
                && survey.worst()[0] > crate::analysis::calibration::STALE_DEGREES;
            let state = match survey.calibration.reachable(section) {
                _ if is_stale => "⚠ the table is out of date".to_owned(),
                Some([from, to]) => format!("reaches {from:.1}° to {to:.1}°"),
                None => String::new(),
            };
            widgets::note(ui, is_stale.then_some(palette.warning), state);
        });
        if held_pose(section).is_some() {
            return widgets::note(ui, None, "The sweep is one pose. A character aims it by turning its trunk.");
        }
        for finding in survey
            .calibration
            .findings(section)
            .iter()
            .filter(|_| !self.surveyor.is_busy() || !survey.errors.is_empty())
        {
            widgets::note(ui, Some(palette.warning), format!("⚠ {}", widgets::sentence(finding)));
        }
    }
}

fn sweep(ui: &mut Ui, section: &mut Aim, character: Option<&Asset>) {
    let model = character.map(|character| ClipList::of(character, &section.authoring.staging));
    let mut is_new = widgets::choice(ui, "Made of", "One clip, or three or more single poses.", &mut section.kind);
    if section.kind == SweepKind::Clip {
        is_new |=
            clip_row(ui, "Sweep clip", "The clip that goes through the whole arc.", &mut section.clip, "none", model);
        is_new |= widgets::setting(ui, &Aim::CLIP_FPS, &mut section.clip_fps);
    } else {
        if is_new && section.poses.len() < 3 {
            // The start, the middle and the end of the sweep clip are a start that works.
            let frames = [section.first_frame, section.first_frame.midpoint(section.last_frame), section.last_frame];
            section.poses = frames
                .map(|frame| ClipPose {
                    clip: section.clip.clone(),
                    time: frame / section.clip_fps,
                    ..ClipPose::default()
                })
                .to_vec();
        }
        for (index, pose) in section.poses.iter_mut().enumerate() {
            pose_rows(ui, &format!("Pose {}", index + 1), "The poses go in order, from up to down.", pose, model);
        }
        ui.horizontal(|ui| {
            if widgets::button(ui, "Add a pose", "Add one at the end") {
                section.poses.push(section.poses.last().cloned().unwrap_or_default());
            }
            if widgets::button_if(ui, section.poses.len() > 3, "Remove the last", "A sweep needs three") {
                section.poses.pop();
            }
        });
    }
    let mut whole = section.clone();
    model.inspect(|model| edits::use_whole_sweep(&mut whole, model));
    if is_new {
        (section.first_frame, section.last_frame) = (whole.first_frame, whole.last_frame);
    }
    let before = |limit: f64| (limit - 0.01).max(0.0);
    widgets::setting(ui, &Setting { max: before(section.last_frame), ..Aim::FIRST_FRAME }, &mut section.first_frame);
    let last = Setting {
        min: (section.first_frame + 0.01).min(Aim::LAST_FRAME.max),
        default: whole.last_frame,
        ..Aim::LAST_FRAME
    };
    widgets::setting(ui, &last, &mut section.last_frame);
    widgets::setting(ui, &Setting { max: before(section.arc_to), ..Aim::ARC_FROM }, &mut section.arc_from);
    widgets::setting(ui, &Setting { min: (section.arc_from + 0.01).min(180.0), ..Aim::ARC_TO }, &mut section.arc_to);
    ui.add_enabled_ui(section.mapping == AimMapping::Linear, |ui| {
        let tooltip = "Whether the frames run from down to up. Calibrating finds this by itself.";
        ui.checkbox(&mut section.reversed, "It runs from down to up")
            .on_hover_text(tooltip)
            .on_disabled_hover_text(tooltip);
    });
}

fn cursor(ui: &mut Ui, section: &mut Aim) {
    widgets::settings(
        ui,
        [
            (Aim::GUN_LENGTH, &mut section.gun_length),
            (Aim::DEAD_ZONE, &mut section.dead_zone),
            (Aim::FLIP_MARGIN, &mut section.flip_margin),
            (Aim::TURN_HALF_LIFE, &mut section.turn_half_life),
            (Aim::PLANE_OFFSET, &mut section.plane_offset),
            (Aim::PLANE_YAW, &mut section.plane_yaw),
        ],
    );
}

fn base(ui: &mut Ui, section: &mut Aim, character: Option<&Asset>) {
    let model = character.map(|character| ClipList::of(character, &section.authoring.staging));
    clip_row(ui, "Idle clip", "The base clip while standing.", &mut section.idle_clip, "none", model);
    if clip_row(ui, "Moving clip", "The base clip while moving.", &mut section.move_clip, "none", model) {
        character.inspect(|character| edits::guess_stride(section, character));
    }
    clip_row(ui, "Jump clip", "The base clip in the air.", &mut section.jump_clip, "none", model);
    widgets::settings(
        ui,
        [
            (Aim::STRIDE, &mut section.stride),
            (Aim::JUMP_HEIGHT, &mut section.jump_height),
            (Aim::JUMP_SECONDS, &mut section.jump_seconds),
            (Aim::FADE_HALF_LIFE, &mut section.fade_half_life),
        ],
    );
}

/// A needle over the arc. While it is dragged, gives the direction that it is set to, in whole degrees, with `y` up.
fn dial(ui: &mut Ui, degrees: f32, facing: f32, [from, to]: [f32; 2]) -> Option<Vec2> {
    let (rect, response) = ui.allocate_exact_size(vec2(DIAL_SIZE, DIAL_SIZE), Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Dial"));
    let (palette, painter, radius) = (Palette::of(ui), ui.painter(), DIAL_SIZE / 2.0 - 1.0);
    let at = |degrees: f32, share: f32| {
        rect.center() + vec2(degrees.to_radians().sin() * facing, -degrees.to_radians().cos()) * radius * share
    };
    painter.circle(rect.center(), radius, ui.visuals().extreme_bg_color, (1.0, ui.visuals().widgets.inactive.bg_fill));
    for tick in (0..24_u8).map(|tick| f32::from(tick) * 15.0) {
        painter.line_segment(
            [at(tick, if tick % 45.0 == 0.0 { 0.76 } else { 0.86 }), at(tick, 0.95)],
            Stroke::new(1.0, ui.visuals().weak_text_color()),
        );
    }
    let arc = (0..=36_u8).map(|step| at(from + (to - from) * f32::from(step) / 36.0, 1.0));
    painter.line(arc.collect(), Stroke::new(2.0, palette.zone));
    painter.line_segment([rect.center(), at(degrees, 0.9)], Stroke::new(2.5, palette.accent));
    painter.circle_filled(rect.center(), 3.0, palette.accent);
    let pointer = response.on_hover_text("Dial: drag to scrub the sweep").interact_pointer_pos()? - rect.center();
    let (sin, cos) = pointer.x.atan2(-pointer.y).to_degrees().round().to_radians().sin_cos();
    Some(Vec2::new(sin, cos))
}
