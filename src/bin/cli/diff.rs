//! `rolecall diff`

use crate::failure::{Failure, notes};
use crate::pair::{Pair, Sides, side_by_side};
use rolecall::engine::{self, Engine};
use rolecall::model::Environment;
use rolecall::review::{Review, UsedAccess, side_effects};
use std::{io::Write, process::ExitCode};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pair: Pair,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let (before, after, edits) = match arguments.pair.sides()? {
        Sides::Workspace(workspace) => (
            Environment::clone(workspace.current()),
            workspace.draft().environment.clone(),
            workspace.edits().to_vec(),
        ),
        Sides::Environments { from, to } => {
            let (from, to) = (&from.draft().environment, &to.draft().environment);
            (from.clone(), to.clone(), engine::edits_between(from, to))
        }
    };
    notes(engine::assumptions(&after));
    let (before, after) = side_by_side(|| Engine::new(before), || Engine::new(after));
    let (review, effects) =
        side_by_side(|| Review::between(&before, &after), || side_effects(&before, &after, &edits));
    let used = UsedAccess::between(&before, &after);
    match arguments.format {
        Format::Text => write!(out, "{}{}", used.to_text(), review.to_text(&effects)),
        Format::Json => writeln!(out, "{}", used.added_to(review.to_json(&effects))),
    }?;
    // The process is about to end, and to free a large environment piece by piece takes a while.
    std::mem::forget((before, after));
    Ok(ExitCode::SUCCESS)
}
