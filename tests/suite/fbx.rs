//! FBX's textures, opacity, pivots and instances.

use crate::support::{
    Folder,
    fbx::{Fbx, ROOT, vector},
    mentions, near,
    presets::changed,
    shared,
    ui::Ui,
};
use animtune::{
    analysis::posed,
    export::glb,
    glam::Vec3,
    import::{model::Model, read_model},
    preset::Hierarchy,
    sections::hierarchy::edits,
};
use gltf::material::AlphaMode;
use image::{DynamicImage, GrayImage, ImageFormat, RgbImage, RgbaImage};
use serde_json::json;
use std::{io::Cursor, sync::Arc};

const ORANGE: [u8; 3] = [255, 128, 0];

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn textured(properties: &str, textures: &[(&str, &str)]) -> Fbx {
    let mut file = Fbx::default();
    let node = file.node("card", ROOT, "");
    file.triangle(node);
    file.material(node, properties, textures);
    file
}

/// A material of a model's GLB, as another reader sees it.
struct Written {
    mode: AlphaMode,
    opacity: f32,
    texture: Option<Vec<u8>>,
}

impl Written {
    fn of(model: &Model, material: usize) -> Self {
        let file = gltf::Gltf::from_slice(&glb::write(model)).unwrap();
        let material = file.materials().nth(material).unwrap();
        let pbr = material.pbr_metallic_roughness();
        let texture = pbr.base_color_texture().map(|info| match info.texture().source().source() {
            gltf::image::Source::View { view, .. } => {
                file.blob.as_ref().unwrap()[view.offset()..][..view.length()].to_vec()
            }
            gltf::image::Source::Uri { .. } => panic!("the picture is not in the file"),
        });
        Self { mode: material.alpha_mode(), opacity: pbr.base_color_factor()[3], texture }
    }

    fn pixels(&self) -> RgbaImage {
        image::load_from_memory(self.texture.as_ref().unwrap()).unwrap().into_rgba8()
    }
}

#[test]
fn a_texture_cuts_where_the_material_links_it_to_transparency() {
    let folder = Folder::new();
    let strips = RgbaImage::from_fn(2, 1, |x, _| [255, 128, 0, 255 * x as u8].into());
    folder.write("hair.png", encoded(strips.clone(), ImageFormat::Png));
    folder.write("hair.TGA", encoded(strips, ImageFormat::Tga));
    folder.write("plain.png", encoded(RgbImage::from_pixel(1, 1, ORANGE.into()), ImageFormat::Png));
    folder.write("mask.tga", encoded(GrayImage::from_fn(2, 1, |x, _| [255 * x as u8].into()), ImageFormat::Tga));
    for (colour, property, opacity) in [
        ("hair.png", "TransparentColor", "hair.png"),
        ("hair.TGA", "TransparencyFactor", "hair.TGA"),
        ("plain.png", "TransparentColor", "mask.tga"),
        ("plain.png", "TransparencyFactor", "hair.png"),
    ] {
        let model = textured("", &[("DiffuseColor", colour), (property, opacity)]).read(&folder);
        let written = Written::of(&model, 0);
        assert_eq!((written.mode, model.warnings.len()), (AlphaMode::Mask, 0), "{colour} with {opacity}");
        let shown = model.materials[0].texture.as_ref().unwrap().image.preview().unwrap();
        for pixels in [&written.pixels(), shown] {
            assert_eq!(pixels.as_raw(), &[255, 128, 0, 0, 255, 128, 0, 255], "{colour} with {opacity}");
        }
    }
    let lashes = Written::of(&textured("", &[("TransparentColor", "mask.tga")]).read(&folder), 0);
    assert_eq!(lashes.pixels().as_raw(), &[255, 255, 255, 0, 255, 255, 255, 255]);

    // Games keep other things in a colour's alpha, and exporters link pictures that have none.
    for textures in
        [&[("DiffuseColor", "hair.png")][..], &[("DiffuseColor", "plain.png"), ("TransparentColor", "plain.png")]]
    {
        assert_eq!(Written::of(&textured("", textures).read(&folder), 0).mode, AlphaMode::Opaque);
    }
    let glass = Written::of(&textured("P: \"Opacity\", \"double\", \"Number\", \"\",0.25\n", &[]).read(&folder), 0);
    assert_eq!((glass.mode, glass.opacity), (AlphaMode::Blend, 0.25));
}

#[test]
fn a_large_texture_is_exported_whole_and_once() {
    let folder = Folder::new();
    let wide = RgbImage::from_fn(4096, 2, |x, _| [x as u8, (x >> 8) as u8, 0].into());
    let png = encoded(wide.clone(), ImageFormat::Png);
    folder.write("wide.png", &png);
    folder.write("model.fbm/wide.tga", encoded(wide.clone(), ImageFormat::Tga));
    let model = textured("", &[("DiffuseColor", "C:\\art\\wide.tga")]).read(&folder);
    assert_eq!(Written::of(&model, 0).pixels(), DynamicImage::from(wide).into_rgba8());
    assert_eq!(model.materials[0].texture.as_ref().unwrap().image.preview().unwrap().width(), 2048);

    let mut file = textured("", &[("DiffuseColor", "wide.png")]);
    let other = file.node("other", ROOT, "");
    file.triangle(other);
    file.material(other, "", &[("DiffuseColor", "wide.png")]);
    let model = file.read(&folder);
    assert_eq!(Written::of(&model, 1).texture, Some(png));
    assert_eq!(gltf::Gltf::from_slice(&glb::write(&model)).unwrap().images().count(), 1);
}

