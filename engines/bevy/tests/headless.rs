//! The plugin in a real headless app, on what the program exports.

mod support;

use animtune_bevy::{ActionEvent, AnimtunePlugin, Character, Footfall, Ground, GroundHit, Landed, Playing};
use bevy::{
    ecs::system::SystemParam,
    log::{
        tracing,
        tracing_subscriber::{self, fmt::MakeWriter},
    },
    prelude::*,
};
use std::{
    collections::HashMap,
    path::Path,
    sync::{LazyLock, Mutex},
};
use support::*;

const RUNNER: &str = "builtin:runner";

/// How far the ground rises for each metre along Z.
#[derive(Resource)]
struct Rise(f32);

#[derive(SystemParam)]
struct Slope<'w> {
    rise: Res<'w, Rise>,
}

impl Ground for Slope<'static> {
    fn cast_down(slope: &Slope<'_>, _: Entity, from: Vec3, depth: f32) -> Option<GroundHit> {
        let point = from.with_y(slope.rise.0 * from.z);
        (0.0..=depth).contains(&(from.y - point.y)).then(|| GroundHit::new(point, Vec3::new(0.0, 1.0, -slope.rise.0)))
    }
}

fn app_on_a_slope(folder: &Path, rise: f32, fps: f64) -> App {
    let mut app = app(folder, AnimtunePlugin::with_ground::<Slope>(), fps);
    app.insert_resource(Rise(rise));
    app
}

/// Each named entity below `root` that is no mesh.
fn nodes(world: &mut World, root: Entity) -> HashMap<String, Entity> {
    let mut children = world.query::<&Children>();
    let below: Vec<Entity> = children.query(world).iter_descendants(root).collect();
    let named = |&entity: &Entity| Some((world.get::<Name>(entity)?.to_string(), entity));
    below.iter().filter(|&&entity| world.get::<Mesh3d>(entity).is_none()).filter_map(named).collect()
}

fn place(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<GlobalTransform>(entity).unwrap().translation()
}

fn spawn_scene(app: &mut App, file: &str) -> Entity {
    let scene = scene(app, file);
    let entity = app.world_mut().spawn(scene).id();
    update_until(app, file, |world| !nodes(world, entity).is_empty());
    entity
}

fn spawn_hero(app: &mut App) -> Entity {
    let bundle = (scene(app, "hero.bevy.glb"), hero(app));
    let entity = app.world_mut().spawn(bundle).id();
    update_until(app, "the hero", |world| world.get::<Playing>(entity).is_some());
    entity
}

fn joint(app: &App, character: Entity, name: &str) -> Entity {
    app.world().get::<Playing>(character).unwrap().joint(name).unwrap()
}

fn messages<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut().resource_mut::<Messages<M>>().drain().collect()
}

fn rows(csv: &str) -> Vec<HashMap<&str, f32>> {
    let columns = || csv.lines().next().unwrap().split(',');
    let cells = |line| columns().zip(str::split(line, ',').map(|cell| cell.parse().unwrap_or(0.0))).collect();
    csv.lines().skip(1).map(cells).collect()
}

/// Has Bevy's own player hold a bake, to be sought through.
fn spawn_bake(app: &mut App) -> (Entity, Entity, AnimationNodeIndex) {
    let file = load_gltf(app, "take.glb");
    let bake = spawn_scene(app, "take.glb");
    let clip = app.world().resource::<Assets<Gltf>>().get(&file).unwrap().animations[0].clone();
    let (graph, clip) = AnimationGraph::from_clip(clip);
    let world = app.world_mut();
    let graph = world.resource_mut::<Assets<AnimationGraph>>().add(graph);
    let (entity, mut player) = world.query::<(Entity, &mut AnimationPlayer)>().single_mut(world).unwrap();
    player.play(clip).pause();
    world.entity_mut(entity).insert(AnimationGraphHandle(graph));
    (bake, entity, clip)
}

