//! Files that are too large, or that claim to be, are refused with the cause under a memory cap.

use crate::support::{
    Folder, Ran, mentions,
    presets::{changed, example},
};
use serde_json::{Value, json};
use std::{net::TcpListener, process::Command};

/// Runs the program with 1 GiB of address space, and a minute of processor time.
pub fn capped(folder: &Folder, args: &[&str]) -> Ran {
    let script = ["-c", "ulimit -v 1048576; ulimit -t 60; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_animtune")];
    let output = Command::new("sh").args(script).args(args).current_dir(folder.path("")).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ran { status: output.status.code().unwrap_or_else(|| panic!("{args:?} was killed: {err}")), out, err }
}

fn many(item: &str, count: usize) -> String {
    format!("{}{item}", format!("{item},").repeat(count - 1))
}

fn gltf(fields: &str) -> String {
    format!(r#"{{ "asset": {{ "version": "2.0" }}, {fields} }}"#)
}

#[test]
#[cfg(target_os = "linux")]
fn a_model_past_a_limit_or_with_a_lying_header_is_refused() {
    let folder = Folder::new();
    let accessor = |count: u64, rest: &str| {
        format!(r#""accessors": [{{ "count": {count}, "componentType": 5126, "type": "VEC3" {rest} }}]"#)
    };
    let data = r#""buffers": [{ "byteLength": 12, "uri": "data:;base64,AAAAAAAAAAAAAAAA" }], "bufferViews": [{ "buffer": 0, "byteLength": 12 }]"#;
    let mesh = |primitives: usize| {
        format!(
            r#""nodes": [{{ "mesh": 0 }}], "meshes": [{{ "primitives": [{}] }}]"#,
            many(r#"{ "attributes": { "POSITION": 0 } }"#, primitives)
        )
    };
    let channels = many(r#"{ "sampler": 0, "target": { "node": 0, "path": "scale" } }"#, 1000);
    let clip = format!(
        r#""nodes": [{{}}], "animations": [{{ "samplers": [{{ "input": 0, "output": 0 }}], "channels": [{channels}] }}]"#
    );
    let chain: String = (1..2000).map(|child| format!(r#"{{ "children": [{child}] }},"#)).collect();
    let packed = r#""extensions": { "EXT_meshopt_compression": { "buffer": 0, "byteLength": 12, "count": 900000000, "byteStride": 4, "mode": "ATTRIBUTES" } }"#;
    let bvh = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n";
    let fbx = [b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0".as_slice(), &[0xf0, 0xff, 0xff, 0x7f].repeat(3), b"\x01A"]
        .concat();
    for (name, bytes, cause) in [
        (
            "a.gltf",
            gltf(&format!(r#""nodes": [{}]"#, many("{}", 100_001))).into_bytes(),
            "100001 nodes, and the limit is 100000",
        ),
        ("b.gltf", gltf(&format!(r#""nodes": [{}]"#, many("{}", 9_000_000))).into(), "JSON values, and the limit"),
        ("c.gltf", gltf(&format!(r#""nodes": [{chain} {{}}]"#)).into(), "2000 nodes in a chain"),
        ("d.gltf", gltf(&format!("{}, {}", accessor(4_000_000_000, ""), mesh(1))).into(), "vertices, and the limit"),
        ("e.gltf", gltf(&format!("{}, {}", accessor(3_000_000, ""), mesh(3))).into(), "has no data"),
        (
            "f.gltf",
            gltf(&format!("{}, {data}, {}", accessor(9_000_000, r#", "bufferView": 0"#), mesh(1))).into(),
            "past the end",
        ),
        ("g.gltf", gltf(&format!("{}, {clip}", accessor(1_000_000, ""))).into(), "keys, and the limit"),
        (
            "h.gltf",
            gltf(&format!(r#""nodes": [{{}}], {}"#, data.replace("12 }]", &format!("12, {packed} }}]")))).into(),
            "meshopt",
        ),
        ("i.glb", [b"glTF\x02\0\0\0".as_slice(), &[0xff; 8], b"JSON{}"].concat(), "header says"),
        ("j.bvh", format!("{bvh}{}", "JOINT b\n{\n".repeat(5000)).into(), "nodes in a chain"),
        ("k.bvh", format!("{bvh}{}", "JOINT b\n{\n}\n".repeat(100_000)).into(), "nodes, and the limit"),
        ("l.fbx", fbx, "l.fbx"),
    ] {
        folder.write(name, bytes);
        capped(&folder, &["inspect", name]).fails(1, &[name, cause]);
    }
    folder.write("m.bvh", format!("{bvh}}}\nMOTION\nFrames: 2000000000\nFrame Time: 0.1\n1\n2\n"));
    mentions(capped(&folder, &["inspect", "m.bvh"]).ok().err, &["should have 2000000000 frames"]);
    std::fs::File::create(folder.path("huge.glb")).unwrap().set_len(4 << 30).unwrap();
    for command in ["inspect", "fit", "check"] {
        capped(&folder, &[command, "huge.glb"]).fails(1, &["limit of 512 MiB"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_preset_a_log_or_a_take_past_a_limit_is_refused() {
    let folder = Folder::new();
    let preset =
        |section: &str, body: String| format!(r#"{{ "format": "animtune", "version": 1, "{section}": {{ {body} }} }}"#);
    let zigzag =
        many(r#"{ "position": { "x": 90000 } }, { "position": { "y": 90000 } }, { "position": { "z": 90000 } }"#, 2000);
    for (text, cause) in [
        (preset("blendspace", format!(r#""axes": [{}]"#, many("{}", 7))), "7 axes"),
        (
            preset("easing", format!(r#""motions": [{{ "channels": [{}] }}]"#, many("{}", 9_000_000))),
            "values beside samples",
        ),
        (
            preset("air", format!(r#""currents": [{{ "points": [{}] }}]"#, many(r#"{ "position": {} }"#, 200_001))),
            "200001 points",
        ),
        (
            preset(
                "air",
                format!(r#""tolerance": 0.001, "currents": [{{ "shape": "smooth", "points": [{zigzag}] }}]"#),
            ),
            "straight pieces",
        ),
        (
            preset("aim", format!(r#""authoring": {{ "take": {{ "rows": [{}] }} }}"#, many("[0]", 6_000_001))),
            "rows in takes",
        ),
        (
            preset("aim", r#""authoring": { "take": { "columns": ["time"], "rows": [[90000]] } }"#.to_owned()),
            "86400 seconds",
        ),
    ] {
        folder.write("a.json", text);
        capped(&folder, &["check", "a.json"]).fails(1, &["a.json", cause]);
    }
    folder.write("a.json", example("locomotion").to_string());
    folder.write("long.csv", format!("time,speed\n{}", "1,2\n".repeat(16_000_001)));
    capped(&folder, &["fit", "long.csv"]).fails(1, &["samples, and the limit"]);
    capped(&folder, &["simulate", "a.json", "--input", "long.csv"]).fails(1, &["rows in takes"]);
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, 1).unwrap().write(1_000_000, 16_000, 2).unwrap();
    folder.write("stray.xlsx", book.save_to_buffer().unwrap());
    capped(&folder, &["fit", "stray.xlsx"]).fails(1, &["stray cells"]);
}

#[test]
fn no_model_or_preset_makes_us_connect_or_wait_on_a_device() {
    let (folder, server) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/a.bin", server.local_addr().unwrap());
    let with_model = |model: Value| folder.write("a.json", changed("aim", &[("/authoring/model", model)]).to_string());
    folder.write("a.gltf", gltf(&format!(r#""nodes": [{{}}], "buffers": [{{ "byteLength": 4, "uri": "{url}" }}]"#)));
    folder.run(&["inspect", "a.gltf"]).fails(1, &["network address"]);
    with_model(json!(url));
    mentions(folder.run(&["check", "a.json"]).ok().err, &[&url, "network address"]);

    folder
        .write("b.gltf", gltf(&format!(r#""nodes": [{{}}], "images": [{{ "uri": "{url}" }}, {{ "uri": "a.json" }}]"#)));
    folder.export("sky", &changed("air", &[("/authoring/model", json!("b.gltf"))]), "gltf");
    let copy = String::from_utf8_lossy(&std::fs::read(folder.path("out/sky.glb")).unwrap()).into_owned();
    assert!(!copy.contains("http:") && !copy.contains("authoring"));
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
    if cfg!(unix) {
        with_model(json!("/dev/zero"));
        mentions(folder.run(&["check", "a.json"]).ok().err, &["device or a pipe"]);
    }
}
