//! Every test that uses the crate from outside, in one binary so that it links once.
//!
//! `corpus`, `engines` and `window` are ignored by default. They find the test files through `ANIMTUNE_SHARED`, and need
//! the programs that `.ci/run` installs.

mod aim;
mod aim_editor;
mod air;
mod air_editor;
mod allocations;
mod animator;
mod architecture;
mod attaching;
mod baking;
mod blendspace;
mod blendspace_editor;
mod character;
mod character_editor;
mod commands;
mod corpus;
mod curves;
mod document;
mod easing;
mod easing_editor;
mod engines;
mod export_dialog;
mod export_folder;
mod exports;
mod fbx;
mod fit;
mod formats;
mod gaits;
mod game_logs;
mod gltf_forms;
mod hierarchy;
mod hierarchy_editor;
mod lab;
mod layers;
mod limits;
mod locomotion;
mod log_panel;
mod logs;
mod machines;
mod measure;
mod mixer;
mod models;
mod mutation;
mod pose;
mod preset;
mod released;
mod rigs;
mod runner;
mod support;
mod surfer;
mod takes;
mod walk;
mod watcher;
mod window;
