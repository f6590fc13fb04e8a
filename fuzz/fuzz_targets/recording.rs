#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| heft_fuzz::recording::check(bytes));
