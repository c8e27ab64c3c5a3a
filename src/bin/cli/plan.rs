//! `rolecall plan`

use crate::Failure;
use crate::pair;
use rolecall::engine::{Draft, Engine};
use rolecall::export::{Plan, overrides};
use rolecall::review::{Review, edits::describe, side_effects};
use rolecall::text::words::list;
use std::{io::Write, process::ExitCode};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pair: pair::Pair,
    /// Print the plan that takes the change back, once it has been carried out
    #[arg(long)]
    rollback: bool,
    #[arg(long, value_enum, default_value = "script")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A bash script, which asks before it starts
    Script,
    /// The commands one by one, each with a line on why
    Commands,
    /// A summary for a pull request
    Markdown,
    /// The config overrides, to merge into airflow_config_overrides
    Terraform,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let pair::Sides { before, edits, .. } = arguments.pair.sides()?;
    let draft = Draft::new(&before, &edits);
    let (before, after) = (Engine::new(before), Engine::new(draft.environment.clone()));
    if !draft.refused.is_empty() {
        let line =
            |(edit, why): &(_, _)| format!("\n  {}: {why}", describe(edit, before.catalog()));
        let lines: String = draft.refused.iter().map(line).collect();
        return Err(Failure::input(format!("no plan can make these changes:{lines}")));
    }
    let plan = match arguments.rollback {
        true => Plan::rollback(&before, &after),
        false => Plan::new(&before, &after, &draft),
    };
    let plan = plan.map_err(Failure::input)?;
    plan.notes().iter().for_each(|note| eprintln!("{note}"));
    let missing: Vec<_> = plan.missing().iter().map(|part| part.to_uppercase()).collect();
    if !missing.is_empty() {
        eprintln!("Note: Set {} in the shell: no export names them.", list(missing, "and"));
    }
    let text = match arguments.format {
        Format::Script => plan.script(),
        Format::Commands => plan.commands_text(),
        Format::Terraform => overrides::terraform(&plan.overrides()),
        Format::Markdown if arguments.rollback => {
            plan.markdown(&Review::between(&after, &before), &[])
        }
        Format::Markdown => plan.markdown(
            &Review::between(&before, &after),
            &side_effects(&before, &after, &draft.edits),
        ),
    };
    out.write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
