use super::field::{Field, Input, Options, with_let_in};
use super::{Answers, Recipe, Steps, steps::required};
use crate::change::{ChangeError, settings};
use crate::engine::Engine;
use crate::model::Role;

pub static RECIPE: Recipe = Recipe {
    id: "first-admins",
    title: "Set up the first admins",
    lead: "Make a few people Admin, and choose what everyone else gets at their first sign-in.",
    start: |engine| {
        let newcomers_role = engine.narrow_registration_role().to_owned();
        Box::new(FirstAdmins { newcomers_role, ..FirstAdmins::default() })
    },
};

#[derive(Default)]
struct FirstAdmins {
    admins: String,
    newcomers_role: String,
    let_in: bool,
}

impl Answers for FirstAdmins {
    fn fields(&mut self, engine: &Engine) -> Vec<Field<'_>> {
        let fields = vec![
            Field::people("Admins", &mut self.admins),
            Field::new(
                "Role for everyone else",
                Input::One(Options::Roles, &mut self.newcomers_role),
            )
            .hint("It changes nobody who has signed in already."),
        ];
        with_let_in(engine, fields, &mut self.let_in)
    }

    fn steps(&self, engine: &Engine) -> Result<Steps, ChangeError> {
        let admins = required(&self.admins, "at least one admin")?;
        let role = required(&self.newcomers_role, "a role for everyone else")?;
        let mut steps = Steps::new(settings::use_roles(engine.settings(), role));
        steps.give_roles(engine, admins, &[Role::ADMIN], self.let_in)?;
        Ok(steps)
    }
}
