//! What the easing editor shows in the viewport: the board or a prop, with the picked motion's path and ghosts.

use super::{EasingEditor, item::Item};
use crate::{
    assets::Asset,
    preset::{Easing, PropKind, Staging},
    runtime::{Controller, Ease, EasingController, MotionState, pose::Pose},
    sections::easing::{
        inspect,
        preview::BoardGame,
        props::{BOARD_DEPTH, SIDE_COLOURS, Thing, piece_from_model},
    },
    studio::{
        editors::model_panel,
        theme::Palette,
        viewport::{Camera, Dot, Figure, Focus, Line, Scene},
    },
};
use eframe::egui::{Color32, Ui};
use glam::{Affine3A, Vec3};
use std::{collections::HashMap, sync::Arc};

/// A path is drawn in this many steps, with a ghost at every so many.
const PATH_STEPS: u8 = 48;
const GHOST_EVERY: usize = 8;

/// The game camera's field of view, in radians.
const LENS: f32 = 0.7;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Board(u8),
    Piece(u8),
    Cursor,
    Highlight,
    Prop(PropKind),
}

/// The built-in models, each made when it is first shown.
#[derive(Default)]
pub(super) struct Things(HashMap<Kind, Arc<Asset>>);

/// Puts things in a scene.
struct Dresser<'a> {
    things: &'a mut Things,
    /// The user's own piece.
    piece: Option<(&'a Arc<Asset>, Affine3A)>,
    scene: Scene,
}

impl Dresser<'_> {
    fn figure(&mut self, kind: Kind, state: &MotionState, ghost: Option<Color32>) -> Figure {
        let make = || match kind {
            Kind::Board(width) => Thing::board(width),
            Kind::Piece(side) => Thing::piece(side),
            Kind::Cursor => Thing::cursor(),
            Kind::Highlight => Thing::highlight(),
            Kind::Prop(prop) => Thing::prop(prop),
        };
        let own = self.piece.filter(|_| matches!(kind, Kind::Piece(_) | Kind::Prop(PropKind::Piece)));
        let (character, fit) = own
            .unwrap_or_else(|| (self.things.0.entry(kind).or_insert_with(|| make().character()), Affine3A::IDENTITY));
        let (rest, place) = (Pose::rest(&character.model.skeleton), state.transform().matrix() * fit);
        let mut figure = model_panel::figure_of(character, &Staging::default(), &rest, place, ghost);
        // The user's model keeps its own colours for the first side only.
        let [red, green, blue] = SIDE_COLOURS[1];
        figure.joint_colours = (own.is_some() && kind == Kind::Piece(1))
            .then(|| vec![Color32::from_rgb(red, green, blue); figure.world_from_joint.len()]);
        figure
    }

    fn add(&mut self, kind: Kind, state: &MotionState, ghost: Option<Color32>) {
        if state.scale.abs().max_element() > 1e-3 {
            let figure = self.figure(kind, state, ghost);
            self.scene.figures.push(figure);
        }
    }

    /// The line that one point of a thing follows, with a dot at each ghost's time.
    fn path(&mut self, states: &[MotionState], point: Vec3, colour: Color32, dot_radius: f32) {
        let points: Vec<Vec3> = states.iter().map(|state| state.transform().matrix().transform_point3(point)).collect();
        let dot = |&centre: &Vec3| Dot { centre, radius: dot_radius, colour, filled: true };
        self.scene.dots.extend(points.iter().step_by(GHOST_EVERY).map(dot));
        self.scene.lines.push(Line::solid(points, 1.5, colour));
    }

    fn ghosts(&mut self, kind: Kind, states: &[MotionState], colour: Color32) {
        states.iter().step_by(GHOST_EVERY).for_each(|state| self.add(kind, state, Some(colour.gamma_multiply(0.4))));
    }
}

fn moments() -> impl Iterator<Item = f64> {
    (0..=PATH_STEPS).map(|step| f64::from(step) / f64::from(PATH_STEPS))
}

