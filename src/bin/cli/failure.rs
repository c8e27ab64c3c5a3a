//! What a command says on standard error: its notes, and why it failed.

use std::io::{self, Write};
use std::{fmt::Display, process::ExitCode};

/// Unlike `eprintln!`, it does not panic when standard error is closed.
pub fn warn(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

pub fn notes(notes: impl IntoIterator<Item = impl Display>) {
    for note in notes {
        warn(format!("note: {note}"));
    }
}

/// What ends a command with exit code 2.
#[derive(Debug)]
pub enum Failure {
    Input(String),
    Output(io::Error),
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub fn report(self) -> ExitCode {
        match self {
            // The reader, such as `head`, has all that it wants.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(error) => warn(format!("rolecall: cannot write the output: {error}")),
            Self::Input(message) => warn(format!("rolecall: {message}")),
        }
        ExitCode::from(2)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
