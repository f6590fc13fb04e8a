//! Following a contact between edges, rims and shafts from the last tick's axis, in closed form.

use glam::Vec3;

use super::gjk::Gap;
use super::solid::Shaft;

/// How often a point is moved along a rim. Each move about squares the error.
const RIM_STEPS: usize = 2;

/// The line of a solid's core that lies furthest along some direction.
#[derive(Clone, Copy)]
pub(super) enum Ridge {
    /// An edge, or with a radius a capsule.
    Straight(Shaft),
    /// The side of a cylinder, which stops short at its ends.
    Side(Shaft),
    Rim(Rim),
}

/// A point on a circle.
#[derive(Clone, Copy)]
pub(super) struct Rim {
    pub center: Vec3,
    pub axis: Vec3,
    /// The unit vector toward the point.
    pub spoke: Vec3,
    pub radius: f32,
}

impl Rim {
    #[inline(always)]
    fn tangent(&self) -> Shaft {
        let center = self.center + self.spoke * self.radius;
        Shaft { center, axis: self.axis.cross(self.spoke), half_height: self.radius, radius: 0.0 }
    }

    #[inline(always)]
    fn advance(&mut self, distance: f32) {
        self.spoke = (self.spoke * self.radius + self.axis.cross(self.spoke) * distance).normalize();
    }

    /// Moves the point toward where the circle is nearest to a line, by Newton's method.
    #[inline(always)]
    fn approach(&mut self, line: &Shaft) {
        for _ in 0..RIM_STEPS {
            let tangent = self.tangent();
            let along = (tangent.center - line.center).dot(line.axis);
            let away = tangent.center - line.center - line.axis * super::solid::within(along, line.half_height);
            let sliding = if along.abs() < line.half_height { tangent.axis.dot(line.axis) } else { 0.0 };
            let curvature = 1.0 - sliding * sliding - away.dot(self.spoke) / self.radius;
            self.advance(-away.dot(tangent.axis) / curvature.max(1.0e-3));
        }
    }
}

/// The gap between the surfaces around two ridges, near the axis `toward`. The caller must check that the solids
/// reach no further along its normal than the ridges do.
#[inline]
pub(super) fn gap_between(a: Ridge, b: Ridge, toward: Vec3, tolerance: f32) -> Option<Gap> {
    // How far from its middle, squared, each line may be met. A tangent is near its rim only close to where they touch.
    let reach = |ridge: &Ridge| match ridge {
        Ridge::Straight(_) => f32::MAX,
        Ridge::Side(side) => (side.half_height * side.half_height).next_down(),
        Ridge::Rim(rim) => 0.2 * tolerance * rim.radius,
    };
    let (most_a, most_b) = (reach(&a), reach(&b));
    let (a, b) = match (a, b) {
        (Ridge::Straight(a) | Ridge::Side(a), Ridge::Straight(b) | Ridge::Side(b)) => (a, b),
        (Ridge::Rim(mut a), Ridge::Straight(b) | Ridge::Side(b)) => {
            a.approach(&b);
            (a.tangent(), b)
        }
        (Ridge::Straight(a) | Ridge::Side(a), Ridge::Rim(mut b)) => {
            b.approach(&a);
            (a, b.tangent())
        }
        (Ridge::Rim(mut a), Ridge::Rim(mut b)) => {
            for _ in 0..RIM_STEPS {
                let (along_a, along_b) = a.tangent().nearest_to(&b.tangent());
                a.advance(along_a);
                b.advance(along_b);
            }
            (a.tangent(), b.tangent())
        }
    };
    let (along_a, along_b) = a.nearest_to(&b);
    let (on_a, on_b) = (a.center + a.axis * along_a, b.center + b.axis * along_b);
    let radii = a.radius + b.radius;
    let across = if radii > 0.0 { on_b - on_a } else { a.axis.cross(b.axis) };
    let normal = across * across.length_recip().copysign(across.dot(toward));
    let distance = normal.dot(on_b - on_a);
    let is_crossing = (on_b - on_a - normal * distance).length_squared() <= tolerance * tolerance;
    let gap =
        Gap { normal, distance: distance - radii, on_a: on_a + normal * a.radius, span: normal * (distance - radii) };
    (is_crossing && along_a * along_a <= most_a && along_b * along_b <= most_b).then_some(gap)
}
