//! The first gate: which IAM permissions a person holds.

use super::groups::{Reach, expand, hand_down};
use super::verdict::{Verdict, Verdicts};
use crate::catalog::{Composer, predefined_iam_role};
use crate::model::{Binding, Email, Environment, Iam, IamPermission, MemberId, Scope, fold_case};
use rustc_hash::FxHashMap;

/// The policies, turned around to answer by person.
#[derive(Debug, Default)]
pub(in crate::engine) struct IamIndex {
    everyone: Verdicts,
    domains: FxHashMap<String, Verdicts>,
    people: FxHashMap<String, Verdicts>,
}

impl IamIndex {
    pub fn new(environment: &Environment) -> Self {
        let iam = &*environment.iam;
        let mut index = Self::default();
        for permission in IamPermission::ALL {
            let verdict =
                MissingPolicy::all(iam, permission).map(|gap| gap.verdict(permission)).max();
            index.everyone.raise(permission as u8, verdict.unwrap_or_default());
        }
        let held =
            iam.bindings.iter().map(|binding| (&binding.member, conferred(binding, environment)));
        let held = held.filter(|(_, held)| *held != Verdicts::default()).collect();
        hand_down(held, iam, &mut |reach, held| {
            let entry = match reach {
                Reach::Person(address) => {
                    index.people.entry(fold_case(address).into_owned()).or_default()
                }
                Reach::Domain(domain) => {
                    index.domains.entry(fold_case(domain).into_owned()).or_default()
                }
                Reach::Everyone | Reach::Unlisted(_) => &mut index.everyone,
            };
            *entry = entry.or(held);
        });
        index
    }

    /// No address means a newcomer, who passes by definition.
    pub fn of(&self, address: Option<&str>) -> Verdicts {
        let Some(address) = address else {
            let mut held = self.everyone;
            held.raise(IamPermission::GetEnvironment as u8, Verdict::Allow);
            return held;
        };
        if self.people.is_empty() && self.domains.is_empty() {
            return self.everyone;
        }
        let address = fold_case(address);
        let by_domain = address.rsplit_once('@').and_then(|(_, domain)| self.domains.get(domain));
        [self.people.get(&*address), by_domain]
            .into_iter()
            .flatten()
            .fold(self.everyone, |all, held| all.or(*held))
    }

    /// Those whom a binding names, directly or through a group, and who may open Airflow or go around it.
    pub fn named(&self) -> impl Iterator<Item = Email> {
        use IamPermission::*;
        let matters = |held: &Verdicts| {
            [GetEnvironment, UpdateEnvironment, ExecuteCommand, CreateObjects]
                .iter()
                .any(|&each| held.get(each as u8) != Verdict::Deny)
        };
        self.people
            .iter()
            .filter(move |(_, held)| matters(held))
            .map(|(address, _)| address.as_str().into())
    }
}

/// What a binding gives to those whom it reaches.
pub(in crate::engine) fn conferred(binding: &Binding, environment: &Environment) -> Verdicts {
    let mut held = contents(binding, &environment.iam);
    let cluster = match Composer::cluster_runs_commands(environment.airflow, environment.composer) {
        Some(runs_commands) => Verdict::from(runs_commands),
        None => Verdict::Unknown,
    };
    let through_cluster = held.get(IamPermission::ExecInPods as u8).and(cluster);
    held.raise(IamPermission::ExecuteCommand as u8, through_cluster);
    held.at_most(if binding.condition.is_some() { Verdict::Unknown } else { Verdict::Allow })
}

/// The permissions of a binding's role that apply where it is bound.
fn contents(binding: &Binding, iam: &Iam) -> Verdicts {
    let predefined = predefined_iam_role(&binding.role);
    let custom = iam.custom_roles.get(&binding.role);
    let mut held = Verdicts::default();
    for permission in IamPermission::ALL {
        let verdict = match (custom, predefined) {
            _ if binding.scope == Scope::Bucket && !permission.is_on_bucket() => Verdict::Deny,
            (Some(custom), _) => custom.contains(&permission).into(),
            (_, Some(predefined)) => predefined.contains(&permission).into(),
            (None, None) => Verdict::Unknown,
        };
        held.raise(permission as u8, verdict);
    }
    held
}

