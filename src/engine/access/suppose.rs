//! Questions about a role or a binding by itself, whoever holds it.

use super::groups::{Reach, expand};
use super::iam::conferred;
use super::standing::Standing;
use super::{Engine, Verdict, View, Who, index::is_withheld};
use crate::catalog::Composer;
use crate::model::{Binding, DagRight, Detour, Permission, Role};

/// The ways around Airflow's roles that one IAM binding opens, and for whom.
#[derive(Debug, Default)]
pub struct Opening {
    pub detours: Vec<Detour>,
    pub people: Vec<Who>,
    /// Whether it also reaches a domain, or a group whose members were not given.
    pub reaches_others: bool,
}

impl Engine {
    /// The access of someone who passes IAM and sign-in with exactly these roles.
    pub fn view_with(&self, roles: &[&str]) -> View<'_> {
        let roles = roles.iter().map(|role| (self.index.number(role), Verdict::Allow)).collect();
        View::new(self, &Standing { iam: self.iam.of(None), sign_in: Verdict::Allow, roles })
    }

    /// Whether a role reads or edits every DAG.
    pub fn is_wide(&self, role: &Role) -> bool {
        let spelling = self.catalog().behaviour.spelling;
        let actions = [DagRight::Read, DagRight::Edit].map(|right| spelling.action(right));
        let opens = |held: &Permission| {
            &*held.resource == spelling.every_dag() && actions.contains(&&*held.action)
        };
        role.permissions.iter().any(opens)
    }

    /// On how many DAGs a role has a grant of its own.
    pub fn dags_granted(&self, role: &str) -> usize {
        let role = self.index.roles.get(self.index.number(role) as usize);
        let classes = role.into_iter().flat_map(|role| &role.classes);
        classes.filter_map(|(class, _)| self.index.classes.get(*class as usize)).map(Vec::len).sum()
    }

    fn is_narrow(&self, role: &str) -> bool {
        self.environment.roles.get(role).is_some_and(|role| !self.is_wide(role))
    }

    /// Whether it is Composer's role for people with only their team's DAGs, or the copy of it.
    pub fn is_base_role(&self, role: &str) -> bool {
        self.base_roles().contains(&role)
    }

    fn base_roles(&self) -> [&'static str; 2] {
        [Composer::BASE_ROLE_WITHOUT_EVENTS, self.settings.composer.no_dags_role]
    }

    /// The role that makes a team's role usable and opens no DAG itself, if there is one.
    pub fn base_role(&self) -> Option<&'static str> {
        self.base_roles().into_iter().find(|role| self.is_narrow(role))
    }

    /// A role for newcomers that does not open every DAG: one that is in use for that, if any is.
    pub fn narrow_registration_role(&self) -> &str {
        let entry_points = self.settings.entry_points().iter();
        let mut in_use =
            entry_points.map(|&entry_point| &*self.settings.registration(entry_point).role);
        in_use.find(|role| self.is_narrow(role)).or(self.base_role()).unwrap_or(Role::PUBLIC)
    }

    /// Whether a role has a permission in effect. Role bindings withhold some.
    pub fn confers(&self, role: &Role, permission: &Permission) -> bool {
        role.permissions.contains(permission) && !is_withheld(permission, &self.environment)
    }

    /// A condition is taken to be met. A role whose permissions are not known opens nothing.
    pub fn opening(&self, binding: &Binding) -> Opening {
        let iam = &self.environment.iam;
        let held = conferred(&Binding { condition: None, ..binding.clone() }, &self.environment);
        let opens = |detour: &Detour| held.get(detour.permission() as u8) == Verdict::Allow;
        let mut opening = Opening {
            detours: Detour::ALL.into_iter().filter(opens).collect(),
            ..Opening::default()
        };
        if !opening.detours.is_empty() {
            expand(&binding.member, iam, &mut |reach, _| match reach {
                Reach::Person(address) => opening.people.push(Who::person(address)),
                _ => opening.reaches_others = true,
            });
        }
        opening.people.sort();
        opening.people.dedup();
        opening
    }
}
