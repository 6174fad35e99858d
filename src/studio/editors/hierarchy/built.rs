//! What the hierarchy editor derives from a section and its model, and keeps until one of them changes.

use crate::{
    analysis::{extent::Extent, posed},
    assets::Asset,
    import::model::Model,
    preset::Hierarchy,
    runtime::{
        Controller, HierarchyController, HierarchyRig,
        pose::{Joint, Skeleton, Transform},
    },
    sections::hierarchy::{edits, model::assemble},
};
use glam::Vec3;
use std::sync::Arc;

pub(super) struct Built {
    pub section: Hierarchy,
    pub model: Option<Arc<Asset>>,
    /// The model and the shapes, each with the rig that moves it. The shapes come last.
    pub figures: Vec<(Arc<Asset>, HierarchyRig)>,
    /// The parts as a tree, which is flat while the links have a cycle.
    pub tree: Skeleton,
    /// The machine as the sliders pose it, unless the section has an error.
    pub posed: Option<HierarchyController>,
    /// The least and the greatest corner of it all, at rest.
    pub bounds: [Vec3; 2],
    /// Whether nothing solid moves, so that the links are all that shows of the machine.
    pub is_bare: bool,
    /// The selected part, with its box in its own frame.
    pub selected: (Option<usize>, Option<[Vec3; 2]>),
}

impl Built {
    fn new(section: &Hierarchy, model: Option<Arc<Asset>>) -> Self {
        let (shapes, shapes_rig) = assemble(section, &Model::empty());
        let bound = |model: &Arc<Asset>| (model.clone(), HierarchyRig::bind(section, &model.model.skeleton, "").0);
        let figures: Vec<_> = model.iter().map(bound).chain([(Arc::new(Asset::new(shapes)), shapes_rig)]).collect();
        let solid = figures.iter().map(|figure| &figure.0).filter(|figure| !figure.model.parts.is_empty());
        // A character's own extent covers its clips, which a machine does not play.
        let extents = solid.map(|figure| Extent::of(&figure.model, [posed(&figure.model.skeleton, None, 0.0)]));
        let corners = extents.flat_map(|extent| [extent.min, extent.max]);
        let places = corners.map(|corner| corner * section.metres_per_unit as f32);
        let places = places.chain(section.parts.iter().map(|part| part.pivot.to_vec3()));
        let [min, max] =
            places.map(|place| [place; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let tree = |parents: Vec<Option<usize>>| {
            let joints = section.parts.iter().zip(parents);
            Skeleton::new(joints.map(|(part, parent)| Joint::new(&part.name, parent, Transform::IDENTITY)).collect())
        };
        let mut moving = (0..section.parts.len()).filter(|&part| section.parts[part].moving_axes().next().is_some());
        Self {
            is_bare: moving.all(|part| edits::bounds(section, model.as_ref().map(|own| &own.model), part).is_none()),
            section: section.clone(),
            model,
            figures,
            tree: tree(section.parents())
                .or_else(|_| tree(vec![None; section.parts.len()]))
                .unwrap_or(Skeleton::empty()),
            posed: HierarchyController::new(section).ok(),
            bounds: if (max - min).max_element() > 1e-4 {
                [min, max]
            } else {
                [min - Vec3::new(0.5, 0.0, 0.5), max + 0.5]
            },
            selected: (None, None),
        }
    }

    pub fn follow<'a>(
        slot: &'a mut Option<Self>,
        section: &Hierarchy,
        model: Option<Arc<Asset>>,
        selected: Option<usize>,
    ) -> &'a mut Self {
        slot.take_if(|built| {
            built.section != *section || built.model.as_ref().map(Arc::as_ptr) != model.as_ref().map(Arc::as_ptr)
        });
        let built = slot.get_or_insert_with(|| Self::new(section, model));
        if built.selected.0 != selected {
            built.selected = (selected, selected.and_then(|part| edits::bounds(section, built.source(), part)));
        }
        built
    }

    pub fn source(&self) -> Option<&Model> {
        self.model.as_ref().map(|character| &character.model)
    }

    /// The machine's longest side, in metres.
    pub fn size(&self) -> f32 {
        (self.bounds[1] - self.bounds[0]).max_element()
    }
}
