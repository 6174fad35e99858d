//! Hierarchies as XML.

use crate::support::*;
use animtune::{
    document::file::read_preset_or_rig,
    export::xml,
    import::rig,
    preset::{Freedom, PartKind, Preset},
};
use proptest::prelude::*;

pub const RIG: &str = r#"<?xml version="1.0"?>
<!-- The nose gun -->
<hierarchy name="Nose &amp; tail">
  <object name="mount" type="rotation" pivot="0 1 0" top_speed="90">
    <axis name="y"/>
  </object>
  <!-- It must clear the skids -->
  <object name="gun" pivot="0.5, 1, 0">
    <axis name="x" min="-10" max="60"/>
    <link parent="mount" rotation="y" translation="xz"/>
  </object>
  <object name="bolt" type="translation" aimed="false"><link parent="gun"/></object>
  <aim object="gun" offset="0 0 1"/>
</hierarchy>
"#;

#[test]
fn a_rig_lists_its_objects_their_axes_and_their_links() {
    let preset = rig::parse(RIG).unwrap();
    let [mount, gun, bolt] = &preset.hierarchy.as_ref().unwrap().parts[..] else { panic!() };
    assert_eq!(
        (preset.name.as_str(), mount.top_speed, mount.x.kind, mount.y.kind),
        ("Nose & tail", 90.0, Freedom::Locked, Freedom::Free)
    );
    assert_eq!((gun.parent.as_str(), gun.pivot.x, gun.x.range()), ("mount", 0.5, [-10.0, 60.0]));
    let switches = [&gun.inherit_rotation, &gun.inherit_translation].map(|axes| [axes.x, axes.y, axes.z]);
    assert_eq!(switches, [[false, true, false], [true, false, true]]);
    assert_eq!((bolt.kind, bolt.aimed, bolt.top_speed), (PartKind::Translation, false, 1.0));
}

#[test]
fn a_rig_is_checked_simulated_and_exported_as_a_preset_is() {
    let folder = Folder::new();
    folder.write("gun.xml", RIG);
    folder.write("take.csv", "time,target_x,target_y,target_z\n0,9,1,-0.5\n3,9,1,-0.5\n");
    assert_eq!(folder.run(&["check", "gun.xml"]).ok().err, "");
    let rows = folder.run(&["simulate", "gun.xml", "--input", "take.csv"]).ok().rows();
    near(rows[30]["mount.y"], 45.0, 0.5);
    near(rows[180]["mount.y"], 90.0, 0.01);
    near(rows[180]["error_degrees"], 0.0, 0.01);
    folder.run(&["export", "gun.xml", "--to", "json", "-o", "game"]).ok();
    assert_eq!(folder.json("game/gun.json")["hierarchy"]["parts"][1]["x"]["max"], 60.0);
    folder.run(&["export", "gun.xml", "--to", "xml", "-o", "."]).fails(1, &["would be lost"]);
    folder.write("log.csv", CLEAN);
    assert_eq!(folder.run(&["fit", "log.csv", "-o", "gun.xml"]).status, 1);
    assert_eq!(folder.read("gun.xml"), RIG);
}

#[test]
fn an_export_reads_back_as_the_same_section_with_its_comments_and_its_model() {
    let folder = Folder::new();
    let own = folder
        .write("rigs/gun.xml", RIG.replace("<hierarchy", "<hierarchy model=\"art/gun.glb\" metres_per_unit=\"0.01\""));
    for source in [own, in_repository("presets/hierarchy.json"), in_repository("presets/robot_arm.json")] {
        let written = folder.run(&["export", source.to_str().unwrap(), "--to", "xml", "-o", "out"]).ok().out;
        let [before, after] = [source, folder.path(written.trim())].map(|path| read_preset_or_rig(&path).unwrap());
        assert_eq!((before.name, before.hierarchy), (after.name, after.hierarchy));
        let again = folder.run(&["export", written.trim(), "--to", "xml", "-o", "again"]).ok().out;
        assert_eq!(folder.read(again.trim()), folder.read(written.trim()));
    }
    mentions(
        folder.read("out/gun.xml"),
        &["model=\"../rigs/art/gun.glb\"", "<!-- It must clear the skids -->\n  <object name=\"gun\""],
    );
    folder.write("other/gun.xml", "<project/>");
    folder.run(&["export", "out/gun.xml", "--to", "xml", "-o", "other"]).fails(1, &["not a rig"]);
    folder
        .run(&["export", in_repository("presets/air.json").to_str().unwrap(), "--to", "xml", "-o", "out"])
        .fails(1, &["has none"]);
}

