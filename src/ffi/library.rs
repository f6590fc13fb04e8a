//! Calls about the library as a whole: its version and its log.

use std::sync::OnceLock;

use libc::{c_char, c_void};
use log::{LevelFilter, Log, Metadata, Record};
use parking_lot::Mutex;

use super::status::{HeftStatus, c_string, guard};
use super::value::read_enum;
use crate::Error;

/// Changes when a program built against an older header would break.
pub const HEFT_ABI_MAJOR: u32 = 1;
/// Grows when calls or fields are added.
pub const HEFT_ABI_MINOR: u32 = 2;

/// The library's `HEFT_ABI_MAJOR` times 65536, plus its `HEFT_ABI_MINOR`. A program needs the major number of
/// its header, and at least the minor one.
#[unsafe(no_mangle)]
pub extern "C" fn heft_abi_version() -> u32 {
    HEFT_ABI_MAJOR << 16 | HEFT_ABI_MINOR
}

/// The release, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn heft_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// How much a log message matters.
pub type HeftLogLevel = u32;
/// As a threshold: no messages.
pub const HEFT_LOG_OFF: HeftLogLevel = 0;
/// A fault in Heft.
pub const HEFT_LOG_ERROR: HeftLogLevel = 1;
/// Trouble that Heft worked around.
pub const HEFT_LOG_WARNING: HeftLogLevel = 2;
/// A notable event.
pub const HEFT_LOG_INFO: HeftLogLevel = 3;
/// Detail for developers.
pub const HEFT_LOG_DEBUG: HeftLogLevel = 4;

/// Receives a UTF-8 message that lasts for the call. It may run on any thread and may call Heft, but must not throw.
pub type HeftLogCallback = Option<extern "C" fn(level: HeftLogLevel, message: *const c_char, context: *mut c_void)>;

/// The callback and the address of its context.
struct Forwarder(Mutex<(HeftLogCallback, usize)>);

static FORWARDER: Forwarder = Forwarder(Mutex::new((None, 0)));

impl Log for Forwarder {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &Record) {
        let (callback, context) = *self.0.lock();
        if let Some(callback) = callback {
            let message = c_string(&record.args().to_string());
            callback(record.level() as HeftLogLevel, message.as_ptr(), context as *mut c_void);
        }
    }

    fn flush(&self) {}
}

/// Sends the messages of all worlds, down to `level`, to `callback`. Null stops them, though a message that is
/// already on its way on another thread still arrives.
#[unsafe(no_mangle)]
pub extern "C" fn heft_set_log_callback(
    callback: HeftLogCallback,
    context: *mut c_void,
    level: HeftLogLevel,
) -> HeftStatus {
    static IS_INSTALLED: OnceLock<bool> = OnceLock::new();
    guard(|| {
        use LevelFilter::{Debug, Info, Off, Warn};
        let level = read_enum("log level", level, &[Off, LevelFilter::Error, Warn, Info, Debug])?;
        if !IS_INSTALLED.get_or_init(|| log::set_logger(&FORWARDER).is_ok()) {
            return Err(Error::invalid("this program's own Rust logger already receives Heft's messages"));
        }
        *FORWARDER.0.lock() = (callback, context as usize);
        log::set_max_level(level);
        Ok(())
    })
}
