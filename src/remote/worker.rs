//! Taking jobs from the queues that this machine can serve, until it is told to stop.

use std::collections::{HashMap, HashSet};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{Builder, Scope};
use std::time::Duration;

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::{StreamExt, TryStreamExt};
use parking_lot::Mutex;
use tokio::task::JoinHandle;

use super::files::{FileTransfer, Parcel};
use super::link::{JOBS, Link, OUTCOMES, ROLL_CALL};
use super::queue::{MOST_TRIES, Needs, SILENCE};
use super::slots::Slots;
use super::wire::{Order, Present, Reply, Ticket, WorkerStore};
use crate::digest::Digest;
use crate::exec::{ExecError, Executor, JobOutcome, Result, Toolchain};
use crate::language::Catalog;
use crate::model::Worker;
use crate::sandbox::Tier;
use crate::store::{BUILD, Bundle, Cache, Files, Scratch};
use crate::units::MIB;

const PULL_FOR: Duration = Duration::from_secs(1);
/// The server announces a new queue, so this only makes up for an announcement that was missed.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const MOST_BUNDLES: usize = 32;
/// What must be freed after a job found the disk full, before another is taken.
const FREED: u64 = 16 * MIB;

/// What a worker is made of.
pub struct WorkerSetup<'a> {
    pub executor: &'a dyn Executor,
    pub languages: &'a Catalog,
    pub identity: Worker,
    pub slots: usize,
    pub cache: Arc<Cache>,
    pub scratch: Arc<Scratch>,
    pub log: &'a (dyn Fn(&str) + Sync),
}

struct Serving<'a> {
    setup: WorkerSetup<'a>,
    transfer: FileTransfer,
    slots: Slots,
    /// With fewer bytes free, it takes no jobs.
    least_room: AtomicU64,
    toolchains: Mutex<HashMap<Digest, Arc<Toolchain>>>,
    /// The most recently used last.
    bundles: Mutex<Vec<(Digest, Bundle)>>,
}

/// A task that ends when this is dropped.
struct Background(JoinHandle<Option<()>>);

impl Drop for Background {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub fn serve(link: Link, setup: WorkerSetup) {
    let transfer = FileTransfer::new(link, Arc::clone(&setup.cache), Arc::clone(&setup.scratch));
    let (slots, toolchains, bundles) =
        (Slots::new(setup.slots), Mutex::default(), Mutex::default());
    let serving = Serving { setup, transfer, slots, least_room: MIB.into(), toolchains, bundles };
    std::thread::scope(|scope| serving.watch_queues(scope));
    let Link { runtime, client, .. } = &serving.transfer.link;
    runtime.block_on(async { drop(tokio::time::timeout(PULL_FOR, client.flush()).await) });
}

impl Serving<'_> {
    fn answer_roll_call(&self, subject: String) -> Background {
        let client = self.transfer.link.client.clone();
        let present =
            Present { slots: self.slots.total, processor: self.setup.identity.processor.clone() };
        let answer = serde_json::to_vec(&present).unwrap_or_default();
        Background(self.transfer.link.runtime.spawn(async move {
            let mut calls = client.subscribe(subject).await.ok()?;
            loop {
                if let Some(caller) = calls.next().await?.reply {
                    let _ = client.publish(caller, answer.clone().into()).await;
                }
            }
        }))
    }

