//! The manual, which is built into the program, as pages for a browser.

use crate::{document::file, import::FileError, preset::Section};
use include_dir::{Dir, include_dir};
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd};
use std::path::{Path, PathBuf};

static DOCS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs");
const README: &str = include_str!("../../README.md");

pub const FRONT_PAGE: &str = "README";

const STYLE: &str = ":root { color-scheme: light dark; font: 16px/1.55 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
img { max-width: 100% }
pre { overflow-x: auto; padding: 0.8rem }
pre, :not(pre) > code { background: #8882; border-radius: 4px }
table { border-collapse: collapse }
td, th { border: 1px solid #8886; padding: 0.3rem 0.6rem; text-align: left; vertical-align: top }";

/// The page for a section's tab, or with none the Workshop's.
pub fn page_of(tab: Option<Section>) -> &'static str {
    match tab {
        Some(Section::Locomotion) => "locomotion",
        Some(Section::Aim) => "aim",
        Some(Section::Blendspace) => "blendspace",
        Some(Section::Air) => "air",
        Some(Section::Hierarchy) => "hierarchy",
        Some(Section::Easing) => "easing",
        Some(Section::Character) => "character",
        None => "workshop",
    }
}

/// Writes every page and picture into `folder`, and gives the file of one page.
pub fn write(folder: &Path, page: &str) -> Result<PathBuf, FileError> {
    let front = folder.join(FRONT_PAGE).with_extension("html");
    file::write_bytes(&front, html(README, "README.html").as_bytes())?;
    for text in DOCS.files() {
        let path = folder.join("docs").join(text.path()).with_extension("html");
        file::write_bytes(&path, html(text.contents_utf8().unwrap_or_default(), "../README.html").as_bytes())?;
    }
    for picture in DOCS.dirs().flat_map(Dir::files) {
        file::write_bytes(&folder.join("docs").join(picture.path()), picture.contents())?;
    }
    Ok(if page == FRONT_PAGE { front } else { folder.join("docs").join(page).with_extension("html") })
}

fn html(markdown: &str, front_page: &str) -> String {
    let mut events: Vec<Event<'_>> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    for index in 0..events.len() {
        let (event, later) = events[index..].split_at_mut(1);
        match &mut event[0] {
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => {
                *dest_url = dest_url.replace(".md", ".html").into();
            }
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(later)),
            _ => {}
        }
    }
    let mut page = format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<title>animtune</title>\n<style>{STYLE}</style>\n<a href=\"{front_page}#manual\">All pages</a>\n"
    );
    pulldown_cmark::html::push_html(&mut page, events.into_iter());
    page
}

/// What links call the heading whose words come next, as on GitHub.
fn anchor(events: &[Event<'_>]) -> CowStr<'static> {
    let mut words = String::new();
    for event in events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))) {
        if let Event::Text(text) | Event::Code(text) = event {
            words += &text.to_lowercase();
        }
    }
    words.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
    words.replace(' ', "-").into()
}
