// Heft, a 3D physics engine. MIT OR Apache-2.0.
//
// Units     Metres, kilograms, seconds and radians. Z is up, and the axes are right-handed.
// Errors    Calls return a HeftStatus. A refused call changes nothing, and heft_last_error says why.
// Handles   Zero is null. A handle that was destroyed is refused, and never names another object.
// Pointers  Input is copied during the call. A pointer may be null only where its call says so.
// Structs   Those that start with `size` may grow: fill one with its _init call, then change what you need.
//           Calls that fill a record take its sizeof.
// Threads   Any thread may make any call at any time, also during a step.

#ifndef HEFT_H
#define HEFT_H

// Generated from src/ffi by `cargo xtask bindings`. Do not edit.

#include <stddef.h>
#include <stdint.h>

// The record at `index` of a HeftArray, as a pointer to const `type`.
#define HEFT_RECORD(type, array, index) ((const type *)((const char *)(array).records + (index) * (array).stride))

// No radius, half extent or cell may be smaller than this.
#define HEFT_MIN_SIZE 0.00001

// No part of a shape may be further than this from the shape's origin along any axis.
#define HEFT_MAX_SIZE 1000000.0

// The most points that a hull can be built from.
#define HEFT_MAX_HULL_POINTS 4194304

// A hull with more corners than this is simplified until it has this many.
#define HEFT_MAX_HULL_VERTICES 128

// The most vertices that a mesh can be built from.
#define HEFT_MAX_MESH_VERTICES 6291456

// The most triangles in a mesh.
#define HEFT_MAX_MESH_TRIANGLES 2097152

// The most samples along a side of a height field.
#define HEFT_MAX_HEIGHT_FIELD_SIDE 8193

// The most direct children of a compound.
#define HEFT_MAX_COMPOUND_CHILDREN 65536

// The most shapes in a compound at all levels together.
#define HEFT_MAX_COMPOUND_LEAVES 262144

// The most compounds that can lie one inside another.
#define HEFT_MAX_COMPOUND_DEPTH 16

// The most hulls that a mesh is decomposed into.
#define HEFT_MAX_DECOMPOSED_HULLS 32

// The most geoms in a space.
#define HEFT_MAX_GEOMS 4194304

// The most rays in one batch against a shape or a space.
#define HEFT_MAX_RAYS 1048576

// Changes when a program built against an older header would break.
#define HEFT_ABI_MAJOR 1

// Grows when calls or fields are added.
#define HEFT_ABI_MINOR 2

// How many kinds of walker a volume has costs for.
#define HEFT_WALKER_KINDS 8

// The most rays in one batch.
#define HEFT_MAX_WORLD_RAYS 1048576

// What a call did. Anything but `HEFT_OK` changed nothing, and `heft_last_error` says why.
typedef int32_t HeftStatus;
// The call succeeded.
#define HEFT_OK 0
// A pointer is null, or a value is not finite, is out of range or does not suit its target.
#define HEFT_INVALID_ARGUMENT 1
// A handle is null, was destroyed, or belongs to another world.
#define HEFT_STALE_HANDLE 2
// The input is larger than a documented limit.
#define HEFT_LIMIT_EXCEEDED 3
// An earlier step failed. Destroy the world and build it again.
#define HEFT_WORLD_FAILED 4
// A file could not be read or written.
#define HEFT_IO_ERROR 5
// A fault in Heft itself was caught. If a step returns this, its world has failed.
#define HEFT_INTERNAL_ERROR 6

// How the cost of the ground changes an agent's speed.
typedef uint32_t HeftTraversal;
// It is divided by the cost, as in a swamp.
#define HEFT_TRAVERSAL_SLOW 0
// It is multiplied, as by a cat that crosses a street.
#define HEFT_TRAVERSAL_FAST 1
// Not at all.
#define HEFT_TRAVERSAL_EVEN 2

// 0 for false or 1 for true. Other values are refused.
typedef uint32_t HeftBool;

// A walker, and how it follows paths. The default suits the default character.
typedef struct HeftAgentDef {
    // Set by `heft_agent_def_init`.
    uint32_t size;
    // From 0.1 to 5 m.
    float radius;
    // Up to 16 m.
    float height;
    // The highest step that a path takes, up or down. No more than 45% of the height is used.
    float step_height;
    // The steepest ground that a path crosses, up to 1.05 rad. The default is 45 degrees.
    float slope_limit;
    // Which of a volume's costs it pays.
    uint32_t kind;
    // Who pays for the work.
    uint32_t group;
    // The default is 3 m/s.
    float speed;
    // Which it never exceeds. The default is 20 m/s.
    float max_speed;
    // At most, round a corner. The default is 6 m/s.
    float turn_speed;
    // The default is 20 m/s^2.
    float acceleration;
    // The default is 30 m/s^2.
    float deceleration;
    HeftTraversal traversal;
    // Whether it steers round other agents, as it does by default.
    HeftBool avoids_agents;
    // The same for other characters, and bodies that are not static.
    HeftBool avoids_others;
    // Zero.
    uint32_t reserved;
    // The caller's own value, which comes back in events.
    uint64_t user_data;
} HeftAgentDef;

// Finds paths over all that is static and solid in a world, and steers characters along them. Zero is no navigator.
typedef struct HeftNavigator {
    uint64_t id;
} HeftNavigator;

// A character of one world. Zero is no character.
typedef struct HeftCharacter {
    uint64_t id;
} HeftCharacter;

// What an agent does until it is told otherwise, or fails.
typedef uint32_t HeftTaskType;
// It stops at once, and is then not steered.
#define HEFT_TASK_STOP 0
// The same, once it has slowed down.
#define HEFT_TASK_BRAKE 1
// It goes to `point` by a path.
#define HEFT_TASK_GO_TO 2
// It goes there in a straight line, on the mesh or not.
#define HEFT_TASK_GO_STRAIGHT_TO 3
// It goes round 2 to 1,024 `points`, and leaves out those that it cannot reach. Only if it `pauses` at each are they
// reported.
#define HEFT_TASK_PATROL 4
// The same for random points within `vector` of `point` along each axis.
#define HEFT_TASK_WANDER 5
// It gets a level `distance` away from `point`.
#define HEFT_TASK_FLEE 6
// It keeps within `distance` of the place at `vector` in its target's frame. At zero that follows from its radius.
#define HEFT_TASK_PURSUE 7
// It hides from its target, or runs if it cannot.
#define HEFT_TASK_EVADE 8

// A point in the world.
typedef struct HeftPosition {
    double x;
    double y;
    double z;
} HeftPosition;

// A direction, a velocity, or an offset from something near.
typedef struct HeftVec3 {
    float x;
    float y;
    float z;
} HeftVec3;

// A task. Its type says which fields count.
typedef struct HeftTask {
    // Its sizeof. All else may start as zero.
    uint32_t size;
    HeftTaskType type;
    HeftPosition point;
    HeftVec3 vector;
    float distance;
    HeftBool pauses;
    // A pursuer strays from its place at random by up to this share of `vector`.
    float fuzz;
    // It heads for where its target will be.
    HeftBool intercepts;
    // It goes only to where it last saw its target.
    HeftBool needs_sight;
    const HeftPosition *points;
    size_t point_count;
} HeftTask;

// A rotation. The identity is {0, 0, 0, 1}. Input is normalised, and must not be zero.
typedef struct HeftQuat {
    float x;
    float y;
    float z;
    float w;
} HeftQuat;

// Where something is and how it is turned.
typedef struct HeftPose {
    HeftPosition position;
    HeftQuat rotation;
} HeftPose;

// A world of bodies, joints and characters. Zero is no world.
typedef struct HeftWorld {
    uint64_t id;
} HeftWorld;

// What moves a body.
typedef uint32_t HeftBodyType;
// Nothing. It costs no time in a step.
#define HEFT_BODY_STATIC 0
// Its own velocity, which nothing but the caller changes.
#define HEFT_BODY_KINEMATIC 1
// Forces, contacts and joints.
#define HEFT_BODY_DYNAMIC 2

// Which member of a `HeftGeometry` is in use.
typedef uint32_t HeftGeometryKind;
// No member. A body that exists keeps its shape and its parts.
#define HEFT_GEOMETRY_UNCHANGED 0
// `data.shape`: any shape, hulls, meshes, height fields and compounds among them.
#define HEFT_GEOMETRY_SHAPE 1
// `data.sphere`.
#define HEFT_GEOMETRY_SPHERE 2
// `data.box`.
#define HEFT_GEOMETRY_BOX 3
// `data.capsule`.
#define HEFT_GEOMETRY_CAPSULE 4
// `data.cylinder`.
#define HEFT_GEOMETRY_CYLINDER 5

// A shape. It never changes, and any number of bodies and worlds may share it. Zero is no shape.
typedef struct HeftShape {
    uint64_t id;
} HeftShape;

// A sphere around the body's origin.
typedef struct HeftSphereGeometry {
    float radius;
} HeftSphereGeometry;

// A box around the body's origin.
typedef struct HeftBoxGeometry {
    HeftVec3 half_extents;
} HeftBoxGeometry;

// A capsule or a cylinder around the body's Z axis.
typedef struct HeftRoundGeometry {
    float radius;
    // Half the length of the straight part.
    float half_height;
} HeftRoundGeometry;

// The members of a `HeftGeometry`.
typedef union HeftGeometryData {
    HeftShape shape;
    HeftSphereGeometry sphere;
    HeftBoxGeometry box;
    HeftRoundGeometry capsule;
    HeftRoundGeometry cylinder;
    // Room for later kinds.
    uint64_t reserved[6];
} HeftGeometryData;

// A body's shape: a simple one described in place, or one that was made earlier.
typedef struct HeftGeometry {
    HeftGeometryKind kind;
    // Zero.
    uint32_t reserved;
    HeftGeometryData data;
} HeftGeometry;

// What a body or a part is made of.
typedef struct HeftMaterial {
    // From 0 to 255. The default is 0.6.
    float friction;
    // The share of its speed that a bounce keeps, from 0, the default, to 1.
    float restitution;
    // In kg/m^3. The default is 1000.
    float density;
} HeftMaterial;

// What is particular to one child of a compound body.
typedef struct HeftPart {
    // Takes the place of the body's in hits and touches. Parts with equal values touch as one.
    uint64_t user_data;
    // Takes the place of the body's.
    HeftMaterial material;
    // Makes this child alone a sensor.
    HeftBool sensor;
} HeftPart;

// Two things meet only if the mask of each has a bit of the other's category.
typedef struct HeftFilter {
    // What this is. The default is 1.
    uint32_t category;
    // What it meets. The default is everything.
    uint32_t mask;
} HeftFilter;

// Where the mass of a body comes from.
typedef uint32_t HeftMassSource;
// The volume of its shape and the density of its materials.
#define HEFT_MASS_FROM_DENSITY 0
// `mass.mass`, spread as the densities spread it.
#define HEFT_MASS_TOTAL 1
// All of `mass`, whatever the shape.
#define HEFT_MASS_EXACT 2

// How the mass of a solid is spread.
typedef struct HeftMassProperties {
    // Kilograms.
    float mass;
    // The centre of mass.
    HeftVec3 center;
    // The first column of the inertia tensor about the centre of mass, in the shape's axes.
    HeftVec3 inertia_x;
    // The second column.
    HeftVec3 inertia_y;
    // The third column.
    HeftVec3 inertia_z;
} HeftMassProperties;

// A set of axes.
typedef uint32_t HeftAxes;
// The X axis.
#define HEFT_AXIS_X 1
// The Y axis.
#define HEFT_AXIS_Y 2
// The Z axis.
#define HEFT_AXIS_Z 4

// Everything about a body.
typedef struct HeftBodyDef {
    // Set by `heft_body_def_init`.
    uint32_t size;
    // The default is static.
    HeftBodyType type;
    // Its shape. There is no default.
    HeftGeometry geometry;
    // One for each child of a compound shape, or none.
    const HeftPart *parts;
    size_t part_count;
    // The pose of the shape's origin, which need not be the centre of mass.
    HeftPose pose;
    // The velocity of the centre of mass; of the origin if it is kinematic.
    HeftVec3 linear_velocity;
    // In world axes.
    HeftVec3 angular_velocity;
    // The caller's own value, which comes back in hits and events.
    uint64_t user_data;
    HeftMaterial material;
    HeftFilter filter;
    // A sensor reports touches with dynamic bodies and characters, and stops nothing.
    HeftBool sensor;
    HeftMassSource mass_source;
    // In the body's frame. `mass_source` says how much of it counts.
    HeftMassProperties mass;
    // A factor on gravity. The default is 1.
    float gravity_scale;
    // The share of its weight that is borne for it: at 1 it floats.
    float buoyancy;
    // Added to the world's.
    float linear_drag;
    // Added to the world's.
    float angular_drag;
    // Acts at the centre of mass, in world axes, until it is changed.
    HeftVec3 constant_force;
    // Acts in world axes until it is changed.
    HeftVec3 constant_torque;
    // The axes about which it may not turn.
    HeftAxes locked_axes;
    // The default is 1.
    HeftBool allow_sleep;
    HeftBool asleep;
    // A suspended body keeps its pose and velocity and meets nothing. Queries still find it.
    HeftBool suspended;
    // Unless it is dynamic, characters meet it only from outside: one whose centre is inside may stay, or leave.
    HeftBool shell;
    // See `heft_body_set_skid_height`.
    float skid_height;
    // See `heft_body_set_rolling_resistance`.
    float rolling_resistance;
    // See `heft_body_set_group`.
    uint32_t group;
    // See `heft_body_set_collision_group`.
    int32_t collision_group;
    // Whether the world's contact hooks are asked about it.
    HeftBool hooked;
    // Whether a sensor reports kinematic bodies too.
    HeftBool senses_kinematic;
    // The world's axes along which its centre of mass may not move.
    HeftAxes locked_translation;
    // See `heft_body_set_surface_velocity`.
    HeftVec3 surface_velocity;
    // Zero.
    uint32_t reserved;
} HeftBodyDef;

