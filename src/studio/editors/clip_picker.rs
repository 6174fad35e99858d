//! Picks one of a model's clips: with a search, each clip's speed and way, and a moving figure of the one under the pointer.

use crate::{
    analysis::posed,
    assets::{Asset, SAME_WAY_RADIANS},
    export::equation::figure,
    import::model::Model,
    math::plan::wrapped,
    preset::Staging,
    sections::locomotion::gaits::way_in_words,
    studio::{theme::Palette, widgets},
};
use eframe::egui::{self, PopupCloseBehavior, Sense, Ui, vec2};
use glam::{Affine3A, Quat, Vec3};
use std::ops::Deref;

/// A longer clip is a take. Measuring it would hold the window up, and it has no one speed.
const LONGEST_MEASURED_SECONDS: f32 = 20.0;
const LIST_SIZE: egui::Vec2 = vec2(300.0, 260.0);
const PREVIEW_SIZE: egui::Vec2 = vec2(150.0, 200.0);
/// The preview looks from the character's right, and a little from the front.
const PREVIEW_YAW: f32 = 1.1;

/// A model whose clips are to be picked from.
#[derive(Clone, Copy)]
pub struct ClipList<'a> {
    asset: &'a Asset,
    stage_from_model: Affine3A,
    /// In metres.
    unit: f32,
    facing: f32,
}

impl Deref for ClipList<'_> {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.asset.model
    }
}

impl<'a> ClipList<'a> {
    pub fn of(asset: &'a Asset, staging: &Staging) -> Self {
        Self {
            asset,
            stage_from_model: asset.standing(staging),
            unit: asset.unit(staging),
            facing: asset.facing(staging),
        }
    }

