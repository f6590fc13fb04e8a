// Eight threads create, change, query and destroy while another steps, until the world is destroyed under them.
#include <atomic>
#include <thread>
#include <vector>

#include "world_support.h"

namespace {

std::atomic<int> rounds{0};
std::atomic<bool> closing{false};

// False once the world is gone, which is the only refusal allowed.
bool alive(HeftStatus status) {
    CHECK(status == HEFT_OK || (status == HEFT_STALE_HANDLE && closing));
    return status == HEFT_OK;
}

void meddle(HeftWorld world, int lane) {
    const HeftBodyDef def = cube_at(HEFT_BODY_DYNAMIC, 10.0 * lane, 5);
    const HeftRay ray{{-10, 0, 10}, {-10, 0, -10}};
    for (HeftBody body; alive(heft_body_create(world, &def, &body)); rounds++) {
        uint64_t data = 0;
        HeftWorldHit hit;
        if (!alive(heft_body_set_user_data(world, body, lane)) || !alive(heft_body_get_user_data(world, body, &data))) return;
        CHECK(data == static_cast<uint64_t>(lane));
        if (!alive(heft_body_apply_impulse(world, body, {0, 0, 100}, nullptr))) return;
        if (!alive(heft_world_cast_ray(world, &ray, nullptr, &hit, sizeof hit))) return;
        NEAR(hit.distance, 9.5, 1e-4);
        if (!alive(heft_body_destroy(world, body))) return;
        std::this_thread::yield();
    }
}

}  // namespace

int main() {
    const HeftWorld world = new_world(-9.8f);
    add(world, cube_at(HEFT_BODY_STATIC, -10, 0));
    run(world, 0);

    std::vector<std::thread> threads;
    for (int lane = 0; lane < 8; lane++) threads.emplace_back(meddle, world, lane);
    threads.emplace_back([world] {
        while (alive(heft_world_step(world, 1.0f / 11, nullptr, 0))) std::this_thread::yield();
    });
    while (rounds < 2000) std::this_thread::yield();
    closing = true;
    OK(heft_world_destroy(world));
    for (auto &thread : threads) thread.join();
}
