//! The public names of the first release, but for generic methods. Each must go on compiling.
#![allow(deprecated, unused_imports)]

use heft::collision::{
    AxisCache, CastHit, Child, Closest, Compound, Contact, ContactPoint, Convex, Frustum, Geom, GeomId, Geometry,
    HeightField, Hull, MAX_COMPOUND_CHILDREN, MAX_COMPOUND_DEPTH, MAX_COMPOUND_LEAVES, MAX_DECOMPOSED_HULLS, MAX_GEOMS,
    MAX_HEIGHT_FIELD_SIDE, MAX_HULL_POINTS, MAX_HULL_VERTICES, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES, MAX_SIZE_M,
    MIN_SIZE_M, Manifold, MassProperties, Mesh, MeshAsset, Piece, Placed, Plane, Projection, Ray, RayHit, RayMode,
    RayOptions, Shape, Space, SubShape, SweepHit, Tree, Triangle, cast_piece, closest_points, collide,
};
use heft::math::{Aabb, Frame, MAX_COORDINATE_M, Pose, diagonalize, rotation_from_vector, rotation_to_vector};
use heft::physics::{
    BodyCost, BodyDef, BodyId, BodyInspection, BodyKind, BodyPart, BodyState, BodyUpdate, CharacterDef, CharacterId,
    CharacterState, CharacterUpdate, Film, Filter, Hover, JointAxis, JointDef, JointId, JointKind, JointLoad, LookAt,
    MASS_RANGE, MAX_BODIES, MAX_FORCE, MAX_SPEED, MAX_STEP_SECONDS, MAX_THREADS, Mass, Material, MoveTo, Notice, Part,
    PhaseTimes, QueryFilter, RecordingStatus, Replay, ReplayEvent, RestitutionRule, Statistics, StepReport, TouchEvent,
    VehicleDef, VehicleFlags, VehicleModel, VehicleParameter, VehicleType, WakeReason, World, WorldHit, WorldSettings,
};
use heft::{Error, Result, glam};

macro_rules! fields {
    ($owner:ty: $($name:ident)*) => { const _: fn(&$owner) = |owner| { $(_ = &owner.$name;)* }; };
}
macro_rules! variants {
    ($owner:ident: $($name:ident)*) => { $(const _: fn(&$owner) -> bool = |it| matches!(it, $owner::$name { .. });)* };
}
macro_rules! items {
    ($owner:ty: $($name:ident)*) => { const _: fn() = || { $(_ = <$owner>::$name;)* }; };
}

items!(MeshAsset: parse surface solid convex);
items!(Frustum: perspective orthographic set_pose pose projection near far planes shape edge_rays sees may_see
    projection_matrix);
variants!(Projection: Perspective Orthographic);
fields!(Geom: user_data body category_bits collide_bits);
items!(Geom: new shape anchor offset pose aabb placed set_shape set_anchor set_offset may_collide_with);
fields!(CastHit: fraction point normal);
fields!(Closest: distance point_a point_b normal);
fields!(ContactPoint: position separation);
fields!(Manifold: normal distance on_face_of_b);
items!(Manifold: points);
variants!(Convex: Sphere Capsule Cuboid Cylinder Hull Triangle Plane);
items!(Convex: is_round inner_radius support aabb_in);
fields!(Piece: convex frame id child);
items!(Piece: new aabb support inner_radius);
fields!(Plane: normal offset);
items!(Plane: through distance transformed);
fields!(Contact: point_a point_b normal distance part_a part_b);
fields!(Placed: shape pose);
items!(Placed: overlaps closest contacts sweep test_plane);
fields!(Ray: start end);
items!(Ray: new point_at validated);
fields!(RayHit: fraction normal child triangle);
fields!(RayOptions: back_faces hit_from_inside);
fields!(SubShape: child triangle);
fields!(SweepHit: fraction point normal part);
fields!(Child: shape pose);
items!(Compound: children);
variants!(Geometry: Sphere Cuboid Capsule Cylinder Plane Aabb Ray Hull Mesh HeightField Compound);
items!(HeightField: columns rows cell_size heights height_at surface_at changed_region);
items!(Hull: vertices planes face edges bounds);
fields!(MassProperties: mass center inertia);
items!(MassProperties: ZERO transformed);
items!(Mesh: vertices triangles is_solid);
items!(Shape: contains_point cast_ray cast_ray_any cast_ray_all at decomposed mass_properties volume piece_count
    try_visit_pieces piece triangle_of_piece scaled sphere cuboid capsule cylinder plane aligned_box ray convex_hull
    mesh height_field compound geometry ptr_eq inner_radius children as_height_field as_convex local_aabb aabb aabb_in
    filled_aabb transformed);
items!(GeomId: to_bits from_bits);
variants!(RayMode: Closest Any All);
items!(Space: insert remove get geoms cast_ray cast_rays sweep);
items!(Tree: items insert update remove len is_empty contains aabb bounds memory_bytes);
fields!(Triangle: vertices normal);
items!(Triangle: new);
fields!(Aabb: min max);
items!(Aabb: EMPTY new around center half_extents half_area union intersection overlaps contains grown moved swept
    transformed offset);
fields!(Frame: rotation translation);
items!(Frame: IDENTITY point local_point local_vector compose relative);
fields!(Pose: position rotation);
items!(Pose: IDENTITY new at turned point local_point compose frame_from validated);
fields!(BodyDef: kind shape pose linear_velocity angular_velocity material parts mass filter sensor gravity_scale
    buoyancy linear_drag angular_drag constant_force constant_torque locked_axes allow_sleep asleep suspended
    user_data);
