// Every pair of shapes through every query, then hulls, geoms, spaces and frustums, all from C.
#include "world_support.h"

enum { KINDS = HEFT_SHAPE_COMPOUND + 1 };
static const HeftVec3 CORNERS[8] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                    {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};

static HeftPose pose_at(double x, double y, double z) { return (HeftPose){{x, y, z}, {0, 0, 0, 1}}; }

// Each kind of shape, with its top 1 m above its origin, on its Z axis.
static HeftShape make(HeftShapeKind kind) {
    static const uint32_t faces[36] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                       2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    HeftShape shape = {0};
    switch (kind) {
    case HEFT_SHAPE_SPHERE: OK(heft_shape_sphere(1, &shape)); break;
    case HEFT_SHAPE_BOX: OK(heft_shape_box(CORNERS[7], &shape)); break;
    case HEFT_SHAPE_CAPSULE: OK(heft_shape_capsule(0.6f, 0.4f, &shape)); break;
    case HEFT_SHAPE_CYLINDER: OK(heft_shape_cylinder(0.8f, 1, &shape)); break;
    case HEFT_SHAPE_PLANE: OK(heft_shape_plane(0, 0, 2, 2, &shape)); break;
    case HEFT_SHAPE_ALIGNED_BOX: OK(heft_shape_aligned_box((HeftAabb){{-1, -2, -1}, {2, 1, 1}}, &shape)); break;
    case HEFT_SHAPE_RAY: OK(heft_shape_ray((HeftVec3){0, 0, -1}, (HeftVec3){0, 0, 1}, &shape)); break;
    case HEFT_SHAPE_HULL: OK(heft_shape_convex_hull(CORNERS, 8, &shape)); break;
    case HEFT_SHAPE_MESH: OK(heft_shape_mesh(CORNERS, 8, faces, 12, &shape)); break;
    case HEFT_SHAPE_HEIGHT_FIELD: OK(heft_shape_height_field((float[]){1, 1, 1, 1}, 2, 2, 9, 9, &shape)); break;
    default: {
        HeftChild children[2] = {{make(HEFT_SHAPE_BOX), pose_at(0, 0, -3)}, {make(HEFT_SHAPE_SPHERE), pose_at(0, 0, 0)}};
        OK(heft_shape_compound(children, 2, &shape));
        OK(heft_shape_destroy(children[0].shape));
        OK(heft_shape_destroy(children[1].shape));
    }
    }
    return shape;
}

// The second shape hangs upside down over the first, with `gap` between their tops.
static void check_pair(HeftShapeKind lower, HeftShapeKind upper, float gap) {
    HeftPlaced a = {make(lower), pose_at(5000, 7000, 9000)}, b = {make(upper), {{5000, 7000, 9002.0 + gap}, {1, 0, 0, 0}}};
    if (lower == HEFT_SHAPE_HEIGHT_FIELD) a.pose.position.x -= 4, a.pose.position.y -= 3;
    if (upper == HEFT_SHAPE_HEIGHT_FIELD) b.pose.position.x -= 3, b.pose.position.y += 4;
    HeftBool overlap;
    HeftContact closest, contacts[64];
    size_t count;
    OK(heft_shape_overlap(&a, &b, &overlap));
    OK(heft_shape_closest(&a, &b, INFINITY, &closest, sizeof closest));
    OK(heft_shape_contacts(&a, &b, 0, contacts, 64, sizeof *contacts, &count));
    CHECK(closest.found && overlap == (gap < 0) && (count > 0) == (gap < 0));
    if (gap > 0) {
        NEAR(closest.distance, gap, 1e-4);
        NEAR(closest.normal.z, 1, 1e-4);
        NEAR(closest.point_a.z, 9001, 1e-4);
        HeftHit hit;
        OK(heft_shape_sweep(&b, (HeftVec3){0, 0, -2}, &a, &hit, sizeof hit));
        CHECK(hit.found && hit.part.child == (lower == HEFT_SHAPE_COMPOUND));
        NEAR(hit.fraction, gap / 2, 1e-4);
        NEAR(hit.normal.z, 1, 1e-3);
    } else {
        // Two sheets or lines may part sideways more easily than the way that they came together.
        int thin = 0;
        for (int side = 0; side < 2; side++) {
            HeftShapeKind kind = side ? upper : lower;
            thin += kind == HEFT_SHAPE_RAY || kind == HEFT_SHAPE_MESH || kind == HEFT_SHAPE_HEIGHT_FIELD;
        }
        CHECK(closest.distance <= 1e-4);
        if (thin < 2) NEAR(closest.distance, gap, 1e-3);
        for (size_t i = 0; thin == 0 && i < count; i++) {
            NEAR(contacts[i].distance, gap, 1e-3);
            NEAR(contacts[i].normal.z, 1, 1e-3);
        }
    }
    OK(heft_shape_destroy(a.shape));
    OK(heft_shape_destroy(b.shape));
}

