//! `rolecall diff`

use crate::{Failure, pair};
use rolecall::engine::{self, Engine};
use rolecall::review::{Review, side_effects};
use std::{io::Write, process::ExitCode};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pair: pair::Pair,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let pair::Sides { before, after, edits } = arguments.pair.sides()?;
    engine::assumptions(&after).iter().for_each(|assumption| eprintln!("note: {assumption}"));
    let (before, after) = (Engine::new(before), Engine::new(after));
    let review = Review::between(&before, &after);
    let effects = side_effects(&before, &after, &edits);
    match arguments.format {
        Format::Text => write!(out, "{}", review.to_text(&effects)),
        Format::Json => writeln!(out, "{}", review.to_json(&effects)),
    }?;
    Ok(ExitCode::SUCCESS)
}
