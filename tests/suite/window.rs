//! The real window, with real keys and a real pointer.

use crate::support::{
    screen::{Display, Screen},
    *,
};
use animtune::{
    glam::Vec2,
    preset::Preset,
    runtime::{Controller, LocomotionController, LocomotionInput},
};

#[test]
#[ignore = "needs ANIMTUNE_SHARED, Xvfb and xdotool"]
fn a_walk_tuned_with_the_keys_plays_in_the_game_at_the_rate_that_the_window_showed() {
    let (display, folder) = (Display::start(), Folder::new());
    let mut screen = Screen::open(&display, &folder, &[]);
    screen.keys("ctrl+o");
    screen.choose(&shared("corpus/gltf/mannequin.glb"));
    screen.click("Search clips");
    screen.xdotool(&["type", "walk"]);
    screen.click("Walk_Formal_Loop");
    screen.click("Walk_Loop");
    screen.keys(
        "shift+1 3 3 Return shift+2 shift+4 shift+4 shift+4 Return shift+2 shift+4 shift+4 shift+4 shift+4 Return",
    );
    screen.keys("2 2 2 shift+4 shift+4 4 Return");
    screen.find("Samples (4)");
    screen.keys("9 1 1 1 1 1");
    assert!(screen.find("Automatic animation speed (9)").on);
    let shown: f64 = screen.text("× at 1.70 m/s").split(' ').next().unwrap().parse().unwrap();
    screen.keys("ctrl+s");
    screen.choose(&folder.path("hero.json"));
    screen.text("Saved hero.json");
    screen.click("Export…");
    screen.click("Browse…");
    screen.choose(&folder.path("game"));
    screen.text("hero.locomotion.csv");
    screen.click("Export");
    screen.text("Exported");
    screen.keys("ctrl+q");
    assert!(screen.wait_for_exit());

    let saved = folder.json("hero.json");
    let samples: Vec<_> =
        saved["locomotion"]["authoring"]["samples"].as_array().unwrap().iter().map(json_pair).collect();
    assert_eq!(samples, [(0.9, 0.96), (1.4, 1.26), (1.9, 1.66), (2.2, 1.88)]);
    let exported = folder.read("game/hero.json");
    assert!(!exported.contains("authoring"));
    let mut controller = LocomotionController::from_preset(&Preset::from_json(&exported).unwrap()).unwrap();
    let rate = controller.step(&LocomotionInput::new(1.7), 1.0 / 60.0).anim_speed;
    println!("the window showed {shown}, and the library gives {rate}");
    near(rate, shown, 0.000_051);
    // The samples' means are 1.6 and 1.44, with Sxy = 0.702 and Sxx = 0.98.
    near(rate, 1.44 + 0.1 * 0.702 / 0.98, 1e-6);
    assert_eq!(controller.clips()[1], "Walk_Loop");
}

