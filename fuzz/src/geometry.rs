//! Hulls and meshes from any bytes.

use heft::collision::{MAX_DECOMPOSED_HULLS, MAX_HULL_VERTICES, Ray, RayOptions, Shape};
use heft::glam::{DVec3, Quat, Vec3};
use heft::math::Pose;

/// Points from bytes. Most lie on a coarse grid, perhaps squashed, turned or far off, since that makes them coincide,
/// line up, or nearly do so. The rest are any floats at all.
fn points(bytes: &[u8]) -> Vec<Vec3> {
    const SCALES: [f32; 8] = [1.0, 1.0, 0.1, 1.0e-3, 1.0e-6, 1.0e-23, 0.0, 100.0];
    let Some((&[x, y, z, style], rest)) = bytes.split_first_chunk() else { return Vec::new() };
    if style % 8 == 0 {
        let floats: Vec<f32> = rest.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
        return floats.as_chunks().0.iter().map(|&point| Vec3::from_array(point)).collect();
    }
    let scale = Vec3::from([x, y, z].map(|choice| SCALES[usize::from(choice % 8)]));
    let turn = if style & 8 == 0 { Quat::IDENTITY } else { Quat::from_xyzw(0.1, 0.5, -0.3, 0.8).normalize() };
    let (offset, mask) = (if style & 48 == 48 { 200.0 } else { 0.0 }, [1, 3, 15, 255][usize::from(style >> 6)]);
    let place =
        |point: &[u8; 3]| turn * (Vec3::from(point.map(|at| f32::from(at & mask) / f32::from(mask))) * scale) + offset;
    rest.as_chunks().0.iter().map(place).collect()
}

/// Any points give an error, or a hull that holds them and can be collided with.
pub fn hull(bytes: &[u8]) {
    let points = points(bytes);
    let Ok(shape) = Shape::convex_hull(&points) else {
        assert!(points.is_empty() || points.iter().any(|point| !point.abs().cmple(Vec3::splat(9.0e5)).all()));
        return;
    };
    let heft::collision::Geometry::Hull(hull) = shape.geometry() else { panic!("not a hull") };
    assert!((4..=MAX_HULL_VERTICES).contains(&hull.vertices().len()) && hull.planes().len() >= 4);
    assert!(shape.volume() > 0.0 && shape.inner_radius() > 0.0);
    let reach = points.iter().map(|point| point.abs().max_element()).fold(0.1, f32::max);
    let allowed = reach * if points.len() > MAX_HULL_VERTICES / 2 { 0.05 } else { 1.0e-4 };
    for (index, plane) in hull.planes().iter().enumerate() {
        assert!(plane.normal.is_normalized() && points.iter().all(|&point| plane.distance(point) <= allowed));
        assert!(
            hull.face(index)
                .iter()
                .all(|&corner| plane.distance(hull.vertices()[usize::from(corner)]).abs() <= allowed)
        );
    }
    exercise(&shape);
}

/// Any vertices and indices give an error, or a mesh that can be collided with and decomposed.
pub fn mesh(bytes: &[u8]) {
    let (vertex_bytes, index_bytes) = bytes.split_at(bytes.len() / 2);
    let vertices = points(vertex_bytes);
    let index = |byte: u8| if byte == u8::MAX { u32::MAX } else { u32::from(byte) % vertices.len().max(1) as u32 };
    let triangles: Vec<[u32; 3]> = index_bytes.as_chunks().0.iter().map(|corners| corners.map(index)).collect();
    let Ok(shape) = Shape::mesh(&vertices, &triangles) else { return };
    exercise(&shape);
    if let Ok(hulls) = shape.decomposed() {
        assert!(hulls.children().len() <= MAX_DECOMPOSED_HULLS && hulls.volume() > 0.0);
        exercise(&hulls);
    } else {
        assert!(vertices.iter().any(|vertex| vertex.abs().max_element() > 9.0e5));
    }
}

/// A shape that was accepted answers every query soundly.
pub fn exercise(shape: &Shape) {
    let (middle, mass) = (shape.local_aabb().center().as_dvec3(), shape.mass_properties(1.0));
    assert!(mass.mass >= 0.0 && mass.center.is_finite() && mass.inertia.is_finite());
    let pose = Pose::new(middle + 0.05, Quat::from_rotation_x(0.4));
    for probe in
        [Shape::sphere(0.3), Shape::cuboid(Vec3::splat(0.3)), Shape::cylinder(0.3, 0.2), Shape::capsule(0.1, 0.3)]
    {
        let (probe, target) = (probe.expect("the sizes are valid"), shape.at(Pose::IDENTITY));
        let closest = probe.at(pose).closest(&target, f32::INFINITY).expect("it is somewhere");
        for contact in probe.at(pose).contacts(&target, 0.1).into_iter().chain([closest]) {
            assert!(
                contact.normal.is_normalized() && contact.point_a.is_finite() && contact.distance.is_finite(),
                "{contact:?}"
            );
        }
    }
    let options = RayOptions { back_faces: true, hit_from_inside: true };
    for hit in shape.cast_ray_all(&Pose::IDENTITY, &Ray::new(middle - DVec3::ONE, middle + DVec3::ONE), &options) {
        assert!((0.0..=1.0).contains(&hit.fraction) && hit.normal.is_normalized(), "{hit:?}");
    }
}
