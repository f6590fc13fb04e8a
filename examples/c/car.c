// A car on sprung wheels speeds up, takes a bend, and stops in the distance that its tyres allow.
#include "example.h"

int main(int argc, char **argv) {
    begin();
    HeftBodyDef road = box(HEFT_BODY_STATIC, (HeftPosition){0, 0, -0.5}, (HeftVec3){150, 150, 0.5f});
    road.material.friction = 1;
    add(road);
    HeftBody car = add(box(HEFT_BODY_DYNAMIC, (HeftPosition){0, 0, 0.6}, (HeftVec3){2, 0.9f, 0.2f}));
    OK(heft_body_set_mass(world, car, 1200));

    HeftWheel wheels[4];
    for (int i = 0; i < 4; i++) {
        int is_front = i < 2;
        OK(heft_wheel_init(&wheels[i], sizeof wheels[i]));
        wheels[i].position = (HeftVec3){is_front ? 1.5f : -1.5f, i % 2 ? 0.9f : -0.9f, 0.1f};
        wheels[i].steering = is_front ? 0.5f : 0;
        wheels[i].drive_torque = 450;
        wheels[i].brake_torque = 3000;
    }
    OK(heft_body_set_wheels(world, car, wheels, 4));

    OK(heft_body_control_wheels(world, car, 1, 0, 0)); // throttle, brake, steering
    run(4);
    OK(heft_body_control_wheels(world, car, 0, 0, 0.1f));
    run(3);
    OK(heft_body_control_wheels(world, car, 0, 0, 0));
    run(1);
    HeftBodyState before = state_of(car);
    OK(heft_body_control_wheels(world, car, 0, 1, 0));
    run(3);

    HeftPosition stop = state_of(car).pose.position;
    double speed = hypot(before.linear_velocity.x, before.linear_velocity.y);
    double distance = hypot(stop.x - before.pose.position.x, stop.y - before.pose.position.y);
    printf("From %.1f m/s it stops in %.1f m\n", speed, distance);
    CHECK(stop.y > 10 && fabs(distance / (speed * speed / (2 * 9.8)) - 1) < 0.03);
    return end(argc, argv);
}
