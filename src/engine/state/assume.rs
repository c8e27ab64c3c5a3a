//! Fills in what an import did not show, and says what was assumed.

use super::{Declared, Rest, Settings, dag_sync, rivals::Rivals, role_sync};
use crate::catalog::{Catalog, Composer, keys};
use crate::model::{
    Basis, Cause, Dag, DagGrants, DagRights, Doubt, Environment, Release, Role, RoleName, Table,
};
use std::collections::BTreeSet;

/// A new environment as Composer creates it.
pub fn fresh(release: Release) -> Environment {
    let roles = Catalog::of(release).roles.iter().cloned().collect();
    Environment { roles, ..Environment::empty(release.version(), release) }
}

/// Gives each role that was not exported what can be assumed of it.
///
/// Exported roles come with [`Basis::Known`], and are left alone. Roles that were only named come
/// with [`Basis::Unknown`], or not at all. `all_named` says that no other role exists.
pub fn complete(environment: &mut Environment, all_named: bool) {
    let settings = Settings::of(environment);
    let mut assumed: BTreeSet<RoleName> =
        settings.catalog.roles.iter().map(|role| role.name.clone()).collect();
    assumed.extend(settings.per_folder.map(|_| settings.composer.no_dags_role.into()));
    let open = environment.unnamed_dags.iter().filter(|place| place.cause != Cause::OnlyListed);
    let possible: Vec<Dag> = open.map(|place| place.named("".into())).collect();
    for dag in environment.dags.iter().chain(&possible) {
        let declared = Declared::of(dag, environment, &settings);
        assumed.extend(dag_sync::created_roles(&declared, &settings).cloned());
        let named = declared.declarations.into_iter().map(|declaration| declaration.role);
        assumed.extend(named.filter(|role| !all_named || environment.roles.contains(role)));
    }
    let mut named: BTreeSet<&RoleName> =
        environment.users.iter().flat_map(|user| &user.roles).collect();
    if !all_named {
        named.extend(
            settings
                .entry_points()
                .iter()
                .map(|&entry_point| &settings.registration(entry_point).role),
        );
        named.extend(environment.role_bindings.iter().map(|binding| &binding.role));
    }
    let exported = environment.roles.iter().filter(|role| role.basis == Basis::Known).cloned();
    let assumed = assumed.into_iter().map(|role| Role::empty(role, Basis::Assumed));
    let named = named.into_iter().chain(environment.roles.iter().map(|role| &role.name));
    let unknown = named.map(|role| Role::empty(role.clone(), Basis::Unknown));
    environment.roles = exported.chain(assumed).chain(unknown).collect();
    environment.grants = assumed_grants(environment, &settings);
    role_sync::sync(environment, |role| role.basis == Basis::Assumed);
}

/// The exported roles' grants as they are, and the others' as a sync would leave them.
fn assumed_grants(environment: &Environment, settings: &Settings) -> Table<DagGrants> {
    let is_exported = |role: &str| environment.is_exported(role);
    let rivals = Rivals::new(&environment.unnamed_dags, environment, settings);
    let grants = environment.dags.join(&environment.grants).filter_map(|(dag, stored)| {
        let Some(dag) = dag else { return stored.cloned() };
        let mut grants = stored.cloned().unwrap_or_else(|| DagGrants::none(dag.id.clone()));
        grants.roles.retain(|grant| is_exported(&grant.role));
        let declared = Declared::of(dag, environment, settings);
        let mut synced = declared.asked(&dag.id);
        rivals.widen(&mut synced);
        for grant in synced.roles.iter().filter(|grant| !is_exported(&grant.role)) {
            // Which of two files was parsed last cannot be known.
            let certain = if dag.also_in.is_empty() { grant.rights } else { DagRights::NONE };
            grants.add(&grant.role, certain, grant.rights | grant.maybe);
        }
        if grants.doubt < Doubt::AnyRole {
            grants.doubt = synced.doubt.min(Doubt::AssumedRoles);
        }
        Some(grants)
    });
    grants.filter(|grants| !grants.is_empty()).collect()
}

/// What the answers about an environment rest on, one sentence each.
pub fn assumptions(environment: &Environment) -> Vec<String> {
    let settings = Settings::of(environment);
    let count = |basis| environment.roles.iter().filter(|role| role.basis == basis).count();
    let unread = environment.dags.iter().any(|dag| {
        !dag.access_control.is_read()
            && Declared::of(dag, environment, &settings).rest == Rest::NotRead
    });
    let derived = environment
        .roles
        .iter()
        .any(|role| role.basis == Basis::Assumed && *role.name != *Role::PUBLIC);
    let (airflow, release) = (environment.airflow, environment.release);
    let too_old = environment.composer.filter(|composer| {
        let since = Composer::per_folder_since(airflow, *composer);
        !composer.at_least(since.major, since.minor, since.patch.unwrap_or(0))
    });
    let mut said = Vec::new();
    let mut say = |applies: bool, sentence: &str| {
        if applies {
            said.push(sentence.to_owned());
        }
    };
    say(
        airflow.release() != Some(release),
        &format!(
            "Airflow {airflow} was not recorded: the rules of {release} are used, as you chose."
        ),
    );
    say(
        !environment.iam.project_known,
        "No IAM policy was given: everyone listed is taken to pass IAM.",
    );
    say(
        derived,
        "Some roles were not exported: built-in ones are taken to have their defaults, and those that a folder or access_control names what a sync would leave.",
    );
    say(
        count(Basis::Unknown) > 0,
        "Some roles are known only by name: whatever they might allow is unknown.",
    );
    say(
        unread && derived,
        "Some DAGs' source was not given: it is taken to grant nothing to the roles that were not exported.",
    );
    say(
        unread && settings.per_folder.is_some(),
        "Where a DAG's source was not given, its access_control is taken not to repeat its folder's own grant.",
    );
    say(
        too_old.is_some() && settings.per_folder.is_some(),
        "Per-folder roles are taken to work, although Google documents them only for later Composer versions.",
    );
    say(
        [keys::RBAC, keys::PER_FOLDER].iter().any(|key| Settings::is_garbled(environment, key)),
        "An override that must be True or False is neither: Airflow fails on it, and it is taken to be off.",
    );
    say(
        environment.users.iter().any(|user| settings.misses_by_case(user)),
        "Google is taken to send addresses in lower case, so a record whose e-mail has capitals does not block a first sign-in.",
    );
    say(
        !environment.unnamed_dags.is_empty(),
        "Some files define DAGs whose ids could not be worked out: those DAGs are not shown. A manifest settles that.",
    );
    say(
        !derived
            && environment
                .dags
                .iter()
                .any(|dag| Declared::of(dag, environment, &settings).rest == Rest::Computed),
        "An access_control that is computed is taken to give no more than the stored grants show, until its source changes.",
    );
    say(
        environment.source_history.is_outdated,
        "The DAG folder was read by the rules of another version or other settings, so DAGs may be missing: give it again.",
    );
    said.extend(environment.assumed.iter().map(ToString::to_string));
    said
}
