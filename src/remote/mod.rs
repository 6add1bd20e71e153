//! Jobs on other machines, through NATS JetStream. `docs/scale.md` describes the set-up.
//!
//! A [`Coordinator`] is an executor that puts each job on a work queue, one for each set of
//! toolchains, and waits for its outcome on a second stream. A worker takes jobs from the queues
//! whose toolchains it has. Large files travel through the object store, by digest.

mod coordinator;
mod credentials;
mod files;
mod link;
mod queue;
mod slots;
mod speed;
mod wire;
mod worker;

pub use coordinator::Coordinator;
pub use link::Link;
pub use speed::describe_machine;
pub use worker::{WorkerSetup, serve};
