//! The triangles that water acts on.

use std::sync::Arc;

use glam::Vec3;

use crate::collision::{Shape, Sketch};

/// A shape of more pieces than this floats by its bounding box, scaled to its volume.
const MOST_PIECES: u32 = 4096;
/// Under a budget, a shape's smallest parts are drawn roughly until it has this many triangles, which a budget of
/// 100,000 pays for. One that is left with more than the second figure could not be saved up for, and floats by its box.
const WANTED_FACETS: usize = 6144;
const MOST_FACETS: usize = 24_576;

#[derive(Clone, Debug)]
pub(super) struct Surface {
    of: Shape,
    is_budgeted: bool,
    /// That shape or its box, and the share of this that is solid.
    outline: Shape,
    pub fill: f32,
    sketch: Sketch,
    /// In the body's frame. They can take a megabyte, so they are kept only from one tick in the water to the next.
    facets: Option<Arc<Vec<[Vec3; 3]>>>,
    was_used: bool,
}

impl Surface {
    pub fn of(shape: &Shape, is_budgeted: bool) -> Self {
        let [wanted, most] = if is_budgeted { [WANTED_FACETS, MOST_FACETS] } else { [usize::MAX; 2] };
        let sketch = (shape.piece_count() <= MOST_PIECES).then(|| Sketch::of(shape, wanted));
        let (outline, fill, sketch) = match sketch.filter(|sketch| sketch.facet_count <= most) {
            Some(sketch) => (shape.clone(), 1.0, sketch),
            None => {
                let block = Shape::aligned_box(shape.local_aabb()).unwrap_or_else(|_| shape.clone());
                let (fill, sketch) = ((shape.volume() / block.volume()).max(0.0), Sketch::of(&block, wanted));
                (block, fill, sketch)
            }
        };
        Self { of: shape.clone(), is_budgeted, outline, fill, sketch, facets: None, was_used: false }
    }

    pub fn is_of(&self, shape: &Shape, is_budgeted: bool) -> bool {
        self.of.ptr_eq(shape) && self.is_budgeted == is_budgeted
    }

    pub fn facet_count(&self) -> u32 {
        self.sketch.facet_count as u32
    }

    pub fn facets(&mut self) -> &[[Vec3; 3]] {
        self.was_used = true;
        self.facets.get_or_insert_with(|| {
            let mut facets = Vec::with_capacity(self.sketch.facet_count);
            self.sketch.visit_facets(&self.outline, &mut |corners| facets.push(corners));
            Arc::new(facets)
        })
    }

    pub fn end_tick(&mut self) {
        self.facets.take_if(|_| !std::mem::take(&mut self.was_used));
    }
}
