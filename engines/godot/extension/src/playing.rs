//! What every node does with its preset: finds it, compiles it, follows it, and says what is wrong.

use crate::{
    export_files::{Export, ExportFiles},
    problem::Problem,
};
use animtune::runtime::Controller;
use godot::{
    classes::{Engine, FileAccess, ResourceUid},
    prelude::*,
};
use std::{cell::RefCell, rc::Rc, sync::LazyLock};

pub fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| Engine::singleton().is_editor_hint());
    *IS_EDITOR
}

/// A controller with these settings, in the state of the one so far.
pub fn retuned<C: Controller>(so_far: Option<&C>, settings: &C::Settings) -> Result<C, Problem> {
    let Some(mut controller) = so_far.cloned() else { return Ok(C::new(settings)?) };
    controller.retune(settings)?;
    Ok(controller)
}

/// A node's player, made from the last good version of its preset.
pub struct Playing<Player> {
    pub player: Option<Player>,
    /// The node's Preset, as it was when the files were opened.
    chosen: Option<GString>,
    files: Option<Rc<RefCell<ExportFiles>>>,
    revision: Option<u32>,
    problem: Option<Problem>,
}

impl<Player> Default for Playing<Player> {
    fn default() -> Self {
        Self { player: None, chosen: None, files: None, revision: None, problem: None }
    }
}

/// A relative path starts from the scene that the node was saved in, so that an export's folder can be anywhere.
fn full_path(chosen: &GString, node: &Gd<Node>) -> String {
    let uids = ResourceUid::singleton();
    if chosen.begins_with("uid://") {
        let id = uids.text_to_id(chosen);
        return if uids.has_id(id) { uids.get_id_path(id).to_string() } else { chosen.to_string() };
    }
    if chosen.is_absolute_path() {
        return chosen.to_string();
    }
    let beside = |own: Gd<Node>| {
        let scene = Some(own.get_scene_file_path()).filter(|scene| !scene.is_empty())?;
        Some(scene.get_base_dir().path_join(chosen).simplify_path())
    };
    let in_own_scene = [Some(node.clone()), node.get_owner()].into_iter().flatten().find_map(beside);
    // A node that a script has made or copied has no owner, and takes the nearest scene above it that has the file.
    let above = std::iter::successors(node.get_parent(), |own| own.get_parent());
    let found = in_own_scene.or_else(|| above.filter_map(beside).find(|path| FileAccess::file_exists(path)));
    found.map_or_else(|| format!("res://{chosen}"), |path| path.to_string())
}

impl<Player> Playing<Player> {
    /// Whether [`follow`](Self::follow) has nothing to do. It is quicker, for a node that comes in crowds.
    pub fn is_current(&self, chosen: &GString) -> bool {
        let is_newest = |files: &Rc<RefCell<ExportFiles>>| Some(files.borrow_mut().read_if_changed()) == self.revision;
        self.chosen.as_ref() == Some(chosen) && self.files.as_ref().is_none_or(is_newest)
    }

    /// Call it each frame. `compile` is called for each new version, with the player so far, whose state it should keep.
    /// If that fails, the player so far goes on. Gives whether there was a new version.
    pub fn follow(
        &mut self,
        chosen: &GString,
        node: &Gd<Node>,
        compile: impl FnOnce(&Export, Option<&Player>) -> Result<Player, Problem>,
    ) -> bool {
        if self.chosen.as_ref() != Some(chosen) {
            self.open(chosen, node);
        }
        let Some(files) = &self.files else { return false };
        let mut files = files.borrow_mut();
        let newest = files.read_if_changed();
        if self.revision.replace(newest) == Some(newest) {
            return false;
        }
        self.problem = None;
        match files.newest.clone().and_then(|export| compile(&export, self.player.as_ref())) {
            Ok(player) => self.player = Some(player),
            Err(problem) => {
                // The editor shows it beside the node.
                if !is_editor() {
                    files.print_once(&problem);
                }
                self.problem = Some(problem);
            }
        }
        node.clone().call_deferred("update_configuration_warnings", &[]);
        true
    }

    fn open(&mut self, chosen: &GString, node: &Gd<Node>) {
        *self = Self { chosen: Some(chosen.clone()), ..Self::default() };
        if !chosen.is_empty() {
            self.files = Some(ExportFiles::open(&full_path(chosen, node)));
            return;
        }
        self.problem = Some(Problem::NoPreset);
        if !is_editor() {
            godot_error!("animtune: {}: {}", node.get_name(), Problem::NoPreset);
        }
        node.clone().call_deferred("update_configuration_warnings", &[]);
    }

    /// Has it compiled anew at the next frame, for a node whose surroundings have changed.
    pub fn start_again(&mut self) {
        self.player = None;
        self.revision = None;
    }

    pub fn warnings(&self) -> PackedStringArray {
        self.problem.iter().map(|problem| GString::from(&problem.to_string())).collect()
    }
}
