//! Roughly how long a script runs.

use super::{Plan, action::Action};
use crate::text::words::count;

/// In seconds. The first is from a public log of a real environment, and the others are guesses.
const AIRFLOW_COMMAND: usize = 97;
const UPDATE: usize = 15 * 60;
const PARSE: usize = 5 * 60;
const OTHER_COMMAND: usize = 10;

/// Cloud Shell ends a session that is not interactive after this many minutes.
const CLOUD_SHELL_LIMIT: usize = 40;

impl Plan {
    /// Such as "It takes about 5 minutes."
    pub fn duration(&self) -> String {
        let mut seconds = (self.airflow_commands() + self.airflow_checks().len()) * AIRFLOW_COMMAND;
        let mut by_hand = 0;
        for action in self.actions() {
            match action {
                Action::Configure(_) | Action::ChangeRoleBindings(_) => seconds += UPDATE,
                Action::Wait(_) => seconds += PARSE,
                Action::ByHand(_) => by_hand += 1,
                _ => seconds += OTHER_COMMAND,
            }
        }
        let minutes = seconds.div_ceil(60);
        let time = match minutes {
            0 => return "Every step is done by hand.".to_owned(),
            1..10 => count(minutes, "minute"),
            10..=90 => count(minutes.next_multiple_of(5), "minute"),
            _ => count((minutes + 30) / 60, "hour"),
        };
        let mut text = format!("It takes about {time}");
        if by_hand > 0 {
            text += &format!(", besides {} by hand", count(by_hand, "step"));
        }
        if minutes > CLOUD_SHELL_LIMIT {
            text += &format!(
                ". Cloud Shell may end a session that is left alone for {CLOUD_SHELL_LIMIT} minutes, so stay with it or run it elsewhere"
            );
        }
        text + "."
    }
}
