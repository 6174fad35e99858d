//! The fields that every inspector is made of.

use super::theme::Palette;
use crate::{
    export::{equation::figure, plot::round_step},
    math::rounding::to_places,
    preset::{
        Section, Vector,
        record::{Choice, Setting, Unit},
    },
};
use eframe::egui::{self, Color32, Response, RichText, Ui, vec2};
use egui_plot::{GridInput, GridMark, Plot, PlotResponse};
use std::ops::RangeInclusive;

const LABEL_WIDTH: f32 = 108.0;
/// egui_plot states a grid's finest step as the value of this many points.
const GRID_POINTS: f32 = 8.0;
const RESET_WIDTH: f32 = 26.0;

/// A titled part of a panel that folds away. `reveal` opens it.
pub fn group(ui: &mut Ui, title: &str, open: bool, reveal: bool, add: impl FnOnce(&mut Ui)) {
    let header = egui::CollapsingHeader::new(RichText::new(title).color(Palette::of(ui).ink).size(14.0));
    let shown = header.default_open(open).open(reveal.then_some(true)).show_unindented(ui, add);
    if reveal {
        shown.header_response.scroll_to_me(Some(egui::Align::TOP));
    }
    ui.separator();
}

/// A label with a tooltip, and its controls beside it.
pub fn row<R>(ui: &mut Ui, label: &str, tooltip: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ui.spacing().interact_size.y), layout, |ui| {
            ui.set_width(LABEL_WIDTH);
            ui.add(egui::Label::new(label).truncate()).on_hover_text(tooltip);
        });
        ui.push_id(label, |ui| ui.name_inputs(label, add)).inner
    });
    line.inner
}

/// A setting's row: a number that can be dragged or typed, with its unit and a reset. Returns whether it changed.
pub fn number(ui: &mut Ui, setting: &Setting, unit: &str, value: &mut f64) -> bool {
    row(ui, setting.label, setting.tooltip, |ui| {
        let changed = drag(ui, setting, unit, value, ui.available_width() - RESET_WIDTH).changed();
        reset(ui, setting, value) || changed
    })
}

/// As [`number`], in the setting's own unit.
pub fn setting(ui: &mut Ui, setting: &Setting, value: &mut f64) -> bool {
    number(ui, setting, setting.unit.symbol(), value)
}

/// A row for each of several settings.
pub fn settings<const N: usize>(ui: &mut Ui, rows: [(Setting, &mut f64); N]) {
    for (described, value) in rows {
        setting(ui, &described, value);
    }
}

/// As [`number`], for a whole number.
pub fn count(ui: &mut Ui, setting: &Setting, unit: &str, value: &mut f64) -> bool {
    row(ui, setting.label, setting.tooltip, |ui| {
        let field = egui::DragValue::from_get_set(|new| {
            new.filter(|new| new.is_finite()).inspect(|new| *value = new.round());
            *value
        });
        let field = field.range(setting.min..=setting.max).speed(0.05).max_decimals(0).suffix(after_number(unit));
        let size = [ui.available_width() - RESET_WIDTH, ui.spacing().interact_size.y];
        ui.add_sized(size, field).accessible_name(setting.label).on_hover_text(setting.tooltip).changed()
            | reset(ui, setting, value)
    })
}

/// A row with a slider, and its number. Returns whether it changed.
pub fn slider(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    unit: &str,
    range: RangeInclusive<f64>,
    value: &mut f64,
) -> bool {
    row(ui, label, tooltip, |ui| {
        const NUMBER_WIDTH: f32 = 58.0;
        let (min, max) = range.clone().into_inner();
        let setting = Setting {
            label: "Value",
            tooltip: "Drag it, or click to type.",
            unit: Unit::Plain,
            min,
            max,
            default: 0_f64.clamp(min, max),
        };
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - RESET_WIDTH - 3.0;
        *value = to_places(*value, if unit == "°" { 1 } else { 3 });
        let slider = egui::Slider::new(value, range).show_value(false).clamping(egui::SliderClamping::Edits);
        ui.add(slider).accessible_name(label).on_hover_text(tooltip).changed()
            | drag(ui, &setting, unit, value, NUMBER_WIDTH).accessible_name(format!("{label} value")).changed()
            | reset(ui, &setting, value)
    })
}

