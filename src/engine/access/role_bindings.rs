//! Composer's declarative role bindings, which replace everyone's stored roles.

use super::{
    Verdict,
    groups::{Reach, expand},
};
use crate::model::{Email, Environment, Member, MemberId, RoleName, fold_case};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(in crate::engine) struct BoundRoles {
    /// Bound to a group whose members were not given.
    anyone: Vec<RoleName>,
    people: FxHashMap<String, Vec<(RoleName, Verdict)>>,
}

impl BoundRoles {
    pub fn new(environment: &Environment) -> Self {
        let mut bound = Self::default();
        // A role that does not exist is skipped, not created.
        let bindings = environment
            .role_bindings
            .iter()
            .filter(|binding| environment.roles.contains(&binding.role));
        for binding in bindings {
            for member in &binding.members {
                bound.bind(&binding.role, member, environment);
            }
        }
        bound
    }

    fn bind(&mut self, role: &RoleName, member: &MemberId, environment: &Environment) {
        // Airflow lower-cases the person but not the member. Whether the service does is not published.
        let matches = if has_capitals(member) { Verdict::Unknown } else { Verdict::Allow };
        let listed = match member.member() {
            Member::Group(group) => environment.iam.groups.get(&*fold_case(group)),
            _ => None,
        };
        for member in listed.map_or_else(|| vec![member], |members| members.iter().collect()) {
            // Whether nested groups, service accounts and workforce identities match is not published.
            let verdict = if member.starts_with("user:") { matches } else { Verdict::Unknown };
            expand(member, &environment.iam, &mut |reach, _| match reach {
                Reach::Person(address) => self
                    .people
                    .entry(fold_case(address).into_owned())
                    .or_default()
                    .push((role.clone(), verdict)),
                Reach::Domain(_) | Reach::Everyone | Reach::Unlisted(_) => {
                    self.anyone.push(role.clone())
                }
            });
        }
    }

    pub fn of(&self, address: Option<&str>) -> Vec<(&RoleName, Verdict)> {
        let named =
            address.and_then(|address| self.people.get(&*fold_case(address))).into_iter().flatten();
        let possible = self.anyone.iter().map(|role| (role, Verdict::Unknown));
        let mut roles: Vec<_> =
            named.map(|(role, verdict)| (role, *verdict)).chain(possible).collect();
        roles.sort_unstable_by(|a, b| a.0.cmp(b.0).then(b.1.cmp(&a.1)));
        roles.dedup_by_key(|(role, _)| *role);
        roles
    }

    pub fn named(&self) -> impl Iterator<Item = Email> {
        self.people.keys().map(|address| address.as_str().into())
    }
}

fn has_capitals(member: &MemberId) -> bool {
    fold_case(member) != **member
}
