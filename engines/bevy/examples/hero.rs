//! An exported character on rolling ground.
//!
//! ```sh
//! cargo run --release --features window --example hero -- FOLDER/hero.json
//! ```
//!
//! WASD moves, Shift runs, Space jumps, Q aims at the ball, and F plays the attack. Until a key is pressed it goes by itself.

use animtune_bevy::{AnimtunePlugin, Character, Ground, GroundHit};
use bevy::{core_pipeline::tonemapping::Tonemapping, ecs::system::SystemParam, prelude::*};
use std::path::PathBuf;

const BALL: Vec3 = Vec3::new(0.0, 2.5, -6.0);
/// In metres a second, and in metres a second squared.
const WALK: f32 = 1.4;
const RUN: f32 = 4.5;
const JUMP: f32 = 4.5;
const ACCELERATION: f32 = 10.0;
const GRAVITY: f32 = 9.8;

#[derive(Resource)]
struct Hills {
    height: f32,
}

impl Hills {
    fn under(&self, place: Vec3) -> GroundHit {
        let (x, z) = (0.5 * place.x, 0.4 * place.z);
        let slope = self.height * Vec3::new(0.5 * x.cos() * z.sin(), 0.0, 0.4 * x.sin() * z.cos());
        GroundHit::new(place.with_y(self.height * x.sin() * z.sin()), (Vec3::Y - slope).normalize())
    }
}

/// In a game, this would hold its physics' ray casts.
#[derive(SystemParam)]
struct Level<'w> {
    hills: Res<'w, Hills>,
}

impl Ground for Level<'static> {
    fn cast_down(level: &Level<'_>, _: Entity, from: Vec3, depth: f32) -> Option<GroundHit> {
        Some(level.hills.under(from)).filter(|hit| (0.0..=depth).contains(&(from.y - hit.point.y)))
    }
}

#[derive(Resource)]
struct PresetName(String);

#[derive(Component, Default)]
struct Player {
    velocity: Vec3,
    has_pressed_a_key: bool,
}

fn main() -> AppExit {
    let preset = std::env::args_os().nth(1).and_then(|path| PathBuf::from(path).canonicalize().ok());
    let Some((folder, name)) =
        preset.as_ref().and_then(|path| Some((path.parent()?.to_str()?, path.file_stem()?.to_str()?)))
    else {
        eprintln!("name the .json that `animtune export --to bevy` has written");
        return AppExit::error();
    };
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path: folder.to_owned(), ..default() }))
        .add_plugins(AnimtunePlugin::with_ground::<Level>())
        .insert_resource(Hills { height: 0.6 })
        .insert_resource(PresetName(name.to_owned()))
        .insert_resource(ClearColor(Color::srgb(0.6, 0.75, 0.9)))
        .add_systems(Startup, (spawn_hero, spawn_level))
        .add_systems(Update, (steer, act, follow).chain())
        .run()
}

fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>, name: Res<PresetName>) {
    let name = &name.0;
    let mut character = Character::new(assets.load(format!("{name}.json")), assets.load(format!("{name}.body")));
    character.turns_toward_velocity = true;
    commands.spawn((WorldAssetRoot(assets.load(format!("{name}.bevy.glb#Scene0"))), character, Player::default()));
}

fn spawn_level(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    hills: Res<Hills>,
) {
    let mut ground = Plane3d::default().mesh().size(60.0, 60.0).subdivisions(150).build();
    let flat = ground.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|own| own.as_float3()).unwrap_or_default();
    let (places, normals): (Vec<Vec3>, Vec<Vec3>) =
        flat.iter().map(|&place| hills.under(place.into())).map(|hit| (hit.point, hit.normal)).unzip();
    ground.insert_attribute(Mesh::ATTRIBUTE_POSITION, places);
    ground.insert_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
    let [grass, red] = [Color::srgb(0.35, 0.5, 0.3), Color::srgb(0.8, 0.2, 0.1)].map(|colour| materials.add(colour));
    commands.spawn((Mesh3d(meshes.add(ground)), MeshMaterial3d(grass)));
    commands.spawn((Mesh3d(meshes.add(Sphere::new(0.2))), MeshMaterial3d(red), Transform::from_translation(BALL)));
    let sun = DirectionalLight { shadow_maps_enabled: true, illuminance: 4000.0, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn((Camera3d::default(), Tonemapping::None));
}

/// The game moves the character, and the plugin follows.
fn steer(
    hero: Single<(&mut Transform, &mut Player)>,
    keys: Res<ButtonInput<KeyCode>>,
    hills: Res<Hills>,
    time: Res<Time>,
) {
    let (mut transform, mut player) = hero.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    player.has_pressed_a_key |= keys.get_pressed().len() > 0;
    let wanted = if player.has_pressed_a_key {
        let way = Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
        way.normalize_or_zero() * if keys.pressed(KeyCode::ShiftLeft) { RUN } else { WALK }
    } else {
        let seconds = time.elapsed_secs();
        Quat::from_rotation_y(0.5 * seconds) * Vec3::X * WALK.lerp(RUN, (0.3 * seconds).sin().max(0.0))
    };

    let dt = time.delta_secs();
    let stands = player.velocity.y == 0.0;
    let rise =
        if stands { JUMP * f32::from(keys.just_pressed(KeyCode::Space)) } else { player.velocity.y - GRAVITY * dt };
    player.velocity = player.velocity.with_y(0.0).move_towards(wanted, ACCELERATION * dt).with_y(rise);
    transform.translation += player.velocity * dt;
    let ground = hills.under(transform.translation).point;
    if rise == 0.0 || transform.translation.y < ground.y {
        transform.translation = ground;
        player.velocity.y = 0.0;
    }
}

fn act(mut character: Single<&mut Character>, keys: Res<ButtonInput<KeyCode>>) {
    character.target = keys.pressed(KeyCode::KeyQ).then_some(BALL);
    if keys.just_pressed(KeyCode::KeyF) {
        character.play("attack");
    }
}

fn follow(
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
    hero: Single<&Transform, With<Player>>,
    hills: Res<Hills>,
) {
    let chest = hills.under(hero.translation).point + Vec3::Y * 1.2;
    **camera = Transform::from_translation(chest + Vec3::new(0.0, 1.2, 4.5)).looking_at(chest, Vec3::Y);
}