// A body of one world. Zero is no body.
typedef struct HeftBody {
    uint64_t id;
} HeftBody;

// How a body stands.
typedef struct HeftBodyState {
    // The pose of its origin.
    HeftPose pose;
    // The velocity of its centre of mass.
    HeftVec3 linear_velocity;
    // In world axes.
    HeftVec3 angular_velocity;
    // Goes up whenever the pose changes, and at no other time.
    uint64_t move_timestamp;
    // While it is asleep, both velocities are zero.
    HeftBool asleep;
    HeftBool suspended;
} HeftBodyState;

// An axis-aligned box.
typedef struct HeftAabb {
    HeftVec3 min;
    HeftVec3 max;
} HeftAabb;

// An upright capsule that walks, jumps and flies. The default is a person 1.8 m tall.
typedef struct HeftCharacterDef {
    // Set by `heft_character_def_init`.
    uint32_t size;
    // From its feet to the top of its head. At twice the radius or less, the character is a sphere.
    float height;
    // Half its width. The default is 0.3.
    float radius;
    // Decides what it can push and what pushes it. The default is 75.
    float mass;
    // Of its centre.
    HeftPosition position;
    // The highest step that it walks up or down. The default is 0.5. Unless it is tuned, no more than 45% of
    // its height is used.
    float step_height;
    // The steepest ground that it stands on, in radians. The default is 60 degrees.
    float slope_limit;
    // The speed at which a fall levels off. The default is 54.
    float terminal_speed;
    HeftFilter filter;
    // Zero.
    uint32_t reserved;
    // The caller's own value, which comes back in hits and events.
    uint64_t user_data;
    // The most that its own steering changes its velocity on foot and in flight, in m/s^2. The default is infinity.
    float acceleration;
    // The same while it jumps or falls. At zero it has no control in the air.
    float air_acceleration;
    // As a body's.
    int32_t collision_group;
    // Under a work budget, a group's characters that need more than their parts split one character's share.
    // At zero it is in none.
    uint32_t group;
} HeftCharacterDef;

// Where a character is, how it moves, and what it stands on.
typedef struct HeftCharacterState {
    // Of its centre.
    HeftPosition position;
    // Where its feet meet what bears it, or zero.
    HeftPosition ground_point;
    // Out of what bears it, or zero.
    HeftVec3 ground_normal;
    // Fit to extrapolate from: steady on stairs and on lifts, and exactly zero at rest.
    HeftVec3 velocity;
    // Whether something bears it. A gap of under a tenth of a second does not count.
    HeftBool supported;
    HeftBool flying;
} HeftCharacterState;

// The finer points of how a character moves.
typedef struct HeftCharacterTuning {
    // Set by `heft_character_tuning_init`.
    uint32_t size;
    // The share of its height that a step may be at most, up to 1. The default is 0.45.
    float max_step_share;
    // The steepest level height field that it stands on, in radians, if that is more than its slope limit.
    float terrain_slope_limit;
    // Whether its speed is measured along a slope, so that a steep one slows its level speed. Stairs never do.
    HeftBool paces_along_slopes;
    // How fast a push dies away in flight while it steers, per second. The default is 2.
    float steered_drag;
    // The same while it does not steer, for the level part of the push. The default is 2.
    float level_drag;
    // The same for the vertical part. The default is 2.
    float vertical_drag;
    // How fast it regains the ground that bodies shove it off, per second and up to 10, unless it is falling. At
    // zero, the default, it does not resist them, and a shove dies away as a push does.
    float stance;
} HeftCharacterTuning;

// Switches for hovering. With none, the height is measured from the ground, and hovering pulls down as well as up.
typedef uint32_t HeftHoverFlags;
// Measure from the water where that is higher than the ground.
#define HEFT_HOVER_ABOVE_WATER 1
// Only push up. Above the height, gravity acts as usual.
#define HEFT_HOVER_REPEL_ONLY 2

// A height to hover at.
typedef struct HeftHover {
    // Of the origin, above the world's terrain. A target that lies underground does nothing.
    float height;
    // The seconds in which 63% of the way is covered.
    float timescale;
    HeftHoverFlags flags;
} HeftHover;

// A view volume. In its own frame it looks along -Z, with X to the right and Y up. Zero is no frustum.
typedef struct HeftFrustum {
    uint64_t id;
} HeftFrustum;

// A frustum's numbers.
typedef struct HeftFrustumInfo {
    HeftPose pose;
    float near_distance;
    float far_distance;
    // The whole angle from left to right, or zero if it is orthographic.
    float fov_x;
    // The whole angle from bottom to top, or zero if it is orthographic.
    float fov_y;
} HeftFrustumInfo;

// The points whose dot product with `normal`, a unit vector, is `offset`.
typedef struct HeftPlane {
    HeftVec3 normal;
    float offset;
} HeftPlane;

// A shape at a pose.
typedef struct HeftPlaced {
    HeftShape shape;
    HeftPose pose;
} HeftPlaced;

// All about a geom but its shape.
typedef struct HeftGeomDef {
    // Set by `heft_geom_def_init`.
    uint32_t size;
    // The categories that it belongs to. The default is all.
    uint32_t category_bits;
    // The categories that it collides with. The default is all.
    uint32_t collide_bits;
    // Zero.
    uint32_t reserved;
    // Anything that the caller likes.
    uint64_t user_data;
    // The body that it follows, or zero: the id of a HeftBody, or any number by which the caller knows one.
    uint64_t body;
    // The pose of its body, or its own if it has none.
    HeftPose anchor;
    // Where it lies in its anchor's frame.
    HeftPose offset;
} HeftGeomDef;

// A collection of geoms that can be searched. Zero is no space.
typedef struct HeftSpace {
    uint64_t id;
} HeftSpace;

// A geom in a space. Zero is no geom.
typedef struct HeftGeom {
    uint64_t id;
} HeftGeom;

// What a shape is made of.
typedef uint32_t HeftShapeKind;
// A ball.
#define HEFT_SHAPE_SPHERE 0
// A box.
#define HEFT_SHAPE_BOX 1
// A capsule along Z.
#define HEFT_SHAPE_CAPSULE 2
// A cylinder along Z.
#define HEFT_SHAPE_CYLINDER 3
// All that lies behind a plane.
#define HEFT_SHAPE_PLANE 4
// A box given by its corners.
#define HEFT_SHAPE_ALIGNED_BOX 5
// A finite segment.
#define HEFT_SHAPE_RAY 6
// A convex polyhedron.
#define HEFT_SHAPE_HULL 7
// A surface of triangles.
#define HEFT_SHAPE_MESH 8
// Ground given by a grid of heights.
#define HEFT_SHAPE_HEIGHT_FIELD 9
// Other shapes, each at a pose.
#define HEFT_SHAPE_COMPOUND 10

// A shape's numbers. Those that its kind does not have are zero.
typedef struct HeftShapeInfo {
    // Where it lies.
    HeftPose pose;
    HeftShapeKind kind;
    // How many direct children it has.
    uint32_t child_count;
    // Its bounds in its own frame, which for either kind of box are the box.
    HeftAabb bounds;
    // Of a sphere, a capsule or a cylinder.
    float radius;
    // Of a capsule or a cylinder.
    float half_height;
    // Of a plane.
    HeftPlane plane;
    // Of a ray.
    HeftVec3 start;
    // Of a ray.
    HeftVec3 end;
    // The samples of a height field along X.
    uint32_t columns;
    // The samples of a height field along Y.
    uint32_t rows;
} HeftShapeInfo;

// A shape within a compound.
typedef struct HeftChild {
    HeftShape shape;
    // Where it lies in the compound's frame.
    HeftPose pose;
} HeftChild;

// What counts as a hit. Calls take null for the defaults.
typedef struct HeftRayOptions {
    // Set by `heft_ray_options_init`.
    uint32_t size;
    // In a space, only geoms whose category has one of these bits. The default is all.
    uint32_t mask;
    // Whether to report where the ray leaves a solid, a solid mesh or the ground.
    HeftBool back_faces;
    // Whether a ray that starts inside a solid hits it at fraction 0.
    HeftBool hit_from_inside;
} HeftRayOptions;

// A part of a shape.
typedef struct HeftSubShape {
    // The top-level child of a compound, or else zero.
    uint32_t child;
    // The triangle of a mesh or a height field, or else zero.
    uint32_t triangle;
} HeftSubShape;

// Where two shapes are nearest, touch or overlap. If there is no such place, all of this is zero.
typedef struct HeftContact {
    // The point on the first shape.
    HeftPosition point_a;
    // The point on the second shape.
    HeftPosition point_b;
    // A unit vector from the first shape toward the second.
    HeftVec3 normal;
    // The gap along the normal. Where it is negative, it is the depth of the overlap.
    float distance;
    HeftSubShape part_a;
    HeftSubShape part_b;
    // Whether anything was found.
    HeftBool found;
    // Zero.
    uint32_t reserved;
} HeftContact;

// What a ray or a moving shape met. If it met nothing, all of this is zero.
typedef struct HeftHit {
    // The geom, if a space was asked.
    HeftGeom geom;
    // The point on the surface.
    HeftPosition point;
    // The unit normal of the surface, on the side that was met.
    HeftVec3 normal;
    // How much of the way came before the hit, from 0 to 1.
    float fraction;
    HeftSubShape part;
    // Whether anything was met.
    HeftBool found;
    // Zero.
    uint32_t reserved;
} HeftHit;

// A finite ray.
typedef struct HeftRay {
    HeftPosition start;
    HeftPosition end;
} HeftRay;

// Which hits a ray reports.
typedef uint32_t HeftRayMode;
// The first.
#define HEFT_RAY_CLOSEST 0
// Whichever is found first, which is quickest.
#define HEFT_RAY_ANY 1
// All of them, nearest first.
#define HEFT_RAY_ALL 2

// Two geoms whose bounds overlap.
typedef struct HeftGeomPair {
    HeftGeom a;
    HeftGeom b;
} HeftGeomPair;

// What to draw.
typedef uint32_t HeftDrawFlags;
// Shapes and wheels, as triangles.
#define HEFT_DRAW_SURFACES 1
// The same, as the lines around their faces.
#define HEFT_DRAW_EDGES 2
// Each body's box.
#define HEFT_DRAW_BOUNDS 4
// The normal at each point that bears load.
#define HEFT_DRAW_CONTACTS 8
// A line from each joined body to its frame, and between the frames.
#define HEFT_DRAW_JOINTS 16

// Receives a line of 2 corners, or a triangle of 3 that go anticlockwise from outside. `color` is 0xRRGGBB, and a
// body's says what it is doing. It may call Heft, but must not throw.
typedef void (*HeftDrawCallback)(const struct HeftPosition *corners, uint32_t count, uint32_t color, void *context);

// Frames of one world over time, to be written as a page. Zero is no film.
typedef struct HeftFilm {
    uint64_t id;
} HeftFilm;

// What to call whatever has some user data.
typedef struct HeftLabel {
    uint64_t user_data;
    // UTF-8.
    const char *name;
} HeftLabel;

// A wheel on a spring. It rolls along its body's X axis, and hangs down its Z axis.
typedef struct HeftWheel {
    // Set by `heft_wheel_init`.
    uint32_t size;
    // Where its centre is, in the body's frame, when its spring is pressed all the way.
    HeftVec3 position;
    // The default is 0.35.
    float radius;
    // How far below that it hangs when its spring is slack. The default is 0.3.
    float travel;
    // How often a second it would bounce under an even share of the body's mass. The default is 1.5.
    float frequency;
    // At 1 it would just not bounce. The default is 0.5.
    float damping_ratio;
    // Of its tyre, which the world's rule combines with the ground's. The default is 1.
    float friction;
    // Its angle at full steering, to the left. Inner wheels turn further, by Ackermann's rule.
    float steering;
    // At full throttle.
    float drive_torque;
    // At full braking.
    float brake_torque;
    // It is not driven beyond this speed of its rim. The default is 100.
    float top_speed;
    // Its moment of inertia over its radius squared, as a share of the body's mass. The default is 0.01.
    float inertia_share;
} HeftWheel;

// A body, or one part of it, that was touched or hit.
typedef struct HeftBodyPart {
    // The body, or a character's. At the end of a touch it may already have been destroyed.
    HeftBody body;
    // That of the part if the body has parts, else that of the body.
    uint64_t user_data;
    // The child of a compound shape, else zero.
    uint32_t child;
    HeftBool sensor;
} HeftBodyPart;