    /// A field that is typed in, and a line for each clip whose name has its words. Gives the clip that was clicked, and
    /// notes the one under the pointer. `mark` may put a sign before a name.
    pub fn show(
        self,
        ui: &mut Ui,
        chosen: &str,
        hovered: &mut Option<usize>,
        mark: impl Fn(&str) -> &'static str,
    ) -> Option<usize> {
        let id = ui.scope_id().with("search");
        let mut search: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let field = egui::TextEdit::singleline(&mut search).hint_text("Search").desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Search clips");
        // A menu is opened in order to pick, so typing goes to its search at once.
        let is_in_a_menu = ui.layer_id().order == egui::Order::Foreground;
        if is_in_a_menu && !field.lost_focus() && ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        ui.data_mut(|data| data.insert_temp(id, search.clone()));
        let search = search.to_lowercase();
        let matches =
            |&clip: &usize| search.split_whitespace().all(|word| self.clips[clip].name().to_lowercase().contains(word));
        let found: Vec<usize> = (0..self.clips.len()).filter(matches).collect();
        let takes_first =
            !search.is_empty() && field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut clicked = found.first().copied().filter(|_| takes_first);

        let is_new = ui.data(|data| data.get_temp::<String>(id.with("chosen"))).as_deref() != Some(chosen);
        ui.data_mut(|data| data.insert_temp(id.with("chosen"), chosen.to_owned()));
        let mut may_measure = true;
        egui::ScrollArea::vertical().id_salt("clips").auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for clip in found {
                let name = self.clips[clip].name();
                let detail = self.detail(ui, clip, &mut may_measure);
                let item = widgets::list_item(ui, name == chosen, &format!("{}{name}", mark(name)), &detail)
                    .accessible_name(name);
                if is_new && name == chosen {
                    item.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
                }
                if item.hovered() {
                    *hovered = Some(clip);
                }
                if item.clicked() {
                    clicked = Some(clip);
                }
            }
        });
        clicked
    }

    /// Its speed and its way, or else its length. One clip that is in view is measured in each frame.
    fn detail(self, ui: &Ui, clip: usize, may_measure: &mut bool) -> String {
        let seconds = self.clips[clip].duration();
        let is_in_view = ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, ui.spacing().interact_size));
        if is_in_view && seconds < LONGEST_MEASURED_SECONDS && self.asset.known_motion(clip).is_none() {
            ui.ctx().request_repaint();
            if std::mem::take(may_measure) {
                self.asset.motion(clip);
            }
        }
        let Some(motion) = self.asset.known_motion(clip) else { return format!("{seconds:.2} s") };
        let by_feet = motion.stride.map(|stride| stride / seconds);
        let velocity = if motion.root_velocity == Vec3::ZERO {
            by_feet
        } else {
            motion.travels_steadily.then_some(motion.root_velocity)
        };
        let Some(velocity) = velocity else { return format!("{seconds:.2} s") };
        let turn = wrapped(velocity.x.atan2(velocity.z) - self.facing);
        let way =
            if turn.abs() < SAME_WAY_RADIANS { "forward".to_owned() } else { way_in_words(turn.to_degrees().into()) };
        format!("{} m/s {way}", figure((velocity.length() * self.unit).into(), 3))
    }

    /// The clip as a figure of lines, playing.
    pub fn preview(self, ui: &mut Ui, clip: usize) {
        let (rect, response) = ui.allocate_exact_size(PREVIEW_SIZE, Sense::hover());
        let (painter, own) = (ui.painter_at(rect), &self.clips[clip]);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, format!("Preview of {}", own.name()))
        });
        painter.rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
        let time = ui.input(|input| input.time) % f64::from(own.duration()).max(1e-3);
        let (pose, body) = (posed(&self.skeleton, Some(own), time as f32), &self.asset.body_joints);
        let place = |joint: usize| {
            Quat::from_rotation_y(PREVIEW_YAW) * Vec3::from((self.stage_from_model * pose[joint]).translation)
        };
        let middle = body.iter().map(|&joint| place(joint).x).sum::<f32>() / body.len() as f32;
        let size = self.asset.extent.size() * self.unit;
        let points_a_metre = (0.8 * rect.height() / size.y).min(rect.width() / size.max_element());
        let floor = rect.center_bottom() - vec2(0.0, 14.0);
        let on_screen = |joint: usize| floor + vec2(place(joint).x - middle, -place(joint).y) * points_a_metre;
        painter.hline(rect.x_range(), floor.y, (1.0, ui.visuals().weak_text_color()));
        for &joint in body {
            if let Some(parent) =
                self.skeleton.chain_to_root(joint).skip(1).find(|above| body.binary_search(above).is_ok())
            {
                painter.line_segment([on_screen(parent), on_screen(joint)], (2.0, Palette::of(ui).accent));
            }
        }
        ui.ctx().request_repaint();
    }
}

/// A row that picks one of the model's clips, or none, which is shown as `none`. Without the model, the name is typed.
pub fn clip_row(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    clip: &mut String,
    none: &str,
    list: Option<ClipList<'_>>,
) -> bool {
    widgets::row(ui, label, tooltip, |ui| {
        let Some(list) = list else { return ui.add(egui::TextEdit::singleline(clip).hint_text(none)).changed() };
        let before = clip.clone();
        let menu =
            egui::ComboBox::from_id_salt("pick").width(ui.available_width()).height(2.0 * LIST_SIZE.y).truncate();
        let menu = menu.selected_text(if clip.is_empty() { none } else { clip.as_str() });
        menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
            if let Some(picked) = menu_of(ui, list, &before, none) {
                *clip = picked;
                ui.close();
            }
        });
        *clip != before
    })
}

fn menu_of(ui: &mut Ui, list: ClipList<'_>, chosen: &str, none: &str) -> Option<String> {
    let (mut picked, mut shown) = (None, list.clip_index(chosen));
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(LIST_SIZE, egui::Layout::top_down(egui::Align::Min), |ui| {
            ui.set_min_size(LIST_SIZE);
            if widgets::list_item(ui, chosen.is_empty(), none, "").clicked() {
                picked = Some(String::new());
            }
            if let Some(clip) = list.show(ui, chosen, &mut shown, |_| "") {
                picked = Some(list.clips[clip].name().to_owned());
            }
        });
        match shown {
            Some(clip) => list.preview(ui, clip),
            None => drop(ui.allocate_space(PREVIEW_SIZE)),
        }
    });
    picked
}
