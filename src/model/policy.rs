//! What an admin intends: who belongs where. `change::policy` turns it into edits.

mod mistake;

pub use mistake::{Mistake, closest};

use super::{Address, Date, Member, MemberId, RoleName, Text, is_default};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A value that is `None` was left out: it has its default, or in [`Self::environments`] the
/// value that all environments share.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// What members and readers get beside their team's role. By default, Composer's UserNoDags.
    #[serde(skip_serializing_if = "is_default")]
    pub base_role: Option<RoleName>,
    /// What a first sign-in gives. By default, the base role.
    #[serde(skip_serializing_if = "is_default")]
    pub newcomers: Option<RoleName>,
    /// What a first call of Airflow 2's REST API gives. By default, the newcomers' role.
    #[serde(skip_serializing_if = "is_default")]
    pub api_newcomers: Option<RoleName>,
    /// By default they are switched on if the policy needs them, and else left alone.
    #[serde(skip_serializing_if = "is_default")]
    pub per_folder_roles: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub admins: Option<Vec<MemberId>>,
    /// By the name of the folder, which is also that of its role.
    #[serde(skip_serializing_if = "is_default")]
    pub teams: BTreeMap<RoleName, Team>,
    #[serde(skip_serializing_if = "is_default")]
    pub roles: BTreeMap<RoleName, RoleRule>,
    #[serde(skip_serializing_if = "is_default")]
    pub exceptions: Vec<Exception>,
    /// What differs in each environment, by its name or by `project/name`.
    #[serde(skip_serializing_if = "is_default")]
    pub environments: BTreeMap<Text, Policy>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Team {
    #[serde(skip_serializing_if = "is_default")]
    pub members: Option<Vec<MemberId>>,
    /// They hold [`Team::readers_role`], which reads each DAG of the folder.
    #[serde(skip_serializing_if = "is_default")]
    pub readers: Option<Vec<MemberId>>,
    /// Other roles that may have grants on the folder's DAGs. The policy gives them none.
    #[serde(skip_serializing_if = "is_default")]
    pub shared_with: Option<Vec<RoleName>>,
    /// Whether the folder may be missing, so that its name is no typing mistake.
    #[serde(skip_serializing_if = "is_default")]
    pub planned: Option<bool>,
}

/// Who holds a role that is no team's. With `like` or `with`, also what the role holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoleRule {
    #[serde(skip_serializing_if = "is_default")]
    pub like: Option<RoleName>,
    /// Such as `can_read on Connections` or `all on Pools`.
    #[serde(skip_serializing_if = "is_default")]
    pub with: Option<Vec<Text>>,
    #[serde(skip_serializing_if = "is_default")]
    pub without: Option<Vec<Text>>,
    #[serde(skip_serializing_if = "is_default")]
    pub members: Option<Vec<MemberId>>,
}

/// Gives people a role that the rest of the policy does not, or withholds one that it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exception {
    pub who: Vec<MemberId>,
    pub role: RoleName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub withholds: bool,
    /// The last day on which it holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<Date>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Text,
}

impl Policy {
    /// The key of [`Self::environments`] that stands for an environment.
    pub fn environment_key(&self, address: &Address) -> Option<&Text> {
        let full = format!("{}/{}", address.project, address.name);
        let key = |name: &str| self.environments.get_key_value(name).map(|(key, _)| key);
        key(&full).or_else(|| key(&address.name))
    }

    /// With one environment's values in place of the shared ones. Its exceptions are added.
    ///
    /// Once there are values by environment, each must be listed: a misspelt name would otherwise
    /// leave production with the shared values.
    pub fn for_environment(&self, address: &Address) -> Result<Self, Mistake> {
        let mut policy = self.clone();
        let mut environments = std::mem::take(&mut policy.environments);
        if environments.is_empty() {
            return Ok(policy);
        }
        let Some(own) = self.environment_key(address).and_then(|key| environments.remove(key))
        else {
            let message = match &*address.name {
                "" => "the environment's name is not known: import its description".to_owned(),
                name => format!("\"{name}\" is not listed: if nothing differs, add `{name}: {{}}`"),
            };
            return Err(Mistake::new(&["environments"], message));
        };
        replace(&mut policy.base_role, own.base_role);
        replace(&mut policy.newcomers, own.newcomers);
        replace(&mut policy.api_newcomers, own.api_newcomers);
        replace(&mut policy.per_folder_roles, own.per_folder_roles);
        replace(&mut policy.admins, own.admins);
        for (name, own) in own.teams {
            let team = policy.teams.entry(name).or_default();
            replace(&mut team.members, own.members);
            replace(&mut team.readers, own.readers);
            replace(&mut team.shared_with, own.shared_with);
            replace(&mut team.planned, own.planned);
        }
        for (name, own) in own.roles {
            let rule = policy.roles.entry(name).or_default();
            replace(&mut rule.like, own.like);
            replace(&mut rule.with, own.with);
            replace(&mut rule.without, own.without);
            replace(&mut rule.members, own.members);
        }
        policy.exceptions.extend(own.exceptions);
        Ok(policy)
    }

    /// The member that a policy means by `zoe@example.com` or `group:finance@example.com`.
    pub fn member(written: &str) -> MemberId {
        const KINDS: [&str; 6] =
            ["user", "group", "serviceAccount", "domain", "principal", "principalSet"];
        let Some((kind, rest)) = written.split_once(':') else { return MemberId::person(written) };
        match KINDS.iter().find(|known| known.eq_ignore_ascii_case(kind)) {
            Some(kind) => format!("{kind}:{rest}").into(),
            None => written.into(),
        }
    }

    /// The inverse of [`Self::member`]: a person needs no `user:`.
    pub fn written(member: &MemberId) -> &str {
        match member.member() {
            Member::Person(address)
                if address.contains('@') && Self::member(address) == *member =>
            {
                address
            }
            _ => member,
        }
    }
}

fn replace<T>(shared: &mut Option<T>, own: Option<T>) {
    if own.is_some() {
        *shared = own;
    }
}

impl Team {
    const READERS: &str = "-readers";

    pub fn readers_role(team: &str) -> RoleName {
        format!("{team}{}", Self::READERS).into()
    }

    /// The inverse of [`Self::readers_role`].
    pub fn read_by(role: &str) -> Option<&str> {
        role.strip_suffix(Self::READERS)
    }

    pub fn members(&self) -> &[MemberId] {
        self.members.as_deref().unwrap_or_default()
    }

    pub fn readers(&self) -> &[MemberId] {
        self.readers.as_deref().unwrap_or_default()
    }
}

impl RoleRule {
    /// Whether it says what the role holds, and not only who holds it.
    pub fn is_definition(&self) -> bool {
        self.like.is_some() || self.with.is_some()
    }
}

impl Exception {
    pub fn has_expired(&self, today: Date) -> bool {
        self.until.is_some_and(|until| until < today)
    }
}
