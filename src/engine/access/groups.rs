//! Whom a member of a binding stands for, through nested groups.

use super::{Engine, Verdict};
use crate::model::{Email, Iam, Member, MemberId, Scope, fold_case};
use rustc_hash::FxHashSet;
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
) -> BTreeSet<&'a MemberId> {
    let mut waiting = vec![(member, Verdict::Allow)];
    let mut seen = FxHashSet::default();
    while let Some((member, certainty)) = waiting.pop() {
        match member.member() {
            Member::Person(address) => visit(Reach::Person(address), certainty),
            Member::Domain(domain) => visit(Reach::Domain(domain), certainty),
            Member::Everyone => visit(Reach::Everyone, certainty),
            Member::Deleted => {}
            _ if !seen.insert((member, certainty)) => {}
            Member::Group(group) if let Some(members) = iam.groups.get(&*fold_case(group)) => {
                waiting.extend(members.iter().map(|member| (member, certainty)));
            }
            Member::HoldersOf(_) if names_several_projects(iam) => {
                visit(Reach::Unlisted(member), Verdict::Unknown)
            }
            Member::HoldersOf(role) => {
                let holders = iam
                    .bindings
                    .iter()
                    .filter(|binding| binding.scope != Scope::Bucket && *binding.role == *role);
                waiting.extend(holders.map(|binding| {
                    (
                        &binding.member,
                        if binding.condition.is_some() { Verdict::Unknown } else { certainty },
                    )
                }));
            }
            Member::Group(_) | Member::Unrecognised => {
                visit(Reach::Unlisted(member), Verdict::Unknown)
            }
        }
    }
    seen.into_iter().map(|(member, _)| member).collect()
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
