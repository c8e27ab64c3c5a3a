//! Composer's declarative role bindings, which replace everyone's stored roles.

use super::{
    Verdict,
    groups::{Reach, hand_down},
    verdict::Verdicts,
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
            let members = binding.members.iter().flat_map(|member| matched(member, environment));
            hand_down(members.collect(), &environment.iam, &mut |reach, held| match reach {
                Reach::Person(address) => {
                    let roles = bound.people.entry(fold_case(address).into_owned()).or_default();
                    roles.push((binding.role.clone(), held.get(0)));
                }
                Reach::Domain(_) | Reach::Everyone | Reach::Unlisted(_) => {
                    if bound.anyone.last() != Some(&binding.role) {
                        bound.anyone.push(binding.role.clone());
                    }
                }
            });
        }
        bound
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

/// A member, or a listed group's direct members, with how certain it is that Airflow matches each.
fn matched<'a>(
    member: &'a MemberId,
    environment: &'a Environment,
) -> Vec<(&'a MemberId, Verdicts)> {
    // Airflow lower-cases the person but not the member. Whether the service does is not published.
    let matches = if has_capitals(member) { Verdict::Unknown } else { Verdict::Allow };
    let listed = match member.member() {
        Member::Group(group) => environment.iam.groups.get(&*fold_case(group)),
        _ => None,
    };
    let members = listed.map_or_else(|| vec![member], |members| members.iter().collect());
    // Whether nested groups, service accounts and workforce identities match is not published.
    let verdict =
        |member: &MemberId| if member.starts_with("user:") { matches } else { Verdict::Unknown };
    members.into_iter().map(|member| (member, Verdicts::only(verdict(member)))).collect()
}

fn has_capitals(member: &MemberId) -> bool {
    fold_case(member) != **member
}
