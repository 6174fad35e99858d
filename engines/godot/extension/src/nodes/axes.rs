//! A blendspace's inputs, as a node's properties `axes/NAME`.

use animtune::{
    preset::{Axis, Blendspace},
    runtime::BlendspaceInput,
};
use godot::{
    prelude::*,
    register::info::{PropertyHint, PropertyHintInfo, PropertyInfo},
};
use std::collections::HashMap;

const PREFIX: &str = "axes/";

/// A scene sets these before the preset is read, so they are kept by name.
#[derive(Default)]
pub struct AxisValues(HashMap<String, f32>);

/// The axes that a game sets, in the order of the input's values.
pub fn input_axes(settings: &Blendspace) -> Vec<Axis> {
    settings.axes.iter().filter(|axis| axis.rate_of.is_empty()).cloned().collect()
}

impl AxisValues {
    pub fn properties(axes: &[Axis]) -> Vec<PropertyInfo> {
        let property = |axis: &Axis| {
            let hint_string = GString::from(&format!("{},{},0.001", axis.min, axis.max));
            PropertyInfo::new_export::<f32>(&format!("{PREFIX}{}", axis.name))
                .with_hint_info(PropertyHintInfo { hint: PropertyHint::RANGE, hint_string })
        };
        axes.iter().map(property).collect()
    }

    /// None for a property that is no axis.
    pub fn get(&self, property: &StringName) -> Option<Variant> {
        Some(self.value(property.to_string().strip_prefix(PREFIX)?).to_variant())
    }

    /// Whether it was an axis.
    pub fn set(&mut self, property: &StringName, value: &Variant) -> bool {
        let property = property.to_string();
        let (Some(name), Ok(value)) = (property.strip_prefix(PREFIX), value.try_to_relaxed()) else { return false };
        self.0.insert(name.to_owned(), value);
        true
    }

    fn value(&self, name: &str) -> f32 {
        self.0.get(name).copied().filter(|value| value.is_finite()).unwrap_or_default()
    }

    pub fn input(&self, axes: &[Axis]) -> BlendspaceInput {
        let mut input = BlendspaceInput::default();
        for (value, axis) in input.values.iter_mut().zip(axes) {
            *value = self.value(&axis.name);
        }
        input
    }
}