#[test]
fn each_mistake_is_an_error_with_its_line() {
    let folder = Folder::new();
    for (right, wrong, line, words) in [
        ("<axis name=\"y\"/>", "<link parent=\"bolt\"/>", 5, "cycle, mount → bolt → gun → mount"),
        (
            "parent=\"mount\"",
            "parent=\"mont\"",
            10,
            "unknown parent: there is no part \"mont\"; the closest is \"mount\"",
        ),
        ("min=\"-10\"", "min=\"70\"", 9, "minimum of 70, above its maximum of 60"),
        ("min=\"-10\"", "", 9, "both min and max"),
        ("min=\"-10\"", "min=\"1,5\"", 9, "not a plain number"),
        ("min=\"-10\"", "min=\"NaN\"", 9, "not a plain number"),
        ("top_speed=\"90\"", "top_speed=\"-1\"", 4, "top_speed: -1.0 is out of range"),
        ("top_speed=", "topspeed=", 4, "the closest is \"top_speed\""),
        ("0.5, 1, 0", "0,5 1 0", 8, "three numbers"),
        ("name=\"bolt\"", "name=\"gun\"", 12, "is taken"),
        ("rotation=\"y\"", "rotation=\"yaw\"", 10, "xyz"),
        ("<axis name=\"y\"/>", "<axis name=\"y\"/><axis name=\"Y\"/>", 5, "already"),
        ("<axis name=\"y\"/>", "<axis name=\"y\">", 5, "not closed"),
        ("<aim object=\"gun\"", "<aim object=\"gnu\"", 13, "no part \"gnu\""),
        ("<object name=\"gun\"", "<object name=\"gun\" half_life=\"99\"", 8, "half_life"),
        ("<aim", "<target", 13, "holds no <target>"),
        ("<hierarchy", "<hierarchy version=\"2\"", 3, "version 2"),
        ("</hierarchy>", "", 3, "cut short"),
        ("&amp;", "&", 3, "&amp;"),
    ] {
        folder.write("gun.xml", RIG.replace(right, wrong));
        let ran = folder.run(&["check", "gun.xml", "--json"]);
        ran.fails(1, &["gun.xml", words]);
        assert_eq!(ran.json()["problems"][0]["path"], format!("line {line}"), "{}", ran.err);
    }
    folder.write(
        "gun.xml",
        RIG.replace("<hierarchy", "<hierarchy model=\"builtin:board\"")
            .replace("name=\"gun\"", "name=\"gun\" node=\"bord\""),
    );
    folder.run(&["check", "gun.xml"]).fails(1, &["line 8: node: node \"bord\" is not in"]);
}

#[test]
fn a_rig_reads_the_same_as_windows_saves_it_and_in_any_letter_case() {
    let folder = Folder::new();
    let wide: Vec<u8> =
        format!("\u{feff}{}", RIG.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shouted = RIG
        .replace("object", "Object")
        .replace("\"rotation\"", "\"Rotation\"")
        .replace("\"y\"", "\"Y\"")
        .replace('"', "'");
    for (name, bytes) in [("wide.xml", wide), ("shouted.txt", shouted.into_bytes())] {
        assert_eq!(read_preset_or_rig(&folder.write(name, bytes)).unwrap(), rig::parse(RIG).unwrap());
    }
}

#[test]
fn a_name_that_looks_like_a_formula_stays_text_in_a_spreadsheet() {
    let folder = Folder::new();
    folder.write("gun.xml", RIG.replace("\"mount\"", "\"=1+1\""));
    folder.write("take.csv", "time,target_x\n0,1\n");
    mentions(folder.run(&["simulate", "gun.xml", "--input", "take.csv"]).ok().out, &[",'=1+1.y,"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_name_and_number_come_back_as_they_went(name in "[ -~\t\n\ré雪]{1,12}", number in -1e5..1e5) {
        let mut preset: Preset = rig::parse(RIG).unwrap();
        let section = preset.hierarchy.as_mut().unwrap();
        animtune::sections::hierarchy::edits::rename(section, 1, &name);
        (section.parts[1].node, section.parts[1].frame.y, section.parts[2].z.min) = (name.clone(), number, number);
        preset.name = name;
        prop_assert_eq!(rig::parse(&xml::text(&preset.name, section).unwrap()).unwrap(), preset);
    }

    #[test]
    fn a_damaged_rig_is_read_or_refused_with_a_cause(at in 0..RIG.len(), cut in 0..40_usize, with in "[<>&\"/=!a\\-\\[ ]{0,3}") {
        let text = format!("{}{with}{}", &RIG[..at], &RIG[(at + cut).min(RIG.len())..]);
        match rig::parse(&text).map_err(|error| error.to_string()) {
            Ok(preset) => prop_assert!(preset.problems().iter().all(|problem| !problem.is_error())),
            Err(cause) => prop_assert!(cause.starts_with("line ") || cause.contains("no elements"), "{cause}"),
        }
    }
}
