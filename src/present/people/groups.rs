//! The Google groups that people are in.

use crate::engine::Engine;
use crate::model::{Member, Text, fold_case};
use crate::text::query::Choice;
use rustc_hash::{FxHashMap, FxHashSet};

/// The groups that list each person themselves, not those that these groups are in.
#[derive(Clone, Debug, Default)]
pub struct Memberships(FxHashMap<String, Vec<Text>>);

impl Memberships {
    pub fn new(engine: &Engine) -> Self {
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for (group, members) in &engine.environment().iam.groups {
            for member in members {
                if let Member::Person(address) = member.member() {
                    groups.entry(fold_case(address).into_owned()).or_default().push(group.clone());
                }
            }
        }
        Self(groups)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, email: &str) -> &[Text] {
        self.0.get(&*fold_case(email)).map_or(&[], Vec::as_slice)
    }

    /// Without their domains, for a narrow column: `finance, audit`.
    pub fn short(&self, email: &str) -> String {
        let names = self.of(email).iter().map(|group| group.split('@').next().unwrap_or(group));
        names.collect::<Vec<_>>().join(", ")
    }
}

/// The addresses in a group and in the groups inside it, in lower case.
pub(super) fn members(engine: &Engine, group: &str) -> FxHashSet<String> {
    engine.group_members(group).people.iter().map(|email| fold_case(email).into_owned()).collect()
}

/// The groups whose members are listed. The first, empty choice is any.
pub fn filters(engine: &Engine) -> Vec<Choice> {
    let groups = engine.environment().iam.groups.keys().map(|group| Choice::new(group, ""));
    Choice::labelled(&[("", "Any group")]).into_iter().chain(groups).collect()
}