// A wheel, as of the last tick.
typedef struct HeftWheelState {
    // In the world, steered and rolled. Its axle is Y.
    HeftPose pose;
    // What it stands on, or all zero.
    HeftBodyPart ground;
    // How far its spring is pressed.
    float compression;
    // In rad/s, forward.
    float spin;
    // The force with which the ground bears it.
    float load;
    // How fast its tyre slides over the ground.
    float slip;
} HeftWheelState;

// Says whether two bodies that are near each other may touch at all.
typedef HeftBool (*HeftPairHook)(const struct HeftBodyPart *a, const struct HeftBodyPart *b, void *context);

// Where two parts touch, or may before the tick is out. A hook may change the last four fields.
typedef struct HeftPendingContact {
    HeftBodyPart a;
    HeftBodyPart b;
    // The deepest point.
    HeftPosition point;
    // A unit vector from `a` into `b`.
    HeftVec3 normal;
    // The gap there, which is negative for an overlap.
    float separation;
    // The velocity of `a` there, less that of `b`.
    HeftVec3 relative_velocity;
    // At 0 the two pass through each other. Their touch is still reported.
    HeftBool enabled;
    float friction;
    float restitution;
    // The velocity at which friction would have `a` slide over `b`, in world axes.
    HeftVec3 slide;
} HeftPendingContact;

// Changes or drops a contact before it is solved. A change that is out of range is ignored.
typedef void (*HeftContactHook)(struct HeftPendingContact *contact, void *context);

// The size of a world, and the cost of its last step.
typedef struct HeftStatistics {
    // Bodies of all types, one for each character among them.
    uint32_t bodies;
    // Dynamic and kinematic bodies, and characters, that are being simulated.
    uint32_t awake_bodies;
    uint32_t sleeping_bodies;
    // Those that the work budget is holding still.
    uint32_t throttled_bodies;
    uint32_t characters;
    uint32_t joints;
    // Pairs of bodies that are close to each other.
    uint32_t pairs;
    // Contact manifolds solved in the last tick.
    uint32_t contacts;
    // Groups of awake bodies that touch or are joined.
    uint32_t islands;
    // The ticks that the step was divided into.
    uint32_t ticks;
    // The work of the whole step, in the units of `work_budget`.
    uint64_t work;
    // The world's own tables and buffers, without its shapes.
    uint64_t memory_bytes;
    // Wall time spent applying edits.
    float edit_seconds;
    // On forces, vehicles, and finding pairs.
    float broad_phase_seconds;
    // On finding contacts.
    float narrow_phase_seconds;
    // On islands, contacts, joints and integration.
    float solver_seconds;
    // On moving characters.
    float character_seconds;
    // On events, sleep, and publishing the results.
    float publish_seconds;
    // The name of the instructions that the solver runs on, as a C string.
    char vector_path[16];
} HeftStatistics;

// What a body costs.
typedef struct HeftBodyCost {
    // The body, or a character's.
    HeftBody body;
    uint64_t user_data;
    // Its work in a tick, averaged over about the last second that it was simulated.
    float work;
    // Whether the work budget is slowing it.
    HeftBool throttled;
} HeftBodyCost;

// Why a body is being simulated, or is not.
typedef uint32_t HeftWakeReason;
// It is static, asleep or suspended.
#define HEFT_WAKE_NOT_AWAKE 0
// It moves, or did less than half a second ago.
#define HEFT_WAKE_MOVING 1
// Its vehicle or one of its controllers is at work.
#define HEFT_WAKE_DRIVEN 2
// It is at rest, but touches or is joined to something that is not.
#define HEFT_WAKE_NEIGHBOUR 3
// It or its world does not allow sleep.
#define HEFT_WAKE_SLEEP_FORBIDDEN 4
// It would be awake, but the work budget is holding it.
#define HEFT_WAKE_THROTTLED 5

// What the simulation knows of a body beyond its definition.
typedef struct HeftBodyInspection {
    HeftWakeReason wake_reason;
    // As in `HeftBodyCost`.
    float work;
} HeftBodyInspection;

// One point of a contact, as of the last tick in which it was awake.
typedef struct HeftContactPoint {
    // The part of the body that was asked about.
    HeftBodyPart own;
    // What it touches, or is about to.
    HeftBodyPart other;
    HeftPosition point;
    // A unit vector into `other`.
    HeftVec3 normal;
    // The gap, which is negative for an overlap.
    float separation;
    // What passed along the normal in that tick, in N s.
    float impulse;
    // The force of friction on the body as that tick ended, shared out by the load.
    HeftVec3 friction;
} HeftContactPoint;

// How a joint's second frame may move within its first.
typedef uint32_t HeftJointType;
// Not at all.
#define HEFT_JOINT_FIXED 0
// It turns freely about their shared origin.
#define HEFT_JOINT_BALL 1
// It turns about their Z axis, as `axis` allows.
#define HEFT_JOINT_HINGE 2
// It slides along their Z axis, as `axis` allows.
#define HEFT_JOINT_SLIDER 3
// `axis` governs the distance between their origins: a rod, a rope or a spring.
#define HEFT_JOINT_DISTANCE 4
// `linear` and `angular` govern all six freedoms.
#define HEFT_JOINT_SIX_AXIS 5
// It turns about their shared origin, like a shoulder or a hip. `angular.x` governs the angle between their Z axes, so
// its `max` is the cone's half angle. `axis` governs the turn about its own Z axis.
#define HEFT_JOINT_CONE_TWIST 6
// It turns about its own Z axis `ratio` times as fast as the first does about that one's, and the other way. Both are
// measured against the world, and other joints must hold the two in place.
#define HEFT_JOINT_GEAR 7
// A rope leads from each frame's origin over `anchor_a` or `anchor_b`. The second stretch counts `ratio` times, and the
// two add up to no more than `axis.max`.
#define HEFT_JOINT_PULLEY 8
// In any way. The joint only keeps the two from colliding, and they sleep apart.
#define HEFT_JOINT_FILTER 9

// What one freedom of a joint may do. Units are metres and newtons, or radians and newton metres.
// All zero, it is locked.
typedef struct HeftJointAxis {
    // The lower limit, or minus infinity. Angular limits beyond pi either way never act, but see `multi_turn`.
    float min;
    // The upper limit, or infinity. If the two are equal the axis is locked there.
    float max;
    // The speed that the motor aims at.
    float motor_speed;
    // The most that the motor exerts. At zero it is off; with no speed it is friction.
    float motor_force;
    // The spring's force for each unit away from `rest`. At zero there is no spring.
    float stiffness;
    // The damper's force for each unit of speed.
    float damping;
    // Where the spring is slack, and where a position motor goes.
    float rest;
} HeftJointAxis;

// A freedom for each axis of a joint's first frame.
typedef struct HeftJointAxes {
    HeftJointAxis x;
    HeftJointAxis y;
    HeftJointAxis z;
} HeftJointAxes;

// One of the freedoms in a `HeftJointDef`, or a set of them.
typedef uint32_t HeftFreedom;
// `axis`.
#define HEFT_FREEDOM_MAIN 1
// `linear.x`.
#define HEFT_FREEDOM_LINEAR_X 2
// `linear.y`.
#define HEFT_FREEDOM_LINEAR_Y 4
// `linear.z`.
#define HEFT_FREEDOM_LINEAR_Z 8
// `angular.x`.
#define HEFT_FREEDOM_ANGULAR_X 16
// `angular.y`.
#define HEFT_FREEDOM_ANGULAR_Y 32
// `angular.z`.
#define HEFT_FREEDOM_ANGULAR_Z 64

// Everything about a joint.
typedef struct HeftJointDef {
    // Set by `heft_joint_def_init`.
    uint32_t size;
    // The default is fixed.
    HeftJointType type;
    // The first body, or null for the world itself.
    HeftBody body_a;
    HeftBody body_b;
    // The joint's frame, within the first body.
    HeftPose frame_a;
    // The joint's frame, within the second body.
    HeftPose frame_b;
    // The caller's own value.
    uint64_t user_data;
    // The one freedom of a hinge, a slider or a distance joint. The default is free.
    HeftJointAxis axis;
    // How a six-axis joint slides. The default is locked.
    HeftJointAxes linear;
    // How a six-axis joint turns. The default is locked.
    HeftJointAxes angular;
    // The joint is destroyed, and reported, when it has to carry a greater force. The default is infinity.
    float break_force;
    // The same for torque.
    float break_torque;
    // Whether the two bodies still collide. By default they do not.
    HeftBool collide_connected;
    // The freedoms whose motors go to `rest` and stay there, at no more than the size of `motor_speed`.
    HeftFreedom servos;
    // A hinge counts its turns, so its limits, spring and target may lie beyond pi. It starts within half a turn.
    HeftBool multi_turn;
    // Of a gear or a pulley. The default is 1.
    float ratio;
    // Zero.
    uint32_t reserved;
    // The points of the world that a pulley's rope leads over.
    HeftPosition anchor_a;
    HeftPosition anchor_b;
} HeftJointDef;

// A joint of one world. Zero is no joint.
typedef struct HeftJoint {
    uint64_t id;
} HeftJoint;

// What a joint exerted on its second body in world axes: the mean over the last tick.
typedef struct HeftJointLoad {
    HeftVec3 force;
    HeftVec3 torque;
} HeftJointLoad;

// How far a freedom has gone, and how fast.
typedef struct HeftJointState {
    // In metres, or in radians from -pi to pi unless the joint counts its turns.
    float position;
    float speed;
} HeftJointState;

// How much a log message matters.
typedef uint32_t HeftLogLevel;
// As a threshold: no messages.
#define HEFT_LOG_OFF 0
// A fault in Heft.
#define HEFT_LOG_ERROR 1
// Trouble that Heft worked around.
#define HEFT_LOG_WARNING 2
// A notable event.
#define HEFT_LOG_INFO 3
// Detail for developers.
#define HEFT_LOG_DEBUG 4

// Receives a UTF-8 message that lasts for the call. It may run on any thread and may call Heft, but must not throw.
typedef void (*HeftLogCallback)(HeftLogLevel level, const char *message, void *context);

// Which of a mesh asset's shapes to build: one of the first three values, with any of the flags after them added.
typedef uint32_t HeftMeshAssetUse;
// For a static body: the physics mesh, else the hull list, else the bounding hull.
#define HEFT_MESH_ASSET_SURFACE 0
// For a dynamic body: the hull list, else the physics mesh cut into hulls (slow), else the bounding hull.
#define HEFT_MESH_ASSET_SOLID 1
// The bounding hull.
#define HEFT_MESH_ASSET_CONVEX 2
// Flag: without a physics mesh, the medium level of detail stands in for it, or else the high one.
#define HEFT_MESH_ASSET_OR_VISUAL 256
// Flag: the prim is mirrored, so viewers draw its mesh with all three axes negated.
#define HEFT_MESH_ASSET_MIRRORED 512
// Flag: the prim is inside out, which makes a shell of a closed mesh.
#define HEFT_MESH_ASSET_INVERTED 1024

// How a navigator works.
typedef struct HeftNavigatorSettings {
    // Set by `heft_navigator_settings_init`.
    uint32_t size;
    // Only static bodies whose category has one of these bits are ground and walls.
    uint32_t mask;
    // Whether agents' paths are found on a thread of its own, as they are by default. If not, an update waits for them,
    // and the same calls give the same walks.
    HeftBool background;
    // Beyond this, the tiles that were used longest ago are dropped. The default is 64 MiB.
    uint32_t tile_bytes;
} HeftNavigatorSettings;

// News of a path. The numbers are those of Second Life's `path_update`.
typedef uint32_t HeftPathStatus;
// The agent is near its goal, and slows down.
#define HEFT_PATH_NEAR 0
// The agent, or the path that was found, has reached the goal.
#define HEFT_PATH_REACHED 1
// The start is not near the mesh.
#define HEFT_PATH_INVALID_START 2
// The goal is not near the mesh.
#define HEFT_PATH_INVALID_GOAL 3
// No path leads there, or something blocks it.
#define HEFT_PATH_UNREACHABLE 4
// The agent has no target to pursue or evade.
#define HEFT_PATH_TARGET_GONE 5
// There is nowhere to wander, patrol or flee to.
#define HEFT_PATH_NO_DESTINATION 6
// The agent that evades is out of sight.
#define HEFT_PATH_HIDDEN 7
// It has been seen, and runs.
#define HEFT_PATH_SPOTTED 8
// A zone that is barred to the agent is in the way.
#define HEFT_PATH_BARRED 11

// News of an agent.
typedef struct HeftPathEvent {
    // Zero if there is no more news.
    HeftCharacter character;
    uint64_t user_data;
    HeftPathStatus status;
    uint32_t reserved;
} HeftPathEvent;

// Says whether a query may find a part. It may be asked several times, in any order, and must not throw. It may call
// the world's getters and nothing else of it.
typedef HeftBool (*HeftQueryCallback)(const struct HeftBodyPart *part, void *context);

