//! Reads accessors, trusting none of their offsets and counts.

use super::{
    container::Container,
    error::{GltfError, Place},
};
use crate::import::limits;
use gltf::json::{Accessor, Index, accessor::ComponentType, validation::Checked};

/// The accessors that have no buffer behind them may claim no more numbers than this, together.
const MOST_IMPLIED_NUMBERS: usize = 1 << 24;

/// An accessor's elements, each `width` numbers, with normalised integers scaled to [−1, 1].
pub(super) struct Numbers {
    /// Wide enough for a `u32` index.
    values: Vec<f64>,
    pub width: usize,
}

impl Numbers {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// Each element as `N` numbers, cut or filled with `fill`.
    pub fn elements<const N: usize>(&self, fill: f32) -> impl Iterator<Item = [f32; N]> {
        self.values
            .chunks_exact(self.width)
            .map(move |element| std::array::from_fn(|i| element.get(i).map_or(fill, |&v| v as f32)))
    }

    pub fn integers(&self) -> Vec<u32> {
        self.values.iter().map(|&value| value as u32).collect()
    }
}

impl Container {
    /// The accessor's numbers, which must come `widths` to an element.
    pub(super) fn numbers(&self, index: Index<Accessor>, widths: &[usize]) -> Result<Numbers, GltfError> {
        self.read(index.value(), widths).map_err(|cause| cause.within(Place::Accessor(index.value())))
    }

    fn read(&self, index: usize, widths: &[usize]) -> Result<Numbers, GltfError> {
        let accessor = self.root.accessors.get(index).ok_or(GltfError::DoesNotExist)?;
        let (Checked::Valid(kind), Checked::Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(GltfError::UnknownType);
        };
        let (width, count) = (shape.multiplicity(), accessor.count.0 as usize);
        if !widths.contains(&width) {
            return Err(GltfError::WrongWidth { width, needed: widths[0] });
        }
        let layout = Layout { kind: kind.0, width, normalised: accessor.normalized };
        let (mut spent, kind) = (self.spent.get(), usize::from(accessor.buffer_view.is_none()));
        spent[kind] = spent[kind].saturating_add(count.saturating_mul(width));
        let earlier = self.spent.replace(spent);
        limits::NUMBERS.check(earlier[0])?;
        let mut values = match accessor.buffer_view {
            Some(view) => {
                layout.read(self.view(view.value())?, accessor.byte_offset.map_or(0, |offset| offset.0), count)?
            }
            None if spent[1] <= MOST_IMPLIED_NUMBERS => vec![0.0; count * width],
            None => return Err(GltfError::ElementsWithoutData { count }),
        };
        if let Some(sparse) = &accessor.sparse {
            let Checked::Valid(kind) = sparse.indices.component_type else {
                return Err(GltfError::UnknownIndexType);
            };
            let count = sparse.count.0 as usize;
            let places = Layout { kind: kind.0, width: 1, normalised: false };
            let places =
                places.read(self.view(sparse.indices.buffer_view.value())?, sparse.indices.byte_offset.0, count)?;
            let changes =
                layout.read(self.view(sparse.values.buffer_view.value())?, sparse.values.byte_offset.0, count)?;
            for (&place, change) in places.iter().zip(changes.chunks_exact(width)) {
                let element = values.chunks_exact_mut(width).nth(place as usize).ok_or(GltfError::SparseIndex)?;
                element.copy_from_slice(change);
            }
        }
        if values.iter().all(|value| value.is_finite()) {
            Ok(Numbers { values, width })
        } else {
            Err(GltfError::NotFinite)
        }
    }
}

struct Layout {
    kind: ComponentType,
    width: usize,
    normalised: bool,
}

impl Layout {
    fn read(&self, (bytes, stride): (&[u8], Option<usize>), offset: u64, count: usize) -> Result<Vec<f64>, GltfError> {
        let size = self.kind.size() * self.width;
        let stride = stride.unwrap_or(size).max(size);
        let needed = count.checked_sub(1).map_or(Some(0), |steps| steps.checked_mul(stride)?.checked_add(size));
        let bytes = needed.and_then(|needed| bytes.get(offset as usize..)?.get(..needed));
        let bytes = bytes.ok_or(GltfError::ElementsOverrun { count })?;
        Ok(bytes
            .chunks(stride)
            .flat_map(|element| element[..size].chunks_exact(self.kind.size()))
            .map(|b| self.number(b))
            .collect())
    }

    fn number(&self, b: &[u8]) -> f64 {
        let (value, full): (f64, f64) = match self.kind {
            ComponentType::I8 => ((b[0] as i8).into(), 127.0),
            ComponentType::U8 => (b[0].into(), 255.0),
            ComponentType::I16 => (i16::from_le_bytes([b[0], b[1]]).into(), 32767.0),
            ComponentType::U16 => (u16::from_le_bytes([b[0], b[1]]).into(), 65535.0),
            ComponentType::U32 => return u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            ComponentType::F32 => return f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        };
        if self.normalised { (value / full).max(-1.0) } else { value }
    }
}
