//! A plan as one bash script.

use super::{
    Plan, Warning,
    action::Names,
    bash::{functions, printable, subshell, variables},
};
use crate::text::{shell::quote, words::count};

const RUN: &str = include_str!("run.sh");

const USAGE: &str = "\
# It shows its steps, checks that they can work, and asks. It stops at the first error, and is safe
# to run again. The parentheses make it safe to paste.
#   --dry-run   Only show and check.
#   --yes       Do not ask, as in a scheduled job.
";

/// Names and jq programs are quoted so that nothing in them expands, which shellcheck takes for a
/// mistake. Nor can it see that `step` calls the functions.
const DIRECTIVE: &str = "# shellcheck disable=SC1003,SC1111,SC1112,SC2016,SC2088,SC2317,SC2329\n";

impl Plan {
    pub fn script(&self) -> String {
        let purpose = match self.left_behind {
            Some(_) => "Takes back a change to",
            None => "Changes",
        };
        let head = format!(
            "#!/usr/bin/env bash\n# {purpose} who can do what in a Composer environment with Airflow {}. Written by Rolecall.\n",
            self.airflow
        );
        let say = |text: &String| format!("  printf '\\n%s\\n' {}\n", quote(&printable(text)));
        let notes: String = self.notes().iter().map(say).collect();
        if self.steps.is_empty() {
            return format!("{head}{DIRECTIVE}echo 'There is nothing to change.'\n{notes}");
        }

        let calls: Vec<_> = self.actions().map(|action| self.call(&action)).collect();
        let mut steps = Vec::new();
        for (step, call) in self.steps.iter().zip(&calls) {
            let title = quote(&printable(&step.title()));
            steps.push(format!("  # {}\n  step {title} \\\n    {call}\n", step.why()));
        }
        let checks = self.checks();
        let called = calls.iter().chain(&checks).map(String::as_str);
        let (size, duration) = (count(self.steps.len(), "step"), quote(&self.duration()));
        // "Done" must not be the last word on a plan that falls short.
        let is_unmet = |warning: &&Warning| matches!(warning, Warning::UnmetExpectations(_));
        let unmet = self.warnings.iter().find(is_unmet).map(|it| say(&format!("Note: {it}")));
        let run = RUN.split_once("\n\n").map_or(RUN, |(_, run)| run);
        let parts = [
            variables(&Names::of(&self.address), self.needs_bucket()),
            format!("plan() {{\n{}}}\n", steps.join("\n")),
            format!(
                "introduce() {{\n{notes}  printf '\\n%s\\n' {duration}\n  \
                 printf '\\n{size} for the environment %s (project %s, %s):\\n\\n' \"$environment\" \"$project\" \"$location\"\n}}\n"
            ),
            format!("checks() {{\n  {}\n}}\n", checks.join("\n  ")),
            functions(called.chain(["fail"])) + run + unmet.unwrap_or_default().trim_start(),
        ];
        format!("{head}{USAGE}{DIRECTIVE}{}", subshell(&parts.join("\n")))
    }

    /// The warnings, then what a rollback leaves behind.
    pub fn notes(&self) -> Vec<String> {
        let warnings = self.warnings.iter().map(|warning| format!("Note: {warning}"));
        let left = self.left_behind.iter().flatten().map(|left| format!("Left behind: {left}"));
        warnings.chain(left).collect()
    }
}
