//! Rotation vectors and principal axes, with the same bits on every platform.

use glam::{DMat3, DQuat, DVec3, Mat3, Quat, Vec3};

/// The rotation about `vector` by its length in radians.
#[inline]
pub fn rotation_from_vector(vector: Vec3) -> Quat {
    let half_squared = 0.25 * vector.length_squared();
    let (sinc, cos) = if half_squared < 0.04 {
        // The series are exact to a float's precision here, and most bodies turn less than this in a tick.
        let x = half_squared;
        (1.0 - x * (1.0 / 6.0 - x * (1.0 / 120.0)), 1.0 - x * (0.5 - x * (1.0 / 24.0 - x * (1.0 / 720.0))))
    } else {
        let half = half_squared.sqrt();
        (libm::sinf(half) / half, libm::cosf(half))
    };
    Quat::from_vec4((vector * (0.5 * sinc)).extend(cos))
}

/// The axis of `rotation` times its angle, the short way round.
#[inline]
pub fn rotation_to_vector(rotation: Quat) -> Vec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let sin = rotation.xyz().length();
    // As above, the series is exact for most bodies' turn in a tick.
    let x = sin * sin;
    let ratio = if sin < 0.1 { 1.0 + x * (1.0 / 6.0 + x * (3.0 / 40.0)) } else { libm::atan2f(sin, rotation.w) / sin };
    rotation.xyz() * (2.0 * ratio)
}

/// The eigenvalues of a symmetric matrix, and the rotation whose axes are its eigenvectors.
///
/// An axis that is already an eigenvector stays where it is.
pub fn diagonalize(matrix: Mat3) -> (Vec3, Quat) {
    const MAX_ROTATIONS: usize = 24;
    let matrix = matrix.as_dmat3();
    let mut rotation = DQuat::IDENTITY;
    let mut turned = matrix;
    for _ in 0..MAX_ROTATIONS {
        let couplings = DVec3::new(turned.y_axis.z, turned.z_axis.x, turned.x_axis.y);
        let axis = couplings.abs().max_position();
        let (first, second) = (turned.col((axis + 1) % 3)[(axis + 1) % 3], turned.col((axis + 2) % 3)[(axis + 2) % 3]);
        if couplings[axis].abs() <= 1.0e-9 * (first.abs() + second.abs()) {
            break;
        }
        let half_angle = 0.25 * libm::atan(2.0 * couplings[axis] / (first - second));
        let turn = (DVec3::AXES[axis] * libm::sin(half_angle)).extend(libm::cos(half_angle));
        rotation = (rotation * DQuat::from_vec4(turn)).normalize();
        let axes = DMat3::from_quat(rotation);
        turned = axes.transpose() * matrix * axes;
    }
    (DVec3::new(turned.x_axis.x, turned.y_axis.y, turned.z_axis.z).as_vec3(), rotation.as_quat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_vectors_match_axis_and_angle() {
        let axis = Vec3::new(1.0, -2.0, 0.5).normalize();
        for angle in [0.0, 1.0e-5, 0.1, 0.39, 0.41, 3.0] {
            let rotation = rotation_from_vector(axis * angle);
            assert!(rotation.abs_diff_eq(Quat::from_axis_angle(axis, angle), 1.0e-6));
            assert!(rotation_to_vector(-rotation).abs_diff_eq(axis * angle, 1.0e-5));
        }
    }

    #[test]
    fn principal_axes_rebuild_the_matrix() {
        let spread =
            |moments, turn| Mat3::from_quat(turn) * Mat3::from_diagonal(moments) * Mat3::from_quat(turn).transpose();
        for moments in [Vec3::new(1.0, 2.0, 7.0), Vec3::new(3.0, 3.0, 0.001), Vec3::ONE] {
            let matrix = spread(moments, rotation_from_vector(Vec3::new(0.3, 1.1, -0.7)));
            let (found, turn) = diagonalize(matrix);
            assert!(spread(found, turn).abs_diff_eq(matrix, 1.0e-5));
        }
    }
}