/// A row of tabs, each a value, its text and its tooltip. Gives the one that was clicked.
pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, present: T, tabs: &[(T, &str, &str)]) -> Option<T> {
    let mut clicked = None;
    ui.columns(tabs.len(), |columns| {
        for (ui, &(value, text, tooltip)) in columns.iter_mut().zip(tabs) {
            let tab = egui::Button::new(text).selected(value == present);
            if ui.add_sized([ui.available_width(), 24.0], tab).on_hover_text(tooltip).clicked() {
                clicked = Some(value);
            }
        }
    });
    ui.separator();
    clicked
}

/// Buttons for A and D. Gives −1 or 1 while one is held.
pub fn steer(ui: &mut Ui) -> f32 {
    let mut push = |text: &str, name: &str| {
        let button = ui.button(text).accessible_name(name).on_hover_text(name);
        f32::from(button.is_pointer_button_down_on() || button.clicked())
    };
    -push("◀ A", "Move left") + push("D ▶", "Move right")
}

/// A row of three numbers, with a reset to `default`. Returns whether it changed.
pub fn vector(ui: &mut Ui, label: &str, tooltip: &str, value: &mut Vector, default: glam::Vec3) -> bool {
    row(ui, label, tooltip, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let width = (ui.available_width() - RESET_WIDTH) / 3.0;
        let mut changed = false;
        for (axis, number) in [(Vector::X, &mut value.x), (Vector::Y, &mut value.y), (Vector::Z, &mut value.z)] {
            let mut shown = to_places(*number, 3);
            if drag(ui, &Setting { tooltip: axis.label, ..axis }, "", &mut shown, width)
                .accessible_name(format!("{label} {}", axis.label))
                .changed()
            {
                (*number, changed) = (shown, true);
            }
        }
        let name = format!("Reset {}", label.to_lowercase());
        if ui.add_enabled_ui(value.to_vec3() != default, |ui| icon_button(ui, "⟲", &name)).inner.clicked() {
            (*value, changed) = (default.into(), true);
        }
        changed
    })
}

/// A row with a name that is typed. It gives the new name once the edit ends, so that half a name is never used.
pub fn text(ui: &mut Ui, label: &str, tooltip: &str, value: &str) -> Option<String> {
    row(ui, label, tooltip, |ui| {
        let id = ui.scope_id().with("draft");
        let mut draft = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
        let response = ui
            .add(egui::TextEdit::singleline(&mut draft).desired_width(ui.available_width() - 8.0))
            .accessible_name(label);
        ui.data_mut(|data| data.remove::<String>(id));
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, draft.clone()));
        }
        let is_kept = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
        Some(draft.trim().to_owned()).filter(|draft| is_kept && draft != value && !draft.is_empty())
    })
}

/// As [`button`], greyed unless `enabled`.
pub fn button_if(ui: &mut Ui, enabled: bool, label: &str, tooltip: &str) -> bool {
    ui.add_enabled(enabled, egui::Button::new(label)).on_hover_text(tooltip).on_disabled_hover_text(tooltip).clicked()
}

/// A row with a check box. Returns whether it changed.
pub fn switch(ui: &mut Ui, label: &str, tooltip: &str, value: &mut bool) -> bool {
    ui.checkbox(value, label).on_hover_text(tooltip).changed()
}

/// A check box that is on while `value` is off.
pub fn unless(ui: &mut Ui, label: &str, tooltip: &str, value: &mut bool) {
    *value ^= switch(ui, label, tooltip, &mut !*value);
}

/// A button with a tooltip. Returns whether it was clicked.
pub fn button(ui: &mut Ui, label: &str, tooltip: &str) -> bool {
    ui.button(label).on_hover_text(tooltip).clicked()
}

/// A stick on the screen, which springs back when let go. Gives its push, with `y` up, while it is held.
pub fn stick(ui: &mut Ui, name: &str, size: f32, dead_zone: f32, pushed_elsewhere: glam::Vec2) -> Option<glam::Vec2> {
    let (rect, response) = ui.allocate_exact_size(vec2(size, size), egui::Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, name));
    let reach = size / 2.0 - 9.0;
    let push = response
        .interact_pointer_pos()
        .map(|at| (at - rect.center()) / reach)
        .map(|push| glam::vec2(push.x, -push.y).clamp_length_max(1.0));
    let (shown, rule) = (push.unwrap_or(pushed_elsewhere), ui.visuals().widgets.inactive.bg_fill);
    ui.painter().circle(rect.center(), size / 2.0 - 1.0, ui.visuals().extreme_bg_color, (1.0, rule));
    ui.painter().circle_stroke(rect.center(), dead_zone * reach, (1.0, rule));
    ui.painter().circle_filled(rect.center() + vec2(shown.x, -shown.y) * reach, 8.0, Palette::of(ui).accent);
    response.on_hover_text(format!("{name}: drag it as you would push a gamepad's"));
    push
}

