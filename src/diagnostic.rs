//! Errors with a place in a file.
