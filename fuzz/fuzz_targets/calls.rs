#![no_main]

use std::panic;

use heft_fuzz as _;

unsafe extern "C" {
    fn fuzz_calls(bytes: *const u8, count: usize);
}

/// The fuzzer aborts on any panic, but the sequences inject one on purpose.
fn let_injected_faults_unwind() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !info.to_string().contains("injected") {
            abort(info);
        }
    }));
}

// SAFETY: the pointer and the count are those of one slice.
libfuzzer_sys::fuzz_target!(init: let_injected_faults_unwind(), |bytes: &[u8]| unsafe { fuzz_calls(bytes.as_ptr(), bytes.len()) });
