//! Merging a hull's triangles into flat convex faces.
//!
//! Each triangle goes to exactly one face, and a face is the outline of its triangles. So the surface stays closed,
//! however many points lie nearly in one plane or on one line.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::quickhull::Grid;

/// A face while the hull is being built.
pub(super) struct Outline {
    pub normal: DVec3,
    /// Indices into the cloud, anticlockwise from outside.
    pub corners: Vec<u32>,
}

/// The faces of the triangles that quickhull gave for `points`, each flat and convex to within `tolerance`.
pub(super) fn merge_faces(points: &[DVec3], triangles: &[[u32; 3]], tolerance: f64) -> Vec<Outline> {
    // A sliver's plane has the hull behind it only on the grid where it was made.
    let grid = Grid::around(points);
    let area_of = |triangle: &[u32; 3]| grid.area(triangle.map(|corner| grid.snap(points[corner as usize])));
    let mut seeds: Vec<(DVec3, usize)> = triangles.iter().map(area_of).zip(0..).collect();
    // The largest go first, so that they swallow the slivers.
    seeds.sort_by(|a, b| b.0.length_squared().total_cmp(&a.0.length_squared()));
    let owners =
        triangles.iter().enumerate().flat_map(|(index, corners)| edges(corners).map(move |edge| (edge, index)));
    let mut surface =
        Surface { points, triangles, tolerance, owners: owners.collect(), is_taken: vec![false; triangles.len()] };
    let mut faces: Vec<Outline> =
        seeds.into_iter().filter_map(|(area, seed)| surface.take_face(seed, area.normalize())).collect();
    surface.drop_false_corners(&mut faces);
    faces
}

fn edges(corners: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

struct Surface<'a> {
    points: &'a [DVec3],
    triangles: &'a [[u32; 3]],
    tolerance: f64,
    /// The triangle on the left of each edge.
    owners: FxHashMap<[u32; 2], usize>,
    is_taken: Vec<bool>,
}

impl Surface<'_> {
    fn at(&self, corner: u32) -> DVec3 {
        self.points[corner as usize]
    }

    /// The face that grows from a triangle, unless another has taken it.
    fn take_face(&mut self, seed: usize, normal: DVec3) -> Option<Outline> {
        if self.is_taken[seed] {
            return None;
        }
        let mut members = self.level_with(seed, normal);
        let corners = self.convex_outline(&members, normal).unwrap_or_else(|| {
            // The level part of a gently curved surface can have any shape, so it is taken as far as it stays convex.
            let mut corners = self.triangles[seed].to_vec();
            for next in members.split_off(1) {
                members.push(next);
                match self.convex_outline(&members, normal) {
                    Some(grown) => corners = grown,
                    None => drop(members.pop()),
                }
            }
            corners
        });
        members.into_iter().for_each(|member| self.is_taken[member] = true);
        Some(Outline { normal, corners })
    }

    /// The free triangles that can be reached from `seed` without leaving its plane, nearest first.
    fn level_with(&self, seed: usize, normal: DVec3) -> Vec<usize> {
        let origin = self.at(self.triangles[seed][0]);
        let is_level = |&corner: &u32| normal.dot(self.at(corner) - origin).abs() <= self.tolerance;
        let (mut members, mut visited) = (vec![seed], 0);
        while let Some(&member) = members.get(visited) {
            for [from, to] in edges(&self.triangles[member]) {
                let next = self.owners[&[to, from]];
                if !self.is_taken[next] && self.triangles[next].iter().all(is_level) && !members.contains(&next) {
                    members.push(next);
                }
            }
            visited += 1;
        }
        members
    }

    /// The corners around some triangles, if they make one convex loop.
    fn convex_outline(&self, members: &[usize], normal: DVec3) -> Option<Vec<u32>> {
        if let [only] = *members {
            return Some(self.triangles[only].into());
        }
        let all = || members.iter().flat_map(|&member| edges(&self.triangles[member]));
        let mut rim: Vec<[u32; 2]> = all().filter(|&[from, to]| !members.contains(&self.owners[&[to, from]])).collect();
        rim.sort_unstable();
        if rim.windows(2).any(|pair| pair[0][0] == pair[1][0]) {
            return None;
        }
        let (start, after) = (rim.first()?[0], |corner: u32| rim[rim.partition_point(|edge| edge[0] < corner)][1]);
        let corners: Vec<u32> =
            std::iter::successors(Some(start), |&corner| Some(after(corner)).filter(|&next| next != start)).collect();
        let has_all_behind = |&[from, to]: &[u32; 2]| {
            let outward = (self.at(to) - self.at(from)).cross(normal);
            let slack = self.tolerance * outward.length();
            all().all(|[corner, _]| outward.dot(self.at(corner) - self.at(from)) <= slack)
        };
        (corners.len() == rim.len() && rim.iter().all(has_all_behind)).then_some(corners)
    }

    /// Removes each vertex that only rounding lifts off the straight edge between two faces, from both of them.
    fn drop_false_corners(&self, faces: &mut [Outline]) {
        let mut uses: Vec<(u32, usize)> =
            faces.iter().zip(0..).flat_map(|(face, index)| face.corners.iter().map(move |&at| (at, index))).collect();
        uses.sort_unstable();
        for shared in uses.chunk_by(|a, b| a.0 == b.0) {
            let &[(corner, first), (_, second)] = shared else { continue };
            let Some([from, _]) = edges(&faces[first].corners).find(|edge| edge[1] == corner) else { continue };
            let Some([_, to]) = edges(&faces[first].corners).find(|edge| edge[0] == corner) else { continue };
            let (before, span) = (self.at(corner) - self.at(from), self.at(to) - self.at(from));
            let is_straight = before.cross(span).length() <= 2.0 * self.tolerance * span.length();
            let is_joined = |face: &Outline| edges(&face.corners).any(|edge| edge == [from, to]);
            if is_straight && !faces.iter().any(is_joined) {
                [first, second].into_iter().for_each(|face| faces[face].corners.retain(|&other| other != corner));
            }
        }
    }
}