/// The number alone. It never becomes NaN, and looking at it never rounds it.
pub fn drag(ui: &mut Ui, setting: &Setting, unit: &str, value: &mut f64, width: f32) -> Response {
    let before = *value;
    let scale = before.abs().max(setting.default.abs()).max((setting.max - setting.min).min(20.0) * 0.025);
    let get_set = |new: Option<f64>| {
        new.filter(|new| new.is_finite() && figure(*new, 5) != figure(before, 5)).inspect(|&new| *value = new);
        *value
    };
    let field = egui::DragValue::from_get_set(get_set)
        .range(setting.min..=setting.max)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(scale.min(setting.max - setting.min) * 0.005)
        .custom_formatter(|value, _| figure(value, 5))
        .custom_parser(|text| {
            text.trim()
                .trim_end_matches(unit)
                .trim()
                .replace(',', ".")
                .replace('−', "-")
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())
        })
        .suffix(after_number(unit));
    let response = ui.add_sized([width.max(40.0), ui.spacing().interact_size.y], field);
    let response = response.accessible_name(setting.label.trim()).on_hover_text(setting.tooltip);
    changed_if(response, *value != before)
}

fn after_number(unit: &str) -> String {
    if unit.is_empty() || unit.starts_with('°') { unit.to_owned() } else { format!(" {unit}") }
}

fn changed_if(mut response: Response, changed: bool) -> Response {
    response.flags.set(egui::response::Flags::CHANGED, changed);
    response
}

/// Sets a number back to its default. Returns whether it did.
pub fn reset(ui: &mut Ui, setting: &Setting, value: &mut f64) -> bool {
    let name = format!("Reset {} to {}", setting.label.to_lowercase(), figure(setting.default, 5));
    let clicked = ui.add_enabled_ui(*value != setting.default, |ui| icon_button(ui, "⟲", &name)).inner.clicked();
    if clicked {
        *value = setting.default;
    }
    clicked
}

/// A small flat button that shows `icon`, and is called `name` by its tooltip and by screen readers.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    let button = egui::Button::new(icon).small().frame_when_inactive(false);
    let response = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        ui.add(button)
    });
    response.inner.accessible_name(name).on_hover_text(name)
}

/// A drop-down that fills the row. Each option is a value, its text and its tooltip. Returns whether it changed.
pub fn pick<'a, T: PartialEq>(
    ui: &mut Ui,
    shown: &str,
    value: &mut T,
    options: impl Iterator<Item = (T, &'a str, &'a str)>,
) -> bool {
    let mut changed = false;
    let width = ui.available_width();
    egui::ComboBox::from_id_salt("pick").width(width).height(360.0).truncate().selected_text(shown).show_ui(ui, |ui| {
        for (option, text, tooltip) in options {
            let response = ui.selectable_value(value, option, text);
            changed |= response.changed();
            if !tooltip.is_empty() {
                response.on_hover_text(tooltip);
            }
        }
    });
    changed
}

/// A row that picks one of a preset's choices. Returns whether it changed.
pub fn choice<C: Choice>(ui: &mut Ui, label: &str, tooltip: &str, value: &mut C) -> bool {
    row(ui, label, tooltip, |ui| pick(ui, &value.to_string(), value, C::ALL.iter().copied()))
}

/// A row that picks one of `names`, or none, which is shown as `none`. Returns whether it changed.
pub fn name<'a>(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    value: &mut String,
    none: &'a str,
    names: impl Iterator<Item = &'a str>,
) -> bool {
    let options = std::iter::once((String::new(), none, "")).chain(names.map(|name| (name.to_owned(), name, "")));
    let shown = if value.is_empty() { none.to_owned() } else { value.clone() };
    row(ui, label, tooltip, |ui| pick(ui, &shown, value, options))
}

/// A line of a list, with a detail at its right end.
pub fn list_item(ui: &mut Ui, selected: bool, text: &str, detail: &str) -> Response {
    let button = egui::Button::selectable(selected, text).right_text(RichText::new(detail).weak().small()).truncate();
    let item = ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button).accessible_name(text);
    ui.ctx().accesskit_node_builder(item.id, |node| node.set_value(detail));
    item
}