#[test]
fn the_mannequins_global_transforms_are_where_simulate_has_them_with_every_stage_on() {
    let folder = exported(&mannequin());
    let take = [
        "time,velocity_x,velocity_z,yaw,aiming,target_x,target_y,target_z,jump,action.attack,set.crouch",
        "0,0,0,0,0,3,2,9,,,0",
        "0.3,1,0,0,1,3,2,9,,,0",
        "1.6,0,4,0,1,-6,0,4,1,,0",
        "2,0,4,0,1,-6,0,4,,1,0",
        "3,0,1,20,1,-6,1,-4,,,1",
        "4,0,0,20,0,-6,1,-4,,1,1",
        "5.5,0,0,20,0,-6,1,-4,,,0",
    ];
    std::fs::write(folder.path().join("take.csv"), take.join("\n")).unwrap();
    std::fs::copy(mannequin(), folder.path().join("assets/own.glb")).unwrap();
    let simulate = ["simulate", "hero.json", "--section", "character", "--input", "take.csv"];
    let csv = animtune(folder.path(), &simulate);
    let rows = rows(&csv);
    animtune(folder.path(), &[&simulate[..], &["--travel", "-o", "assets/take.glb"]].concat());

    for model in ["hero.bevy.glb", "own.glb"] {
        let mut app = app_on_a_slope(folder.path(), 0.0, 60.0);
        let (bake, player, clip) = spawn_bake(&mut app);
        let (entity, hero) = (spawn_scene(&mut app, model), hero(&app));
        update_until(&mut app, "the files", |world| {
            let server = world.resource::<AssetServer>();
            server.is_loaded(&hero.preset) && server.is_loaded(&hero.body)
        });
        app.world_mut().entity_mut(entity).insert(hero);
        let baked = nodes(app.world_mut(), bake);
        let (mut worst_mm, mut compared, mut counts) = (0.0_f32, 0, [0; 3]);
        for row in &rows {
            let vector = |name: &str| {
                Vec3::from(["x", "y", "z"].map(|axis| *row.get(&*format!("{name}_{axis}")).unwrap_or(&0.0)))
            };
            let world = app.world_mut();
            world.get_mut::<AnimationPlayer>(player).unwrap().animation_mut(clip).unwrap().seek_to(row["time"]);
            let turn = Quat::from_rotation_y(row["yaw"].to_radians());
            world.entity_mut(entity).insert(Transform::from_translation(vector("position")).with_rotation(turn));
            let mut character = world.get_mut::<Character>(entity).unwrap();
            character.velocity = Some(vector("velocity"));
            character.target = character.target.and(Some(vector("target")));
            app.update();

            let playing = app.world().get::<Playing>(entity).unwrap();
            for joint in playing.animator().body().skeleton().joints() {
                let gap = place(&app, playing.joint(&joint.name).unwrap()).distance(place(&app, baked[&joint.name]));
                worst_mm = worst_mm.max(1000.0 * gap);
                compared += 1;
            }
            counts[0] += messages::<Footfall>(&mut app).len();
            counts[1] += messages::<ActionEvent>(&mut app).len();
            counts[2] += messages::<Landed>(&mut app).len();
            // A switch and an event come at the end of their frame.
            let mut character = app.world_mut().get_mut::<Character>(entity).unwrap();
            character.target = (row["aiming"] == 1.0).then_some(Vec3::ZERO);
            character.gait_set = (row["set.crouch"] == 1.0).then(|| "crouch".to_owned());
            if row["action.attack"] == 1.0 {
                character.play("attack");
            }
        }
        println!("figure: the mannequin, as {model}, is within {worst_mm:.3} mm");
        assert!(worst_mm < 1.0 && compared > 50 * rows.len());
        let last = rows.last().unwrap();
        let total =
            |kind| last.iter().filter(|(name, _)| name.starts_with(kind)).map(|(_, &count)| count as usize).sum();
        assert_eq!(counts, [total("footfalls."), total("events."), 1]);
    }
}

#[test]
fn a_toe_holds_on_a_slope_whether_a_parent_is_moved_in_frames_or_in_fixed_ticks() {
    #[derive(Component)]
    struct Moved;
    fn climb(mut moved: Single<&mut Transform, With<Moved>>, time: Res<Time>) {
        moved.translation += Vec3::new(0.0, 0.2, 1.0) * 1.3 * time.delta_secs();
    }
    let folder = exported(RUNNER.as_ref());
    for in_ticks in [false, true] {
        let mut app = app_on_a_slope(folder.path(), 0.2, 144.0);
        let entity = spawn_hero(&mut app);
        app.world_mut().spawn((Moved, Transform::IDENTITY)).add_child(entity);
        if in_ticks {
            app.add_systems(FixedUpdate, climb);
        } else {
            app.add_systems(Update, climb);
        }
        let toe = joint(&app, entity, "toe.L");
        let mut path: Vec<Vec3> = Vec::new();
        for _ in 0..6 * 144 {
            app.update();
            path.push(place(&app, toe));
        }
        let height = |place: &Vec3| place.y - 0.2 * place.z;
        let mut heights: Vec<f32> = path.iter().map(height).collect();
        heights.sort_by(f32::total_cmp);
        let planted = heights[heights.len() / 10];
        let touches =
            path[144..].split(|place| (height(place) - planted).abs() > 0.015).filter(|touch| touch.len() > 7);
        let slides: Vec<f32> =
            touches.map(|touch| touch.iter().map(|own| own.xz().distance(touch[0].xz())).fold(0.0, f32::max)).collect();
        assert!(slides.len() >= 4 && planted.abs() < 0.05, "{slides:?}, at {planted}");
        assert!(slides.iter().all(|&slide| slide < 0.025), "{slides:?}");
    }
}

