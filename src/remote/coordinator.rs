//! The executor that hands its jobs to workers.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use async_nats::connection::State;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::context::ConsumerInfoErrorKind;
use async_nats::jetstream::stream::RawMessageErrorKind;
use futures_util::StreamExt;
use parking_lot::Mutex;

use super::files::FileTransfer;
use super::link::{Link, OUTCOMES, ROLL_CALL};
use super::queue::{Needs, SILENCE};
use super::wire::{Order, Present, Reply, Ticket, receive_outcome};
use crate::exec::{Executor, Job, JobOutcome, Result};
use crate::sandbox::SandboxError;
use crate::store::{Cache, Scratch};
use crate::units::format_duration;

const TICK: Duration = Duration::from_millis(250);
const ROLL_CALL_EVERY: Duration = Duration::from_secs(1);
/// A store without room for this many bytes has none for a real outcome.
const PROBE: usize = 4096;
/// The server forgets a run that has asked for nothing for this long.
const ABANDONED: Duration = Duration::from_secs(60 * 60);

/// By job number, who waits for the outcome.
type Waiting = Arc<Mutex<HashMap<u64, Sender<Vec<u8>>>>>;

/// When a queue's workers were last called, and when one last answered.
struct Presence {
    called: Instant,
    answered: Instant,
}

pub struct Coordinator {
    transfer: FileTransfer,
    run: String,
    full_sandbox: bool,
    sent: AtomicU64,
    waiting: Waiting,
    queues: Mutex<HashMap<Needs, Arc<Mutex<Presence>>>>,
    /// Once the server is given up, no further job waits for it.
    lost: OnceLock<String>,
    store_checked: Mutex<Instant>,
    /// Why no outcome can come any more.
    store_fault: OnceLock<String>,
}

/// Hands each outcome to its job. One that comes twice finds nobody waiting.
async fn collect(outcomes: PullConsumer, waiting: Waiting) {
    loop {
        if let Ok(mut messages) = outcomes.stream().heartbeat(SILENCE).messages().await {
            while let Some(Ok(message)) = messages.next().await {
                if let Some(job) = Ticket::of(&message).and_then(|it| waiting.lock().remove(&it.1))
                {
                    let _ = job.send(message.payload.to_vec());
                }
                let _ = message.ack().await;
            }
        }
        tokio::time::sleep(TICK).await;
    }
}

impl Coordinator {
    pub fn new(
        link: Link,
        full_sandbox: bool,
        cache: Arc<Cache>,
        scratch: Arc<Scratch>,
    ) -> io::Result<Self> {
        let run: String = std::iter::repeat_with(fastrand::alphanumeric).take(20).collect();
        let config = pull::Config {
            durable_name: Some(run.clone()),
            filter_subject: format!("{OUTCOMES}.{run}"),
            ack_wait: SILENCE,
            inactive_threshold: ABANDONED,
            ..pull::Config::default()
        };
        let outcomes =
            link.insist("starting", || link.outcomes.get_or_create_consumer(&run, config.clone()))?;
        let (sent, waiting, queues, lost): (_, Waiting, _, _) = Default::default();
        link.runtime.spawn(collect(outcomes, Arc::clone(&waiting)));
        let transfer = FileTransfer::new(link, cache, scratch);
        let (store_checked, store_fault) = (Mutex::new(Instant::now()), OnceLock::new());
        Ok(Self {
            transfer,
            run,
            full_sandbox,
            sent,
            waiting,
            queues,
            lost,
            store_checked,
            store_fault,
        })
    }

    /// The workers that are there now.
    pub fn roll_call(&self) -> Vec<Present> {
        const ANSWER_WITHIN: Duration = Duration::from_millis(100);
        let Link { client, runtime, .. } = &self.transfer.link;
        let count = async {
            let (inbox, mut present) = (client.new_inbox(), Vec::new());
            let mut answers = client.subscribe(inbox.clone()).await.ok()?;
            client.publish_with_reply(ROLL_CALL, inbox, "".into()).await.ok()?;
            while let Ok(Some(answer)) = tokio::time::timeout(ANSWER_WITHIN, answers.next()).await {
                present.extend(serde_json::from_slice::<Present>(&answer.payload).ok());
            }
            Some(present)
        };
        runtime.block_on(count).unwrap_or_default()
    }

    fn open_queue(&self, needs: &Needs) -> io::Result<Arc<Mutex<Presence>>> {
        let (link, mut queues) = (&self.transfer.link, self.queues.lock());
        if !queues.contains_key(needs) {
            let name = needs.queue();
            link.insist("opening a queue", || {
                link.jobs.get_or_create_consumer(&name, needs.consumer())
            })?;
        }
        let fresh =
            || Arc::new(Mutex::new(Presence { called: Instant::now(), answered: Instant::now() }));
        Ok(Arc::clone(queues.entry(needs.clone()).or_insert_with(fresh)))
    }

