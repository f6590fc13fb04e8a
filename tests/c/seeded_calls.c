// The fuzzer's sequences of calls, from seeded bytes. An argument sets how many.
#include "../../fuzz/src/calls.c"

int main(int count, char **arguments) {
    static uint8_t bytes[4000];
    uint32_t seed = 1;
    for (int sequence = count > 1 ? atoi(arguments[1]) : 150; sequence > 0; sequence--) {
        for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)((seed = seed * 1664525 + 1013904223) >> 24);
        fuzz_calls(bytes, sizeof bytes);
    }
    return 0;
}
