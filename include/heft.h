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

// Changes when a program built against an older header would break.
#define HEFT_ABI_MAJOR 1

// Grows when calls or fields are added.
#define HEFT_ABI_MINOR 0

// What a call did. Anything but `HEFT_OK` changed nothing, and `heft_last_error` says why.
typedef int32_t HeftStatus;

// How much a log message matters.
typedef uint32_t HeftLogLevel;

// Receives a UTF-8 message that lasts for the call. It may run on any thread, and must not throw or call Heft.
typedef void (*HeftLogCallback)(HeftLogLevel level, const char *message, void *context);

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

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's `HEFT_ABI_MAJOR` times 65536, plus its `HEFT_ABI_MINOR`. A program needs the major number of
// its header, and at least the minor one.
uint32_t heft_abi_version(void);

// The release, such as "1.2.3".
const char *heft_version(void);

// Sends the messages of all worlds, down to `level`, to `callback`. Null stops them, though a message that is
// already on its way on another thread still arrives.
HeftStatus heft_set_log_callback(HeftLogCallback callback, void *context, HeftLogLevel level);

// Why the calling thread's latest refused call was refused, in UTF-8. Never null.
// The text lasts until the thread's next refused call.
const char *heft_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HEFT_H */