/// A policy that was not given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingPolicy {
    Project,
    Ancestors,
    Bucket,
}

impl MissingPolicy {
    fn all(iam: &Iam, permission: IamPermission) -> impl Iterator<Item = Self> {
        let gaps = [
            (Self::Project, !iam.project_known),
            (Self::Ancestors, iam.project_known && !iam.ancestors_known),
            (Self::Bucket, !iam.bucket_known && permission.is_on_bucket()),
        ];
        gaps.into_iter().filter_map(|(gap, open)| open.then_some(gap))
    }

    fn verdict(self, permission: IamPermission) -> Verdict {
        match (self, permission) {
            (Self::Project, IamPermission::GetEnvironment) => Verdict::Allow,
            _ => Verdict::Unknown,
        }
    }
}

/// One way in which a person holds, or may hold, an IAM permission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IamReason {
    pub verdict: Verdict,
    pub source: IamSource,
}

impl IamReason {
    pub fn binding(&self) -> Option<&Binding> {
        match &self.source {
            IamSource::Binding { binding, .. } => Some(binding),
            IamSource::MissingPolicy(_) | IamSource::Newcomer => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IamSource {
    Binding {
        binding: Binding,
        /// Whether the role's permissions are unknown.
        undefined_role: bool,
        /// The group that they may be in, unless they are known to be reached.
        unlisted_group: Option<MemberId>,
        /// Whether the role lacks the permission, and reaches the environment's cluster instead.
        through_cluster: bool,
    },
    MissingPolicy(MissingPolicy),
    /// "Someone new" passes by definition.
    Newcomer,
}

/// Every way in which someone has a permission, the certain ones first. No address means a newcomer.
pub(in crate::engine) fn reasons(
    address: Option<&str>,
    permission: IamPermission,
    environment: &Environment,
) -> Vec<IamReason> {
    let iam = &*environment.iam;
    if address.is_none() && permission == IamPermission::GetEnvironment {
        return vec![IamReason { verdict: Verdict::Allow, source: IamSource::Newcomer }];
    }
    let bindings = iam.bindings.iter().filter_map(|binding| {
        let given = conferred(binding, environment).get(permission as u8);
        if given == Verdict::Deny {
            return None;
        }
        let (reached, unlisted_group) = reaches(&binding.member, address, iam);
        if reached == Verdict::Deny {
            return None;
        }
        let undefined_role = predefined_iam_role(&binding.role).is_none()
            && !iam.custom_roles.contains_key(&binding.role);
        let source = IamSource::Binding {
            binding: binding.clone(),
            undefined_role,
            unlisted_group,
            through_cluster: contents(binding, iam).get(permission as u8) == Verdict::Deny,
        };
        Some(IamReason { verdict: given.and(reached), source })
    });
    let gaps = MissingPolicy::all(iam, permission).map(|gap| IamReason {
        verdict: gap.verdict(permission),
        source: IamSource::MissingPolicy(gap),
    });
    let (mut certain, doubtful): (Vec<_>, Vec<_>) =
        bindings.chain(gaps).partition(|reason| reason.verdict == Verdict::Allow);
    certain.extend(doubtful);
    certain
}

fn reaches(member: &MemberId, address: Option<&str>, iam: &Iam) -> (Verdict, Option<MemberId>) {
    let domain = address.and_then(|address| address.rsplit_once('@')).map(|(_, domain)| domain);
    let is = |ours: Option<&str>, theirs: &str| {
        ours.is_some_and(|ours| ours.eq_ignore_ascii_case(theirs))
    };
    let (mut reached, mut unlisted) = (Verdict::Deny, None);
    expand(member, iam, &mut |reach, certainty| {
        let matches = match reach {
            Reach::Person(named) => is(address, named),
            Reach::Domain(named) => is(domain, named),
            Reach::Everyone => true,
            Reach::Unlisted(group) => {
                unlisted = Some(group.clone());
                true
            }
        };
        reached = reached.or(certainty.and(matches.into()));
    });
    (reached, unlisted.filter(|_| reached == Verdict::Unknown))
}
