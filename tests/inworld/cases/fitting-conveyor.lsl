// The example conveyor carries a crate and an avatar along its own X axis at 2 m/s.
run() {
    key belt = prim(<0, 0, 0.5>, <40, 6, 1>, turned(0, 0, 90));
    key crate = body(<1.5, -15, 1.3>, <0.5, 0.5, 0.5>, []);
    key rider = avatar(<-1.5, -15, 1>);
    wait(3);
    iwScript(belt, "Conveyor");
    wait(3);
    near("the crate's speed (m/s)", Y(travel(crate, 1)), 2, 0.05);
    near("the avatar's speed (m/s)", Y(travel(rider, 1)), 2, 0.1);
}