#[test]
fn only_what_shows_or_converts_a_texture_decodes_it() {
    // The header is whole and the pixels are missing, so only decoding can tell.
    let folder = Folder::new();
    let whole = encoded(RgbImage::from_fn(64, 64, |x, y| [x as u8, y as u8, 0].into()), ImageFormat::Tga);
    folder.write("skin.tga", &whole[..30]);
    let path = folder.write("model.fbx", textured("", &[("DiffuseColor", "skin.tga")]).text());
    let preset = folder.write("sky.json", changed("air", &[("/authoring/model", json!("model.fbx"))]).to_string());
    for args in [["inspect", "model.fbx"], ["check", "sky.json"], ["simulate", "sky.json"]] {
        assert!(!folder.run(&args).ok().err.contains("texture"), "{args:?}");
    }
    mentions(folder.run(&["export", "sky.json", "--to", "gltf", "-o", "out"]).ok().err, &["left out: skin.tga"]);
    let mut ui = Ui::start(&folder, &[&preset]);
    ui.click("Problems");
    ui.shows("not shown: skin.tga");

    folder.write("skin.tga", "no picture");
    mentions(&read_model(&path).unwrap().warnings[0], &["not shown: skin.tga"]);
}

fn pivot_in_editor(model: &Model, node: &str, metres_per_unit: f64) -> Vec3 {
    let mut section = Hierarchy::default();
    section.metres_per_unit = metres_per_unit;
    edits::add_nodes(&mut section, model, &[model.skeleton.find(node).unwrap()]);
    section.parts[0].pivot.to_vec3()
}

#[test]
fn a_part_turns_about_its_rotation_pivot_and_its_node_keeps_its_origin() {
    let mut file = Fbx::default();
    let base = file.node(
        "base",
        ROOT,
        &[vector("Lcl Translation", [0.0, 0.0, 300.0]), vector("Lcl Rotation", [0.0, 0.0, 90.0])].concat(),
    );
    let properties = [
        vector("Lcl Translation", [100.0, 0.0, 0.0]),
        vector("Lcl Rotation", [0.0, 40.0, 0.0]),
        vector("Lcl Scaling", [2.0, 3.0, 4.0]),
        vector("RotationPivot", [0.0, 50.0, 0.0]),
        vector("RotationOffset", [10.0, 0.0, 0.0]),
        vector("ScalingPivot", [0.0, 20.0, 0.0]),
        vector("ScalingOffset", [0.0, 5.0, 0.0]),
    ];
    let door = file.node("door", base, &properties.concat());
    file.triangle(door);
    let model = file.read(&Folder::new());
    // In its parent, the pivot is at translation + rotation offset + rotation pivot. The parent takes X to Y.
    assert!(pivot_in_editor(&model, "door", 1.0).distance(Vec3::new(-0.5, 1.1, 3.0)) < 1e-4);
    // The origin is scaled to 20 − 3 × 20 + 5 = −35, on the axis of the turn.
    let origin = posed(&model.skeleton, None, 0.0)[model.skeleton.find("door").unwrap()].translation;
    assert!(Vec3::from(origin).distance(Vec3::new(0.35, 1.1, 3.0)) < 1e-4);
}

#[test]
fn the_copies_of_a_mesh_are_held_and_written_once() {
    let mut file = Fbx::default();
    let [first, second] = ["first", "second"].map(|name| file.node(name, ROOT, ""));
    let mesh = file.triangle(first);
    file.connect(mesh, second);
    let model = file.read(&Folder::new());
    assert!(Arc::ptr_eq(&model.parts[0].mesh, &model.parts[1].mesh));
    let copy = gltf::Gltf::from_slice(&glb::write(&model)).unwrap();
    assert_eq!((copy.meshes().count(), copy.nodes().filter_map(|node| node.mesh()).count()), (1, 2));
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn blenders_hair_and_tga_and_mayas_pivot_are_read() {
    let hair = read_model(&shared("faults/models/hair_alpha.fbx")).unwrap();
    let cut: Vec<Written> = (0..hair.materials.len())
        .map(|index| Written::of(&hair, index))
        .filter(|own| own.mode == AlphaMode::Mask)
        .collect();
    assert_eq!(cut.len(), 1);
    for alpha in [0, 255] {
        assert!(cut[0].pixels().pixels().any(|pixel| pixel[3] == alpha));
    }

    let skin = read_model(&shared("faults/models/tga_skin.fbx")).unwrap();
    let pixels = Written::of(&skin, 0).pixels();
    assert!(pixels.pixels().any(|pixel| pixel[0] > 200 && pixel[2] < 100));
    assert!(pixels.pixels().any(|pixel| pixel[2] > 150 && pixel[0] < 100));

    let cube = read_model(&shared("corpus/fbx/maya_anim_pivot_rotate_7700_ascii.fbx")).unwrap();
    near(pivot_in_editor(&cube, "pCube1", 100.0).distance(Vec3::new(0.0, 0.5, 0.0)), 0.0, 1e-5);
    assert_eq!(Vec3::from(posed(&cube.skeleton, None, 0.0)[0].translation), Vec3::ZERO);
}
