//! Declares `Preset`, `Section` and all that is alike for every section, from one list.

/// A section's type has a `check_rules` method, and an `authoring` record with `model`, `clip_files`, `up_axis`,
/// `workshop` and `take`.
macro_rules! sections {
    ($(#[doc = $doc:literal] $field:ident: $name:ident = $spelling:literal, $exported:ident;)+) => {
        choice! {
            /// One of the systems that a preset can hold.
            pub enum Section {
                $(#[doc = $doc] $name = $spelling,)+
            }
        }

        record! {
            /// A preset file. Read one with [`Preset::from_json`], then compile a section with a
            /// [`Controller`](crate::runtime::Controller).
            #[serde(default)]
            pub struct Preset {
                /// Where a text editor finds the JSON Schema. Exports leave it out.
                #[serde(rename = "$schema", skip_serializing_if = "String::is_empty")]
                schema: String = String::new(),
                /// Always "animtune".
                format: String = FORMAT.to_owned(),
                /// The format's version.
                version: u32 = VERSION,
                /// A name for people.
                name: String = String::new(),
                /// In an export, the sections present, for readers that cannot tell that a field is absent.
                #[serde(skip_serializing_if = "Vec::is_empty")]
                sections: Vec<String> = Vec::new(),
                $(
                    #[doc = $doc]
                    #[serde(skip_serializing_if = "Option::is_none")]
                    $field: Option<$name> = None,
                )+
            }
        }

        impl Preset {
            pub(crate) fn has(&self, section: Section) -> bool {
                match section {
                    $(Section::$name => self.$field.is_some(),)+
                }
            }

            /// Lists what breaks a section's rules, or its take's.
            fn check_sections(&self, problems: &mut Vec<Problem>) {
                $(if let Some(section) = &self.$field {
                    section.check_rules(problems);
                    section.authoring.take.check(concat!($spelling, ".authoring.take"), problems);
                })+
            }

            fn export_sections(&mut self) {
                $(self.$field = self.$field.as_ref().map($name::$exported);)+
            }
        }

        #[cfg(feature = "tools")]
        impl Preset {
            /// Makes a section what it is in `other`, which may lack it.
            pub(crate) fn copy_section(&mut self, section: Section, other: &Self) {
                match section {
                    $(Section::$name => self.$field.clone_from(&other.$field),)+
                }
            }

            /// A section's take.
            #[doc(hidden)]
            pub fn take(&self, section: Section) -> Option<&Shared<Take>> {
                match section {
                    $(Section::$name => Some(&self.$field.as_ref()?.authoring.take),)+
                }
            }

            /// A section's take, for replacing.
            #[doc(hidden)]
            pub fn take_mut(&mut self, section: Section) -> Option<&mut Shared<Take>> {
                match section {
                    $(Section::$name => Some(&mut self.$field.as_mut()?.authoring.take),)+
                }
            }

            /// A section's model, which is empty where the section is absent.
            pub(crate) fn model(&self, section: Section) -> model_ref::ModelRef {
                match section {
                    $(Section::$name => self.$field.as_ref().map($name::model).unwrap_or_default(),)+
                }
            }

            /// Does nothing where the section is absent.
            pub(crate) fn set_model(&mut self, section: Section, model: &model_ref::ModelRef) {
                match (section, self) {
                    $((Section::$name, Self { $field: Some(own), .. }) => own.set_model(model),)+
                    _ => {}
                }
            }
        }

        $(
            impl SectionSettings for $name {
                fn of(preset: &Preset) -> Result<&Self, PresetError> {
                    preset.$field.as_ref().ok_or(PresetError::NoSection(Section::$name))
                }
            }

            impl $name {
                pub(crate) fn without_authoring(&self) -> Self {
                    Self { authoring: Default::default(), ..self.clone() }
                }

                /// The problems that bear on playing.
                pub(crate) fn playing_problems(&self) -> Vec<Problem> {
                    record::own_problems($spelling, &self.without_authoring(), Self::check_rules)
                }
            }

            #[cfg(feature = "tools")]
            impl $name {
                pub(crate) fn model(&self) -> model_ref::ModelRef {
                    let authoring = &self.authoring;
                    model_ref::ModelRef {
                        file: authoring.model.clone(),
                        clip_files: authoring.clip_files.clone(),
                        up_axis: authoring.up_axis,
                        workshop: authoring.workshop.clone(),
                    }
                }

                pub(crate) fn set_model(&mut self, model: &model_ref::ModelRef) {
                    self.authoring.model.clone_from(&model.file);
                    self.authoring.clip_files.clone_from(&model.clip_files);
                    self.authoring.up_axis = model.up_axis;
                    self.authoring.workshop.clone_from(&model.workshop);
                }
            }
        )+
    };
}

pub(super) use sections;
