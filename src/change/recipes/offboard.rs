use super::{Answers, Field, Input, Options, Recipe, Steps, steps::required};
use crate::change::{ChangeError, iam, people, role_bindings};
use crate::engine::{Engine, Who};
use crate::model::{
    Audience, Binding, Claim, DagAbility, DagScope, Detour, Edit, Email, Expectation, Member, Scope,
};
use std::collections::BTreeSet;

pub static RECIPE: Recipe = Recipe {
    id: "offboard",
    title: "Offboard someone",
    lead: "Leave them only the role Public, remove their own Composer IAM roles, and take them out of their groups. Deleting them would not work.",
    start: |_| Box::new(Offboard::default()),
};

/// The project's roles that open Composer and nothing else. The others also open every bucket, or more.
const COMPOSER_ONLY: [&str; 4] = [
    "roles/composer.admin",
    "roles/composer.editor",
    "roles/composer.user",
    "roles/composer.viewer",
];

#[derive(Default)]
struct Offboard {
    person: String,
    removes_broad_roles: bool,
    removes_groups_bindings: bool,
}

impl Answers for Offboard {
    fn fields(&mut self, _: &Engine) -> Vec<Field<'_>> {
        vec![
            Field::new("Person", Input::One(Options::People, &mut self.person)),
            Field::new(
                "Also remove their IAM roles that open other products",
                Input::Switch(&mut self.removes_broad_roles),
            ),
            Field::new(
                "Also remove their groups' bindings, for every member",
                Input::Switch(&mut self.removes_groups_bindings),
            ),
        ]
    }

    fn steps(&self, engine: &Engine) -> Result<Steps, ChangeError> {
        let name = required(&self.person, "a person")?;
        let person = engine.find_person(name).ok_or(ChangeError::NoPerson(name.to_owned()))?;
        let (email, role_bindings) = (&person.email, &engine.environment().role_bindings);
        let mut steps = Steps { keeps_broken_aims: true, ..Steps::default() };
        if !role_bindings.is_empty() {
            steps.edits = role_bindings::unbind(engine.environment(), email, None);
        } else if engine.settings().rbac {
            steps.edits = people::leave_only_public(engine, email);
        }

        let mut groups = BTreeSet::new();
        for binding in iam::bindings_of(engine, &Who::Person(email.clone())) {
            let Binding { scope, role, member, .. } = &binding;
            match (self.reason_to_keep(&binding), member.member()) {
                (None, _) => {
                    steps.edits.extend(iam::unbind(&binding).into_iter().flat_map(|it| it.edits))
                }
                (Some(_), Member::Group(group)) => {
                    groups.extend(engine.group_members(group).groups);
                }
                (Some(why), _) => {
                    steps
                        .notes
                        .push(format!("{member} keeps {role} on the {}: {why}.", scope.name()));
                }
            }
        }
        for member in role_bindings.iter().flat_map(|binding| &binding.members) {
            if let Member::Group(group) = member.member() {
                groups.extend(engine.group_members(group).groups);
            }
        }
        if steps.edits.iter().any(|edit| matches!(edit, Edit::IamBinding { .. })) {
            steps.notes.push(
                "A role on the project covers all of its environments. Once removed, it may still work in an open browser for up to 12 hours.".into(),
            );
        }
        leave_groups(engine, email, &groups, &mut steps);

        let them = vec![Audience::Person(email.clone())];
        steps.aim(them.clone(), Claim::Cannot, DagAbility::View, DagScope::All);
        for detour in Detour::ALL {
            let (who, ability) = (them.clone(), detour.id().into());
            steps.aims.push(Expectation { who, claim: Claim::Cannot, ability, dags: None });
        }
        Ok(steps)
    }
}

impl Offboard {
    fn reason_to_keep(
        &self,
        Binding { scope, role, member, .. }: &Binding,
    ) -> Option<&'static str> {
        let is_removable = match member.member() {
            Member::Person(_) => true,
            Member::Group(_) => self.removes_groups_bindings,
            _ => false,
        };
        let is_broad = *scope != Scope::Bucket && !COMPOSER_ONLY.contains(&&**role);
        if matches!(scope, Scope::Ancestor(_)) {
            Some("it is inherited")
        } else if !is_removable {
            Some("it is for others too")
        } else if is_broad && !self.removes_broad_roles {
            Some("it also opens other products")
        } else {
            None
        }
    }
}

fn leave_groups(engine: &Engine, email: &Email, groups: &BTreeSet<String>, steps: &mut Steps) {
    let policy = &engine.environment().iam;
    let address = people::record(engine, email).map_or(&**email, |user| user.owner());
    for group in groups {
        // IAM goes by the address that they sign in with, and role bindings by the stored one.
        let edits =
            [address, email].map(|address| iam::leave_group(policy, group, address)).concat();
        if !policy.groups.contains_key(group.as_str()) {
            steps.keeps_unknown_aims = true;
            steps.notes.push(format!(
                "They may be in {group}, whose members are not listed. List them in Settings, or take them out of the group by hand."
            ));
        } else if !edits.is_empty() {
            steps.notes.push(format!(
                "The plan will take them out of the group {group}, which also ends whatever else it gives them."
            ));
        }
        steps.edits.extend(edits);
    }
}