// What a query of a world may find. Queries take null for the defaults.
typedef struct HeftQueryFilter {
    // Set by `heft_query_filter_init`.
    uint32_t size;
    // Only bodies whose category has one of these bits. The default is all.
    uint32_t mask;
    // A body to pass over, or null.
    HeftBody ignore;
    // A body to look at alone, or null.
    HeftBody only;
    // Whether sensors are found. By default they are not.
    HeftBool sensors;
    // Whether rays hit the backs of triangles.
    HeftBool back_faces;
    // Whether a ray that starts inside a solid hits it there.
    HeftBool hit_from_inside;
    // Zero.
    uint32_t reserved;
    // A test of the caller's own, or null.
    HeftQueryCallback accept;
    void *context;
} HeftQueryFilter;

// What a query of a world found. If it found nothing, all of this is zero.
typedef struct HeftWorldHit {
    HeftBodyPart part;
    // The point on its surface.
    HeftPosition point;
    // Out of that surface.
    HeftVec3 normal;
    // For a ray or a cast, how far it went. Otherwise the gap, which is negative for an overlap.
    float distance;
    // The triangle of a mesh or a height field, for a ray or a cast.
    uint32_t triangle;
    // Whether anything was found.
    HeftBool found;
} HeftWorldHit;

// How a world's latest recording stands.
typedef struct HeftRecordingStatus {
    // The steps that it holds.
    uint64_t steps;
    // Its size.
    uint64_t bytes;
    // Whether it is still being written.
    HeftBool is_running;
    // Why it stopped by itself, or an empty string.
    char problem[236];
} HeftRecordingStatus;

// All of a world, between two steps. Zero is no state.
typedef struct HeftState {
    uint64_t id;
} HeftState;

// The numbers that trade accuracy against speed. Each comment ends with the range and the default.
typedef struct HeftWorldTuning {
    // Set by `heft_world_tuning_init`.
    uint32_t size;
    // A step is divided into at least this many ticks a second, each of which finds contacts. 1 to 2,000; 55.
    float tick_rate;
    // The solver divides a tick into at least this many sub-steps. 1 to 64; 4.
    uint32_t substeps;
    // As a share of the stiffest contact that the sub-steps keep stable. 0.001 to 1; 1.
    float contact_stiffness;
    // Overlapping bodies are moved apart no faster than this, in m/s. 0.01 to 100; 1.
    float max_push_out_speed;
    // Contacts are made this many metres ahead of touching, or a quarter of a small radius. 0.001 to 1; 0.02.
    float contact_margin;
    // A slower impact does not bounce, so that things come to rest. In m/s. 0 to 10,000; 1.
    float bounce_threshold;
    // A body is still while no point of it outruns this, in m/s, or its own radius a second. 0 to 100; 0.05.
    float sleep_speed;
    // An island sleeps once all its bodies have been still for this many seconds. 0.01 to 3,600; 0.5.
    float sleep_seconds;
} HeftWorldTuning;

// Whose responses a vehicle has, where they differ.
typedef uint32_t HeftVehicleModel;
// Those of OpenSimulator's default engine.
#define HEFT_VEHICLE_MODEL_UBODE 0
// Those that Second Life documents.
#define HEFT_VEHICLE_MODEL_SECOND_LIFE 1

// A vehicle's switches. The numbers are LSL's.
typedef uint32_t HeftVehicleFlags;
// Linear deflection has no part along world z.
#define HEFT_VEHICLE_FLAG_NO_DEFLECTION_UP 1
// The attractor leaves pitch free.
#define HEFT_VEHICLE_FLAG_LIMIT_ROLL_ONLY 2
// Hover is measured from the water.
#define HEFT_VEHICLE_FLAG_HOVER_WATER_ONLY 4
// Hover is measured from the ground.
#define HEFT_VEHICLE_FLAG_HOVER_TERRAIN_ONLY 8
// The hover height is a world z.
#define HEFT_VEHICLE_FLAG_HOVER_GLOBAL_HEIGHT 16
// Above the hover height, hover and buoyancy lapse.
#define HEFT_VEHICLE_FLAG_HOVER_UP_ONLY 32
// The linear motor cannot drive upward.
#define HEFT_VEHICLE_FLAG_LIMIT_MOTOR_UP 64
// The angular motor turns the nose toward the camera's direction.
#define HEFT_VEHICLE_FLAG_MOUSELOOK_STEER 128
// The same, with the camera's yaw turned into roll.
#define HEFT_VEHICLE_FLAG_MOUSELOOK_BANK 256
// For the viewer only: the camera does not turn with the vehicle.
#define HEFT_VEHICLE_FLAG_CAMERA_DECOUPLED 512
// No motion along world x.
#define HEFT_VEHICLE_FLAG_NO_X 1024
// No motion along world y.
#define HEFT_VEHICLE_FLAG_NO_Y 2048
// No motion along world z.
#define HEFT_VEHICLE_FLAG_NO_Z 4096
// Hover holds its height rigidly.
#define HEFT_VEHICLE_FLAG_LOCK_HOVER_HEIGHT 8192
// No deflection, linear or angular. OpenSimulator's constant is this with `HOVER_TERRAIN_ONLY`.
#define HEFT_VEHICLE_FLAG_NO_DEFLECTION 16384
// No roll or pitch. OpenSimulator's constant is this with `HOVER_GLOBAL_HEIGHT`.
#define HEFT_VEHICLE_FLAG_LOCK_ROTATION 32768

// All of a vehicle's parameters. Vectors are in its own axes: x forward, y left, z up. Timescales are in seconds.
typedef struct HeftVehicleDef {
    // Set by `heft_vehicle_def_init`.
    uint32_t size;
    HeftVehicleModel model;
    HeftVehicleFlags flags;
    // Turns the body's axes into the vehicle's.
    HeftQuat reference_frame;
    // How soon speed along each axis dies away.
    HeftVec3 linear_friction_timescale;
    // How soon spin about each axis dies away.
    HeftVec3 angular_friction_timescale;
    // The velocity that the linear motor wants.
    HeftVec3 linear_motor_direction;
    // Where the linear motor pushes, from the centre of mass.
    HeftVec3 linear_motor_offset;
    // How soon the linear motor gets its way. Off from 1000.
    float linear_motor_timescale;
    // How soon the linear motor loses its grip after it was last set.
    float linear_motor_decay_timescale;
    // The spin that the angular motor wants. Under mouselook, the spin for each radian to the camera's direction.
    HeftVec3 angular_motor_direction;
    // How soon the angular motor gets its way. Off from 1000.
    float angular_motor_timescale;
    // How soon the angular motor loses its grip after it was last set.
    float angular_motor_decay_timescale;
    // Above the higher of ground and water, unless a flag says otherwise.
    float hover_height;
    // From 0, bouncy, to 1, damped.
    float hover_efficiency;
    // How soon the height is reached. Off from 300.
    float hover_timescale;
    // From -1, which doubles gravity, to 1, which cancels it.
    float buoyancy;
    // From 0 to 1: how much the velocity swings toward the nose.
    float linear_deflection_efficiency;
    // How soon it does so.
    float linear_deflection_timescale;
    // From 0 to 1: how much the nose swings toward the velocity.
    float angular_deflection_efficiency;
    // How soon it does so.
    float angular_deflection_timescale;
    // From 0, wobbly, to 1, damped.
    float vertical_attraction_efficiency;
    // How soon the vehicle comes upright. Off from 300.
    float vertical_attraction_timescale;
    // From -1 to 1: how much roll causes yaw. Positive leans into the turn. It needs the attractor.
    float banking_efficiency;
    // From 0, roll alone, to 1, roll times speed.
    float banking_mix;
    // How soon the yaw follows.
    float banking_timescale;
} HeftVehicleDef;

// A set of defaults. The numbers are LSL's.
typedef uint32_t HeftVehicleType;
// Everything switched off.
#define HEFT_VEHICLE_PLAIN 0
// Slides along its length.
#define HEFT_VEHICLE_SLED 1
// Drives on the ground.
#define HEFT_VEHICLE_CAR 2
// Floats on the water.
#define HEFT_VEHICLE_BOAT 3
// Flies by deflection, and banks to turn.
#define HEFT_VEHICLE_AIRPLANE 4
// Hovers and drifts.
#define HEFT_VEHICLE_BALLOON 5

// Names a field of `HeftVehicleDef`. The numbers are LSL's.
typedef uint32_t HeftVehicleParameter;
// A vector.
#define HEFT_VEHICLE_LINEAR_FRICTION_TIMESCALE 16
// A vector.
#define HEFT_VEHICLE_ANGULAR_FRICTION_TIMESCALE 17
// A vector.
#define HEFT_VEHICLE_LINEAR_MOTOR_DIRECTION 18
// A vector.
#define HEFT_VEHICLE_ANGULAR_MOTOR_DIRECTION 19
// A vector.
#define HEFT_VEHICLE_LINEAR_MOTOR_OFFSET 20
// A float.
#define HEFT_VEHICLE_HOVER_HEIGHT 24
// A float.
#define HEFT_VEHICLE_HOVER_EFFICIENCY 25
// A float.
#define HEFT_VEHICLE_HOVER_TIMESCALE 26
// A float.
#define HEFT_VEHICLE_BUOYANCY 27
// A float.
#define HEFT_VEHICLE_LINEAR_DEFLECTION_EFFICIENCY 28
// A float.
#define HEFT_VEHICLE_LINEAR_DEFLECTION_TIMESCALE 29
// A float.
#define HEFT_VEHICLE_LINEAR_MOTOR_TIMESCALE 30
// A float.
#define HEFT_VEHICLE_LINEAR_MOTOR_DECAY_TIMESCALE 31
// A float.
#define HEFT_VEHICLE_ANGULAR_DEFLECTION_EFFICIENCY 32
// A float.
#define HEFT_VEHICLE_ANGULAR_DEFLECTION_TIMESCALE 33
// A float.
#define HEFT_VEHICLE_ANGULAR_MOTOR_TIMESCALE 34
// A float.
#define HEFT_VEHICLE_ANGULAR_MOTOR_DECAY_TIMESCALE 35
// A float.
#define HEFT_VEHICLE_VERTICAL_ATTRACTION_EFFICIENCY 36
// A float.
#define HEFT_VEHICLE_VERTICAL_ATTRACTION_TIMESCALE 37
// A float.
#define HEFT_VEHICLE_BANKING_EFFICIENCY 38
// A float.
#define HEFT_VEHICLE_BANKING_MIX 39
// A float.
#define HEFT_VEHICLE_BANKING_TIMESCALE 40
// A quaternion.
#define HEFT_VEHICLE_REFERENCE_FRAME 44

// How the restitutions of two surfaces combine.
typedef uint32_t HeftRestitutionRule;
// The greater of the two, so that a ball bounces on any floor.
#define HEFT_RESTITUTION_MAX 0
// Their product.
#define HEFT_RESTITUTION_PRODUCT 1

// How the frictions of two surfaces combine.
typedef uint32_t HeftFrictionRule;
// The root of their product.
#define HEFT_FRICTION_GEOMETRIC_MEAN 0
// Half their sum.
#define HEFT_FRICTION_MEAN 1
// The lesser.
#define HEFT_FRICTION_MIN 2
// The greater.
#define HEFT_FRICTION_MAX 3
// Their product.
#define HEFT_FRICTION_PRODUCT 4

// The settings of a world. All of them can be changed while it runs.
typedef struct HeftWorldSettings {
    // Set by `heft_world_settings_init`.
    uint32_t size;
    // In m/s^2. The default is 9.8 down the Z axis.
    HeftVec3 gravity;
    // The height of the water, for things that hover over it or float in it.
    double water_level;
    // Every dynamic body's speed decays as exp(-linear_drag * seconds). The default is none.
    float linear_drag;
    // The same for spin.
    float angular_drag;
    // In m/s.
    float max_linear_speed;
    // In rad/s.
    float max_angular_speed;
    // A body whose position leaves this box is suspended and reported. Characters are kept inside it.
    HeftAabb bounds;
    HeftRestitutionRule restitution_rule;
    // Whether bodies that have come to rest stop costing time.
    HeftBool allow_sleep;
    // The work allowed in one tick, or zero for no limit. Beyond it the groups that cost most are slowed.
    // Work is counted and not timed, so it is the same in every run. A unit is some tens of nanoseconds.
    uint32_t work_budget;
    // How many threads a step may use, the caller's included. Results do not depend on it.
    uint32_t threads;
    // Whether the solver uses AVX2 where the CPU has it. Results do not depend on it.
    HeftBool wide_vectors;
    // Zero.
    uint32_t reserved;
    HeftFrictionRule friction_rule;
    // Bodies that strike each other faster than this are reported as hits. The default is infinity.
    float hit_speed;
    // For bodies that float, in kg/m^3. The default is 1000.
    float water_density;
    // The velocity of the water.
    HeftVec3 water_current;
} HeftWorldSettings;

// Records that Heft owns. They lie `stride` bytes apart, since later versions may lengthen them: read them with
// `HEFT_RECORD`.
typedef struct HeftArray {
    const void *records;
    size_t count;
    size_t stride;
} HeftArray;

// All that happened in one step.
typedef struct HeftFrame {
    // A `HeftBodyUpdate` for each body that moved, came to rest or was stopped.
    HeftArray bodies;
    // A `HeftCharacterUpdate` for each character whose state changed.
    HeftArray characters;
    // A `HeftTouch` for each contact that began or ended, in order. A brief one does both, and sleep ends none.
    HeftArray touches;
    // A `HeftNotice` for anything out of the ordinary.
    HeftArray notices;
    // The share of the awake bodies' time that was simulated: 1 unless the work budget slowed some.
    float time_dilation;
    // The ticks that the step was divided into.
    uint32_t ticks;
    // A `HeftHitEvent` for each blow that was faster than the world's `hit_speed`.
    HeftArray hits;
} HeftFrame;

