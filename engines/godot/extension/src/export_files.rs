//! An export's files, read once for all the nodes that play them, and read again when they change.

use crate::problem::Problem;
use animtune::{
    preset::{Character, Preset, Section, SectionSettings},
    runtime::{Body, scene::Follower},
};
use godot::{
    classes::{FileAccess, ProjectSettings},
    prelude::*,
};
use std::{
    cell::{OnceCell, RefCell},
    collections::{HashMap, HashSet},
    rc::{Rc, Weak},
    time::{Duration, Instant, SystemTime},
};

/// The files are looked at this often. They are read once they have held still for as long, so that an export is whole.
const LOOKS_EVERY: Duration = Duration::from_millis(200);

/// The sections that pose a skeleton, each with the extension of its body's file.
pub const BODIES: [(Section, &str); 3] =
    [(Section::Character, "body"), (Section::Aim, "aim.body"), (Section::Blendspace, "blendspace.body")];

/// One version of an export.
pub struct Export {
    pub preset: Preset,
    path: String,
    bodies: [OnceCell<Result<Body, Problem>>; BODIES.len()],
    follower: OnceCell<Result<Follower, Problem>>,
}

pub fn body_path(preset_path: &str, extension: &str) -> String {
    format!("{}.{extension}", GString::from(preset_path).get_basename())
}

fn read_bytes(path: &str) -> Result<PackedByteArray, Problem> {
    if FileAccess::file_exists(path) {
        Ok(FileAccess::get_file_as_bytes(path))
    } else {
        Err(Problem::Missing(path.into()))
    }
}

impl Export {
    pub fn read(path: &str) -> Result<Self, Problem> {
        let bytes = read_bytes(path)?;
        let (text, ..) = encoding_rs::UTF_8.decode(bytes.as_slice());
        let preset = Preset::from_json(&text)?;
        Ok(Self { preset, path: path.to_owned(), bodies: Default::default(), follower: OnceCell::new() })
    }

    /// The body of one of the sections in [`BODIES`].
    pub fn body(&self, section: Section) -> Result<Body, Problem> {
        let slot = BODIES.iter().position(|(own, _)| *own == section).unwrap_or_default();
        let read = || {
            let path = body_path(&self.path, BODIES[slot].1);
            Body::from_bytes(read_bytes(&path)?.as_slice()).map_err(|cause| Problem::Body { path, cause })
        };
        self.bodies[slot].get_or_init(read).clone()
    }

    /// A new character. A crowd's are clones of one.
    pub fn follower(&self) -> Result<Follower, Problem> {
        let compile = || {
            Character::of(&self.preset.as_a_character())?;
            Ok(Follower::new(&self.preset, &self.body(Section::Character)?)?)
        };
        self.follower.get_or_init(compile).clone()
    }
}

/// When each of an export's files was written. A file that is missing, or is in a pack, has no time.
type Stamps = Vec<Option<SystemTime>>;

fn stamps(path: &str) -> Stamps {
    let on_disk = ProjectSettings::singleton().globalize_path(path).to_string();
    let mut files = BODIES.map(|(_, extension)| body_path(&on_disk, extension)).to_vec();
    files.push(on_disk);
    files.iter().map(|file| std::fs::metadata(file).and_then(|own| own.modified()).ok()).collect()
}

pub struct ExportFiles {
    path: String,
    pub newest: Result<Rc<Export>, Problem>,
    /// Counts the times that they have been read.
    revision: u32,
    read_stamps: Stamps,
    seen_stamps: Stamps,
    seen_at: Instant,
    /// The errors that have been printed for this revision, so that a crowd prints one.
    printed: HashSet<String>,
}

thread_local! {
    static OPEN: RefCell<HashMap<String, Weak<RefCell<ExportFiles>>>> = RefCell::default();
}

impl ExportFiles {
    pub fn open(path: &str) -> Rc<RefCell<Self>> {
        if let Some(open) = OPEN.with_borrow(|open| open.get(path)?.upgrade()) {
            return open;
        }
        let stamps = stamps(path);
        let files = Rc::new(RefCell::new(Self {
            path: path.to_owned(),
            newest: Export::read(path).map(Rc::new),
            revision: 0,
            read_stamps: stamps.clone(),
            seen_stamps: stamps,
            seen_at: Instant::now(),
            printed: HashSet::new(),
        }));
        OPEN.with_borrow_mut(|open| open.insert(path.to_owned(), Rc::downgrade(&files)));
        files
    }

    /// Gives the revision.
    pub fn read_if_changed(&mut self) -> u32 {
        if self.seen_at.elapsed() < LOOKS_EVERY {
            return self.revision;
        }
        self.seen_at = Instant::now();
        let before = std::mem::replace(&mut self.seen_stamps, stamps(&self.path));
        if self.seen_stamps == before && before != self.read_stamps {
            self.read_stamps = before;
            self.newest = Export::read(&self.path).map(Rc::new);
            self.revision += 1;
            self.printed.clear();
        }
        self.revision
    }

    pub fn print_once(&mut self, problem: &Problem) {
        let message = match problem {
            Problem::Missing(_) | Problem::Body { .. } => format!("animtune: {problem}"),
            _ => format!("animtune: {}: {problem}", self.path),
        };
        if self.printed.insert(message.clone()) {
            godot_error!("{message}");
        }
    }
}
