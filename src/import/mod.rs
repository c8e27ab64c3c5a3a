//! Bytes in, a workspace and a report out.
//!
//! [`Files`] unpacks archives and keeps the limits. `text` finds the JSON, YAML and tables among the
//! prompts and log lines of a file, `part` recognises what each one describes, and `assemble` joins
//! the parts and what [`crate::python`] reads into an environment.
//!
//! ```
//! use rolecall::import::{self, Files, Options};
//!
//! let mut files = Files::default();
//! files.add("people.csv", b"E-mail;Roles\nana@example.com;Viewer\n".to_vec());
//! let import = import::read(files, Options::default(), &mut |_, _| {});
//! assert_eq!(import.workspace?.current().users.len(), 1);
//! # Ok::<(), import::ImportError>(())
//! ```

mod assemble;
mod build;
mod choices;
mod dag_source;
mod drift;
mod files;
mod layout;
mod part;
pub mod policy;
mod proposal;
mod report;
pub mod script;
mod text;
mod workbook;

pub use assemble::settings_are_assumed;
pub use build::Import;
pub use choices::{
    Column, ColumnChoice, ColumnQuestion, Meaning, SheetChoices, SheetReading, TabChoice,
};
pub use dag_source::MANIFEST_SCRIPT;
pub use drift::{Difference, ImportDrift};
pub use files::{Files, limits};
pub use layout::may_hold_anything;
pub use part::is_placeholder;
pub use report::{Gravity, ImportError, ImportReport, Kind, Problem, Understood};

use crate::model::{Date, Environment, Release};
use layout::Layout;
use part::Parts;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What is known already. It keeps whatever the files say nothing about, unless they describe
    /// another environment. A workspace among the files takes its place.
    pub base: Option<Environment>,
    /// Whose rules to use where the Airflow version is not given, or was not recorded.
    pub release: Option<Release>,
    /// Whether the DAG files were named one by one, so that the base keeps its other DAGs.
    pub only_some_dags: bool,
    /// Whether a DAG folder beside a workspace is a proposed change, even beside fresh exports.
    pub folder_is_change: bool,
    /// Whether folders came without the files whose names start with a dot, as from Safari.
    pub folders_lack_hidden_files: bool,
    pub sheets: SheetChoices,
    /// When each file was last written, by its path. It dates exports that do not say when they were made.
    pub dates: BTreeMap<String, Date>,
}

/// Reads files of any kind, in any order. `progress` hears how many DAG files are done, and of how many.
pub fn read(files: Files, options: Options, progress: &mut dyn FnMut(usize, usize)) -> Import {
    let mut report = ImportReport::default();
    let files = files.into_sorted(&mut report);
    let mut layout = Layout::of(&files, &mut report);
    policy::source::take(&mut layout.exports, &mut report);
    let parts = match Parts::read(&layout.exports, &options, &mut report) {
        Ok(parts) => parts,
        Err(error) => {
            return Import {
                workspace: Err(error),
                report,
                without_draft: None,
                unread: Vec::new(),
            };
        }
    };
    let opened = parts.workspaces.first().map(|opened| Environment::clone(opened.current()));
    let before = opened.or_else(|| options.base.clone());
    let mut import = build::build(parts, &layout, options, report, progress);
    if let (Some(policy), Ok(workspace)) = (&import.report.policy, &mut import.workspace) {
        *workspace = workspace.with_policy(Some(policy.clone()));
    }
    if let (Some(before), Ok(after)) = (before, &import.workspace)
        && import.report.continues
        && before != **after.current()
    {
        import.report.drift = ImportDrift::between(&before, after.current());
    }
    import
}