    fn watch_queues<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let Link { runtime, client, jobs, address, .. } = &self.transfer.link;
        let _present = self.answer_roll_call(ROLL_CALL.to_owned());
        let news = format!("$JS.EVENT.ADVISORY.CONSUMER.CREATED.{}.*", JOBS.replace('.', "-"));
        let mut news = runtime.block_on(client.subscribe(news)).ok();
        let (mut known, mut is_reachable) = (HashSet::new(), false);
        while !self.transfer.link.cancel.is_requested() {
            let queues = runtime.block_on(jobs.consumers().try_collect::<Vec<_>>());
            if queues.is_ok() != is_reachable {
                is_reachable = queues.is_ok();
                let news = if is_reachable { "ready for jobs from" } else { "lost the server at" };
                (self.setup.log)(&format!("{news} {address}"));
            }
            if !is_reachable {
                self.transfer.link.make_streams_again();
            }
            for queue in queues.into_iter().flatten().filter(|it| known.insert(it.name.clone())) {
                if let Some(needs) =
                    queue.config.description.and_then(|it| serde_json::from_str::<Needs>(&it).ok())
                {
                    let _ =
                        Builder::new().spawn_scoped(scope, move || self.serve_queue(&needs, scope));
                }
            }
            let _ = self.setup.cache.trim();
            match &mut news {
                Some(news) => drop(
                    runtime.block_on(async { tokio::time::timeout(LOOK_EVERY, news.next()).await }),
                ),
                None => std::thread::sleep(LOOK_EVERY),
            }
        }
    }

    /// Why this machine can't take such jobs.
    fn refusal(&self, needs: &Needs) -> Option<String> {
        if needs.judge != *BUILD {
            return Some(format!("they are for {}", needs.judge));
        }
        if needs.full_sandbox && self.setup.identity.sandbox != Tier::Full.name() {
            return Some("they need the full sandbox".to_owned());
        }
        needs.toolchains.iter().find_map(|(name, identity)| {
            match self.setup.languages.toolchain(name) {
                Ok(own) if own.identity == *identity => {
                    self.toolchains.lock().insert(*identity, own);
                    None
                }
                Ok(_) => Some(format!("they need another version of {name}")),
                Err(why) => Some(why),
            }
        })
    }

    fn serve_queue<'scope>(&'scope self, needs: &Needs, scope: &'scope Scope<'scope, '_>) {
        if let Some(why) = self.refusal(needs) {
            return (self.setup.log)(&format!("leaving some jobs to others: {why}"));
        }
        let Link { runtime, jobs, .. } = &self.transfer.link;
        let attend = || self.answer_roll_call(format!("{ROLL_CALL}.{}", needs.queue()));
        let mut present = Some(attend());
        let mut queue: Option<PullConsumer> = None;
        while !self.transfer.link.cancel.is_requested() {
            self.slots.await_room();
            if self.setup.scratch.free_bytes() < self.least_room.load(Ordering::Relaxed) {
                if present.take().is_some() {
                    (self.setup.log)("taking no jobs until some of the disk is freed");
                }
                std::thread::sleep(PULL_FOR);
                continue;
            }
            present.get_or_insert_with(attend);
            let pulled = runtime.block_on(async {
                let queue = match &queue {
                    Some(queue) => queue,
                    None => queue.insert(jobs.get_consumer(&needs.queue()).await?),
                };
                queue.batch().max_messages(1).expires(PULL_FOR).messages().await?.try_next().await
            });
            match pulled {
                Ok(Some(message)) => self.take(message, scope),
                Ok(None) => {}
                Err(_) => std::thread::sleep(PULL_FOR),
            }
        }
    }

    fn take<'scope>(&'scope self, message: Message, scope: &'scope Scope<'scope, '_>) {
        let runtime = &self.transfer.link.runtime;
        let working = message.clone();
        let heartbeat = Background(runtime.spawn(async move {
            loop {
                tokio::time::sleep(SILENCE / 5).await;
                let _ = working.ack_with(AckKind::Progress).await;
            }
        }));
        let tries = message.info().map_or(1, |info| info.delivered);
        // It may be what ended its last worker, so no other job shares its fate again.
        let slot = self.slots.hold(if tries > 1 { self.slots.total } else { 1 });
        let _ = Builder::new().spawn_scoped(scope, move || {
            let settled = self.settle(&message, tries, slot);
            drop(heartbeat);
            let _ = runtime.block_on(message.ack_with(settled));
        });
    }

    /// A job is acknowledged only once its outcome is stored.
    fn settle(&self, message: &Message, tries: i64, slot: impl Sized) -> AckKind {
        let Some(ticket) = Ticket::of(message) else { return AckKind::Term };
        let in_words = |error: ExecError| {
            if matches!(error, ExecError::DiskFull) {
                self.least_room.store(
                    self.setup.scratch.free_bytes().saturating_add(FREED),
                    Ordering::Relaxed,
                );
            }
            error.to_string()
        };
        let run = AssertUnwindSafe(|| self.run(&message.payload).map_err(in_words));
        let reply: Reply = match (tries <= MOST_TRIES)
            .then(|| catch_unwind(run).unwrap_or(Err("judge has a bug".into())))
        {
            None => Err(format!(
                "{MOST_TRIES} workers in turn took this job and gave no outcome; it may be what ends them"
            )),
            Some(Err(_)) if self.transfer.link.cancel.is_requested() => return AckKind::Nak(None),
            Some(Err(why)) if tries < MOST_TRIES => {
                (self.setup.log)(&format!("giving a job back: {why}"));
                return AckKind::Nak(Some(PULL_FOR));
            }
            Some(reply) => {
                reply.map_err(|why| format!("on the worker {}: {why}", self.setup.identity.name))
            }
        };
        drop(slot);
        let subject = format!("{OUTCOMES}.{}", ticket.0);
        let publish = |body| self.transfer.link.publish(&subject, &ticket.id(), body);
        self.transfer.pack(&reply).and_then(publish).map_or(AckKind::Nak(None), |_| AckKind::Ack)
    }

    fn run(&self, body: &[u8]) -> Result<JobOutcome<Parcel>> {
        let job = self.transfer.unpack::<Order>(body)?.into_job(&self.transfer, self)?;
        let outcome = self.setup.executor.execute(&job)?.without_unread(&job);
        outcome.files.values().chain([&outcome.stdout]).for_each(|blob| self.transfer.keep(blob));
        let worker = Some(Arc::new(self.setup.identity.clone()));
        Ok(JobOutcome { worker, ..outcome }.map(|blob| self.transfer.send(&blob))?)
    }
}

impl WorkerStore for Serving<'_> {
    fn toolchain(&self, identity: Digest) -> Option<Arc<Toolchain>> {
        self.toolchains.lock().get(&identity).cloned()
    }

    fn bundle(&self, digest: Digest, fetch: &dyn Fn() -> io::Result<Files>) -> io::Result<Bundle> {
        let held = || self.bundles.lock();
        let known = held().extract_if(.., |it| it.0 == digest).last();
        let bundle = known.map_or_else(|| fetch().map(Bundle::new), |it| Ok(it.1))?;
        let mut held = held();
        held.push((bundle.digest()?, bundle.clone()));
        if held.len() > MOST_BUNDLES {
            held.remove(0);
        }
        Ok(bundle)
    }
}
