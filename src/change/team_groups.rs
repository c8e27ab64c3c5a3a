//! Which folders can be teams, and the group to propose for each.

use crate::engine::Engine;
use crate::model::{Environment, MemberId, RoleName};

pub fn can_be_team(engine: &Engine, folder: &str) -> bool {
    let is_base = folder == engine.settings().composer.no_dags_role;
    !is_base && !engine.settings().is_built_in(folder) && RoleName::from(folder).validate().is_ok()
}

/// Each group's name in [`words`], with its address.
pub struct TeamGroups(Vec<(String, String)>);

impl TeamGroups {
    pub fn new(environment: &Environment) -> Self {
        let named = |address: String| Some((words(address.split_once('@')?.0), address));
        Self(environment.group_names().into_iter().filter_map(named).collect())
    }

    /// `finance@` for `Finance`, or else `gcp-finance@`. Nothing, if several fit as well.
    pub fn named_like(&self, folder: &str) -> Option<MemberId> {
        let folder = words(folder);
        let mut fitting: Vec<_> =
            self.0.iter().filter(|(name, _)| name.contains(&folder)).collect();
        if fitting.iter().any(|(name, _)| *name == folder) {
            fitting.retain(|(name, _)| *name == folder);
        }
        match fitting[..] {
            [(_, address)] => Some(format!("group:{address}").into()),
            _ => None,
        }
    }
}

/// `Data Science` and `data_science` both give `-data-science-`.
fn words(name: &str) -> String {
    format!("-{}-", name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "-"))
}
