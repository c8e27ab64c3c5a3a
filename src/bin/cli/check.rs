//! `rolecall check`

use crate::failure::{Failure, notes};
use crate::source;
use rolecall::change::revocations;
use rolecall::check::{Judged, Paths};
use rolecall::engine;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    sources: source::Sources,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also fail if the change takes away access that the event log shows in use
    #[arg(long)]
    fail_on_used: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let (sources, paths) = (&arguments.sources, paths(arguments.sources.paths()));
    let source::Imported { workspace, import } = sources.import()?;
    let policy = sources.policy.or_stored(&workspace)?;
    let judged = Judged::of(&workspace, &import, sources.is_current(), policy.as_ref());
    let Judged { engine, mut report, note } = judged.map_err(|it| sources.policy.failure(it))?;
    notes(engine::assumptions(engine.environment()));
    notes(note);
    notes(revocations::not_kept(&workspace, &engine));
    notes(report.policy.iter().flat_map(|policy| &policy.notes));
    if arguments.fail_on_used {
        let today = engine::Engine::new((**workspace.current()).clone());
        let used = rolecall::review::UsedAccess::between(&today, &engine);
        let no_log = || Failure::input("--fail-on-used needs an event log among the sources");
        if used.matches_nobody {
            let cause = "no username of the event log belongs to a known user: add the users' list";
            return Err(Failure::input(cause));
        }
        notes([used.summary().ok_or_else(no_log)?]);
        report.used = used.lost;
    }
    let text = match arguments.format {
        Format::Text => report.to_text(&engine, &paths),
        Format::Json => format!("{:#}\n", report.to_json(&engine, &paths)),
        Format::Github => report.to_github(&engine, &paths),
    };
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => {}
        // A reader that stops early, such as `head`, must not turn a failed check into a pass.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            std::process::exit((report.failures() > 0).into())
        }
        Err(error) => return Err(error.into()),
    }
    Ok(ExitCode::from(u8::from(report.failures() > 0)))
}

fn paths(sources: &[PathBuf]) -> Paths {
    let shown = |path: &Path| {
        let path =
            path.strip_prefix(".").ok().filter(|rest| *rest != Path::new("")).unwrap_or(path);
        path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    };
    let folders = || sources.iter().filter(|path| path.is_dir());
    let named =
        sources.iter().flat_map(|path| path.ancestors()).find(|path| path.ends_with("dags"));
    let inside = folders().map(|folder| folder.join("dags")).find(|path| path.is_dir());
    // Beside a file, such as a workspace, a folder of any name is the DAG folder.
    let beside = folders().next().filter(|_| sources.len() > 1).map(PathBuf::as_path);
    let file = sources.iter().find(|path| path.is_file()).or(sources.first());
    Paths {
        source: file.map(|path| shown(path)).unwrap_or_default(),
        dag_folder: shown(inside.as_deref().or(named).or(beside).unwrap_or(Path::new("dags"))),
    }
}
