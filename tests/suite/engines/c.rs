//! The C library, which `.ci/run` builds, from C and from C++.

use super::{everything, run};
use crate::support::{Folder, Ran, in_repository, mentions, presets::example};

const WARNINGS: [&str; 6] = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-pedantic", "-Werror"];
const SHARED: [&str; 3] = ["-L.", "-lanimtune", "-Wl,-rpath,."];

/// Runs a program in the export's folder.
fn in_export(folder: &Folder, command: &[&str]) -> Ran {
    run(folder, "env", &[&["-C", "out"], command].concat())
}

fn under_valgrind(folder: &Folder, program: &str) -> Ran {
    in_export(folder, &["valgrind", "-q", "--error-exitcode=9", "--leak-check=full", program])
}

#[test]
#[ignore = "needs the C library, a C++ compiler and valgrind"]
fn the_example_builds_as_c99_and_as_cpp_matches_every_vector_and_is_clean_under_valgrind() {
    let folder = Folder::new();
    for (name, preset) in everything().into_iter().chain([("hero", example("character"))]) {
        folder.export(name, &preset, "c");
    }
    let names = folder.path("out/vectors").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let vectors = names.filter(|name| name.to_string_lossy().ends_with(".csv")).count();
    let as_c = [&["cc", "-std=c99", "example.c", "-o", "as_c"][..], &WARNINGS, &SHARED].concat();
    let statically = ["-x", "none", "libanimtune.a", "-lm", "-lpthread", "-ldl"];
    let as_cpp =
        [&["c++", "-std=c++11", "-x", "c++", "example.c", "-o", "as_cpp"][..], &WARNINGS, &statically].concat();
    in_export(&folder, &as_c).ok();
    in_export(&folder, &as_cpp).ok();
    for ran in [under_valgrind(&folder, "./as_c").ok(), in_export(&folder, &["./as_cpp"]).ok()] {
        let lines: Vec<&str> = ran.out.lines().filter(|line| line.starts_with("ok: ")).collect();
        let worst = lines.iter().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).fold(0.0, f64::max);
        println!("figure: {} files of vectors differ by at most {worst:e}", lines.len());
        assert_eq!((lines.len(), ran.err.as_str()), (vectors, ""));
        mentions(&ran.out, &["hero.character.csv", "went 6.0 m up a slope"]);
    }

    let path = "out/vectors/hero.character.csv";
    let mut rows: Vec<String> = folder.read(path).lines().map(String::from).collect();
    let (start, last) = rows[101].rsplit_once(',').unwrap();
    rows[101] = format!("{start},{}", last.parse::<f64>().unwrap() + 0.002);
    folder.write(path, rows.join("\r\n"));
    in_export(&folder, &["./as_c"]).fails(1, &["step 100", "should be"]);
    folder.write("out/hero.body", "lost");
    in_export(&folder, &["./as_c"]).fails(1, &["hero.body"]);
}

#[test]
#[ignore = "needs the C library and valgrind"]
fn nulls_short_buffers_and_bad_numbers_are_errors_and_a_step_does_not_allocate() {
    let folder = Folder::new();
    folder.export("hero", &example("character"), "c");
    let source = in_repository("tests/engines/misuse.c");
    let build = ["cc", "-std=c99", "-I.", source.to_str().unwrap(), "-o", "misuse"];
    in_export(&folder, &[&build[..], &WARNINGS, &SHARED].concat()).ok();
    under_valgrind(&folder, "./misuse").ok();

    // Every function that the header has is tried.
    let tried = std::fs::read_to_string(source).unwrap();
    for line in folder.read("out/animtune.h").lines().filter(|line| !line.trim_start().starts_with("//")) {
        if let Some((_, name)) = line.split_once('(').and_then(|(start, _)| start.split_once("animtune_")) {
            assert!(tried.contains(&format!("animtune_{name}(")), "{name}");
        }
    }

    let allocations = |frames: &str| {
        let said = in_export(&folder, &["valgrind", "./misuse", frames]).ok().err;
        said.split("total heap usage: ").nth(1).unwrap().split(" allocs").next().unwrap().to_owned()
    };
    assert_eq!(allocations("0"), allocations("300"));
}
