//! How much one file may ask of the reader.

pub const MAX_FILE_BYTES: usize = 2_000_000;

/// A larger data file is not read, and what comes from it is unknown.
pub const MAX_DATA_BYTES: usize = 1_000_000;

/// Expressions, blocks, calls and imports inside one another.
pub const MAX_DEPTH: usize = 150;

/// Making or copying a value costs steps by its size, so they bound memory as well as time.
pub const MAX_STEPS: usize = 3_000_000;

/// After so many, helpers that can only be building tasks are no longer followed.
pub const MAX_STEPS_FOR_TASKS: usize = 30_000;

pub const MAX_IGNORE_BYTES: usize = 100_000;
