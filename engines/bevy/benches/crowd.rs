//! A frame of 1,000 mannequins between a walk and a jog: posed by the plugin, and by Bevy's own player blending those clips.
//!
//! Each is a whole headless app, with its transforms propagated. They take turns, so that both meet the same machine.

#[path = "../tests/support/mod.rs"]
mod support;

use animtune_bevy::{AnimtunePlugin, Playing, PresetAsset};
use bevy::{gltf::Gltf, prelude::*};
use std::{path::Path, time::Instant};
use support::*;

const CHARACTERS: usize = 1000;
const ROUNDS: usize = 9;
const FRAMES: u32 = 30;

#[derive(Component)]
struct Walker {
    metres_per_second: f32,
}

/// Each goes round a circle of its own.
fn walk(mut walkers: Query<(&mut Transform, &Walker)>, time: Res<Time>) {
    for (mut transform, walker) in &mut walkers {
        let ahead = transform.back();
        transform.translation += ahead * walker.metres_per_second * time.delta_secs();
        transform.rotate_y(0.3 * time.delta_secs());
    }
}

/// The two slowest gaits' clips, and the speed half way between them.
fn gaits(app: &mut App) -> ([String; 2], f32) {
    let handle: Handle<PresetAsset> = load(app, "hero.json");
    update_until(app, "the preset", |world| world.resource::<Assets<PresetAsset>>().contains(&handle));
    let preset = app.world().resource::<Assets<PresetAsset>>().get(&handle).unwrap();
    let [slow, fast, ..] = &preset.locomotion.as_ref().unwrap().gaits[..] else { panic!("there are not two gaits") };
    ([slow.clip.clone(), fast.clip.clone()], slow.speed.midpoint(fast.speed) as f32)
}

fn crowd(folder: &Path, is_ours: bool) -> App {
    let mut app = app(folder, AnimtunePlugin::default(), 60.0);
    app.add_systems(Update, walk);
    let (clips, metres_per_second) = gaits(&mut app);
    let file = load_gltf(&mut app, "own.glb");
    for index in 0..CHARACTERS {
        let place = Transform::from_xyz(2.0 * (index % 32) as f32, 0.0, 2.0 * (index / 32) as f32);
        let (scene, hero) = (scene(&app, "own.glb"), hero(&app));
        let mut walker = app.world_mut().spawn((scene, place, Walker { metres_per_second }));
        if is_ours {
            walker.insert(hero);
        }
    }
    update_until(&mut app, "the crowd", |world| {
        world.query::<&AnimationPlayer>().iter(world).count() == CHARACTERS
            && (!is_ours || world.query::<&Playing>().iter(world).count() == CHARACTERS)
    });
    if !is_ours {
        blend(app.world_mut(), &file, &clips);
    }
    (0..60).for_each(|_| app.update());
    app
}

fn blend(world: &mut World, file: &Handle<Gltf>, clips: &[String; 2]) {
    let named = &world.resource::<Assets<Gltf>>().get(file).unwrap().named_animations;
    let (graph, nodes) = AnimationGraph::from_clips(clips.each_ref().map(|clip| named[clip.as_str()].clone()));
    let graph = world.resource_mut::<Assets<AnimationGraph>>().add(graph);
    let players: Vec<Entity> = world.query_filtered::<Entity, With<AnimationPlayer>>().iter(world).collect();
    for entity in players {
        let mut player = AnimationPlayer::default();
        for &node in &nodes {
            player.play(node).set_weight(0.5).repeat();
        }
        world.entity_mut(entity).insert((player, AnimationGraphHandle(graph.clone())));
    }
}

/// How many `Transform`s one more frame changes, to show that both do the work.
fn moved(app: &mut App) -> usize {
    let all = |app: &mut App| app.world_mut().query::<&Transform>().iter(app.world()).copied().collect::<Vec<_>>();
    let before = all(app);
    app.update();
    all(app).iter().zip(before).filter(|(now, before)| *now != before).count()
}

fn main() {
    let folder = exported(&mannequin());
    std::fs::copy(mannequin(), folder.path().join("assets/own.glb")).unwrap();
    let mut apps = [true, false].map(|is_ours| crowd(folder.path(), is_ours));
    let mut milliseconds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (app, times) in apps.iter_mut().zip(&mut milliseconds) {
            let start = Instant::now();
            (0..FRAMES).for_each(|_| app.update());
            times.push(1000.0 * start.elapsed().as_secs_f64() / f64::from(FRAMES));
        }
    }
    let [ours, theirs] = milliseconds.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    let [moved_by_ours, moved_by_theirs] = apps.each_mut().map(moved);
    println!("animtune, with leans and feet: {ours:.1} ms a frame, and {moved_by_ours} transforms move");
    println!("AnimationPlayer, two clips:    {theirs:.1} ms a frame, and {moved_by_theirs} transforms move");
    println!("ours takes {:.2} times as long", ours / theirs);
}
