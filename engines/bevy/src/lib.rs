//! Plays animtune's characters in Bevy. The game moves a character, and this poses its joints.
//!
//! ```no_run
//! use animtune_bevy::{AnimtunePlugin, Character};
//! use bevy::prelude::*;
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((
//!         WorldAssetRoot(assets.load("hero.bevy.glb#Scene0")),
//!         Character::new(assets.load("hero.json"), assets.load("hero.body")),
//!     ));
//! }
//!
//! fn walk(mut hero: Single<&mut Transform, With<Character>>, time: Res<Time>) {
//!     hero.translation.z += 1.4 * time.delta_secs();
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, AnimtunePlugin::default()))
//!     .add_systems(Startup, spawn)
//!     .add_systems(Update, walk)
//!     .run();
//! ```
//!
//! [`Character`] takes the game's wishes, and [`Playing`] has the results. For slopes and stairs, give the plugin a [`Ground`].

#![warn(missing_docs)]

mod assets;
mod binding;
mod character;
mod compiled;
mod ground;
mod joints;
mod messages;
mod playing;
mod space;
mod stepping;

/// The runtime, whose controllers play a [`PresetAsset`]'s other sections. Its vectors are not Bevy's; convert them as arrays.
pub use animtune;
pub use assets::{BodyAsset, PresetAsset};
pub use character::Character;
pub use ground::{Ground, GroundHit};
pub use messages::{ActionEvent, Footfall, Landed};
pub use playing::Playing;

use bevy::{app::AnimationSystems, ecs::system::SystemParamItem, prelude::*};

/// Loads presets and bodies, and poses each [`Character`]. Add it after Bevy's own plugins.
pub struct AnimtunePlugin {
    add_stepping: fn(&mut App),
}

/// The systems that pose characters. They run in `PostUpdate`, after Bevy's own animation and before transforms propagate.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AnimtuneSystems;

/// With no [`Ground`], the ground is level, at each character's own height.
impl Default for AnimtunePlugin {
    fn default() -> Self {
        Self::with_ground::<()>()
    }
}

impl AnimtunePlugin {
    /// Stands the feet on the game's own ground, and notices jumps and falls by it.
    pub fn with_ground<G: Ground>() -> Self
    where
        for<'w, 's> SystemParamItem<'w, 's, G>: Sync,
    {
        let add_stepping = |app: &mut App| {
            let systems =
                (compiled::follow_assets, binding::bind, stepping::step::<G>, (joints::pose, messages::write));
            app.add_systems(PostUpdate, systems.chain().in_set(AnimtuneSystems));
        };
        Self { add_stepping }
    }
}

impl Plugin for AnimtunePlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<PresetAsset>()
            .init_asset::<BodyAsset>()
            .register_asset_loader(assets::PresetLoader)
            .register_asset_loader(assets::BodyLoader)
            .init_resource::<compiled::Exports>()
            .add_message::<Footfall>()
            .add_message::<ActionEvent>()
            .add_message::<Landed>()
            .add_observer(binding::unbind)
            .configure_sets(PostUpdate, AnimtuneSystems.after(AnimationSystems).before(TransformSystems::Propagate))
            .add_systems(FixedFirst, stepping::before_tick)
            .add_systems(FixedLast, stepping::after_tick);
        (self.add_stepping)(app);
    }
}