items!(BodyDef: new);
variants!(BodyKind: Static Kinematic Dynamic);
fields!(BodyState: pose linear_velocity angular_velocity move_timestamp asleep suspended);
fields!(Filter: category mask);
items!(Filter: meets);
variants!(Mass: FromDensity Total Exact);
fields!(Material: friction restitution density);
items!(Material: new);
fields!(Part: user_data material sensor);
items!(Part: new);
fields!(CharacterDef: position height radius mass step_height slope_limit terminal_speed filter user_data);
items!(CharacterDef: new);
fields!(CharacterState: position velocity supported ground_normal ground_point flying);
fields!(Hover: height timescale above_water repel_only);
items!(Hover: new);
fields!(LookAt: rotation timescale);
items!(LookAt: new);
fields!(MoveTo: position timescale);
items!(MoveTo: new);
fields!(VehicleDef: model flags reference_frame linear_friction_timescale angular_friction_timescale
    linear_motor_direction linear_motor_offset linear_motor_timescale linear_motor_decay_timescale
    angular_motor_direction angular_motor_timescale angular_motor_decay_timescale hover_height hover_efficiency
    hover_timescale buoyancy linear_deflection_efficiency linear_deflection_timescale angular_deflection_efficiency
    angular_deflection_timescale vertical_attraction_efficiency vertical_attraction_timescale banking_efficiency
    banking_mix banking_timescale);
items!(VehicleDef: plain preset);
items!(VehicleFlags: NO_DEFLECTION_UP LIMIT_ROLL_ONLY HOVER_WATER_ONLY HOVER_TERRAIN_ONLY HOVER_GLOBAL_HEIGHT
    HOVER_UP_ONLY LIMIT_MOTOR_UP MOUSELOOK_STEER MOUSELOOK_BANK CAMERA_DECOUPLED NO_X NO_Y NO_Z LOCK_HOVER_HEIGHT
    NO_DEFLECTION LOCK_ROTATION has);
variants!(VehicleModel: UbOde SecondLife);
variants!(VehicleParameter: LinearFrictionTimescale AngularFrictionTimescale LinearMotorDirection AngularMotorDirection
    LinearMotorOffset HoverHeight HoverEfficiency HoverTimescale Buoyancy LinearDeflectionEfficiency
    LinearDeflectionTimescale LinearMotorTimescale LinearMotorDecayTimescale AngularDeflectionEfficiency
    AngularDeflectionTimescale AngularMotorTimescale AngularMotorDecayTimescale VerticalAttractionEfficiency
    VerticalAttractionTimescale BankingEfficiency BankingMix BankingTimescale ReferenceFrame);
items!(VehicleParameter: from_lsl);
variants!(VehicleType: Sled Car Boat Airplane Balloon);
items!(BodyId: to_bits from_bits);
items!(CharacterId: to_bits from_bits body);
items!(JointId: to_bits from_bits);
fields!(JointAxis: min max motor_speed motor_force stiffness damping rest);
items!(JointAxis: FREE LOCKED limited with_motor with_spring);
fields!(JointDef: kind body_a frame_a body_b frame_b break_force break_torque collide_connected user_data);
items!(JointDef: new);
variants!(JointKind: Fixed Ball Hinge Slider Distance SixAxis);
fields!(JointLoad: force torque);
fields!(RecordingStatus: is_running steps bytes problem);
items!(Replay<&[u8]>: new advance bytes_read engine_version label report statistics state_hash add_to_film);
variants!(ReplayEvent: Step End Full Cut);
fields!(BodyPart: body user_data child sensor);
fields!(BodyUpdate: body user_data state acceleration);
fields!(CharacterUpdate: character user_data state);
variants!(Notice: LeftBounds NotFinite Throttled JointBroke);
fields!(PhaseTimes: edits broad_phase narrow_phase solver characters publish);
fields!(Statistics: bodies awake_bodies sleeping_bodies throttled_bodies characters joints pairs contacts islands ticks
    work time_dilation times memory_bytes vector_path);
fields!(StepReport: bodies characters touches notices);
fields!(TouchEvent: began a b point normal approach_speed);
variants!(RestitutionRule: Max Product);
fields!(WorldSettings: gravity linear_drag angular_drag max_linear_speed max_angular_speed restitution_rule allow_sleep
    bounds water_level work_budget threads wide_vectors);
fields!(BodyCost: body user_data work throttled);
fields!(BodyInspection: wake_reason work touching);
fields!(QueryFilter: mask sensors ignore only ray);
variants!(WakeReason: NotAwake Moving Driven Neighbour SleepForbidden Throttled);
items!(World: steer_character set_character_flying jump_character push_character set_character_velocity
    teleport_character resize_character set_character_footing set_character_buoyancy set_character_hover
    set_character_move_to set_move_to set_look_at set_hover set_vehicle set_vehicle_parameter set_vehicle_flags
    set_vehicle_camera stop_vehicle_motors create_body destroy_body body body_state body_mass set_asleep set_suspended
    create_character destroy_character character_state costliest_bodies inspect_body state_hash create_joint joint
    destroy_joint joint_load set_pose set_position set_rotation glide_to set_linear_velocity set_angular_velocity
    add_force add_torque apply_impulse apply_angular_impulse cast_ray cast_ray_any cast_ray_all cast_rays cast_shape
    overlap_shape bodies_in_box bodies_in_frustum label_in_recording stop_recording recording_status add_to_film new
    settings set_settings set_terrain step statistics);
fields!(WorldHit: part triangle point normal distance);
variants!(Error: InvalidArgument StaleHandle LimitExceeded WorldFailed Io);
