use super::{Answers, Field, Input, Options, Recipe, Steps};
use crate::change::people::record;
use crate::engine::{Engine, IamSource, Who};
use crate::model::{
    Audience, Binding, Claim, DagAbility, DagScope, Edit, Email, IamPermission, Member, Role,
    Scope, User,
};
use std::collections::BTreeSet;

pub static RECIPE: Recipe = Recipe {
    id: "offboard",
    title: "Offboard someone",
    lead: "Leave them only the role Public, and remove their own Composer IAM roles. Deleting them would not work.",
    fields,
    write,
};

/// The project's roles that open Composer and nothing else. The others also open every bucket, or more.
const COMPOSER_ONLY: [&str; 4] = [
    "roles/composer.admin",
    "roles/composer.editor",
    "roles/composer.user",
    "roles/composer.viewer",
];

fn fields(_: &Engine) -> Vec<Field> {
    vec![
        Field::new("person", "Person", Input::One(Options::People)),
        Field::new("broad", "Also remove their IAM roles that open other products", Input::Switch),
        Field::new("groups", "Also remove their groups' bindings, for every member", Input::Switch),
    ]
}

fn write(engine: &Engine, answers: &Answers) -> Result<Steps, String> {
    let name = answers.required("person", "a person")?;
    let email =
        &engine.find_person(name).ok_or_else(|| format!("nobody here is called {name}"))?.email;
    let mut steps = Steps::default();
    if !engine.environment().role_bindings.is_empty() {
        steps.notes.push("Role bindings decide their roles: take them out of those too.".into());
    } else if engine.settings().rbac {
        steps.edits = only_public(engine, email);
    }
    for binding in bindings(engine, &Who::Person(email.clone())) {
        let Binding { scope, role, member, .. } = &binding;
        let is_broad = *scope != Scope::Bucket && !COMPOSER_ONLY.contains(&&**role);
        let stays = match member.member() {
            _ if matches!(scope, Scope::Ancestor(_)) => Some("it is inherited"),
            Member::Group(_) if !answers.is_yes("groups") => {
                Some("take them out of the group instead")
            }
            Member::Person(_) | Member::Group(_) => {
                (is_broad && !answers.is_yes("broad")).then_some("it also opens other products")
            }
            _ => Some("it is for others too"),
        };
        match stays {
            Some(why) => {
                steps.notes.push(format!("{member} keeps {role} on the {}: {why}.", scope.name()))
            }
            None => steps.edits.push(Edit::IamBinding { binding, held: false }),
        }
    }
    if steps.edits.iter().any(|edit| matches!(edit, Edit::IamBinding { .. })) {
        steps.notes.push(
            "A role on the project covers all of its environments. Once removed, it may still work in an open browser for up to 12 hours.".into(),
        );
    }
    steps.aim(
        vec![Audience::Person(email.clone())],
        Claim::Cannot,
        DagAbility::View,
        DagScope::All,
    );
    Ok(steps)
}

/// Someone with no record needs one, or their first sign-in gives them the registration role.
fn only_public(engine: &Engine, email: &Email) -> Vec<Edit> {
    let Some(user) = record(engine, email) else {
        let user =
            User { roles: [Role::PUBLIC.into()].into(), ..User::pre_registered(email.clone()) };
        return vec![Edit::AddUser { user }];
    };
    let set = |role: &str| Edit::Membership {
        email: user.email.clone(),
        role: role.into(),
        held: role == Role::PUBLIC,
    };
    user.roles.iter().map(|role| set(role)).chain([set(Role::PUBLIC)]).collect()
}

/// Every binding that gives them, or may give them, a permission that bears on this environment.
fn bindings(engine: &Engine, who: &Who) -> BTreeSet<Binding> {
    let reasons =
        IamPermission::ALL.into_iter().flat_map(|permission| engine.iam_reasons(who, permission));
    let binding = |source| match source {
        IamSource::Binding { binding, .. } => Some(binding),
        IamSource::MissingPolicy(_) | IamSource::Newcomer => None,
    };
    reasons.filter_map(|reason| binding(reason.source)).collect()
}
