//! Plays the presets that the animtune editor exports, exactly as its preview does.
//!
//! With `default-features = false` this is what a game links: [`preset`] reads the file, a [`runtime::Controller`]
//! plays one of its sections, and [`runtime::pose`] turns the resulting numbers into joint matrices. Those modules and
//! [`math`] are the library's stable API. The other modules are the program's insides, and change without notice.

#![forbid(unsafe_code)]

#[warn(missing_docs)]
pub mod math;
#[warn(missing_docs)]
pub mod preset;
#[warn(missing_docs)]
pub mod runtime;

/// The maths crate whose types the API uses.
pub use glam;

#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod analysis;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod assets;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod clips;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod document;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod export;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod import;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod playback;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod sections;
#[cfg(feature = "studio")]
#[doc(hidden)]
pub mod studio;
