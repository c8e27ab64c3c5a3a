//! `rolecall plan`

use crate::failure::{Failure, notes, warn};
use crate::pair::{Pair, Sides};
use rolecall::catalog::Catalog;
use rolecall::change::revocations;
use rolecall::engine::{Draft, Engine, Selection, edits_between, inexpressible};
use rolecall::export::Plan;
use rolecall::model::{Edit, Environment};
use rolecall::review::{Review, edits::describe, gains_by_other_ways, side_effects};
use rolecall::text::words::list;
use std::{fmt::Display, io::Write, process::ExitCode};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pair: Pair,
    /// Print the plan that takes the change back, once it has been carried out
    #[arg(long)]
    rollback: bool,
    /// Between two different environments, carry these too, and not only roles and settings
    #[arg(long, value_enum, value_delimiter = ',', value_name = "PART", requires = "from")]
    also: Vec<Part>,
    #[arg(long, value_enum, default_value = "script")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// Users and their roles. Those whom --to lacks are deleted
    People,
    /// DAGs, their folders and their access_control. Those that --to lacks are removed
    Dags,
    /// IAM bindings and the members of groups
    Iam,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A bash script, which asks before it starts
    Script,
    /// The commands one by one, each with a line on why
    Commands,
    /// A summary for a pull request
    Markdown,
    /// A Terraform file with the config overrides and the IAM members
    Terraform,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let mut saved = None;
    let (before, draft) = match arguments.pair.sides()? {
        Sides::Workspace(workspace) => {
            let workspace = saved.insert(workspace);
            (Environment::clone(workspace.current()), Draft::clone(workspace.draft()))
        }
        Sides::Environments { from, to } => {
            require_settled(from.draft())?;
            require_settled(to.draft())?;
            let (from, to) = (&from.draft().environment, &to.draft().environment);
            (from.clone(), Draft::new(from, &edits(from, to, &arguments.also)?))
        }
    };
    require_settled(&draft)?;
    let (before, after) = (Engine::new(before), Engine::new(draft.environment.clone()));
    let plan = if arguments.rollback {
        Plan::rollback(&before, &after)
    } else {
        notes(saved.as_ref().and_then(|workspace| revocations::not_kept(workspace, &after)));
        let expected = saved.as_ref().map_or(&[][..], |workspace| workspace.expectations());
        Plan::new(&before, &after, &draft).map(|plan| plan.expecting(expected, &after))
    };
    let plan = plan.map_err(Failure::input)?;
    plan.notes().iter().for_each(warn);
    let missing: Vec<_> = plan.missing().iter().map(|part| part.to_uppercase()).collect();
    if !missing.is_empty() {
        warn(format!("Note: Set {} in the shell: no export names them.", list(missing, "and")));
    }
    let text = match arguments.format {
        Format::Script => plan.script(),
        Format::Commands => plan.commands_text(),
        Format::Terraform => plan.terraform(),
        Format::Markdown if arguments.rollback => {
            plan.markdown(&Review::between(&after, &before), &gains_by_other_ways(&after, &before))
        }
        Format::Markdown => plan.markdown(
            &Review::between(&before, &after),
            &side_effects(&before, &after, &draft.edits),
        ),
    };
    out.write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn edits(from: &Environment, to: &Environment, also: &[Part]) -> Result<Vec<Edit>, Failure> {
    if from.address.is_same(&to.address) {
        let obstacles = inexpressible(from, to);
        return if obstacles.is_empty() {
            Ok(edits_between(from, to))
        } else {
            Err(no_plan(obstacles))
        };
    }
    let name = |side: &Environment| match side.address.path() {
        path if path.is_empty() => "the unnamed one".to_owned(),
        path => path,
    };
    let selection = Selection {
        people: also.contains(&Part::People),
        dags: also.contains(&Part::Dags),
        iam: also.contains(&Part::Iam),
        ..Selection::roles_and_settings(to)
    };
    let parts = [("people", selection.people), ("dags", selection.dags), ("iam", selection.iam)];
    let left: Vec<_> =
        parts.iter().filter(|(_, carried)| !carried).map(|(name, _)| *name).collect();
    warn(format!(
        "note: The sides are not known to be one environment. The plan gives {} the roles and settings of {}, and deletes no role.",
        name(from),
        name(to)
    ));
    if !left.is_empty() {
        warn(format!("note: Add `--also {}` to carry more.", left.join(",")));
    }
    selection.edits(to, from).map_err(no_plan)
}

fn require_settled(draft: &Draft) -> Result<(), Failure> {
    if draft.refused.is_empty() {
        return Ok(());
    }
    let catalog = Catalog::of(draft.environment.release);
    Err(no_plan(
        draft.refused.iter().map(|(edit, why)| format!("{}: {why}", describe(edit, catalog))),
    ))
}

fn no_plan(reasons: impl IntoIterator<Item = impl Display>) -> Failure {
    let lines: String = reasons.into_iter().map(|reason| format!("\n  {reason}")).collect();
    Failure::input(format!("no plan can make these changes:{lines}"))
}
