use super::field::{Field, Input, Options, with_let_in};
use super::{Answers, Recipe, Steps, steps::required};
use crate::change::ChangeError;
use crate::engine::Engine;

pub static RECIPE: Recipe = Recipe {
    id: "pre-register",
    title: "Pre-register people",
    lead: "Give people their roles before they first sign in.",
    start: |engine| {
        let roles = Vec::from_iter(engine.base_role().map(str::to_owned));
        Box::new(PreRegister { roles, ..PreRegister::default() })
    },
};

#[derive(Default)]
struct PreRegister {
    people: String,
    roles: Vec<String>,
    let_in: bool,
}

impl Answers for PreRegister {
    fn fields(&mut self, engine: &Engine) -> Vec<Field<'_>> {
        let fields = vec![
            Field::people("People", &mut self.people),
            Field::new("Roles", Input::Many(Options::Roles, &mut self.roles))
                .hint("They get these in place of the registration role."),
        ];
        with_let_in(engine, fields, &mut self.let_in)
    }

    fn steps(&self, engine: &Engine) -> Result<Steps, ChangeError> {
        let people = required(&self.people, "at least one person")?;
        if self.roles.is_empty() {
            return Err(ChangeError::Missing("at least one role"));
        }
        let roles: Vec<_> = self.roles.iter().map(String::as_str).collect();
        let mut steps = Steps::default();
        steps.give_roles(engine, people, &roles, self.let_in)?;
        Ok(steps)
    }
}
