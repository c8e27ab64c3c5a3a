//! The policy file: reading it, compiling it, and writing the first one.

mod command_line;
mod drift;
mod first;
mod mistakes;

use crate::build::*;
use rolecall::change::policy::{Compiled, compile};
use rolecall::engine::Engine;
use rolecall::import::policy::PolicyFile;
use rolecall::model::*;
use std::sync::Arc;

const POLICY: &str = "\
admins: [group:admins@example.com]
teams:
  finance:
    members: [group:finance@example.com, zoe@example.com]
  risk:
    members: [group:risk@example.com]
exceptions:
  - {who: sam@example.com, role: Viewer, until: 2027-03-31, reason: On call}
";

fn day(date: &str) -> Date {
    date.parse().unwrap()
}

/// A member is a person's name, or `group:NAME`.
pub fn set_group(environment: &mut Environment, name: &str, members: &[&str]) {
    let members = members.iter().map(|it| Policy::member(&format!("{it}@example.com"))).collect();
    Arc::make_mut(&mut environment.iam)
        .groups
        .insert(format!("{name}@example.com").into(), members);
}

/// Everyone is Op, and per-folder roles are off.
fn all_op(version: &str) -> Environment {
    let people = ["ana", "ben", "cy", "dee", "sam", "zoe"].map(|name| user(name, &["Op"]));
    let dags = ["finance/payroll.py", "risk/var.py"].map(|file| dag(file, AccessControl::Absent));
    let mut environment = environment(version, people.into_iter().chain(dags));
    set_group(&mut environment, "admins", &["ana"]);
    set_group(&mut environment, "finance", &["ben", "group:payroll"]);
    set_group(&mut environment, "payroll", &["cy"]);
    set_group(&mut environment, "risk", &["dee"]);
    environment
}

fn attempt(text: &str, environment: &Environment, today: &str) -> Result<Compiled, Vec<Mistake>> {
    let file = PolicyFile::read(text)?;
    compile(&file.policy, &Engine::new(environment.clone()), day(today))
        .map_err(|mistakes| file.locate(mistakes, &environment.address))
}

fn compiled(text: &str, environment: &Environment) -> Compiled {
    attempt(text, environment, "2027-01-04").unwrap()
}

/// Also shows that a second plan is empty.
fn applied(text: &str, environment: &Environment) -> Environment {
    let applied = after(environment, compiled(text, environment).edits());
    assert_eq!(compiled(text, &applied).edits(), []);
    applied
}

fn roles(environment: &Environment, name: &str) -> Vec<String> {
    environment.users.get(&email(name)).unwrap().roles.iter().map(|it| it.to_string()).collect()
}

#[test]
fn an_unread_group_that_may_withhold_admin_does_not_leave_none() {
    let mut environment = all_op("2.11.2");
    let first = environment.users.at(0).unwrap().email.clone();
    environment.users.update(
        |_| true,
        |user| user.roles = [if user.email == first { "Admin" } else { "Op" }.into()].into(),
    );
    let text = format!(
        "admins: [{}]\nexceptions: [{{who: group:unread@example.com, without: Admin, reason: r}}]",
        environment.users.at(1).unwrap().email
    );
    assert!(
        format!("{:?}", attempt(&text, &environment, "2027-01-04").unwrap_err())
            .contains("no Admin")
    );
}

#[test]
fn without_any_user_nothing_is_in_step() {
    let environment = Environment { users: Default::default(), ..all_op("2.11.2") };
    let drift = compiled("admins: [omar@example.com]", &environment).drift;
    assert!(drift.iter().any(|it| it.message.starts_with("No user was read")));
}
