//! The triangles and samples of the forms that have them.

use glam::DVec3;

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn sheet(half: f64, cells: u32) -> Self {
        let mut mesh = Self::default();
        mesh.add_face(DVec3::ZERO, DVec3::X * half, DVec3::Y * half, cells);
        mesh
    }

    pub fn cuboid(half: DVec3, cells: u32, hollow: bool) -> Self {
        let mut mesh = Self::default();
        for axis in 0..3 {
            let [normal, across, along] = [0, 1, 2].map(|offset| DVec3::AXES[(axis + offset) % 3] * half);
            let front = if hollow { -normal } else { normal };
            mesh.add_face(front, across, along, cells);
            mesh.add_face(-front, along, across, cells);
        }
        mesh
    }

    /// It faces along `across × along`.
    fn add_face(&mut self, center: DVec3, across: DVec3, along: DVec3, cells: u32) {
        let (first, side) = (self.vertices.len() as u32, cells + 1);
        let share = |index: u32| (f64::from(2 * index) - f64::from(cells)) / f64::from(cells);
        let vertex = |index| center + across * share(index % side) + along * share(index / side);
        self.vertices.extend((0..side * side).map(|index| vertex(index).as_vec3().to_array()));
        for corner in (0..cells * cells).map(|cell| first + cell / cells * side + cell % cells) {
            self.triangles.push([corner, corner + 1, corner + side + 1]);
            self.triangles.push([corner, corner + side + 1, corner + side]);
        }
    }
}

/// The height of one sample of a height field.
pub fn ground_height(column: usize, row: usize, depth: f64) -> f32 {
    (-depth * fastrand::Rng::with_seed((row as u64) << 32 | column as u64).f64()) as f32
}