// What a notice is about. Ignore kinds that you do not know.
typedef uint32_t HeftNoticeKind;
// The body left the world's bounds and is now suspended, with the velocity that it had.
#define HEFT_NOTICE_LEFT_BOUNDS 0
// The body's state stopped being finite. It is now suspended, at rest, where it last was.
#define HEFT_NOTICE_NOT_FINITE 1
// The work budget began to slow this body and those that touch it.
#define HEFT_NOTICE_THROTTLED 2
// The joint carried too much and was destroyed.
#define HEFT_NOTICE_JOINT_BROKE 3

// A body after a step.
typedef struct HeftBodyUpdate {
    HeftBody body;
    uint64_t user_data;
    // Its mean over the step.
    HeftVec3 acceleration;
    uint32_t reserved;
    HeftBodyState state;
} HeftBodyUpdate;

// A character after a step.
typedef struct HeftCharacterUpdate {
    HeftCharacter character;
    uint64_t user_data;
    HeftCharacterState state;
} HeftCharacterUpdate;

// Two things began or ceased to touch. Every beginning is matched by one end with the same user data.
typedef struct HeftTouch {
    HeftBodyPart a;
    HeftBodyPart b;
    // Where they began to touch. The geometry of an end is zero.
    HeftPosition point;
    // A unit vector from `a` into `b`.
    HeftVec3 normal;
    // How fast they were closing along the normal before they met.
    float approach_speed;
    // 1 for a beginning, 0 for an end.
    HeftBool began;
    uint32_t reserved;
} HeftTouch;

// A blow between two bodies, whether or not they touched before. One that lasts several ticks is reported once.
typedef struct HeftHitEvent {
    HeftBodyPart a;
    HeftBodyPart b;
    HeftPosition point;
    // A unit vector from `a` into `b`.
    HeftVec3 normal;
    // How fast they were closing along the normal.
    float speed;
    // What passed along the normal while they were that fast, and within this step, in N s.
    float impulse;
    uint32_t reserved;
} HeftHitEvent;

// Something out of the ordinary happened to a body or a joint. The other handle is null.
typedef struct HeftNotice {
    HeftNoticeKind kind;
    uint32_t reserved;
    HeftBody body;
    HeftJoint joint;
    // That of the body or the joint.
    uint64_t user_data;
} HeftNotice;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Fills `def` with the defaults. `size` is its sizeof.
HeftStatus heft_agent_def_init(HeftAgentDef *def, size_t size);

// Makes a character an agent, or changes how it is one. `def` should have its size, or be null for the defaults.
HeftStatus heft_agent_set(HeftNavigator navigator,
                          HeftCharacter character,
                          const HeftAgentDef *def);

// Stops a character, and leaves it to the caller. One that is destroyed needs no removing.
HeftStatus heft_agent_remove(HeftNavigator navigator, HeftCharacter character);

// Gives an agent a task in place of its last.
HeftStatus heft_agent_assign(HeftNavigator navigator,
                             HeftCharacter character,
                             const HeftTask *task);

// Says where the feet are of whom an agent pursues or evades, and how fast they go. Null says that they are gone.
HeftStatus heft_agent_set_target(HeftNavigator navigator,
                                 HeftCharacter character,
                                 const HeftPose *feet,
                                 HeftVec3 velocity);

// Says which zones an agent may not enter. It may leave one that it is in.
HeftStatus heft_agent_bar_zones(HeftNavigator navigator,
                                HeftCharacter character,
                                const uint32_t *zones,
                                size_t count);

// Adds a body.
HeftStatus heft_body_create(HeftWorld world, const HeftBodyDef *def, HeftBody *body);

// Removes a body and its joints. What rested on it wakes, and its touches end in the next step.
HeftStatus heft_body_destroy(HeftWorld world, HeftBody body);

// Describes a body as it is now, with `HEFT_GEOMETRY_UNCHANGED` for its shape. `size` is the sizeof `def`.
HeftStatus heft_body_get_def(HeftWorld world, HeftBody body, HeftBodyDef *def, size_t size);

// Changes all that `def` describes at once, but for the pose, the velocities, `asleep` and `suspended`.
// Like every setter, it wakes the body if it changes anything.
HeftStatus heft_body_configure(HeftWorld world, HeftBody body, const HeftBodyDef *def);

// Reads a body's pose, velocities and sleep. `size` is the sizeof `state`.
HeftStatus heft_body_get_state(HeftWorld world, HeftBody body, HeftBodyState *state, size_t size);

// Makes a body static, kinematic or dynamic.
HeftStatus heft_body_set_type(HeftWorld world, HeftBody body, HeftBodyType body_type);

// Gives a body another shape, with a part for each child of a compound, or with none.
// A new height field of the same size wakes only what lies where it differs.
HeftStatus heft_body_set_shape(HeftWorld world,
                               HeftBody body,
                               HeftShape shape,
                               const HeftPart *parts,
                               size_t part_count);

// Sets the material of a body that has no parts.
HeftStatus heft_body_set_material(HeftWorld world, HeftBody body, HeftMaterial material);

// Has the body's contacts resist rolling, with a torque of up to their load times this length. Of two bodies, the
// greater counts. The default is 0, and the most is 1 m. A ball of radius r holds on a slope of `metres / r`.
HeftStatus heft_body_set_rolling_resistance(HeftWorld world, HeftBody body, float metres);

// Puts a body in a group, such as its owner's. The bodies of a group share one part of the work budget, and are static
// to all others while they wait. At 0, the default, it shares a part with the bodies near it that have no group either.
HeftStatus heft_body_set_group(HeftWorld world, HeftBody body, uint32_t group);

// Lets a body slide over the lips of static and kinematic bodies up to this height, as if it had a skid. The default
// is 0, and the most is 1 m. A vehicle's is at least 4 cm, or a tenth of its radius if that is less.
HeftStatus heft_body_set_skid_height(HeftWorld world, HeftBody body, float metres);

// Reads the mass, the centre of mass and the inertia that are in effect, in the body's frame.
HeftStatus heft_body_get_mass(HeftWorld world, HeftBody body, HeftMassProperties *mass);

// Sets the mass, which is spread as the densities spread it.
HeftStatus heft_body_set_mass(HeftWorld world, HeftBody body, float mass);

// Sets the mass, the centre of mass and the inertia, in the body's frame. Null goes back to the densities.
HeftStatus heft_body_set_mass_properties(HeftWorld world,
                                         HeftBody body,
                                         const HeftMassProperties *mass);

// Sets what a body meets.
HeftStatus heft_body_set_filter(HeftWorld world, HeftBody body, HeftFilter filter);

// Makes a body a sensor, which reports touches and stops nothing, or solid again.
HeftStatus heft_body_set_sensor(HeftWorld world, HeftBody body, HeftBool sensor);

// Sets a factor on the body's gravity.
HeftStatus heft_body_set_gravity_scale(HeftWorld world, HeftBody body, float scale);

// Sets the share of its weight that is borne for it: at 1 it floats.
HeftStatus heft_body_set_buoyancy(HeftWorld world, HeftBody body, float buoyancy);

// Sets the rates of drag that are added to the world's.
HeftStatus heft_body_set_drag(HeftWorld world, HeftBody body, float linear, float angular);

// Sets a force at the centre of mass and a torque, in world axes, that act until they are changed.
HeftStatus heft_body_set_constant_force(HeftWorld world,
                                        HeftBody body,
                                        HeftVec3 force,
                                        HeftVec3 torque);

// Sets the body's own axes about which it may not turn.
HeftStatus heft_body_set_locked_axes(HeftWorld world, HeftBody body, HeftAxes axes);

// Sets whether a body may fall asleep.
HeftStatus heft_body_set_allow_sleep(HeftWorld world, HeftBody body, HeftBool allow);

// Puts a dynamic body to sleep, which stops it, or wakes it with all that it touches.
HeftStatus heft_body_set_asleep(HeftWorld world, HeftBody body, HeftBool asleep);

// Takes a body out of the simulation with its pose and velocity kept, or puts it back.
HeftStatus heft_body_set_suspended(HeftWorld world, HeftBody body, HeftBool suspended);

// Reads the caller's own value.
HeftStatus heft_body_get_user_data(HeftWorld world, HeftBody body, uint64_t *user_data);

// Sets the caller's own value, which comes back in hits and events.
HeftStatus heft_body_set_user_data(HeftWorld world, HeftBody body, uint64_t user_data);

// Gives a new handle to a body's shape, which the caller destroys.
HeftStatus heft_body_get_shape(HeftWorld world, HeftBody body, HeftShape *shape);

// Reads a box in the world that holds a body.
HeftStatus heft_body_get_bounds(HeftWorld world, HeftBody body, HeftAabb *bounds);

// Two bodies with the same negative number never meet, and two with the same positive one always do. Otherwise their
// filters decide. To keep just one pair apart, join it by `HEFT_JOINT_FILTER`.
HeftStatus heft_body_set_collision_group(HeftWorld world, HeftBody body, int32_t group);

// Sets the world's axes along which a body's centre of mass may not move.
HeftStatus heft_body_set_locked_translation(HeftWorld world, HeftBody body, HeftAxes axes);

// Has a body's surface drag what touches it along at a velocity in its own axes, as a conveyor's does.
HeftStatus heft_body_set_surface_velocity(HeftWorld world, HeftBody body, HeftVec3 velocity);

// Gives each triangle of a body's mesh or height field one of up to 256 materials, until it gets another shape.
// `indices` has one entry for each triangle. With none, all have the body's material again.
HeftStatus heft_body_set_triangle_materials(HeftWorld world,
                                            HeftBody body,
                                            const HeftMaterial *materials,
                                            size_t material_count,
                                            const uint8_t *indices,
                                            size_t index_count);

// Fills `def` with the defaults. `size` is its sizeof.
HeftStatus heft_body_def_init(HeftBodyDef *def, size_t size);

// Reads where a body's origin is.
HeftStatus heft_body_get_position(HeftWorld world, HeftBody body, HeftPosition *position);

// Teleports a body, keeping its rotation and velocity.
HeftStatus heft_body_set_position(HeftWorld world, HeftBody body, HeftPosition position);

// Reads how a body is turned.
HeftStatus heft_body_get_rotation(HeftWorld world, HeftBody body, HeftQuat *rotation);

// Turns a body at once, about its origin.
HeftStatus heft_body_set_rotation(HeftWorld world, HeftBody body, HeftQuat rotation);

// Teleports and turns a body, keeping its velocity.
HeftStatus heft_body_set_pose(HeftWorld world, HeftBody body, const HeftPose *pose);

// Moves a static body so that it pushes what is in its way and carries what rests on it.
//
// Getters and queries see the new pose at once, and other bodies see it travel there during the next step. A jump
// of more than 4 m in one step, and any move of another type of body, is a teleport.
HeftStatus heft_body_glide_to(HeftWorld world, HeftBody body, const HeftPose *pose);

// As `heft_body_glide_to`, but what the body carries or pushes is left with no speed from it, so nothing is thrown.
//
// It is a teleport if the surface goes more than 0.5 m in one step: where things touch it, or anywhere if none does.
HeftStatus heft_body_carry_to(HeftWorld world, HeftBody body, const HeftPose *pose);

// Reads a number that goes up whenever the body's pose changes, and at no other time.
HeftStatus heft_body_get_move_timestamp(HeftWorld world, HeftBody body, uint64_t *timestamp);

// Reads the velocity of the centre of mass.
HeftStatus heft_body_get_linear_velocity(HeftWorld world, HeftBody body, HeftVec3 *velocity);

// Sets the velocity of the centre of mass. A static body refuses any but zero.
HeftStatus heft_body_set_linear_velocity(HeftWorld world, HeftBody body, HeftVec3 velocity);

// Reads the spin, in world axes.
HeftStatus heft_body_get_angular_velocity(HeftWorld world, HeftBody body, HeftVec3 *velocity);

// Sets the spin, in world axes. A static body refuses any but zero.
HeftStatus heft_body_set_angular_velocity(HeftWorld world, HeftBody body, HeftVec3 velocity);

// Adds a force for the whole of the next step, at a world point, or at the centre of mass if `point` is null.
// Like the other pushes, it has no effect on a body that is not dynamic.
HeftStatus heft_body_add_force(HeftWorld world,
                               HeftBody body,
                               HeftVec3 force,
                               const HeftPosition *point);

// Adds a torque for the whole of the next step.
HeftStatus heft_body_add_torque(HeftWorld world, HeftBody body, HeftVec3 torque);

// Changes a body's momentum at once, at a world point, or at the centre of mass if `point` is null.
HeftStatus heft_body_apply_impulse(HeftWorld world,
                                   HeftBody body,
                                   HeftVec3 impulse,
                                   const HeftPosition *point);

// Changes a body's angular momentum at once.
HeftStatus heft_body_apply_angular_impulse(HeftWorld world, HeftBody body, HeftVec3 impulse);

