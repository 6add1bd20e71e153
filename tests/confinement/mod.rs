//! What the sandbox promises. Every decoy is a file, a listener or a process of the test's own.

mod calls;
mod caps;
mod choice;
mod files;
mod leftovers;
mod outsiders;
mod probe;
mod tools;
