//! The steps one by one, each as a command that stands alone.

use super::{
    Plan, Sign, Step,
    action::{Action, Names, binding_command, tail},
    overrides, script,
};
use crate::text::shell::quote;

/// How to carry out one step by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    Run(String),
    /// A command to repeat until its output shows these things.
    Watch(String, Vec<String>),
    ByHand(String),
}

impl Plan {
    pub fn instruction(&self, step: &Step) -> Instruction {
        let names = Names::of(&self.address);
        let Names { project, location, environment, bucket } = &names;
        let composer = |verb: &str, rest: &str| {
            format!(
                "gcloud composer environments {verb} {environment} --project={project} --location={location} \\\n  {rest}"
            )
        };
        let airflow = |command, arguments: &[String]| composer("run", &tail(command, arguments));
        Instruction::Run(match step.action(self.commands()) {
            Action::Airflow { command, arguments, .. } => airflow(command, &arguments),
            Action::Register { arguments, .. } => airflow("users create", &arguments),
            Action::Configure(changes) => composer("update", &overrides::flags(&changes)),
            Action::Move { from, to } => {
                let [from, to] =
                    [from, to].map(|file| format!("gs://{bucket}/dags/{}", quote(&file)));
                format!("gcloud storage mv --no-clobber \\\n  {from} \\\n  {to}")
            }
            Action::Wait(signs) => {
                let signs = signs.iter().map(Sign::to_string).collect();
                return Instruction::Watch(airflow("roles list", &["-p".to_owned()]), signs);
            }
            action @ Action::ChangeUsers(_) => script::snippet(&action, &names),
            Action::Binding { on_bucket, held, flags } => {
                binding_command(on_bucket, held, &flags, project, bucket)
            }
            Action::ByHand(text) => return Instruction::ByHand(text),
        })
    }

    /// Every instruction under its title and its reason. All but the commands is a comment.
    pub fn commands_text(&self) -> String {
        let comment = |text: &str| -> String {
            text.lines()
                .map(|line| format!("# {}", script::printable(line)).trim_end().to_owned() + "\n")
                .collect()
        };
        let entry = |(number, step): (usize, &Step)| {
            let body = match self.instruction(step) {
                Instruction::Run(command) => command + "\n",
                Instruction::Watch(command, signs) => {
                    let until = format!("Repeat until:\n  {}", signs.join("\n  "));
                    format!("{}{command}\n", comment(&until))
                }
                Instruction::ByHand(text) => comment(&format!("BY HAND: {text}")),
            };
            comment(&format!("{number}. {}\n{}", step.title(), step.why())) + &body
        };
        (1..).zip(&self.steps).map(entry).collect::<Vec<_>>().join("\n")
    }
}