fn json_pair(sample: &serde_json::Value) -> (f64, f64) {
    (sample["velocity"].as_f64().unwrap(), sample["anim_speed"].as_f64().unwrap())
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn work_that_a_kill_interrupted_comes_back_and_work_given_up_does_not() {
    let (display, folder) = (Display::start(), Folder::new());
    let drafts = || {
        let files = folder.path("data/animtune/recovery").read_dir().into_iter().flatten().flatten();
        files.filter(|file| file.path().extension().is_some_and(|end| end == "json")).count()
    };
    let screen = Screen::open(&display, &folder, &[]);
    screen.keys("Return");
    screen.wait_for("the autosave", |_| (drafts() == 1).then_some(()));
    drop(screen);
    let mut screen = Screen::open(&display, &folder, &[]);
    screen.click("Recover");
    screen.find("Samples (13)");
    screen.keys("ctrl+q");
    screen.click("Don't save");
    assert!(screen.wait_for_exit());
    assert_eq!(drafts(), 0);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED and Xvfb"]
fn a_screenshot_shows_the_model_moving_and_a_bad_file_gives_none() {
    let (display, folder) = (Display::start(), Folder::new());
    let shoot = |args: &[&str]| {
        let output = folder
            .command()
            .env("DISPLAY", &display.name)
            .args(args)
            .args(["--screenshot", "out.png"])
            .output()
            .unwrap();
        let picture = image::open(folder.path("out.png")).map(|picture| picture.into_rgb8());
        std::fs::remove_file(folder.path("out.png")).ok();
        (output.status.code(), picture)
    };
    let fox = shared("corpus/gltf/fox.glb");
    let [early, late] = ["0.1", "0.4"].map(|at| shoot(&[fox.to_str().unwrap(), "--at", at]).1.unwrap());
    assert_eq!(early.dimensions(), (1280, 720));
    // The fox's texture is the only orange in the middle of the viewport.
    let orange = |picture: &image::RgbImage| -> Vec<(u32, u32)> {
        let is_fur = |[red, green, blue]: [u8; 3]| red > 110 && green < red - 30 && blue < red / 2;
        picture
            .enumerate_pixels()
            .filter(|&(x, y, pixel)| (400..850).contains(&x) && (110..330).contains(&y) && is_fur(pixel.0))
            .map(|(x, y, _)| (x, y))
            .collect()
    };
    assert!(orange(&early).len() > 5000 && orange(&early) != orange(&late));
    let (status, picture) = shoot(&["missing.glb"]);
    assert!(status == Some(1) && picture.is_err());
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn the_equation_and_samples_pass_through_the_systems_clipboard() {
    let (display, folder) = (Display::start(), Folder::new());
    let screen = Screen::open(&display, &folder, &[]);
    let xclip = |args: &[&str]| {
        let mut command = std::process::Command::new("xclip");
        command.args(["-selection", "clipboard"]).args(args).env("DISPLAY", &display.name);
        command
    };
    screen.click("GDScript");
    screen.wait_for("the equation", |_| {
        String::from_utf8(xclip(&["-o"]).output().ok()?.stdout).ok().filter(|text| text.contains("func anim_speed"))
    });
    // It stays to serve the clipboard, and ends with the display.
    assert!(
        xclip(&[folder.write("cells", "2\t0.7\n3\t1\n").to_str().unwrap()])
            .stderr(std::process::Stdio::null())
            .stdout(std::process::Stdio::null())
            .status()
            .unwrap()
            .success()
    );
    screen.keys("ctrl+v");
    screen.find("Samples (2)");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_aim_is_scrubbed_masked_fired_undone_and_saved() {
    let (display, folder) = (Display::start(), Folder::new());
    let screen = Screen::open(&display, &folder, &["--section", "aim"]);
    screen.point("Dial", [0.5, 0.2]);
    screen.drag_by(26, 0);
    screen.wait_for("the dial's angle", |widgets| {
        widgets.iter().find(|widget| widget.label.starts_with("46.0°   frame 92.0")).cloned()
    });

    screen.click("shoulder.L");
    screen.click("Drop");
    screen.text("shoulder.L: base (rotation)");
    screen.click("neck");
    screen.click("Drop");
    screen.text("neck: base (rotation)");

    screen.keys("1");
    screen.point("Viewport", [0.8, 0.3]);
    screen.xdotool(&["click", "1"]);
    screen.text("went through the cursor");
    screen.keys("m");
    screen.xdotool(&["click", "1"]);
    screen.text("the last shot missed by");

    screen.keys("ctrl+z ctrl+s");
    screen.choose(&folder.path("gunner.json"));
    screen.text("Saved gunner.json");
    let mask = Preset::from_json(&folder.read("gunner.json")).unwrap().aim.unwrap().layers.remove(0).mask;
    let has = |joint: &str| mask.iter().any(|entry| entry.joint == joint);
    assert_eq!((mask.len(), has("head"), has("hand.L")), (10, true, false));
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED, Xvfb and xdotool"]
fn a_three_pose_space_is_built_posed_mirrored_undone_and_saved() {
    let (display, folder, mannequin) = (Display::start(), Folder::new(), shared("corpus/gltf/mannequin.glb"));
    let screen = Screen::open(&display, &folder, &[mannequin.to_str().unwrap(), "--section", "blendspace"]);
    screen.find("mannequin.glb");
    screen.keys("3");
    screen.click("Axes");
    screen.xdotool(&["sleep", "0.4"]);
    screen.click("Empty space");
    screen.keys("2");
    let add_point = |across: f32| {
        screen.point("Pad", [across, 0.5]);
        screen.xdotool(&["click", "1"]);
        screen.click("Add a point here");
    };
    add_point(0.02);
    screen.click("Search joints");
    screen.xdotool(&["type", "upper_arm.L"]);
    screen.click("DEF-upper_arm.L");
    screen.point("Turn Z", [0.5; 2]);
    screen.drag_by(30, 30);
    screen.click("Copy");
    add_point(0.98);
    screen.click("Paste");
    screen.click("Mirror");
    screen.click("Mirror");
    screen.keys("ctrl+z ctrl+s");
    screen.choose(&folder.path("lean.json"));
    screen.text("Saved lean.json");

    let poses = Preset::from_json(&folder.read("lean.json")).unwrap().blendspace.unwrap().poses;
    assert_eq!(poses.iter().map(|pose| pose.at[0]).collect::<Vec<_>>(), [0.0, -1.0, 1.0]);
    let turned = |pose: usize| -> Vec<(&str, f32)> {
        let degrees = poses[pose]
            .joints
            .iter()
            .map(|offset| (offset.joint.as_str(), offset.rotation.to_quat().to_axis_angle().1.to_degrees()));
        degrees.filter(|turn| turn.1 > 0.5).collect()
    };
    let (&[], &[("DEF-upper_arm.L", left)], &[("DEF-upper_arm.R", right)]) =
        (&turned(0)[..], &turned(1)[..], &turned(2)[..])
    else {
        panic!("{:?}", [0, 1, 2].map(turned));
    };
    assert!(left > 10.0 && (left - right).abs() < 0.1, "{left} {right}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_current_is_drawn_moved_ridden_undone_and_saved() {
    let (display, folder) = (Display::start(), Folder::new());
    let screen = Screen::open(&display, &folder, &["--section", "air"]);
    screen.click("New current");
    for across in [0.15, 0.5, 0.8] {
        screen.point("Viewport", [across, 0.8]);
        screen.xdotool(&["sleep", "0.2", "click", "1"]);
    }
    screen.keys("Return");
    screen.point("Point Y", [0.5; 2]);
    screen.drag_by(0, -40);
    screen.keys("r");
    screen.text("riding current");
    screen.keys("Delete ctrl+z ctrl+s");
    screen.choose(&folder.path("wind.json"));
    screen.text("Saved wind.json");

    let currents = Preset::from_json(&folder.read("wind.json")).unwrap().air.unwrap().currents;
    let heights: Vec<_> = currents[4].points.iter().map(|point| point.position.y).collect();
    assert!(heights.len() == 3 && heights[..2] == [1.5; 2] && heights[2] > 2.0, "{heights:?}");
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED, Xvfb and xdotool"]
fn a_model_is_rigged_from_its_nodes_aimed_undone_and_saved() {
    let (display, folder, model) = (Display::start(), Folder::new(), shared("corpus/gltf/box_animated.glb"));
    let screen = Screen::open(&display, &folder, &["--section", "hierarchy", model.to_str().unwrap()]);
    // Its clip slides the outer node, so that is proposed, and is changed to a turntable here.
    for label in [
        "Rig all",
        "Moves by",
        "rotation",
        "Y free",
        "node_2",
        "X free",
        "Muzzle",
        "Put the muzzle on the picked part",
        "Pivot",
    ] {
        screen.click(label);
    }
    screen.point("Pivot handle Y", [0.5; 2]);
    screen.drag_by(0, 40);
    screen.point("Pivot handle Z", [0.5; 2]);
    screen.drag_by(40, 0);
    screen.keys("ctrl+z 1");
    screen.text("on target");
    let yaw = || screen.find("node_0.y value").value;
    let before = yaw();
    screen.point("Target", [0.5; 2]);
    screen.drag_by(-80, -60);
    screen.wait_for("the turret to turn", |_| (yaw() != before).then_some(()));
    screen.text("on target");
    screen.keys("ctrl+s");
    screen.choose(&folder.path("box.json"));
    screen.text("Saved box.json");

    assert_eq!(folder.run(&["check", "box.json"]).ok().err, "");
    let section = Preset::from_json(&folder.read("box.json")).unwrap().hierarchy.unwrap();
    let links: Vec<_> = section.parts.iter().map(|part| (part.node.as_str(), part.parent.as_str())).collect();
    assert_eq!(links, [("node_0", ""), ("node_2", "node_0"), ("node_3", "")]);
    let pivot = &section.parts[1].pivot;
    assert!(pivot.y < -0.1 && pivot.x == 0.0 && pivot.z == 0.0, "{pivot:?}");
    // The muzzle is still on top of the inner box.
    near(pivot.y + section.muzzle.offset.y, 0.5, 1e-5);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_move_is_played_with_the_mouse_and_a_bezier_is_dragged_undone_and_saved() {
    let (display, folder) = (Display::start(), Folder::new());
    let screen = Screen::open(&display, &folder, &["--section", "easing"]);
    screen.click("New game (R)");
    for (down, then) in [(0.72, "click a green tile"), (0.5, "Dark to move")] {
        screen.point("Viewport", [0.5, down]);
        screen.xdotool(&["click", "1"]);
        screen.text(then);
    }
    ["travel", "Gallery", "cubic_bezier"].into_iter().for_each(|label| screen.click(label));
    for (handle, across, down) in [("First handle", 60, -60), ("Second handle", 80, 50)] {
        screen.point(handle, [0.5; 2]);
        screen.drag_by(across, down);
    }
    screen.keys("ctrl+z ctrl+s");
    screen.choose(&folder.path("board.json"));
    screen.text("Saved board.json");

    let travel = Preset::from_json(&folder.read("board.json")).unwrap().easing.unwrap().hop.travel;
    let handles = &travel.bezier;
    assert!(travel.kind.to_string() == "cubic_bezier" && handles.x1 > 0.4 && handles.y1 > 0.35, "{travel:?}");
    assert_eq!([handles.x2, handles.y2], [0.25, 1.0]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_paused_window_stops_drawing_in_every_editor() {
    let (display, folder) = (Display::start(), Folder::new());
    let screen = Screen::open(&display, &folder, &[]);
    let stamp = || folder.path("widgets.json").metadata().unwrap().modified().unwrap();
    screen.click("Pause");
    for tab in ["Locomotion", "Aim", "Blendspace", "Air", "Hierarchy", "Easing", "Character"] {
        screen.click(tab);
        screen.point("Viewport", [0.5; 2]);
        screen.wait_for(&format!("a second without a frame in {tab}"), |_| {
            let before = stamp();
            std::thread::sleep(std::time::Duration::from_millis(1200));
            (stamp() == before).then_some(())
        });
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED, Xvfb and xdotool"]
fn a_character_is_opened_driven_with_the_keys_and_exported_with_its_body() {
    let (display, folder) = (Display::start(), Folder::new());
    let screen = Screen::open(&display, &folder, &[]);
    screen.click("Character");
    screen.keys("ctrl+o");
    screen.choose(&shared("corpus/gltf/mannequin.glb"));
    screen.text("It blends gaits");
    let place = || {
        let words = screen.text("at x ").replace([',', '°'], "");
        <[f32; 3]>::try_from(words.split(' ').filter_map(|word| word.parse().ok()).collect::<Vec<f32>>()).unwrap()
    };
    // Gives how far it went along X and Z, and how it then faces.
    let drive = |keys: &[&str], clip: &str| {
        keys.iter().for_each(|key| screen.xdotool(&["keydown", key]));
        screen.text(&format!("{clip}  100%"));
        let [x, z, _] = place();
        let end = screen.wait_for("two metres", |_| Some(place()).filter(|now| (now[0] - x).hypot(now[1] - z) > 2.0));
        keys.iter().for_each(|key| screen.xdotool(&["keyup", key]));
        screen.text("Idle_Loop  100%");
        (Vec2::new(end[0] - x, end[1] - z).normalize(), end[2])
    };
    screen.click("Live");
    screen.text("Idle_Loop  100%");
    let (ahead, ahead_yaw) = drive(&["w"], "Walk_Loop");
    let (right, right_yaw) = drive(&["shift", "d"], "Sprint_Loop");
    // The camera looks along +Z, more or less, and the screen's right is then −X.
    assert!(ahead.y > 0.8 && right.x < -0.8 && ahead.dot(right).abs() < 0.1, "{ahead} {right}");
    for (way, yaw) in [(ahead, ahead_yaw), (right, right_yaw)] {
        assert!(way.distance(Vec2::new(yaw.to_radians().sin(), yaw.to_radians().cos())) < 0.1, "{way} {yaw}");
    }
    screen.click("Export…");
    screen.click("Browse…");
    screen.choose(&folder.path("game"));
    screen.text("mannequin.body");
    screen.click("Export");
    screen.text("Exported");
    assert_eq!(folder.run(&["check", "game/mannequin.json"]).ok().err, "");
}

#[test]
#[ignore = "needs Xvfb"]
fn x11_is_preferred_where_wayland_is_offered_too() {
    let (display, folder) = (Display::start(), Folder::new());
    // Nothing listens there, so a window that chose Wayland could not open.
    let mut command = folder.command();
    command.env("DISPLAY", &display.name).env("WAYLAND_DISPLAY", folder.path("wayland-0"));
    assert!(command.args(["--screenshot", "out.png"]).status().unwrap().success());
    assert!(folder.path("out.png").is_file());
}
