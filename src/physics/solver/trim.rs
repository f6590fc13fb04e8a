//! Taking a point out of a manifold.

use super::{ContactManifold, MAX_POINTS};

impl ContactManifold {
    /// Leaves only one of its points, which takes all the load.
    pub fn keep_only(&mut self, index: usize) {
        let (load, separation) = (self.load(), self.normal_state.get()[index]);
        (self.arms_xy.0[0], self.arms_xy.0[MAX_POINTS]) = (self.arms_xy.0[index], self.arms_xy.0[MAX_POINTS + index]);
        (self.arms_z.0[0], self.arms_z.0[MAX_POINTS], self.count) = (self.arms_z.0[index], 1.0, 1);
        let state = self.normal_state.get_mut();
        state.fill(0.0);
        (state[0], state[MAX_POINTS]) = (separation, load);
    }
}