// Reads the velocity of the point of a body that is at a point of the world.
HeftStatus heft_body_get_point_velocity(HeftWorld world,
                                        HeftBody body,
                                        HeftPosition point,
                                        HeftVec3 *velocity);

// Gives a kinematic body the velocity and the spin that bring it to a pose in `seconds`. It keeps them after that.
HeftStatus heft_body_set_target_pose(HeftWorld world,
                                     HeftBody body,
                                     const HeftPose *pose,
                                     float seconds);

// Pushes dynamic bodies away from `center`, each at its nearest point and by the area that it turns to the blast.
//
// It has its full strength, in N s/m^2, out to `radius`, and fades over `falloff` more. Only bodies whose category has a
// bit of `mask` feel it. Nothing gives shelter.
HeftStatus heft_world_explode(HeftWorld world,
                              HeftPosition center,
                              float radius,
                              float falloff,
                              float impulse_per_area,
                              uint32_t mask);

// Fills `def` with the defaults. `size` is its sizeof.
HeftStatus heft_character_def_init(HeftCharacterDef *def, size_t size);

// Adds a character.
HeftStatus heft_character_create(HeftWorld world,
                                 const HeftCharacterDef *def,
                                 HeftCharacter *character);

// Reads a character's state. `size` is its sizeof.
HeftStatus heft_character_get_state(HeftWorld world,
                                    HeftCharacter character,
                                    HeftCharacterState *state,
                                    size_t size);

// Gives the body that stands for a character in ray hits and touches.
HeftStatus heft_character_get_body(HeftWorld world, HeftCharacter character, HeftBody *body);

// Removes a character. Its touches end in the next step.
HeftStatus heft_character_destroy(HeftWorld world, HeftCharacter character);

// Sets the velocity that a character tries to keep until told otherwise. Its z counts only in flight.
HeftStatus heft_character_steer(HeftWorld world, HeftCharacter character, HeftVec3 velocity);

// Starts or ends flight.
HeftStatus heft_character_set_flying(HeftWorld world, HeftCharacter character, HeftBool flying);

// Leaves the ground at an upward speed. It does nothing unless the character is supported.
HeftStatus heft_character_jump(HeftWorld world, HeftCharacter character, float speed);

// Adds to a character's velocity. The push dies away: within a second on foot, more slowly in the air.
HeftStatus heft_character_push(HeftWorld world,
                               HeftCharacter character,
                               HeftVec3 change_of_velocity);

// Replaces a character's velocity, which then dies away as a push does.
HeftStatus heft_character_set_velocity(HeftWorld world,
                                       HeftCharacter character,
                                       HeftVec3 velocity);

// Puts a character's centre at a position. If that is inside something, it comes out at walking speed.
HeftStatus heft_character_teleport(HeftWorld world,
                                   HeftCharacter character,
                                   HeftPosition position);

// Changes a character's size and mass. Its feet stay where they are.
HeftStatus heft_character_resize(HeftWorld world,
                                 HeftCharacter character,
                                 float height,
                                 float radius,
                                 float mass);

// Changes the highest step, and the steepest slope in radians, that a character walks up.
HeftStatus heft_character_set_footing(HeftWorld world,
                                      HeftCharacter character,
                                      float step_height,
                                      float slope_limit);

// Fills `tuning` with the defaults. `size` is its sizeof.
HeftStatus heft_character_tuning_init(HeftCharacterTuning *tuning, size_t size);

// Changes the finer points of how a character moves. A null `tuning` stands for the defaults.
HeftStatus heft_character_tune(HeftWorld world,
                               HeftCharacter character,
                               const HeftCharacterTuning *tuning);

// Sets a force that acts on a character until it is replaced. One that outdoes its weight lifts it off the ground.
HeftStatus heft_character_set_force(HeftWorld world, HeftCharacter character, HeftVec3 force);

// Sets the share of its weight that is borne for a character: at 1 it floats.
HeftStatus heft_character_set_buoyancy(HeftWorld world, HeftCharacter character, float buoyancy);

// Holds a character's centre at a height. A null `hover` lets it go.
HeftStatus heft_character_hover(HeftWorld world, HeftCharacter character, const HeftHover *hover);

// Carries a character to `position` in place of its own steering, as `heft_body_move_to` does a body.
HeftStatus heft_character_move_to(HeftWorld world,
                                  HeftCharacter character,
                                  const HeftPosition *position,
                                  float timescale);

// Changes a character's height with its feet kept in place, unless it would grow into something. `done` receives whether
// it did. So a character crouches, and does not stand up under a roof.
HeftStatus heft_character_crouch(HeftWorld world,
                                 HeftCharacter character,
                                 float height,
                                 HeftBool *done);

// Changes what a character meets.
HeftStatus heft_character_set_filter(HeftWorld world, HeftCharacter character, HeftFilter filter);

// The view from the origin through two whole angles, between two distances along it.
HeftStatus heft_frustum_perspective(float fov_x,
                                    float fov_y,
                                    float near_distance,
                                    float far_distance,
                                    HeftFrustum *frustum);

// The view through a rectangle, between two distances along it.
HeftStatus heft_frustum_orthographic(float left,
                                     float right,
                                     float bottom,
                                     float top,
                                     float near_distance,
                                     float far_distance,
                                     HeftFrustum *frustum);

// Destroys a frustum.
HeftStatus heft_frustum_destroy(HeftFrustum frustum);

// Moves a frustum. Its planes follow, and nothing is rebuilt.
HeftStatus heft_frustum_set_pose(HeftFrustum frustum, const HeftPose *pose);

// Reads a frustum back. `size` is the sizeof `info`.
HeftStatus heft_frustum_get_info(HeftFrustum frustum, HeftFrustumInfo *info, size_t size);

// Fills six planes in the world, facing inward: near, far, left, right, bottom and top.
HeftStatus heft_frustum_get_planes(HeftFrustum frustum, HeftPlane *planes);

// Fills sixteen floats, column by column, with the matrix from the frustum's own frame to clip space. It follows
// OpenGL: it multiplies column vectors, and X, Y and depth all run from -1 to 1, with the near plane at -1.
HeftStatus heft_frustum_get_projection_matrix(HeftFrustum frustum, float *matrix);

// The view volume as a hull in the frustum's own frame, with a new handle that the caller must give up.
HeftStatus heft_frustum_get_shape(HeftFrustum frustum, HeftShape *shape);

// A compound of the four rays from the near corners to the far ones, in the frustum's own frame, with a new handle
// that the caller must give up.
HeftStatus heft_frustum_get_edge_rays(HeftFrustum frustum, HeftShape *shape);

// Whether any of a shape is inside a frustum.
HeftStatus heft_frustum_sees(HeftFrustum frustum, const HeftPlaced *placed, HeftBool *sees);

// Fills `def` with the defaults. `size` is its sizeof.
HeftStatus heft_geom_def_init(HeftGeomDef *def, size_t size);

// Adds a geom to a space. `def` may be null for the defaults.
HeftStatus heft_geom_create(HeftSpace space,
                            HeftShape shape,
                            const HeftGeomDef *def,
                            HeftGeom *geom);

// Takes a geom out of its space.
HeftStatus heft_geom_destroy(HeftSpace space, HeftGeom geom);

// Reads a geom back. `size` is the sizeof `def`.
HeftStatus heft_geom_get_def(HeftSpace space, HeftGeom geom, HeftGeomDef *def, size_t size);

// Changes all about a geom but its shape.
HeftStatus heft_geom_set_def(HeftSpace space, HeftGeom geom, const HeftGeomDef *def);

// Moves a geom, keeping its offset.
HeftStatus heft_geom_set_anchor(HeftSpace space, HeftGeom geom, const HeftPose *anchor);

// Changes what a geom is.
HeftStatus heft_geom_set_shape(HeftSpace space, HeftGeom geom, HeftShape shape);

// A geom's pose in the world and its shape, with a new handle that the caller must give up.
HeftStatus heft_geom_get_placed(HeftSpace space, HeftGeom geom, HeftPlaced *placed);

// A geom's bounds in the world, kept since it last changed. Those of a height field take in the ground beneath it.
HeftStatus heft_geom_get_aabb(HeftSpace space, HeftGeom geom, HeftAabb *bounds);

// Describes a shape and then, depth first, every shape inside it. `stride` is the sizeof a record. `count` receives
// the full number, which may exceed `capacity`.
HeftStatus heft_shape_visit(const HeftPlaced *placed,
                            HeftShapeInfo *infos,
                            size_t capacity,
                            size_t stride,
                            size_t *count);

// A direct child of a compound, with a new handle that the caller must give up.
HeftStatus heft_shape_get_child(HeftShape shape, size_t index, HeftChild *child);

// The corners of a hull or the welded vertices of a mesh. `count` receives the full number.
HeftStatus heft_shape_get_vertices(HeftShape shape, HeftVec3 *vertices, size_t capacity, size_t *count);

// The faces of a hull, each as its number of corners and then their indices, anticlockwise from outside; or the
// triangles of a mesh, as three indices each. `count` receives the full length.
HeftStatus heft_shape_get_indices(HeftShape shape, uint32_t *indices, size_t capacity, size_t *count);

// The plane of each face of a hull, facing outward. `count` receives the full number.
HeftStatus heft_shape_get_planes(HeftShape shape, HeftPlane *planes, size_t capacity, size_t *count);

// The edges of a hull, as two indices each. `count` receives the full length.
HeftStatus heft_shape_get_edges(HeftShape shape, uint32_t *indices, size_t capacity, size_t *count);

// The height of a height field above a point of its own frame. Beyond the edges it is that of the nearest edge.
HeftStatus heft_shape_get_height(HeftShape shape, float x, float y, float *height);

// Fills `options` with the defaults. `size` is its sizeof.
HeftStatus heft_ray_options_init(HeftRayOptions *options, size_t size);

// The bounds of a shape in the world, rounded outward.
HeftStatus heft_shape_compute_aabb(const HeftPlaced *placed, HeftAabb *bounds);

// How far a shape lies in front of a plane (positive) or behind it (negative), or zero if it lies on both sides.
HeftStatus heft_shape_test_plane(const HeftPlaced *placed, const HeftPlane *plane, float *distance);

// Whether a point lies in a solid, beneath a height field, or inside a closed mesh that faces outward.
HeftStatus heft_shape_contains_point(const HeftPlaced *placed, HeftPosition point, HeftBool *contains);

// Whether two shapes share a point.
HeftStatus heft_shape_overlap(const HeftPlaced *a, const HeftPlaced *b, HeftBool *overlap);

// The nearest points of two shapes, or their deepest overlap, if they are no more than `max_distance` apart, which may
// be infinite. `size` is the sizeof `contact`.
HeftStatus heft_shape_closest(const HeftPlaced *a,
                              const HeftPlaced *b,
                              float max_distance,
                              HeftContact *contact,
                              size_t size);

// The points where two shapes are no more than `margin` apart: up to four for each pair of convex pieces. `stride` is
// the sizeof a contact. `count` receives the full number, which may exceed `capacity`.
HeftStatus heft_shape_contacts(const HeftPlaced *a,
                               const HeftPlaced *b,
                               float margin,
                               HeftContact *contacts,
                               size_t capacity,
                               size_t stride,
                               size_t *count);

// Where a shape first touches a target as it shifts by `motion` without turning. If they overlap already, that is a
// hit at fraction 0. `size` is the sizeof `hit`.
HeftStatus heft_shape_sweep(const HeftPlaced *moving,
                            HeftVec3 motion,
                            const HeftPlaced *target,
                            HeftHit *hit,
                            size_t size);

// The hits of a ray on a shape. `stride` is the sizeof a hit. `count` receives the full number, which may exceed
// `capacity`.
HeftStatus heft_shape_cast_ray(const HeftPlaced *placed,
                               const HeftRay *ray,
                               HeftRayMode mode,
                               const HeftRayOptions *options,
                               HeftHit *hits,
                               size_t capacity,
                               size_t stride,
                               size_t *count);

// The first hit of each of `count` rays on a shape. `stride` is the sizeof a hit.
HeftStatus heft_shape_cast_rays(const HeftPlaced *placed,
                                const HeftRay *rays,
                                size_t count,
                                const HeftRayOptions *options,
                                HeftHit *hits,
                                size_t stride);

// A ball about the origin.
HeftStatus heft_shape_sphere(float radius, HeftShape *shape);

// A box about the origin.
HeftStatus heft_shape_box(HeftVec3 half_extents, HeftShape *shape);

// All points within `radius` of the segment from `-half_height` to `half_height` along Z.
HeftStatus heft_shape_capsule(float radius, float half_height, HeftShape *shape);

// A true cylinder about the origin, along Z.
HeftStatus heft_shape_cylinder(float radius, float half_height, HeftShape *shape);

// All points where `a x + b y + c z <= d`.
HeftStatus heft_shape_plane(float a, float b, float c, float d, HeftShape *shape);

// A box given by its corners, which `heft_shape_transformed` keeps along the axes.
HeftStatus heft_shape_aligned_box(HeftAabb bounds, HeftShape *shape);

// A finite segment with no thickness.
HeftStatus heft_shape_ray(HeftVec3 start, HeftVec3 end, HeftShape *shape);

