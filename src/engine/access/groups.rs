//! Whom a member of a binding stands for, through nested groups.

use super::{Engine, Verdict, verdict::Verdicts};
use crate::model::{Email, Iam, Member, MemberId, Scope, fold_case};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Who is in a group, directly or through the groups in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GroupMembers {
    pub people: BTreeSet<Email>,
    /// The addresses of the group itself and of those nested in it, in lower case.
    pub groups: BTreeSet<String>,
    /// The members that may hold further people, such as a group whose list was not given.
    pub unlisted: BTreeSet<MemberId>,
}

impl Engine {
    /// `group` is an address, without `group:`.
    pub fn group_members(&self, group: &str) -> GroupMembers {
        let member = MemberId::from(format!("group:{group}"));
        let mut found = GroupMembers::default();
        let sets = expand(&member, &self.environment.iam, &mut |reach, _| match reach {
            Reach::Person(address) => _ = found.people.insert(address.into()),
            Reach::Unlisted(member) => _ = found.unlisted.insert(member.clone()),
            Reach::Domain(_) | Reach::Everyone => {}
        });
        for set in sets {
            if let Member::Group(address) = set.member() {
                found.groups.insert(fold_case(address).into_owned());
            }
        }
        found
    }
}

#[derive(Clone, Copy)]
pub(in crate::engine) enum Reach<'a> {
    Person(&'a str),
    Domain(&'a str),
    Everyone,
    /// A group whose members were not given.
    Unlisted(&'a MemberId),
}

/// Visits those whom a member stands for, through nested groups, with how certain that is.
/// Returns the groups and other sets that it went through.
pub(in crate::engine) fn expand<'a>(
    member: &'a MemberId,
    iam: &'a Iam,
    visit: &mut dyn FnMut(Reach<'a>, Verdict),
) -> Vec<&'a MemberId> {
    let held = vec![(member, Verdicts::only(Verdict::Allow))];
    hand_down(held, iam, &mut |reach, held| visit(reach, held.get(0)))
}

/// Hands what each member holds down to those whom it stands for, who may be visited several times.
/// A group is opened again only when it has gained something, so that many groups nested in each
/// other cost no more than their lists. Returns the groups and other sets that it went through.
pub(in crate::engine) fn hand_down<'a>(
    mut waiting: Vec<(&'a MemberId, Verdicts)>,
    iam: &'a Iam,
    visit: &mut dyn FnMut(Reach<'a>, Verdicts),
) -> Vec<&'a MemberId> {
    let mut sets = FxHashMap::<&MemberId, Verdicts>::default();
    while let Some((member, held)) = waiting.pop() {
        let mut gains_nothing = || {
            let had = sets.entry(member).or_default();
            let before = *had;
            *had = before.or(held);
            *had == before
        };
        match member.member() {
            Member::Person(address) => visit(Reach::Person(address), held),
            Member::Domain(domain) => visit(Reach::Domain(domain), held),
            Member::Everyone => visit(Reach::Everyone, held),
            Member::Deleted => {}
            _ if gains_nothing() => {}
            Member::Group(group) if let Some(members) = iam.groups.get(&*fold_case(group)) => {
                waiting.extend(members.iter().map(|member| (member, held)));
            }
            Member::HoldersOf(role) if !names_several_projects(iam) => {
                for binding in &iam.bindings {
                    if binding.scope != Scope::Bucket && *binding.role == *role {
                        let limit = if binding.condition.is_some() {
                            Verdict::Unknown
                        } else {
                            Verdict::Allow
                        };
                        waiting.push((&binding.member, held.at_most(limit)));
                    }
                }
            }
            Member::Group(_) | Member::HoldersOf(_) | Member::Unrecognised => {
                visit(Reach::Unlisted(member), held.at_most(Verdict::Unknown));
            }
        }
    }
    sets.into_keys().collect()
}

/// Whether members such as `projectViewer:P` differ in `P`, so that some mean a policy we lack.
fn names_several_projects(iam: &Iam) -> bool {
    let members = iam.bindings.iter().map(|binding| &binding.member);
    let mut projects = members
        .filter(|member| matches!(member.member(), Member::HoldersOf(_)))
        .map(|member| member.split_once(':').map(|(_, project)| project));
    let first = projects.next();
    projects.any(|project| Some(project) != first)
}
