use super::{Answers, Field, Input, Options, Recipe, Steps};
use crate::catalog::keys;
use crate::engine::{Engine, Settings};
use crate::model::Role;

pub static RECIPE: Recipe = Recipe {
    id: "first-admins",
    title: "Set up the first admins",
    lead: "Make a few people Admin, and choose what everyone else gets at their first sign-in.",
    fields,
    write,
};

fn fields(engine: &Engine) -> Vec<Field> {
    let newcomers = Field::new("newcomers", "Role for everyone else", Input::One(Options::Roles))
        .hint("It changes nobody who has signed in already.")
        .default(engine.narrow_registration_role().to_owned());
    [Field::people("admins", "Admins"), newcomers]
        .into_iter()
        .chain(Field::let_in(engine))
        .collect()
}

fn write(engine: &Engine, answers: &Answers) -> Result<Steps, String> {
    answers.required("admins", "at least one admin")?;
    let role = answers.required("newcomers", "a role for everyone else")?;
    let mut steps = Steps { edits: engine.settings().register_as(role), ..Steps::default() };
    steps.edits.extend((!engine.settings().rbac).then(|| Settings::switch(keys::RBAC, true)));
    steps.enrol(engine, answers, &answers.people(engine, "admins")?, &[Role::ADMIN]);
    Ok(steps)
}
