//! What the sandbox promises. Every decoy is a file, a listener or a process of the test's own.

mod choice;
