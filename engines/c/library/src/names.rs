//! The lists of names that go with a handle's indices.

use crate::{
    pointers::item_at,
    status::{AnimtuneStatus, Failure, Outcome, c_text},
};
use std::{
    ffi::{CString, c_char},
    sync::Arc,
};

/// A controller's input channels.
pub const ANIMTUNE_INPUTS: u32 = 0;
/// A controller's output channels.
pub const ANIMTUNE_OUTPUTS: u32 = 1;
/// An animator's actions.
pub const ANIMTUNE_ACTIONS: u32 = 2;
/// The events of all of an animator's actions, one action after another.
pub const ANIMTUNE_EVENTS: u32 = 3;
/// An animator's other sets of gaits.
pub const ANIMTUNE_GAIT_SETS: u32 = 4;
/// The blendspace's axes that the game sets for an animator.
pub const ANIMTUNE_AXES: u32 = 5;
/// The joints that an animator stands on.
pub const ANIMTUNE_FEET: u32 = 6;

#[derive(Clone, Default)]
pub struct Names(Vec<List>);

#[derive(Clone)]
pub struct List {
    code: u32,
    /// What messages call one of them.
    kind: &'static str,
    names: Arc<[CString]>,
}

impl Names {
    pub fn add(&mut self, code: u32, kind: &'static str, names: impl IntoIterator<Item = impl AsRef<str>>) {
        self.0.push(List { code, kind, names: names.into_iter().map(|name| c_text(name.as_ref())).collect() });
    }

    pub fn list(&self, code: u32) -> Outcome<&List> {
        let lost = || Failure::new(AnimtuneStatus::NotFound, format!("this kind of handle has no list {code}"));
        self.0.iter().find(|list| list.code == code).ok_or_else(lost)
    }
}

impl List {
    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, index: usize) -> Outcome<*const c_char> {
        Ok(item_at(&self.names, index, self.kind)?.as_ptr())
    }

    pub fn find(&self, name: &str) -> Outcome<usize> {
        let message = || format!("there is no {} {name:?}; there are {:?}", self.kind, self.names);
        let found = self.names.iter().position(|own| own.as_bytes() == name.as_bytes());
        found.ok_or_else(|| Failure::new(AnimtuneStatus::NotFound, message()))
    }
}
