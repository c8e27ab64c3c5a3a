//! The steps one by one, each as a command that stands alone.

use super::{
    Plan, Sign, Step,
    action::{Action, Names, binding_command, tail},
    bash::{functions, printable, subshell, variables},
    overrides,
};
use crate::text::shell::{line, quote};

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
            action @ (Action::ChangeUsers(_) | Action::ChangeRoleBindings(_)) => {
                let call = self.call(&action);
                subshell(&format!(
                    "{}\n{}{call}",
                    variables(&names, step.needs_bucket()),
                    functions([&*call])
                ))
            }
            Action::Binding { binding, held } => binding_command(&binding, held, project, bucket),
            Action::Group { verb, group, address, .. } => {
                let flags = [format!("--group-email={group}"), format!("--member-email={address}")];
                format!(
                    "gcloud identity groups memberships {verb} --project={project} \\\n  {}",
                    line(&flags)
                )
            }
            Action::ByHand(text) => return Instruction::ByHand(text),
        })
    }

    /// Every command under its title and its reason. Pasted whole, it stops at the first error, and
    /// waits where the plan does. Unlike the script, it neither checks nor asks first.
    pub fn commands_text(&self) -> String {
        if self.steps.is_empty() {
            return String::new();
        }
        let (mut entries, mut calls) = (Vec::new(), Vec::new());
        for (number, step) in (1..).zip(&self.steps) {
            let mut entry = format!("# {number}. {}\n# {}\n", printable(&step.title()), step.why());
            let action = step.action(self.commands());
            let is_call = matches!(
                action,
                Action::Wait(_)
                    | Action::ChangeUsers(_)
                    | Action::ChangeRoleBindings(_)
                    | Action::ByHand(_)
            );
            if !is_call && let Instruction::Run(command) = self.instruction(step) {
                entry += &format!("{command}\n");
            }
            let call = match &action {
                Action::Move { from, to } => Some(format!("confirm_move {}", line(&[&**from, to]))),
                _ if is_call => Some(self.call(&action)),
                _ => None,
            };
            if let Some(call) = call {
                entry += &format!("{call}\n");
                calls.push(call);
            }
            entries.push(entry);
        }
        let mut code = functions(calls.iter().map(String::as_str));
        if !code.is_empty() {
            code = format!("{}\n{code}", variables(&Names::of(&self.address), self.needs_bucket()));
        }
        subshell(&(code + &entries.join("\n")))
    }
}
