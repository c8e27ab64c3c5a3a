//! What a recipe comes to, and the parts that several recipes share.

use crate::change::people::{self, ENTRY_ROLE};
use crate::change::{ChangeError, directory::Directory};
use crate::engine::{Engine, Refusal};
use crate::model::{
    Audience, Claim, Dag, DagAbility, DagScope, Edit, Email, Expectation, RoleName,
};
use crate::text::{pasted, words::some_of};

#[derive(Clone, Debug, Default)]
pub struct Steps {
    pub edits: Vec<Edit>,
    /// What should be true afterwards.
    pub aims: Vec<Expectation>,
    /// Whether an aim that is still broken is expected anyway, so that a check fails until it is met.
    pub keeps_broken_aims: bool,
    /// The same for an aim that is unknown.
    pub keeps_unknown_aims: bool,
    pub notes: Vec<String>,
}

impl Steps {
    pub(super) fn new(edits: Vec<Edit>) -> Self {
        Self { edits, ..Self::default() }
    }

    pub(super) fn aim(
        &mut self,
        who: Vec<Audience>,
        claim: Claim,
        ability: DagAbility,
        dags: DagScope,
    ) {
        self.aims.push(Expectation { who, claim, ability: ability.id().into(), dags: Some(dags) });
    }

    /// Gives the roles to everyone in a pasted list, which may be empty.
    pub(super) fn give_roles(
        &mut self,
        engine: &Engine,
        list: &str,
        roles: &[&str],
        let_in: bool,
    ) -> Result<(), ChangeError> {
        let people = Directory::new(engine).read(list)?;
        for email in &people {
            self.edits.extend(people::give_roles(engine, email, roles));
        }
        self.let_in(engine, people.iter(), let_in);
        Ok(())
    }

    /// Grants IAM to those whom it keeps out, or else says who they are.
    pub(super) fn let_in<'a>(
        &mut self,
        engine: &Engine,
        people: impl Iterator<Item = &'a Email>,
        grants: bool,
    ) {
        let out: Vec<_> =
            people.filter(|email| people::is_kept_out_by_iam(engine, email)).collect();
        if grants {
            self.edits.extend(out.iter().flat_map(|email| people::grant_entry(email).edits));
        } else if !out.is_empty() {
            let names = some_of(out.iter(), 3);
            self.notes
                .push(format!("IAM keeps {names} out until they get {ENTRY_ROLE} or the like."));
        }
    }
}

/// `what` completes "choose …".
pub(super) fn required<'a>(answer: &'a str, what: &'static str) -> Result<&'a str, ChangeError> {
    match answer.trim() {
        "" => Err(ChangeError::Missing(what)),
        answer => Ok(answer),
    }
}

pub(super) fn dags<'e>(engine: &'e Engine, ids: &[String]) -> Result<Vec<&'e Dag>, Refusal> {
    let dags = &engine.environment().dags;
    ids.iter().map(|id| dags.get(id).ok_or_else(|| Refusal::NoDag(id.as_str().into()))).collect()
}

/// The name of a team's role, which need not exist.
pub fn team_role(engine: &Engine, typed: &str) -> Result<RoleName, ChangeError> {
    let name = RoleName::from(pasted::name(required(typed, "a role's name")?));
    name.validate()?;
    if engine.settings().is_built_in(&name) {
        return Err(ChangeError::BuiltInName(name));
    }
    let roles = &engine.environment().roles;
    if !roles.contains(&name)
        && let Some(twin) = roles.iter().find(|role| role.name.eq_ignore_ascii_case(&name))
    {
        return Err(ChangeError::DiffersByCase { existing: twin.name.clone(), typed: name });
    }
    Ok(name)
}