static void check_shape(HeftShapeKind kind) {
    HeftPlaced placed = {make(kind), pose_at(0, 0, 10)};
    HeftShapeInfo infos[3];
    size_t count;
    OK(heft_shape_visit(&placed, infos, 3, sizeof *infos, &count));
    CHECK(infos[0].kind == kind && count == 1 + infos[0].child_count);
    HeftAabb bounds;
    OK(heft_shape_compute_aabb(&placed, &bounds));
    NEAR(bounds.max.z, 11, 1e-4);
    float distance;
    OK(heft_shape_test_plane(&placed, &(HeftPlane){{0, 0, 1}, 14}, &distance));
    NEAR(distance, -3, 1e-4);

    HeftRay rays[2] = {{{0, 0, 12}, {0, 0, 10}}, {{0, 0, 12}, {0, 0, 14}}};
    HeftHit hits[2];
    for (HeftRayMode mode = HEFT_RAY_CLOSEST; mode <= HEFT_RAY_ALL; mode++) {
        OK(heft_shape_cast_ray(&placed, rays, mode, NULL, hits, 2, sizeof *hits, &count));
        CHECK(count == (kind != HEFT_SHAPE_RAY));
    }
    OK(heft_shape_cast_rays(&placed, rays, 2, NULL, hits, sizeof *hits));
    CHECK(!hits[1].found);
    HeftBool contains;
    OK(heft_shape_contains_point(&placed, (HeftPosition){0.1, 0.1, 10}, &contains));
    CHECK(contains == (kind != HEFT_SHAPE_RAY));
    if (contains) NEAR(hits[0].point.z, 11, 1e-5);
    OK(heft_shape_destroy(placed.shape));
    CHECK(heft_shape_compute_aabb(&placed, &bounds) == HEFT_STALE_HANDLE);
}

static void check_hulls(void) {
    HeftShape mesh = make(HEFT_SHAPE_MESH), hull, scaled, moved, none;
    OK(heft_shape_decomposed(mesh, &hull));
    size_t vertices, indices, planes, ends;
    OK(heft_shape_get_vertices(hull, NULL, 0, &vertices));
    OK(heft_shape_get_indices(hull, NULL, 0, &indices));
    OK(heft_shape_get_planes(hull, NULL, 0, &planes));
    OK(heft_shape_get_edges(hull, NULL, 0, &ends));
    CHECK(vertices == 8 && indices == 6 * 5 && planes == 6 && ends == 24);
    OK(heft_shape_scaled(hull, (HeftVec3){1, 2, 3}, &scaled));
    OK(heft_shape_transformed(scaled, pose_at(7, 0, 0), &moved));
    HeftMassProperties mass;
    OK(heft_shape_mass_properties(moved, 10, &mass));
    NEAR(mass.mass, 480, 1e-2);
    NEAR(mass.center.x, 7, 1e-5);
    NEAR(mass.inertia_z.z, 480 * (1 + 4) / 3.0, 1e-1);
    HeftChild child;
    OK(heft_shape_get_child(moved, 0, &child));
    CHECK(child.pose.position.x == 7 && heft_shape_get_child(moved, 1, &child) == HEFT_INVALID_ARGUMENT);

    CHECK(heft_shape_get_planes(mesh, NULL, 0, &planes) == HEFT_INVALID_ARGUMENT);
    CHECK(heft_shape_sphere(NAN, &none) == HEFT_INVALID_ARGUMENT);
    CHECK(heft_shape_convex_hull(NULL, 0, &none) == HEFT_INVALID_ARGUMENT);
    CHECK(heft_shape_mesh(CORNERS, 8, (uint32_t[]){0, 1, 8}, 1, &none) == HEFT_INVALID_ARGUMENT);
    CHECK(heft_shape_convex_hull(CORNERS, HEFT_MAX_HULL_POINTS + 1, &none) == HEFT_LIMIT_EXCEEDED);
    HeftShape made[] = {mesh, hull, scaled, moved, child.shape};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++) OK(heft_shape_destroy(made[i]));
}