    /// Busy workers may keep a job waiting for any time. Only their absence is an error.
    fn check_presence(&self, needs: &Needs, presence: &Mutex<Presence>) -> io::Result<()> {
        let Link { client, runtime, address, patience, .. } = &self.transfer.link;
        let mut presence = presence.lock();
        if presence.called.elapsed() >= ROLL_CALL_EVERY.min(*patience) {
            let call = client.request(format!("{ROLL_CALL}.{}", needs.queue()), "".into());
            let answer = runtime.block_on(async { tokio::time::timeout(SILENCE, call).await });
            // Nobody was called while this queue had no job, so that time doesn't count.
            if matches!(answer, Ok(Ok(_))) || presence.called.elapsed() > *patience + 2 * SILENCE {
                presence.answered = Instant::now();
            }
            presence.called = Instant::now();
        }
        if presence.called - presence.answered <= *patience {
            return Ok(());
        }
        let time = format_duration(*patience);
        Err(io::Error::other(match client.connection_state() {
            State::Connected => format!(
                "no worker with {} was at {address} for {time}; start `judge worker` on such a machine, or raise --nats-wait",
                needs.in_words()
            ),
            _ => format!(
                "the NATS server at {address} has been down for {time}; start it, and run again"
            ),
        }))
    }

    /// Workers still answer when the server has lost its store, or has no room in it.
    fn find_store_fault(&self) -> Option<String> {
        let link @ Link { runtime, outcomes, address, .. } = &self.transfer.link;
        match runtime.block_on(outcomes.consumer_info(&self.run)).map_err(|it| it.kind()) {
            Err(ConsumerInfoErrorKind::NotFound | ConsumerInfoErrorKind::StreamNotFound) => {
                Some(format!("the NATS server at {address} came back without its store; run again"))
            }
            Err(_) => None,
            Ok(_) => {
                // An outcome that nobody waits for.
                let probe = Ticket(self.run.clone(), self.sent.fetch_add(1, Ordering::Relaxed));
                let sent =
                    link.publish(&format!("{OUTCOMES}.{}", self.run), &probe.id(), vec![0; PROBE]);
                sent.err().map(|why| format!("{why}; see that its store has room, and run again"))
            }
        }
    }

    fn check_store(&self) -> io::Result<()> {
        let is_connected = self.transfer.link.client.connection_state() == State::Connected;
        if let Some(mut checked) = self.store_checked.try_lock()
            && is_connected
            && self.store_fault.get().is_none()
            && checked.elapsed() >= ROLL_CALL_EVERY
        {
            self.find_store_fault().map(|fault| self.store_fault.set(fault));
            *checked = Instant::now();
        }
        self.store_fault.get().map_or(Ok(()), |fault| Err(io::Error::other(fault.clone())))
    }

    fn is_gone(&self, place: u64) -> bool {
        let link = &self.transfer.link;
        let found = link.runtime.block_on(link.jobs.get_raw_message(place));
        found.is_err_and(|it| {
            use RawMessageErrorKind as Kind;
            matches!(it.kind(), Kind::NoMessageFound | Kind::JetStream(_))
        })
    }

    fn await_outcome(
        &self,
        needs: &Needs,
        presence: &Mutex<Presence>,
        place: u64,
        outcome: &Receiver<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let (mut looked, mut was_gone) = (Instant::now(), false);
        loop {
            match outcome.recv_timeout(TICK) {
                Ok(body) => return Ok(body),
                Err(_) if self.transfer.link.cancel.is_requested() => {
                    return Err(SandboxError::Interrupted.into());
                }
                Err(_) => self.check_store().and_then(|()| self.check_presence(needs, presence))?,
            }
            // A job leaves the stream only after its outcome is stored, unless the server lost both.
            if looked.elapsed() > self.transfer.link.patience.max(4 * SILENCE) {
                if was_gone {
                    return Err(io::Error::other("the NATS server lost this job; run again").into());
                }
                (was_gone, looked) = (self.is_gone(place), Instant::now());
            }
        }
    }

    fn exchange(
        &self,
        job: &Job,
        ticket: &Ticket,
        outcome: &Receiver<Vec<u8>>,
    ) -> Result<JobOutcome> {
        let (transfer, link) = (&self.transfer, &self.transfer.link);
        let needs = Needs::of(job, self.full_sandbox);
        self.check_store()?;
        let presence = self.open_queue(&needs)?;
        self.check_presence(&needs, &presence)?;
        let order = transfer.pack(&Order::of(job, transfer)?)?;
        let place = link.publish(&needs.subject(), &ticket.id(), order)?;
        let body = self.await_outcome(&needs, &presence, place, outcome).inspect_err(|_| {
            link.runtime.block_on(async {
                drop(tokio::time::timeout(4 * TICK, link.jobs.delete_message(place)).await)
            });
        })?;
        Ok(receive_outcome(transfer.unpack::<Reply>(&body)?.map_err(io::Error::other)?, transfer)?)
    }
}

impl Executor for Coordinator {
    fn execute(&self, job: &Job) -> Result<JobOutcome> {
        let is_down = || self.transfer.link.client.connection_state() != State::Connected;
        if let Some(why) = self.lost.get().filter(|_| is_down()) {
            return Err(io::Error::other(why.clone()).into());
        }
        let ticket = Ticket(self.run.clone(), self.sent.fetch_add(1, Ordering::Relaxed));
        let (sender, outcome) = channel();
        self.waiting.lock().insert(ticket.1, sender);
        self.exchange(job, &ticket, &outcome).inspect_err(|error| {
            self.waiting.lock().remove(&ticket.1);
            if is_down() {
                let _ = self.lost.set(error.to_string());
            }
        })
    }

    fn precompiles(&self) -> bool {
        true
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        let Link { runtime, outcomes, .. } = &self.transfer.link;
        runtime.block_on(async {
            drop(tokio::time::timeout(4 * TICK, outcomes.delete_consumer(&self.run)).await)
        });
    }
}
