use super::{Answers, Field, Input, Options, Recipe, Steps};
use crate::engine::Engine;

pub static RECIPE: Recipe = Recipe {
    id: "pre-register",
    title: "Pre-register people",
    lead: "Give people their roles before they first sign in.",
    fields,
    write,
};

fn fields(engine: &Engine) -> Vec<Field> {
    let roles = Field::new("roles", "Roles", Input::Many(Options::Roles))
        .hint("They get these in place of the registration role.")
        .default(engine.base_role().unwrap_or_default().to_owned());
    [Field::people("people", "People"), roles].into_iter().chain(Field::let_in(engine)).collect()
}

fn write(engine: &Engine, answers: &Answers) -> Result<Steps, String> {
    answers.required("people", "at least one person")?;
    let roles: Vec<_> = answers.required("roles", "at least one role")?.lines().collect();
    let mut steps = Steps::default();
    steps.enrol(engine, answers, &answers.people(engine, "people")?, &roles);
    Ok(steps)
}
