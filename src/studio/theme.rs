//! The window's colours and spacing, dark and light.

use eframe::egui::{self, Color32, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};

/// Colours that carry a meaning. Each is always paired with a word or a shape.
#[derive(Clone, Copy)]
pub struct Palette {
    pub accent: Color32,
    pub zone: Color32,
    pub ice: Color32,
    pub slide: Color32,
    pub ghost: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub ink: Color32,
    pub sky: Color32,
    pub horizon: Color32,
    pub ground: Color32,
    pub grid: Color32,
    pub sand: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    accent: rgb(0x5aa2ff),
    zone: rgb(0x4fd07f),
    ice: rgb(0x63c5f2),
    slide: rgb(0xf59a45),
    ghost: rgb(0xbb97ff),
    warning: rgb(0xf2c14e),
    error: rgb(0xff7373),
    ink: rgb(0xeef1f5),
    sky: rgb(0x1b2029),
    horizon: rgb(0x39424f),
    ground: rgb(0x515a66),
    grid: rgb(0xb4bfcc),
    sand: rgb(0x8f7a5c),
};

const LIGHT: Palette = Palette {
    accent: rgb(0x1c68d4),
    zone: rgb(0x14833f),
    ice: rgb(0x1277ab),
    slide: rgb(0xbd5a06),
    ghost: rgb(0x7448d0),
    warning: rgb(0x946400),
    error: rgb(0xc42b2b),
    ink: rgb(0x161a20),
    sky: rgb(0x9fb4cc),
    horizon: rgb(0xc9d3de),
    ground: rgb(0xb9c0c8),
    grid: rgb(0x4d5763),
    sand: rgb(0xc9ad80),
};

impl Palette {
    pub fn of(ui: &egui::Ui) -> Self {
        if ui.visuals().dark_mode { DARK } else { LIGHT }
    }
}

pub fn install(ctx: &egui::Context) {
    // Panel, field, button, hovered button, rule, text, selection.
    let dark = [0x21252c, 0x16191e, 0x333944, 0x424a58, 0x363c47, 0xd3d8e0, 0x2b5591];
    let light = [0xf2f3f5, 0xffffff, 0xdfe2e7, 0xcfd4dc, 0xcfd3da, 0x262b33, 0xb9d4fa];
    for (theme, palette, colours) in [(Theme::Dark, DARK, dark), (Theme::Light, LIGHT, light)] {
        let [panel, field, button, hovered, rule, text, selection] = colours.map(rgb);
        ctx.style_mut_of(theme, |style| {
            for (text_style, size) in [
                (TextStyle::Body, 13.0),
                (TextStyle::Button, 13.0),
                (TextStyle::Small, 11.0),
                (TextStyle::Heading, 17.0),
            ] {
                style.text_styles.insert(text_style, FontId::proportional(size));
            }
            style.spacing.item_spacing = vec2(6.0, 4.0);
            style.spacing.button_padding = vec2(7.0, 2.0);
            style.spacing.interact_size = vec2(24.0, 20.0);
            style.spacing.scroll = egui::style::ScrollStyle::thin();
            style.interaction.selectable_labels = false;
            let visuals = &mut style.visuals;
            (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (panel, panel, field);
            (visuals.warn_fg_color, visuals.error_fg_color, visuals.hyperlink_color) =
                (palette.warning, palette.error, palette.accent);
            (visuals.selection.bg_fill, visuals.selection.stroke) = (selection, Stroke::new(1.0, palette.ink));
            (visuals.window_stroke, visuals.weak_text_alpha) = (Stroke::new(1.0, rule), 0.72);
            visuals.indent_has_left_vline = false;
            let widgets = &mut visuals.widgets;
            (widgets.noninteractive.bg_stroke.color, widgets.noninteractive.fg_stroke.color) = (rule, text);
            for (state, fill, ink) in [
                (&mut widgets.inactive, button, text),
                (&mut widgets.hovered, hovered, palette.ink),
                (&mut widgets.active, hovered, palette.ink),
                (&mut widgets.open, button, palette.ink),
            ] {
                (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, ink);
                (state.corner_radius, state.expansion) = (CornerRadius::same(4), 0.0);
            }
            // Check boxes and radio buttons are small, and need more contrast than a button.
            widgets.inactive.bg_fill = hovered.lerp_to_gamma(text, 0.12);
        });
    }
}
