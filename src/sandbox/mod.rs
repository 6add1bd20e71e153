//! Confined, measured processes.
//!
//! A [`Sandbox`] is a handle on a helper process, the init, which is this binary started again.
//! The init sets up its tier once. Then, for each [`Request`], it starts the program, watches it,
//! ends all that it left running and sends back a [`Report`]. `docs/sandbox.md` says what each
//! tier stops.
#![allow(unsafe_code)]

mod cancel;
mod channel;
mod clamps;
mod fifo;
mod handle;
mod init;
mod process;
mod protocol;
mod view;

pub use cancel::Cancel;
pub use clamps::{clamps, container_memory, hard_limits};
pub use fifo::open_fifo;
pub use handle::{Sandbox, SandboxError, Streams};
pub use init::{INIT_ARGUMENT, run_init};
pub use process::prepare_process;
pub use protocol::{
    Caps, Disturbance, Ending, Exceeded, Features, Fifos, Forking, Report, Request, Tier, Usage,
};
pub use view::is_system_path;