// Three balls in a row along X, 1.5 m apart. The last follows a body.
static void check_space(HeftSpace space, HeftShape ball, HeftGeom geoms[3]) {
    HeftWorld world = new_world(0);
    HeftGeomDef def;
    OK(heft_geom_def_init(&def, sizeof def));
    for (unsigned i = 0; i < 3; i++) {
        def.offset = pose_at(1.5 * i, 0, 0);
        def.category_bits = 1u << i;
        def.user_data = 100 + i;
        def.body = i == 2 ? add(world, cube_at(HEFT_BODY_DYNAMIC, 10, 0)).id : 0;
        OK(heft_geom_create(space, ball, &def, &geoms[i]));
    }
    HeftGeomPair pairs[4];
    size_t count;
    OK(heft_space_find_pairs(space, space, pairs, 4, &count));
    CHECK(count == 2);
    OK(heft_space_follow_world(space, world));
    OK(heft_world_destroy(world));
    OK(heft_space_find_pairs(space, space, pairs, 4, &count));
    CHECK(count == 1 && pairs[0].a.id == geoms[0].id && pairs[0].b.id == geoms[1].id);
    HeftAabb bounds;
    OK(heft_geom_get_aabb(space, geoms[2], &bounds));
    NEAR(bounds.min.x, 12, 1e-4);
    OK(heft_geom_get_def(space, geoms[1], &def, sizeof def));
    CHECK(def.user_data == 101 && def.offset.position.x == 1.5);

    HeftRayOptions options;
    OK(heft_ray_options_init(&options, sizeof options));
    options.mask = 6;
    HeftRay ray = {{-5, 0, 0}, {20, 0, 0}};
    HeftHit hits[4];
    OK(heft_space_cast_ray(space, &ray, HEFT_RAY_ALL, &options, hits, 4, sizeof *hits, &count));
    CHECK(count == 2 && hits[0].geom.id == geoms[1].id && hits[1].geom.id == geoms[2].id);
    OK(heft_space_cast_rays(space, &ray, 1, NULL, hits, sizeof *hits));
    NEAR(hits[0].point.x, -1, 1e-5);
    HeftPlaced probe = {ball, pose_at(3, 0, 0)};
    HeftGeom found[4];
    OK(heft_space_find_overlapping(space, &probe, ~0u, found, 4, &count));
    CHECK(count == 1 && found[0].id == geoms[1].id);
    OK(heft_space_sweep(space, &probe, (HeftVec3){10, 0, 0}, 4, hits, sizeof *hits));
    NEAR(hits[0].fraction, 0.8, 1e-4);
}

static void check_frustums(HeftSpace space, HeftShape ball, HeftGeom geoms[3]) {
    HeftFrustum view, flat;
    OK(heft_frustum_perspective(1.5707964f, 1, 1, 9, &view));
    OK(heft_frustum_orthographic(-1, 1, -2, 2, 0, 5, &flat));
    HeftPose above = pose_at(13, 0, 6);
    OK(heft_frustum_set_pose(view, &above));
    HeftPlane planes[6];
    float matrix[16];
    OK(heft_frustum_get_planes(view, planes));
    OK(heft_frustum_get_projection_matrix(view, matrix));
    CHECK(planes[0].normal.z == -1 && planes[0].offset == -5 && matrix[11] == -1);
    NEAR(matrix[0], 1, 1e-6);
    HeftGeom found[4];
    size_t count;
    OK(heft_space_find_in_frustum(space, view, ~0u, found, 4, &count));
    CHECK(count == 1 && found[0].id == geoms[2].id);
    // Past the corner, the ball is within its radius of both planes, and still outside.
    HeftBool sees;
    OK(heft_frustum_sees(flat, &(HeftPlaced){ball, pose_at(1.8, 2.8, -2)}, &sees));
    CHECK(!sees);
    OK(heft_frustum_sees(flat, &(HeftPlaced){ball, pose_at(1.6, 2.6, -2)}, &sees));
    CHECK(sees);
    HeftPlaced rays = {{0}, above};
    OK(heft_frustum_get_edge_rays(view, &rays.shape));
    OK(heft_shape_visit(&rays, NULL, 0, 0, &count));
    CHECK(count == 5);
    OK(heft_shape_destroy(rays.shape));
    OK(heft_frustum_destroy(view));
    OK(heft_frustum_destroy(flat));
}

int main(void) {
    for (HeftShapeKind lower = 0; lower < KINDS; lower++) {
        check_shape(lower);
        for (HeftShapeKind upper = 0; upper < KINDS; upper++) {
            check_pair(lower, upper, 0.5f);
            check_pair(lower, upper, -0.1f);
        }
    }
    check_hulls();

    HeftSpace space;
    HeftShape ball = make(HEFT_SHAPE_SPHERE);
    HeftGeom geoms[3];
    OK(heft_space_create(&space));
    check_space(space, ball, geoms);
    check_frustums(space, ball, geoms);
    OK(heft_geom_destroy(space, geoms[0]));
    CHECK(heft_geom_destroy(space, geoms[0]) == HEFT_STALE_HANDLE);
    OK(heft_space_destroy(space));
    OK(heft_shape_destroy(ball));
    return 0;
}