/// A named motion at each of [`moments`], from its start.
fn played(section: &Easing, name: &str) -> Option<Vec<MotionState>> {
    let seconds = section.motions.iter().find(|motion| motion.name == name)?.seconds();
    let mut tween = EasingController::new(section).ok()?.motion(name)?.clone();
    let (start, step) = (tween.state(), seconds / f64::from(PATH_STEPS));
    tween.play();
    let pieces = (step / 5.0).ceil().max(1.0);
    let next = |_| (0..pieces as u32).map(|_| tween.step((step / pieces) as f32)).last().unwrap_or_default();
    Some(std::iter::once(start).chain((0..PATH_STEPS).map(next)).collect())
}

impl EasingEditor {
    pub(super) fn describe_scene(&mut self, ui: &Ui, section: &Easing) -> Option<Scene> {
        let (palette, mut things) = (Palette::of(ui), std::mem::take(&mut self.things));
        let piece = self.piece.as_ref().map(|piece| (piece, piece_from_model(piece, &section.authoring)));
        let mut dresser = Dresser { things: &mut things, piece, scene: Scene::default() };
        let camera = match self.item.motion() {
            Some(motion) => self.dress_motion(&mut dresser, section, &section.motions[motion].name, &palette),
            None => self.dress_board(&mut dresser, section, &palette),
        };
        let scene = dresser.scene;
        (self.things, self.camera, self.focus) = (things, camera, self.item.motion().and(camera).map(|_| scene.focus));
        camera.map(|_| scene)
    }

    fn dress_motion(
        &self,
        dresser: &mut Dresser<'_>,
        section: &Easing,
        name: &str,
        palette: &Palette,
    ) -> Option<Camera> {
        let (deck, kind, states) = (self.deck.as_ref()?, Kind::Prop(section.prop_of(name)), played(section, name)?);
        // A door's edge shows its swing, which its hinge would not.
        let point = if kind == Kind::Prop(PropKind::Door) { Vec3::X } else { Vec3::ZERO };
        let bounds = match section.prop_of(name) {
            PropKind::Door => [Vec3::ZERO, Vec3::new(1.0, 2.0, 0.0)],
            PropKind::Piece => [Vec3::new(-0.4, 0.0, -0.4), Vec3::new(0.4, 1.1, 0.4)],
            PropKind::Gem | PropKind::Panel => [Vec3::splat(-0.65), Vec3::splat(0.65)],
        };
        let places =
            states.iter().flat_map(|state| bounds.map(|corner| state.transform().matrix().transform_point3(corner)));
        dresser.scene.focus = self.focus.unwrap_or_else(|| Focus::around(places.chain([Vec3::NEG_Y * 0.3]), 1.5));
        dresser.add(kind, &self.tween(section)?.state(), None);
        let dot_radius = 0.012 * dresser.scene.focus.half_size[1];
        if let Some((setup, table)) = deck.pinned() {
            table.controller().motion(name).inspect(|tween| dresser.add(kind, &tween.state(), Some(palette.ghost)));
            played(&setup.0, name)
                .filter(|_| !self.hides_ghosts)
                .inspect(|states| dresser.path(states, point, palette.ghost, dot_radius));
        }
        if !self.hides_ghosts {
            dresser.path(&states, point, palette.ice, dot_radius);
            dresser.ghosts(kind, &states, palette.ice);
        }
        Some(Camera::OVERVIEW)
    }