/// A wrapped remark.
pub fn note(ui: &mut Ui, colour: Option<Color32>, text: impl Into<String>) {
    let text = RichText::new(text).size(12.0);
    ui.add(egui::Label::new(colour.map_or_else(|| text.clone().weak(), |colour| text.clone().color(colour))).wrap());
}

/// A plot's line. Left alone, egui_plot draws close points as a band, which is thin where it is steep and cannot be dashed.
pub fn line<'a>(points: impl Into<egui_plot::PlotPoints<'a>>) -> egui_plot::Line<'a> {
    #[expect(clippy::disallowed_methods)]
    egui_plot::Line::new("", points).allow_band(false)
}

/// A plot in the window's style, which leaves the pointer to its caller. An axis with no unit is not labelled.
pub fn plot<'a>(ui: &Ui, id: &str, x_unit: Option<&str>, y_unit: &str) -> Plot<'a> {
    let label = |unit: &str| {
        let unit = after_number(unit);
        move |mark: GridMark, range: &RangeInclusive<f64>| {
            // A label at the very end of an axis would be cut off.
            let fits = mark.value < range.end() - 0.02 * (range.end() - range.start());
            if fits { format!("{}{unit}", figure(mark.value, 6)) } else { String::new() }
        }
    };
    let marks = |points_apart: f64| {
        move |input: GridInput| {
            let (low, high) = input.bounds;
            let step = round_step(input.base_step_size * points_apart / f64::from(GRID_POINTS));
            let indices = (low / step).ceil() as i64..=(high / step).floor() as i64;
            indices.take(200).map(|index| GridMark { value: index as f64 * step, step_size: 100.0 * step }).collect()
        }
    };
    // Four digits, the unit and a gap.
    let label_width = 7.0 * (7 + x_unit.map_or(0, |unit| unit.chars().count())) as f64;
    Plot::new(id)
        .y_axis_min_width(48.0)
        .show_axes([x_unit.is_some(), true])
        .x_axis_formatter(label(x_unit.unwrap_or("")))
        .y_axis_formatter(label(y_unit))
        .grid_spacing(GRID_POINTS..=300.0)
        .x_grid_spacer(marks(label_width.max(60.0)))
        .y_grid_spacer(marks(24.0))
        .grid_color(ui.visuals().widgets.noninteractive.bg_stroke.color)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_axis_zoom_drag(false)
        .allow_boxed_zoom(false)
        .show_crosshair(false)
        .label_formatter(|_| None)
        .min_size(vec2(1.0, 1.0))
}

/// Names a plot, and writes its title and its key in its corner.
pub fn caption(ui: &Ui, shown: &PlotResponse<()>, title: &str, key: &[(String, Color32)]) {
    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, title));
    let (painter, mut at) =
        (ui.painter_at(*shown.transform.frame()), shown.transform.frame().left_top() + vec2(6.0, 4.0));
    let lines = key.iter().map(|(words, colour)| (words.as_str(), *colour, 11.0));
    for (words, colour, size) in std::iter::once((title, ui.visuals().text_color(), 12.0)).chain(lines) {
        let text = painter.layout_no_wrap(words.to_owned(), egui::FontId::proportional(size), colour);
        let rect = egui::Rect::from_min_size(at, text.size());
        painter.rect_filled(rect, 2.0, ui.visuals().extreme_bg_color.gamma_multiply(0.75));
        painter.galley(at, text, colour);
        at = rect.left_bottom();
    }
}

/// The backing of something that floats over the viewport.
pub fn card(ui: &Ui) -> egui::Frame {
    egui::Frame::new()
        .fill(ui.visuals().panel_fill.gamma_multiply(0.92))
        .corner_radius(6)
        .inner_margin(egui::Margin::symmetric(9, 5))
}

/// Text that names keys, with the names that this desktop's keyboard has.
pub fn keys_here(ui: &Ui, text: &str) -> String {
    if ui.ctx().os().is_mac() { text.replace("Ctrl", "Cmd").replace("Alt", "Option") } else { text.to_owned() }
}

/// A joint's name without a namespace such as `mixamorig:`.
pub fn joint_name(name: &str) -> &str {
    name.rsplit([':', '|']).next().filter(|own| !own.is_empty()).unwrap_or(name)
}

/// Starts a sentence that an error began in lower case.
pub fn sentence(text: impl ToString) -> String {
    let text = text.to_string();
    if text.is_empty() { text } else { format!("{}.", capitalised(&text)) }
}

/// A section's name on its tab.
pub fn tab_name(section: Section) -> String {
    capitalised(&section.to_string())
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| first.to_uppercase().chain(letters).collect())
}
