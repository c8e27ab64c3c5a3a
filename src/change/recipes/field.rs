//! A recipe's questions.

use crate::engine::Engine;

#[derive(Debug)]
pub struct Field<'a> {
    pub label: &'static str,
    pub hint: &'static str,
    pub input: Input<'a>,
}

/// How a question is asked, and where its answer goes.
#[derive(Debug)]
pub enum Input<'a> {
    Line(&'a mut String),
    Lines(&'a mut String),
    One(Options, &'a mut String),
    Many(Options, &'a mut Vec<String>),
    Switch(&'a mut bool),
}

/// What a picker offers.
#[derive(Clone, Copy, Debug)]
pub enum Options {
    People,
    Roles,
    Dags,
    Folders,
}

impl<'a> Field<'a> {
    pub(super) fn new(label: &'static str, input: Input<'a>) -> Self {
        Self { label, hint: "", input }
    }

    pub(super) fn people(label: &'static str, answer: &'a mut String) -> Self {
        Self::new(label, Input::Lines(answer))
            .hint("E-mail addresses, as you have them. A group stands for its listed members.")
    }

    pub(super) fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }
}

/// Ends the questions with whether to give IAM to those who lack it, where the policy is known.
pub(super) fn with_let_in<'a>(
    engine: &Engine,
    mut fields: Vec<Field<'a>>,
    let_in: &'a mut bool,
) -> Vec<Field<'a>> {
    if engine.environment().iam.project_known {
        let label = "Grant roles/composer.user to those whom IAM keeps out";
        fields.push(Field::new(label, Input::Switch(let_in)));
    }
    fields
}