#[test]
fn it_fades_by_its_weight_and_leaves_alone_what_the_game_has_taken() {
    let folder = exported(RUNNER.as_ref());
    let mut app = app(folder.path(), AnimtunePlugin::default(), 60.0);
    let at_rest = spawn_scene(&mut app, "hero.bevy.glb");
    let rest = nodes(app.world_mut(), at_rest)["shin.L"];
    let [whole, half] = [1.0, 0.5].map(|weight| {
        let mut hero = hero(&app);
        hero.weight = weight;
        hero.velocity = Some(Vec3::Z * 3.0);
        let scene = scene(&app, "hero.bevy.glb");
        app.world_mut().spawn((scene, hero)).id()
    });
    update_until(&mut app, "both", |world| world.query::<&Playing>().iter(world).count() == 2);
    let (hand, dropped) = (joint(&app, whole, "hand.R"), Transform::from_xyz(1.0, 2.0, 3.0));
    app.world_mut().entity_mut(hand).insert((dropped, ChildOf(at_rest)));
    (0..40).for_each(|_| app.update());
    let local = |app: &App, entity| *app.world().get::<Transform>(entity).unwrap();
    let bend = |app: &App, knee| local(app, knee).rotation.angle_between(local(app, rest).rotation);
    let knees = [whole, half].map(|character| joint(&app, character, "shin.L"));
    let bends = knees.map(|knee| bend(&app, knee));
    assert!(bends[0] > 0.2 && (bends[1] / bends[0] - 0.5).abs() < 0.01, "{bends:?}");
    assert_eq!(local(&app, hand), dropped);

    app.world_mut().entity_mut(whole).remove::<Character>();
    app.world_mut().entity_mut(knees[0]).insert(dropped);
    app.world_mut().despawn(half);
    app.update();
    assert!(local(&app, knees[0]) == dropped && app.world().get::<Playing>(whole).is_none());
}

/// All that is logged, by any test.
static LOG: LazyLock<Mutex<Vec<u8>>> = LazyLock::new(|| {
    let subscriber = tracing_subscriber::fmt().with_ansi(false).with_writer(|| LOG.make_writer()).finish();
    tracing::subscriber::set_global_default(subscriber).unwrap();
    Mutex::default()
});

fn times_logged(words: &str) -> usize {
    String::from_utf8_lossy(&LOG.lock().unwrap()).matches(words).count()
}

#[test]
fn a_running_game_follows_a_new_export_and_plays_on_past_a_broken_one() {
    assert_eq!(times_logged("cut short"), 0);
    let folder = exported(RUNNER.as_ref());
    let mut app = app(folder.path(), AnimtunePlugin::default(), 60.0);
    let entity = spawn_hero(&mut app);
    app.world_mut().get_mut::<Character>(entity).unwrap().velocity = Some(Vec3::Z * 1.4);
    let has_action = |world: &World, name| world.get::<Playing>(entity).unwrap().animator().find_action(name).is_some();

    let (exported, source) = (folder.path().join("assets/hero.json"), folder.path().join("hero.json"));
    let good = std::fs::read(&exported).unwrap();
    std::fs::write(&exported, &good[..200]).unwrap();
    update_until(&mut app, "the error", |_| times_logged("cut short") > 0);
    assert!(has_action(app.world(), "attack"));

    // Another character altogether, so that all three files change.
    std::fs::write(&exported, good).unwrap();
    let old_toe = joint(&app, entity, "toe.L");
    std::fs::remove_file(&source).unwrap();
    animtune(folder.path(), &["character", mannequin().to_str().unwrap(), "-o", "hero.json"]);
    let renamed = std::fs::read_to_string(&source).unwrap().replace("\"name\": \"attack\"", "\"name\": \"slash\"");
    std::fs::write(&source, renamed).unwrap();
    animtune(folder.path(), &["export", "hero.json", "--to", "bevy", "-o", "assets"]);
    update_until(&mut app, "the new export", |world| has_action(world, "slash"));
    assert!(app.world().get_entity(old_toe).is_err());
    let hand = joint(&app, entity, "DEF-hand.L");
    let before = place(&app, hand);
    (0..15).for_each(|_| app.update());
    assert!(place(&app, hand).distance(before) > 0.02);
}

#[test]
fn each_mistake_is_logged_once_with_its_cause() {
    assert_eq!(times_logged("\"swim\""), 0);
    let folder = exported(RUNNER.as_ref());
    let mut app = app(folder.path(), AnimtunePlugin::default(), 60.0);
    let entity = spawn_hero(&mut app);
    type Change = fn(&mut Character);
    let changes: [(Change, &str); 4] = [
        (|character| character.play("dance"), "hero.json has no action \"dance\"; it has [\""),
        (|character| character.axes.extend([("wings".to_owned(), 1.0)]), "no axis \"wings\""),
        (|character| character.gait_set = Some("swim".to_owned()), "no set of gaits \"swim\""),
        (|character| character.target = Some(Vec3::NAN), "is NaN"),
    ];
    for (change, cause) in changes {
        change(&mut app.world_mut().get_mut::<Character>(entity).unwrap());
        (0..5).for_each(|_| app.update());
        assert_eq!(times_logged(cause), 1, "{cause}");
    }
    let hero = hero(&app);
    let bare = app.world_mut().spawn((hero, children![Transform::IDENTITY])).id();
    (0..5).for_each(|_| app.update());
    assert_eq!(times_logged(&format!("on {bare}: the skeleton is not the preset's model")), 1);
}
