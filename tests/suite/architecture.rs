//! The order of the layers, and that no files import each other in a circle.

use crate::support::in_repository;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};
use syn::{UseTree, Visibility, visit::Visit};

/// Each may use only those before it.
const LAYERS: [&str; 13] = [
    "math", "preset", "runtime", "import", "analysis", "clips", "assets", "playback", "sections", "document", "export",
    "cli", "studio",
];

/// A module or an item, from the crate's root.
type ItemPath = Vec<String>;

/// What one file names.
#[derive(Default)]
struct Source {
    text: String,
    uses: Vec<ItemPath>,
    /// What it hands on with `pub use`, which is no use of its own.
    exports: Vec<ItemPath>,
}

fn flatten(tree: &UseTree, mut path: ItemPath, out: &mut Vec<ItemPath>) {
    match tree {
        UseTree::Path(part) => {
            path.push(part.ident.to_string());
            flatten(&part.tree, path, out);
        }
        UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
            path.extend((ident != "self").then(|| ident.to_string()));
            out.push(path);
        }
        UseTree::Glob(_) => out.push(path),
        UseTree::Group(group) => group.items.iter().for_each(|item| flatten(item, path.clone(), out)),
    }
}

impl Visit<'_> for Source {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let list = if matches!(item.vis, Visibility::Inherited) { &mut self.uses } else { &mut self.exports };
        flatten(&item.tree, Vec::new(), list);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.uses.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    /// Unit tests are their own business.
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            syn::visit::visit_item_mod(self, item);
        }
    }
}

fn read_folder(folder: &Path, module: &[String], sources: &mut BTreeMap<ItemPath, Source>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read_folder(&path, &own, sources);
        } else if path.extension().is_some_and(|end| end == "rs") && !module.is_empty() {
            let text = std::fs::read_to_string(&path).unwrap();
            let mut source = Source::default();
            source.visit_file(&syn::parse_file(&text).unwrap());
            sources.insert(own, Source { text, ..source });
        }
    }
}

fn sources() -> BTreeMap<ItemPath, Source> {
    let mut sources = BTreeMap::new();
    read_folder(&in_repository("src"), &[], &mut sources);
    sources
}

/// The file that defines what `path` names, as it is written in `module`.
fn file_of(sources: &BTreeMap<ItemPath, Source>, module: &[String], path: &[String]) -> ItemPath {
    let mut whole = module.to_vec();
    for part in path {
        match part.as_str() {
            "crate" => whole.clear(),
            "super" => drop(whole.pop()),
            "self" => {}
            _ => whole.push(part.clone()),
        }
    }
    let length = (0..=whole.len()).rfind(|&length| sources.contains_key(&whole[..length])).unwrap_or(0);
    let (file, rest) = whole.split_at(length);
    let handed_on = sources
        .get(file)
        .and_then(|source| source.exports.iter().find(|export| export.len() > 1 && export.last() == rest.first()));
    handed_on.map_or_else(|| file.to_vec(), |export| file_of(sources, file, export))
}

/// Each file with a file that it uses.
fn imports() -> BTreeSet<(ItemPath, ItemPath)> {
    let sources = sources();
    let mut imports = BTreeSet::new();
    for (module, source) in &sources {
        imports.extend(source.uses.iter().map(|path| (module.clone(), file_of(&sources, module, path))));
    }
    imports.retain(|(user, used)| user != used && !used.is_empty());
    assert!(
        imports
            .contains(&(["cli", "export"].map(String::from).to_vec(), ["export", "plan"].map(String::from).to_vec()))
    );
    imports
}

#[test]
fn a_layer_uses_only_those_above_it() {
    let rank = |file: &ItemPath| LAYERS.iter().position(|layer| *layer == file[0]).expect("a folder that is no layer");
    let upward: Vec<_> = imports().into_iter().filter(|(user, used)| rank(used) > rank(user)).collect();
    assert_eq!(upward, []);
}

/// A folder's `mod.rs` and its own files are one module, so only files and folders that stand side by side are compared.
#[test]
fn no_neighbours_import_each_other_in_a_circle() {
    let mut edges = BTreeSet::new();
    for (user, used) in imports() {
        let shared = user.iter().zip(&used).take_while(|(a, b)| a == b).count();
        if shared < user.len().min(used.len()) {
            edges.insert((user[..=shared].join("/"), used[..=shared].join("/")));
        }
    }
    // What is in no circle falls away from either end.
    loop {
        let before = edges.clone();
        edges.retain(|(user, used)| {
            before.iter().any(|edge| edge.0 == *used) && before.iter().any(|edge| edge.1 == *user)
        });
        if edges.len() == before.len() {
            break;
        }
    }
    assert_eq!(edges, BTreeSet::new());
}

#[test]
fn the_runtime_has_no_code_for_the_window() {
    for (module, source) in sources().iter().filter(|(module, _)| module[0] == "runtime") {
        assert!(!source.text.contains("feature = \"studio\""), "{module:?}");
    }
}
