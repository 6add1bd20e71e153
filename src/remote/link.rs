//! The connection, and the streams that judges and workers share.

use std::fmt::Display;
use std::io;
use std::time::{Duration, Instant};

use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::stream::{Config, RetentionPolicy, Stream};
use async_nats::jetstream::{self, Context};
use async_nats::{Client, ConnectErrorKind};
use tokio::runtime::Runtime;

use super::credentials;
use crate::sandbox::Cancel;
use crate::units::format_duration;

/// Each name carries the version of the messages, so that other versions never read them.
pub const JOBS: &str = "judge1.jobs";
pub const OUTCOMES: &str = "judge1.outcomes";
/// The workers of a queue answer here.
pub const ROLL_CALL: &str = "judge1.present";
/// How long the server keeps what nobody has taken, and files.
pub const KEPT: Duration = Duration::from_secs(24 * 60 * 60);
const RETRY_AFTER: Duration = Duration::from_millis(250);

pub struct Link {
    pub(super) client: Client,
    context: Context,
    pub(super) jobs: Stream,
    pub(super) outcomes: Stream,
    pub(super) files: ObjectStore,
    /// The host and the port.
    pub address: String,
    /// How long to wait for a server that has gone, or for a worker.
    pub(super) patience: Duration,
    pub(super) cancel: Cancel,
    pub(super) runtime: Runtime,
}

async fn streams(context: &Context) -> Result<(Stream, Stream, ObjectStore), async_nats::Error> {
    let queue = |subject: &str| Config {
        name: subject.replace('.', "-"),
        subjects: vec![format!("{subject}.*")],
        retention: RetentionPolicy::WorkQueue,
        max_age: KEPT,
        ..Config::default()
    };
    let jobs = context.get_or_create_stream(queue(JOBS)).await?;
    let outcomes = context.get_or_create_stream(queue(OUTCOMES)).await?;
    let bucket = "judge1-files".to_owned();
    let files = match context.get_object_store(&bucket).await {
        Ok(files) => files,
        Err(_) => {
            let config = object_store::Config { bucket, max_age: KEPT, ..Default::default() };
            context.create_object_store(config).await?
        }
    };
    Ok((jobs, outcomes, files))
}

impl Link {
    pub fn open(url: &str, patience: Duration, cancel: Cancel) -> Result<Self, String> {
        let (server, options) = credentials::read(url)?;
        let address = format!("{}:{}", server.host(), server.port());
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| format!("can't start the NATS client: {error}"))?;
        // Only the server that was named is trusted with the credentials.
        let options = options
            .ignore_discovered_servers()
            .reconnect_delay_callback(|tries| RETRY_AFTER * tries.saturating_sub(1).min(4) as u32);
        let client = runtime.block_on(options.connect(server)).map_err(|error| {
            let remedy = match error.kind() {
                ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                    "it refused the login; check NATS_USER and NATS_PASSWORD, NATS_TOKEN or NATS_CREDS"
                }
                _ if error.kind() == ConnectErrorKind::Tls || error.to_string().contains("certificate") => {
                    "check NATS_CA, NATS_CERT and NATS_KEY"
                }
                _ => "check the address, and that `nats-server -js` runs there",
            };
            format!("can't connect to the NATS server at {address} ({error}); {remedy}")
        })?;
        let context = runtime.block_on(async { jetstream::new(client.clone()) });
        let (jobs, outcomes, files) = runtime.block_on(streams(&context)).map_err(|error| {
            format!("the NATS server at {address} gives no streams ({error}); start it with -js")
        })?;
        Ok(Self { client, context, jobs, outcomes, files, address, patience, cancel, runtime })
    }

    /// For a server that came back without its files.
    pub(super) fn make_streams_again(&self) {
        let _ = self.runtime.block_on(streams(&self.context));
    }

    /// Tries until it works, so that a restart of the server is only a pause.
    pub(super) fn insist<T, E: Display, F: Future<Output = Result<T, E>>>(
        &self,
        doing: &str,
        attempt: impl Fn() -> F,
    ) -> io::Result<T> {
        let mut failing_since = None;
        loop {
            let error = match self.runtime.block_on(attempt()) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            if self.cancel.is_requested()
                || failing_since.get_or_insert_with(Instant::now).elapsed() > self.patience
            {
                let (address, time) = (&self.address, format_duration(self.patience));
                return Err(io::Error::other(format!(
                    "{doing} failed for {time} at the NATS server {address}: {error}"
                )));
            }
            std::thread::sleep(RETRY_AFTER);
        }
    }

    /// Returns its place in the stream. The server drops a second message with the same `id`.
    pub(super) fn publish(&self, subject: &str, id: &str, body: Vec<u8>) -> io::Result<u64> {
        let message = PublishMessage::build().message_id(id).payload(body.into());
        let send = || async {
            self.context.send_publish(subject.to_owned(), message.clone()).await?.await
        };
        Ok(self.insist("sending a message", send)?.sequence)
    }
}
