//! What a script checks before it asks: the calls to the functions of `checks.sh`.

use super::{
    Plan,
    action::Action,
    bash::{input, json, resource},
    expected::{Conditions, Holding},
};
use crate::model::{Condition, Scope};
use crate::text::{
    shell::{line, quote},
    words::some_of,
};
use serde::Serialize;
use std::collections::BTreeSet;

/// The IAM permissions that the steps need, beyond those that a check uses itself.
#[derive(Default)]
struct Needs {
    on_project: BTreeSet<&'static str>,
    on_bucket: BTreeSet<&'static str>,
}

impl Needs {
    fn of(actions: &[Action]) -> Self {
        let mut needs = Self::default();
        for action in actions {
            match action {
                Action::Configure(_) | Action::ChangeRoleBindings(_) => needs
                    .on_project
                    .extend(["composer.environments.update", "composer.operations.get"]),
                Action::Move { .. } | Action::ChangeUsers(_) => {
                    needs.on_bucket.extend(["storage.objects.create", "storage.objects.delete"]);
                }
                Action::Binding { binding, .. } if binding.scope == Scope::Bucket => needs
                    .on_bucket
                    .extend(["storage.buckets.getIamPolicy", "storage.buckets.setIamPolicy"]),
                Action::Binding { .. } => needs.on_project.extend([
                    "resourcemanager.projects.getIamPolicy",
                    "resourcemanager.projects.setIamPolicy",
                ]),
                _ => {}
            }
        }
        needs
    }
}

impl Plan {
    /// One call each, with the quick ones first. A plan that is all by hand needs no gcloud.
    pub(super) fn checks(&self) -> Vec<String> {
        let actions: Vec<_> = self.actions().collect();
        let mut checks = Vec::new();
        let by_hand = (1..).zip(&actions).filter(|(_, it)| matches!(it, Action::ByHand(_)));
        let by_hand: Vec<usize> = by_hand.map(|(number, _)| number).collect();
        if !by_hand.is_empty() {
            let noun = if by_hand.len() == 1 { "step" } else { "steps" };
            let steps = format!("{noun} {}", some_of(by_hand.iter(), 10));
            checks.push(format!("check_someone_is_there {}", quote(&steps)));
        }
        if by_hand.len() < actions.len() {
            checks.extend(self.cloud_checks(&actions));
            checks.extend(self.airflow_checks());
        }
        checks
    }

    fn cloud_checks(&self, actions: &[Action]) -> Vec<String> {
        let (expected, needs) = (&self.expected, Needs::of(actions));
        let runs_commands = !self.airflow_checks().is_empty();
        let asks_google = !needs.on_project.is_empty() || !needs.on_bucket.is_empty();
        let uses_files = needs.on_bucket.contains("storage.objects.create");
        let curl = if asks_google { " curl" } else { "" };
        let mut checks = vec![format!("check_programs gcloud jq{curl}")];
        if runs_commands && let Some(version) = self.commands().oldest_gcloud {
            checks.push(format!("check_gcloud {version}"));
        }
        let updates = needs.on_project.contains("composer.environments.update");
        if runs_commands || uses_files || updates {
            let (major, minor) = (self.airflow.major, self.airflow.minor);
            let bindings = if expected.has_role_bindings { "on" } else { "off" };
            checks.push(format!(
                "check_environment {major}.{minor} {bindings} {}",
                rows(&expected.overrides)
            ));
        }
        if uses_files {
            checks.push("check_bucket".to_owned());
        }
        for (scope, needed) in
            [(Scope::Project, needs.on_project), (Scope::Bucket, needs.on_bucket)]
        {
            if !needed.is_empty() {
                let needed = line(&Vec::from_iter(needed));
                checks.push(format!("check_permissions {} {needed}", resource(&scope)));
            }
            let held = expected.conditions.iter().filter(|(holding, _)| holding.scope == scope);
            let held: Vec<_> = held.map(|(holding, known)| binding_row(holding, known)).collect();
            if !held.is_empty() {
                checks.push(format!("check_bindings {} {}", resource(&scope), input(&held)));
            }
        }
        if !expected.files.is_empty() {
            checks.push(format!("check_files {}", rows(&expected.files)));
        }
        let mut groups = BTreeSet::new();
        for action in actions {
            if let Action::Group { group, .. } = action {
                groups.insert(group);
            }
        }
        checks.extend(groups.into_iter().map(|group| format!("check_group {}", quote(group))));
        checks
    }

    /// Each is one Airflow command, which also shows that the caller may run those.
    pub(super) fn airflow_checks(&self) -> Vec<String> {
        let expected = &self.expected;
        let mut checks = Vec::new();
        if !expected.users.is_empty() {
            checks.push(format!("check_users {}", rows(&expected.users)));
        }
        if !expected.deleted_roles.is_empty() {
            checks.push(format!("check_members {}", rows(&expected.deleted_roles)));
        }
        if !expected.existing_roles.is_empty() {
            checks.push(format!("check_roles_exist {}", rows(&expected.existing_roles)));
        }
        if !expected.roles.is_empty() {
            checks.push(format!("check_roles {}", rows(&expected.roles)));
        }
        if checks.is_empty() && self.airflow_commands() > 0 {
            checks.push("airflow version".to_owned());
        }
        checks
    }
}

fn rows(rows: &[impl Serialize]) -> String {
    input(&rows.iter().map(json).collect::<Vec<_>>())
}

/// A row for `other_bindings`.
pub(super) fn binding_row(holding: &Holding, conditions: &Conditions) -> String {
    let spelled = |Condition { title, expression, description }: &Condition| serde_json::json!({"title": title, "expression": expression, "description": description});
    let conditions: Vec<_> = conditions.iter().map(|it| it.as_ref().map(spelled)).collect();
    let [member, role, conditions] =
        [json(&holding.member), json(&holding.role), json(&conditions)];
    format!(r#"{{"member": {member}, "role": {role}, "conditions": {conditions}}}"#)
}