    fn dress_board(&self, dresser: &mut Dresser<'_>, section: &Easing, palette: &Palette) -> Option<Camera> {
        let deck = self.deck.as_ref()?;
        let (table, pinned) = (deck.performer(), deck.pinned().map(|pinned| pinned.1));
        let output = table.controller().output();
        dresser.add(Kind::Board(table.width), &MotionState::default(), None);
        dresser.add(Kind::Cursor, &output.cursor, None);
        for (tile, highlight) in table.tiles().zip(&table.highlights) {
            let MotionState { scale, .. } = highlight.state();
            dresser.add(
                Kind::Highlight,
                &MotionState { position: Vec3::new(tile.x, 0.0, tile.y), scale, ..MotionState::default() },
                None,
            );
        }
        for (index, piece) in table.pieces.iter().enumerate() {
            dresser.add(Kind::Piece(piece.side), &table.state_of(index), None);
        }
        let held = table.held().map(|piece| Vec3::new(piece.tile.x, 0.02, piece.tile.y));
        dresser.scene.lines.extend(held.map(|place| Line::circle(place, Vec3::Y, 0.42, palette.ink)));
        if let Some(pinned) = pinned.filter(|pinned| pinned.controller().hop().is_in_the_air()) {
            dresser.add(Kind::Piece(0), &pinned.controller().output().hop, Some(palette.ghost));
        }
        for (rival, colour) in self.rivals().iter().flat_map(|table| table.rivals()).zip([palette.ghost, palette.ice]) {
            dresser
                .scene
                .lines
                .push(Line { width: 2.5, ..Line::circle(rival.position, Vec3::Y, 0.42 * rival.scale.x, colour) });
        }
        if !self.hides_ghosts {
            pinned.inspect(|pinned| self.dress_path(dresser, section, pinned, palette.ghost, false));
            self.dress_path(dresser, section, table, palette.ice, true);
        }
        let (eye, width) = (output.camera.position, f32::from(table.width));
        dresser.scene.floor = -BOARD_DEPTH;
        if self.stands_back {
            let radius = eye.with_y(0.0).length().max(width / 2.0);
            dresser.scene.focus =
                Focus::around([Vec3::new(-radius, 0.0, -radius), Vec3::new(radius, eye.y, radius)], width);
            dresser.scene.dots.push(Dot { centre: eye, radius: 0.04 * radius, colour: palette.slide, filled: true });
            dresser.scene.lines.push(Line::dashed(vec![eye, Vec3::ZERO], 1.5, palette.slide));
            return Some(Camera::THREE_QUARTERS);
        }
        dresser.scene.focus =
            Focus { centre: Vec3::ZERO, half_size: [0.0, eye.length() * (LENS / 2.0).tan()], reach: 0.7 * width };
        dresser.scene.swing = (output.camera.degrees.y % 360.0).to_radians();
        Some(Camera::of_game(-output.camera.degrees.x.to_radians(), LENS))
    }

    fn dress_path(
        &self,
        dresser: &mut Dresser<'_>,
        section: &Easing,
        table: &BoardGame,
        colour: Color32,
        has_ghosts: bool,
    ) {
        let controller = table.controller();
        if self.stands_back {
            dresser.path(
                &moments().map(|t| inspect::camera_at(controller, t)).collect::<Vec<_>>(),
                Vec3::ZERO,
                colour,
                0.1,
            );
        }
        if self.item.is_of_hop() {
            let states: Vec<MotionState> = moments().filter_map(|t| inspect::hop_at(controller.hop(), t)).collect();
            dresser.path(&states, Vec3::ZERO, colour, 0.025);
            let before_landing = &states[..states.len().saturating_sub(1)];
            dresser.ghosts(Kind::Piece(0), if has_ghosts { before_landing } else { &[] }, colour);
        }
        let curve = self.item.curve(section).filter(|_| has_ghosts && matches!(self.item, Item::Pop | Item::Shrink));
        if let Some((ease, graph)) = curve.and_then(|curve| Ease::new(curve).ok()).zip(self.item.graph(section)) {
            // A highlight has no path, so its sizes at equal times are laid across the middle of the board.
            let ring = |t: f64| {
                Line::circle(
                    Vec3::X * (t as f32 - 0.5) * 4.6,
                    Vec3::Y,
                    0.0042 * graph.value(&ease, t).max(0.0) as f32,
                    colour,
                )
            };
            dresser.scene.lines.extend(moments().step_by(GHOST_EVERY).map(ring));
        }
    }
}
