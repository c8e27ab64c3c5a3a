//! A workspace as a whole: its name, its edits, and how it compares with another or with an upgrade.

mod card;
mod comparison;
mod edits;
mod upgrade;

pub use card::EnvironmentCard;
pub use comparison::{
    ComparedCell, ComparedRow, compare_person, compare_roles, compare_settings, compare_teams, copy,
};
pub use edits::{
    EditRow, StalledGroup, announcement, edit_rows, no_longer_apply, previewed_version,
    stalled_groups,
};
pub use upgrade::{UpgradeChecklist, UpgradeItem};

use crate::engine;
use crate::model::{Address, Release};
use crate::text::query::Choice;
use crate::workspace::Workspace;

/// Whether it is the one that a first visit shows, edited or not.
pub fn is_example(workspace: &Workspace) -> bool {
    is_example_address(&workspace.current().address)
}

fn is_example_address(address: &Address) -> bool {
    (&*address.project, &*address.name) == ("example-data", "example")
}

pub fn environment_name(workspace: &Workspace) -> &str {
    name_of(&workspace.current().address)
}

fn name_of(address: &Address) -> &str {
    match address.name.trim() {
        "" => "Unnamed environment",
        name => name,
    }
}

/// `analytics-prod.rolecall.json`. Browsers replace what a file's name cannot hold.
pub fn file_name(workspace: &Workspace) -> String {
    format!("{}.rolecall.json", environment_name(workspace))
}

/// An environment as Composer creates it.
pub fn fresh(name: &str, release: Release) -> Workspace {
    let mut environment = engine::fresh(release);
    environment.address.name = name.trim().to_owned();
    Workspace::new(environment)
}

/// The releases whose rules are known, newest first.
pub fn releases() -> Vec<Choice> {
    let choice = |release: &Release| Choice {
        label: format!("Airflow {release}"),
        ..Choice::new(&release.to_string(), "")
    };
    Release::ALL.iter().rev().map(choice).collect()
}
