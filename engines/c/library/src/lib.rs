//! animtune's runtime for C. The header, `../animtune.h`, is generated from these files' public items and their comments.
//!
//! A pointer to one value is taken as an `Option` of a reference, so that only buffers and text need `unsafe`.

// The header's opening comment says what every caller must keep to.
#![allow(clippy::missing_safety_doc)]

mod animator;
mod bones;
mod controller;
mod files;
mod following;
mod ground;
mod names;
mod pointers;
mod results;
mod status;
mod values;

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn the_header_is_the_one_that_the_source_gives() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
        let bindings = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate();
        let was_outdated = bindings.unwrap().write_to_file(folder.join("../animtune.h"));
        assert!(!was_outdated, "animtune.h was out of date, and has been written again");
    }
}