// The convex hull of any points. A flat cloud is thickened to 1 mm, and one with many corners is simplified.
HeftStatus heft_shape_convex_hull(const HeftVec3 *points, size_t count, HeftShape *shape);

// A surface of triangles, with three of `indices` for each. Triangles with no area are ignored.
HeftStatus heft_shape_mesh(const HeftVec3 *vertices,
                           size_t vertex_count,
                           const uint32_t *indices,
                           size_t triangle_count,
                           HeftShape *shape);

// Ground whose sample `heights[y * columns + x]` lies at `(x * cell_x, y * cell_y)`. Each cell is split along the
// diagonal from `(x, y)` to `(x + 1, y + 1)`, and all beneath the surface is solid.
HeftStatus heft_shape_height_field(const float *heights,
                                   size_t columns,
                                   size_t rows,
                                   float cell_x,
                                   float cell_y,
                                   HeftShape *shape);

// A height field without the cells that are not zero in `holes`, which has one byte for each cell, row by row.
//
// The result is a mesh with the same numbers for its triangles. So it is not solid underneath, and a cave may lie there.
HeftStatus heft_shape_with_holes(HeftShape field,
                                 const uint8_t *holes,
                                 size_t count,
                                 HeftShape *shape);

// Several shapes as one. They may be compounds themselves, and their handles may be given up afterwards.
HeftStatus heft_shape_compound(const HeftChild *children, size_t count, HeftShape *shape);

// A shape stretched along its own axes by positive factors. A mesh shares its triangles with the original, and a
// round shape that would not stay round becomes a hull.
HeftStatus heft_shape_scaled(HeftShape original, HeftVec3 scale, HeftShape *shape);

// A shape that lies in its own frame where the original lies at `pose`.
HeftStatus heft_shape_transformed(HeftShape original, HeftPose pose, HeftShape *shape);

// The exact mass, centre and inertia at a density in kg/m³. At a density of 1 the mass is the volume. Planes, rays,
// height fields and open meshes have none.
HeftStatus heft_shape_mass_properties(HeftShape shape, float density, HeftMassProperties *properties);

// A shape with each mesh replaced by a few hulls, so that it can be a moving body. A convex mesh becomes one hull.
HeftStatus heft_shape_decomposed(HeftShape original, HeftShape *shape);

// Makes an empty space.
HeftStatus heft_space_create(HeftSpace *space);

// Destroys a space and its geoms.
HeftStatus heft_space_destroy(HeftSpace space);

// Moves each geom whose body is one of a world's to that body's pose.
HeftStatus heft_space_follow_world(HeftSpace space, HeftWorld world);

// Lists the geoms of a space. `count` receives the full number, which may exceed `capacity`.
HeftStatus heft_space_get_geoms(HeftSpace space, HeftGeom *geoms, size_t capacity, size_t *count);

// Finds the pairs of geoms whose bounds overlap, if either one's collide bits have a category of the other and they
// do not follow the same body. Each `a` is of `space` and each `b` of `other`, which may be the same space. `count`
// receives the full number, which may exceed `capacity`.
HeftStatus heft_space_find_pairs(HeftSpace space,
                                 HeftSpace other,
                                 HeftGeomPair *pairs,
                                 size_t capacity,
                                 size_t *count);

// Finds the geoms that overlap a shape and have a category in `mask`. `count` receives the full number, which may
// exceed `capacity`.
HeftStatus heft_space_find_overlapping(HeftSpace space,
                                       const HeftPlaced *placed,
                                       uint32_t mask,
                                       HeftGeom *geoms,
                                       size_t capacity,
                                       size_t *count);

// Finds the geoms that are at least partly in a frustum and have a category in `mask`. `count` receives the full
// number, which may exceed `capacity`.
HeftStatus heft_space_find_in_frustum(HeftSpace space,
                                      HeftFrustum frustum,
                                      uint32_t mask,
                                      HeftGeom *geoms,
                                      size_t capacity,
                                      size_t *count);

// The hits of a ray in a space. `stride` is the sizeof a hit. `count` receives the full number, which may exceed
// `capacity`.
HeftStatus heft_space_cast_ray(HeftSpace space,
                               const HeftRay *ray,
                               HeftRayMode mode,
                               const HeftRayOptions *options,
                               HeftHit *hits,
                               size_t capacity,
                               size_t stride,
                               size_t *count);

// The first hit of each of `count` rays in a space. `stride` is the sizeof a hit.
HeftStatus heft_space_cast_rays(HeftSpace space,
                                const HeftRay *rays,
                                size_t count,
                                const HeftRayOptions *options,
                                HeftHit *hits,
                                size_t stride);

// The first geom with a category in `mask` that a shape touches as it shifts by `motion`. `size` is the sizeof `hit`.
HeftStatus heft_space_sweep(HeftSpace space,
                            const HeftPlaced *moving,
                            HeftVec3 motion,
                            uint32_t mask,
                            HeftHit *hit,
                            size_t size);

// Adds a child after the others. A shape that is no compound becomes the first child of one.
//
// With a null `part` it has the body's user data and material. The body's mass follows, and its touches go on. Like the
// next two calls, this takes time that grows with the number of children.
HeftStatus heft_body_add_child(HeftWorld world,
                               HeftBody body,
                               HeftShape shape,
                               const HeftPose *pose,
                               const HeftPart *part);

// Moves a child, and replaces its shape and its part unless those are null.
HeftStatus heft_body_set_child(HeftWorld world,
                               HeftBody body,
                               size_t index,
                               HeftShape shape,
                               const HeftPose *pose,
                               const HeftPart *part);

// Removes a child, unless it is the last. Those after it move up by one.
HeftStatus heft_body_remove_child(HeftWorld world, HeftBody body, size_t index);

// Draws what meets a region, or with a null one the world's bounds. This waits for a step that is under way.
HeftStatus heft_world_draw(HeftWorld world,
                           const HeftAabb *region,
                           HeftDrawFlags flags,
                           HeftDrawCallback draw,
                           void *context);

// Creates a film with no frame.
HeftStatus heft_film_create(HeftFilm *film);

// Destroys a film.
HeftStatus heft_film_destroy(HeftFilm film);

// Adds the world as it stands to a film, as its frame at this time.
HeftStatus heft_world_add_to_film(HeftWorld world, HeftFilm film, float seconds);

// Writes a web page that plays a film in 3D.
HeftStatus heft_film_write_page(HeftFilm film,
                                const char *path,
                                const char *title,
                                const HeftLabel *labels,
                                size_t count);

// Brings a body's origin to `position` and holds it there against gravity, covering 63% of the way in `timescale`
// seconds, at up to 50 m/s. A null position lets it go. A vehicle ignores this.
HeftStatus heft_body_move_to(HeftWorld world,
                             HeftBody body,
                             const HeftPosition *position,
                             float timescale);

// Turns a body to `rotation` and holds it there, covering 63% of the angle in `timescale` seconds. A null rotation
// lets it go.
HeftStatus heft_body_look_at(HeftWorld world,
                             HeftBody body,
                             const HeftQuat *rotation,
                             float timescale);

// Holds a body at a height, and leaves it free to move sideways. A null `hover` lets it go. A vehicle ignores
// this, and so does a body with a position to reach.
HeftStatus heft_body_hover(HeftWorld world, HeftBody body, const HeftHover *hover);

// Fills `wheel` with the defaults. It neither steers, drives nor brakes. `size` is its sizeof.
HeftStatus heft_wheel_init(HeftWheel *wheel, size_t size);

// Gives a body up to 32 wheels in place of any that it had. Each keeps the spin of the one that was in its place.
// They act while it is dynamic, and are kept while it is not.
HeftStatus heft_body_set_wheels(HeftWorld world,
                                HeftBody body,
                                const HeftWheel *wheels,
                                size_t count);

// Sets the throttle from -1 to 1, the brake from 0 to 1, and the steering from -1, to the right, to 1, until they are
// changed. It does nothing without wheels.
HeftStatus heft_body_control_wheels(HeftWorld world,
                                    HeftBody body,
                                    float throttle,
                                    float brake,
                                    float steering);

// Lists how a body's wheels stand. `stride` is the sizeof a state. This waits for a step that is under way.
HeftStatus heft_body_get_wheel_states(HeftWorld world,
                                      HeftBody body,
                                      HeftWheelState *states,
                                      size_t capacity,
                                      size_t stride,
                                      size_t *count);

// Lets the world's water lift a body by the weight of what its shape displaces, and drag it, or stops that.
// `drag` is the coefficient of a face that meets the water squarely: 1 is usual. An open mesh displaces none.
HeftStatus heft_body_set_floating(HeftWorld world, HeftBody body, HeftBool floats, float drag);

// Sets what is asked in every tick about the awake pairs of bodies of which one is `hooked`. Either may be null.
//
// They run on the thread that steps, in the same order in every run, and must not throw. They may call getters, setters
// and queries, which see the world as the step began, but nothing that waits for a step. A recording holds their
// answers, so it replays without them. Characters are not asked about.
HeftStatus heft_world_set_contact_hooks(HeftWorld world,
                                        HeftPairHook pair,
                                        HeftContactHook contact,
                                        void *context);

// Reads the size of a world and the cost of its last step. `size` is the sizeof `statistics`.
HeftStatus heft_world_get_statistics(HeftWorld world, HeftStatistics *statistics, size_t size);

// Lists up to `capacity` bodies that are awake, throttled or have just been charged for an edit, the costliest first.
// `stride` is the sizeof a record. Like the calls that follow, it waits for a step that is under way.
HeftStatus heft_world_get_costliest_bodies(HeftWorld world,
                                           HeftBodyCost *costs,
                                           size_t capacity,
                                           size_t stride,
                                           size_t *count);

// Reads a hash of every pose and velocity. The same calls give the same hash, on any machine and thread count.
HeftStatus heft_world_get_state_hash(HeftWorld world, uint64_t *hash);

// Reads why a body, or a character's, is awake and what it costs. `size` is the sizeof `inspection`.
HeftStatus heft_body_inspect(HeftWorld world,
                             HeftBody body,
                             HeftBodyInspection *inspection,
                             size_t size);

// Lists what touches a body, or a character's. `count` receives the full number, which may exceed `capacity`.
HeftStatus heft_body_get_touching(HeftWorld world,
                                  HeftBody body,
                                  HeftBodyPart *parts,
                                  size_t capacity,
                                  size_t *count);

// Lists the points of a body's contacts with solid bodies. Some may not yet touch. `stride` is the sizeof a point, and
// `count` receives the full number.
HeftStatus heft_body_get_contacts(HeftWorld world,
                                  HeftBody body,
                                  HeftContactPoint *points,
                                  size_t capacity,
                                  size_t stride,
                                  size_t *count);

// Fills `def` with the defaults. `size` is its sizeof.
HeftStatus heft_joint_def_init(HeftJointDef *def, size_t size);

// Joins two bodies, or a body and the world. The joint acts while either is dynamic, and goes when either does.
HeftStatus heft_joint_create(HeftWorld world, const HeftJointDef *def, HeftJoint *joint);

// Removes a joint, and wakes its bodies.
HeftStatus heft_joint_destroy(HeftWorld world, HeftJoint joint);

// Describes a joint. `size` is the sizeof `def`.
HeftStatus heft_joint_get_def(HeftWorld world, HeftJoint joint, HeftJointDef *def, size_t size);

// Changes anything about a joint but its bodies, which wakes them.
HeftStatus heft_joint_configure(HeftWorld world, HeftJoint joint, const HeftJointDef *def);

// Reads what a joint carries. This waits for a step that is under way.
HeftStatus heft_joint_get_load(HeftWorld world, HeftJoint joint, HeftJointLoad *load);

// Reads a freedom's angle or travel, and its speed. This waits for a step that is under way.
HeftStatus heft_joint_get_state(HeftWorld world,
                                HeftJoint joint,
                                HeftFreedom freedom,
                                HeftJointState *state);

// Makes a freedom's motor run at a speed, with up to a force or torque.
HeftStatus heft_joint_set_motor(HeftWorld world,
                                HeftJoint joint,
                                HeftFreedom freedom,
                                float speed,
                                float max_force);

// Makes a freedom's motor go to a position and stay there, at up to a speed and with up to a force or torque.
HeftStatus heft_joint_set_servo(HeftWorld world,
                                HeftJoint joint,
                                HeftFreedom freedom,
                                float target,
                                float max_speed,
                                float max_force);

// Moves the target of a freedom's spring and position motor.
HeftStatus heft_joint_set_target(HeftWorld world, HeftJoint joint, HeftFreedom freedom, float target);

// The library's `HEFT_ABI_MAJOR` times 65536, plus its `HEFT_ABI_MINOR`. A program needs the major number of
// its header, and at least the minor one.
uint32_t heft_abi_version(void);

// The release, such as "1.2.3".
const char *heft_version(void);

// Sends the messages of all worlds, down to `level`, to `callback`. Null stops them, though a message that is
// already on its way on another thread still arrives.
HeftStatus heft_set_log_callback(HeftLogCallback callback, void *context, HeftLogLevel level);

// Builds a shape from a Second Life or OpenSimulator mesh asset, which may come from anyone. The shape fits a
// unit cube: scale it to the prim's size.
HeftStatus heft_shape_mesh_asset(const uint8_t *bytes,
                                 size_t byte_count,
                                 HeftMeshAssetUse usage,
                                 HeftShape *shape);

