use std::{fmt::Display, io, process::ExitCode};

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
            Self::Output(error) => eprintln!("rolecall: cannot write the output: {error}"),
            Self::Input(message) => eprintln!("rolecall: {message}"),
        }
        ExitCode::from(2)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
