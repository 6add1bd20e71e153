//! Jobs and outcomes as messages.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::files::{FileTransfer, Parcel};
use crate::digest::Digest;
use crate::exec::{Collect, Job, JobOutcome, PeerOutcome, Precompiled, Reuse, Side, Toolchain};
use crate::model::Worker;
use crate::sandbox::{Caps, Report};
use crate::store::{Blob, Bundle, Files};

type Parcels = BTreeMap<String, Parcel>;

/// The run that waits for it, and the job's number in that run.
#[derive(Debug, Clone, PartialEq)]
pub struct Ticket(pub String, pub u64);

impl Ticket {
    pub fn id(&self) -> String {
        format!("{}.{}", self.0, self.1)
    }

    /// It travels as the message's id, so that even a message that can't be read is answered.
    pub fn of(message: &async_nats::Message) -> Option<Self> {
        let id = message.headers.as_ref()?.get(async_nats::header::NATS_MESSAGE_ID)?;
        let (run, number) = id.as_str().split_once('.')?;
        run.chars().all(char::is_alphanumeric).then_some(Self(run.to_owned(), number.parse().ok()?))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    side: Side,
    toolchain: Option<Digest>,
    program: Option<(Digest, Parcels)>,
    argv: Vec<String>,
    env: BTreeMap<String, String>,
    files: Parcels,
    stdin: Option<Parcel>,
    collect: Collect,
    caps: Caps,
    time_limit: Option<Duration>,
    peer: Option<Box<Order>>,
    halted_by: Vec<i32>,
    records: bool,
    /// Its maker, its variable, and whether it is in demand.
    precompiled: Option<(Box<Order>, String, bool)>,
}

#[derive(Serialize, Deserialize)]
pub struct Delivery {
    report: Report,
    stdout: Parcel,
    files: Parcels,
    peer: Option<(Report, Parcels, bool)>,
    worker: Worker,
}

/// The outcome, or why there is none.
pub type Reply = Result<Delivery, String>;

/// What a worker has that an order names.
pub trait WorkerStore {
    fn toolchain(&self, identity: Digest) -> Option<Arc<Toolchain>>;
    /// The same bundle as for the job before, so that its folder is written once.
    fn bundle(&self, digest: Digest, fetch: &dyn Fn() -> io::Result<Files>) -> io::Result<Bundle>;
}

/// These are joined to a folder, and another machine chose them.
fn check_name(name: &str) -> io::Result<()> {
    match name.trim_end_matches('/').split('/').any(|part| ["", ".."].contains(&part)) {
        true => Err(io::Error::other(format!("the file name {name:?} leads out of its folder"))),
        false => Ok(()),
    }
}

fn send_all(files: &Files, transfer: &FileTransfer) -> io::Result<Parcels> {
    files.iter().map(|(name, blob)| Ok((name.clone(), transfer.send(blob)?))).collect()
}

fn receive_all(parcels: &Parcels, transfer: &FileTransfer) -> io::Result<Files> {
    let receive = |(name, parcel): (&String, _)| {
        Ok((check_name(name).map(|()| name.clone())?, transfer.receive(parcel)?))
    };
    parcels.iter().map(receive).collect()
}

impl Order {
    pub fn of(job: &Job, transfer: &FileTransfer) -> io::Result<Self> {
        let Job {
            side,
            toolchain,
            program,
            argv,
            env,
            files,
            stdin,
            collect,
            caps,
            time_limit,
            peer,
            halted_by,
            records,
            reuse: _,
            precompiled,
        } = job.clone();
        let inner = |job: &Job| Self::of(job, transfer).map(Box::new);
        let program =
            program.map(|it| io::Result::Ok((it.digest()?, send_all(it.files(), transfer)?)));
        let precompiled =
            precompiled.map(|it| io::Result::Ok((inner(&it.maker)?, it.variable, it.is_in_demand)));
        Ok(Self {
            side,
            toolchain: toolchain.map(|it| it.identity),
            program: program.transpose()?,
            argv,
            env,
            files: send_all(&files, transfer)?,
            stdin: stdin.map(|it| transfer.send(&it)).transpose()?,
            collect,
            caps,
            time_limit,
            peer: peer.as_deref().map(inner).transpose()?,
            halted_by,
            records,
            precompiled: precompiled.transpose()?,
        })
    }

    /// The coordinator keeps the outcome, so the worker does not.
    pub fn into_job(self, transfer: &FileTransfer, store: &impl WorkerStore) -> io::Result<Job> {
        let Self {
            side,
            toolchain,
            program,
            argv,
            env,
            files,
            stdin,
            collect,
            caps,
            time_limit,
            peer,
            halted_by,
            records,
            precompiled,
        } = self;
        if let Collect::Only(name) = &collect {
            check_name(name)?;
        }
        let found = |identity| {
            store.toolchain(identity).ok_or_else(|| io::Error::other("its toolchain is not here"))
        };
        let program = program
            .map(|(digest, parcels)| store.bundle(digest, &|| receive_all(&parcels, transfer)));
        let precompiled = precompiled.map(|(maker, variable, is_in_demand)| {
            let maker = Job { reuse: Reuse::AnyExit, ..maker.into_job(transfer, store)? };
            io::Result::Ok(Box::new(Precompiled { maker, variable, is_in_demand }))
        });
        Ok(Job {
            side,
            toolchain: toolchain.map(found).transpose()?,
            program: program.transpose()?,
            argv,
            env,
            files: receive_all(&files, transfer)?,
            stdin: stdin.map(|it| transfer.receive(&it)).transpose()?,
            collect,
            caps,
            time_limit,
            peer: peer.map(|it| it.into_job(transfer, store).map(Box::new)).transpose()?,
            halted_by,
            records,
            reuse: Reuse::Never,
            precompiled: precompiled.transpose()?,
        })
    }
}

impl Delivery {
    pub fn of(
        job: &Job,
        outcome: JobOutcome,
        worker: &Worker,
        transfer: &FileTransfer,
    ) -> io::Result<Self> {
        let stdout = if outcome.is_read(job) { outcome.stdout } else { Blob::empty() };
        outcome.files.values().chain([&stdout]).for_each(|blob| transfer.keep(blob));
        let peer = outcome
            .peer
            .map(|it| io::Result::Ok((it.report, send_all(&it.files, transfer)?, it.ended_first)));
        Ok(Self {
            report: outcome.report,
            stdout: transfer.send(&stdout)?,
            files: send_all(&outcome.files, transfer)?,
            peer: peer.transpose()?,
            worker: worker.clone(),
        })
    }

    pub fn into_outcome(self, transfer: &FileTransfer) -> io::Result<JobOutcome> {
        let peer = self.peer.map(|(report, files, ended_first)| {
            io::Result::Ok(PeerOutcome {
                report,
                files: receive_all(&files, transfer)?,
                ended_first,
            })
        });
        Ok(JobOutcome {
            report: self.report,
            stdout: transfer.receive(&self.stdout)?,
            files: receive_all(&self.files, transfer)?,
            peer: peer.transpose()?,
            cached: false,
            worker: Some(Arc::new(self.worker)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_must_stay_inside_its_folder() {
        assert!(["a", "a/b..c", "feedback/"].into_iter().all(|name| check_name(name).is_ok()));
        assert!(
            ["", "/a", "../a", "a/../../b", "a//b", "/"]
                .into_iter()
                .all(|name| check_name(name).is_err())
        );
    }
}