// Fills `settings` with the defaults. `size` is their sizeof.
HeftStatus heft_navigator_settings_init(HeftNavigatorSettings *settings, size_t size);

// Creates a navigator, which keeps its world in memory. `settings` may be null, for the defaults.
HeftStatus heft_navigator_create(HeftWorld world,
                                 const HeftNavigatorSettings *settings,
                                 HeftNavigator *navigator);

// Destroys a navigator. Its agents' characters go on as they were last steered.
HeftStatus heft_navigator_destroy(HeftNavigator navigator);

// Finds a path along the floor for a walker, or for the default one if that is null. It makes the tiles that it needs
// on this thread. `count` receives the full number of points, which is zero unless `status` is `HEFT_PATH_REACHED`.
HeftStatus heft_navigator_find_path(HeftNavigator navigator,
                                    const HeftAgentDef *walker,
                                    HeftPosition from,
                                    HeftPosition to,
                                    HeftPosition *points,
                                    size_t capacity,
                                    size_t *count,
                                    HeftPathStatus *status);

// Finds the nearest point of a walker's mesh within a reach of up to 128 m. No path need lead there.
HeftStatus heft_navigator_find_nearest(HeftNavigator navigator,
                                       const HeftAgentDef *walker,
                                       HeftPosition point,
                                       float reach,
                                       HeftPosition *nearest,
                                       HeftBool *found);

// Adds or replaces the volume that has a number of the caller's choice, or with a null shape removes it.
//
// `costs` says what a metre in it or on it costs each of `HEFT_WALKER_KINDS`, from 1 to infinity. If all are infinite,
// walkers keep their whole radius away from it. Where volumes overlap, the one of the higher number counts.
HeftStatus heft_navigator_set_volume(HeftNavigator navigator,
                                     uint64_t number,
                                     HeftShape shape,
                                     const HeftPose *pose,
                                     const float *costs);

// Gives each square of 4 m the number of its zone, row by row from the origin along +X and +Y.
HeftStatus heft_navigator_set_zones(HeftNavigator navigator,
                                    size_t columns,
                                    const uint32_t *numbers,
                                    size_t count);

// Steers the agents for a step of this length, which is to follow. Their news takes the place of any that is unread.
HeftStatus heft_navigator_update(HeftNavigator navigator, float seconds);

// Takes the next piece of news of the last update. `size` is its sizeof.
HeftStatus heft_navigator_next_event(HeftNavigator navigator, HeftPathEvent *event, size_t size);

// Reads the work that a group has lately caused in a second, in the units of the work budget.
HeftStatus heft_navigator_get_cost(HeftNavigator navigator, uint32_t group, float *work);

// Adds the agents' paths to a film's last frame, and gives the film the tiles that there are now.
HeftStatus heft_navigator_add_to_film(HeftNavigator navigator, HeftFilm film);

// Fills `filter` with the defaults. `size` is its sizeof.
HeftStatus heft_query_filter_init(HeftQueryFilter *filter, size_t size);

// Finds the nearest hit of a ray. `size` is the sizeof `hit`.
//
// Like every query, it never waits for the solver, and sees every earlier edit unless a step is under way.
HeftStatus heft_world_cast_ray(HeftWorld world,
                               const HeftRay *ray,
                               const HeftQueryFilter *filter,
                               HeftWorldHit *hit,
                               size_t size);

// Finds any hit of a ray, which is quicker than finding the nearest. `size` is the sizeof `hit`.
HeftStatus heft_world_cast_ray_any(HeftWorld world,
                                   const HeftRay *ray,
                                   const HeftQueryFilter *filter,
                                   HeftWorldHit *hit,
                                   size_t size);

// Finds where a ray first meets each part, nearest first, and stops at `capacity` hits.
// `stride` is the sizeof a hit.
HeftStatus heft_world_cast_ray_all(HeftWorld world,
                                   const HeftRay *ray,
                                   const HeftQueryFilter *filter,
                                   HeftWorldHit *hits,
                                   size_t capacity,
                                   size_t stride,
                                   size_t *count);

// Finds the nearest hit of each of `count` rays, all against one state of the world. `stride` is the sizeof a hit.
HeftStatus heft_world_cast_rays(HeftWorld world,
                                const HeftRay *rays,
                                size_t count,
                                const HeftQueryFilter *filter,
                                HeftWorldHit *hits,
                                size_t stride);

// Finds the first thing that a shape meets as it moves without turning. `size` is the sizeof `hit`.
HeftStatus heft_world_cast_shape(HeftWorld world,
                                 HeftShape shape,
                                 const HeftPose *pose,
                                 HeftVec3 motion,
                                 const HeftQueryFilter *filter,
                                 HeftWorldHit *hit,
                                 size_t size);

// Finds the closest point of each part within `margin` of a shape, nearest first; with no margin, of those that
// overlap it. `stride` is the sizeof a hit. `count` receives the full number, which may exceed `capacity`.
HeftStatus heft_world_overlap_shape(HeftWorld world,
                                    HeftShape shape,
                                    const HeftPose *pose,
                                    float margin,
                                    const HeftQueryFilter *filter,
                                    HeftWorldHit *hits,
                                    size_t capacity,
                                    size_t stride,
                                    size_t *count);

// Moves a convex shape by `motion`, sliding along what it meets and out of what it overlaps, for a character of the
// caller's own. `end` receives where it ends, and `hits` what it touches there, one for each of up to 8 directions.
// Nothing in the world is moved.
HeftStatus heft_world_move_and_slide(HeftWorld world,
                                     HeftShape shape,
                                     const HeftPose *pose,
                                     HeftVec3 motion,
                                     const HeftQueryFilter *filter,
                                     HeftPosition *end,
                                     HeftWorldHit *hits,
                                     size_t capacity,
                                     size_t stride,
                                     size_t *count);

// Finds the bodies whose boxes meet a box. `count` receives the full number, which may exceed `capacity`.
HeftStatus heft_world_find_bodies_in_box(HeftWorld world,
                                         const HeftAabb *region,
                                         const HeftQueryFilter *filter,
                                         HeftBody *bodies,
                                         size_t capacity,
                                         size_t *count);

// Finds the bodies that are at least partly inside a frustum. `count` receives the full number.
HeftStatus heft_world_find_bodies_in_frustum(HeftWorld world,
                                             HeftFrustum frustum,
                                             const HeftQueryFilter *filter,
                                             HeftBody *bodies,
                                             size_t capacity,
                                             size_t *count);

// Writes the world as it stands to a file, and then every edit and step. `heft replay` reproduces that bit for bit.
//
// It changes nothing in the world. It stops by itself at `max_bytes`, or if the disk is full, and the world goes on.
HeftStatus heft_world_start_recording(HeftWorld world, const char *path, uint64_t max_bytes);

// Names things in the recording, if one is running.
HeftStatus heft_world_label_recording(HeftWorld world, const HeftLabel *labels, size_t count);

// Says what pages and recordings are to call a group, such as its owner's name.
HeftStatus heft_world_name_group(HeftWorld world, uint32_t group, const char *name);

// Keeps in memory what happened in at least the last `seconds`, and up to twice that. Zero keeps none. It costs one
// `heft_world_save` in that time, and a copy of each edit.
//
// It takes no more than about `max_bytes`, and is cut shorter for that. While the world itself takes more than a third
// of that, the history goes on from the last state that fitted.
HeftStatus heft_world_keep_history(HeftWorld world, float seconds, size_t max_bytes);

// Writes that history to a file, as a recording. It works on a world that has failed, and holds up a step only briefly.
HeftStatus heft_world_save_history(HeftWorld world,
                                   const char *path,
                                   const HeftLabel *labels,
                                   size_t count);

// Ends the recording, if one is running.
HeftStatus heft_world_stop_recording(HeftWorld world);

// Says how the latest recording stands. `size` is the sizeof `status`.
HeftStatus heft_world_get_recording_status(HeftWorld world, HeftRecordingStatus *status, size_t size);

// Writes a web page that shows the world's collision shapes in 3D, as they are now.
HeftStatus heft_world_write_page(HeftWorld world,
                                 const char *path,
                                 const char *title,
                                 const HeftLabel *labels,
                                 size_t count);

// Gives up a shape's handle. Bodies and compounds that use the shape keep it alive.
HeftStatus heft_shape_destroy(HeftShape shape);

// Creates the state of an empty world.
HeftStatus heft_state_create(HeftState *state);

// Destroys a state.
HeftStatus heft_state_destroy(HeftState state);

// Copies the world into `state`, whose memory is used again. Shapes are shared and not copied.
HeftStatus heft_world_save(HeftWorld world, HeftState state);

// Makes this world the one that was saved, so that the same calls give the same handles, events and bits again.
//
// The saved world's handles are good in this one, whichever world that was. Those that were given out since must be
// forgotten, as they will be given out again. The change is not reported, and `threads` and `wide_vectors` stay as
// they are. A world that has failed is well again.
HeftStatus heft_world_restore(HeftWorld world, HeftState state);

// Writes a state and its shapes as bytes. `size` receives their full number, which may exceed `capacity`.
HeftStatus heft_state_write(HeftState state, uint8_t *bytes, size_t capacity, size_t *size);

// Reads into `state` what this or any earlier release wrote. Damaged or newer bytes give `HEFT_IO_ERROR`.
//
// The contacts that another release had found are left out. They are found again, so their touches begin again, and
// the bits that follow differ.
HeftStatus heft_state_read(HeftState state, const uint8_t *bytes, size_t size);

// Why the calling thread's latest refused call was refused, in UTF-8. Never null.
// The text lasts until the thread's next refused call.
const char *heft_last_error(void);

// Fills `tuning` with the defaults. `size` is its sizeof.
HeftStatus heft_world_tuning_init(HeftWorldTuning *tuning, size_t size);

// Reads the tuning. `size` is its sizeof.
HeftStatus heft_world_get_tuning(HeftWorld world, HeftWorldTuning *tuning, size_t size);

// Changes the tuning. That wakes every body.
HeftStatus heft_world_set_tuning(HeftWorld world, const HeftWorldTuning *tuning);

// Fills `def` with the defaults of a type. `size` is its sizeof.
HeftStatus heft_vehicle_def_init(HeftVehicleDef *def,
                                 size_t size,
                                 HeftVehicleType preset,
                                 HeftVehicleModel model);

// Makes a body a vehicle with its motors off, or with a null `def` an ordinary body again. Values are clamped to
// their ranges. The other vehicle calls do nothing to a body that is not a vehicle.
HeftStatus heft_body_set_vehicle(HeftWorld world, HeftBody body, const HeftVehicleDef *def);

// Changes one parameter to `count` floats: one, three for a vector or four for a quaternion. One float fills a
// whole vector. Setting a motor's direction starts that motor at full strength.
HeftStatus heft_vehicle_set(HeftWorld world,
                            HeftBody body,
                            HeftVehicleParameter parameter,
                            const float *values,
                            size_t count);

// Switches some flags on or off, and leaves the others.
HeftStatus heft_vehicle_set_flags(HeftWorld world, HeftBody body, HeftVehicleFlags flags, HeftBool on);

// Says where the driver looks, in world axes, for the mouselook flags. Null means that nobody is in mouselook.
HeftStatus heft_vehicle_set_camera(HeftWorld world, HeftBody body, const HeftVec3 *direction);

// Switches both motors off until their directions are set again.
HeftStatus heft_vehicle_stop_motors(HeftWorld world, HeftBody body);

// Fills `settings` with the defaults. `size` is its sizeof.
HeftStatus heft_world_settings_init(HeftWorldSettings *settings, size_t size);

// Creates an empty world. `settings` may be null, for the defaults.
HeftStatus heft_world_create(const HeftWorldSettings *settings, HeftWorld *world);

// Destroys a world and all that is in it. Calls that are under way on other threads finish first.
HeftStatus heft_world_destroy(HeftWorld world);

// Reads the settings. `size` is their sizeof.
HeftStatus heft_world_get_settings(HeftWorld world, HeftWorldSettings *settings, size_t size);

// Changes the settings, and leaves the tuning as it is.
HeftStatus heft_world_set_settings(HeftWorld world, const HeftWorldSettings *settings);

// Names the static, upright height field that things hover over, and from under which characters are rescued.
// A null body means none.
HeftStatus heft_world_set_terrain(HeftWorld world, HeftBody body);

// Advances by `seconds`, in equal ticks of at most about 1/55 s by default. A step of no time only applies the edits.
//
// `frame` may be null. Otherwise `frame_size` is its sizeof, and it receives what happened. Its arrays last until
// the world is stepped again or destroyed.
HeftStatus heft_world_step(HeftWorld world, float seconds, HeftFrame *frame, size_t frame_size);

// Checks the world's invariants, and returns `HEFT_INTERNAL_ERROR` if one is broken. It is for tests and bug reports:
// it waits for a step that is under way, visits everything, and changes nothing.
HeftStatus heft_world_validate(HeftWorld world);

// Makes the next step fail with `HEFT_INTERNAL_ERROR`, so that a program can test how it recovers.
HeftStatus heft_world_inject_fault(HeftWorld world);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HEFT_H */
