//! A policy as the short YAML that a person would write.

use crate::model::{Exception, MemberId, Policy, RoleRule, Team};
use std::ops::Deref;

const WIDTH: usize = 100;

pub fn to_yaml(policy: &Policy) -> String {
    let mut writer = Writer::default();
    writer.policy(policy);
    if writer.text.is_empty() { "admins: []\n".to_owned() } else { writer.text }
}

#[derive(Default)]
struct Writer {
    text: String,
    indent: usize,
}

impl Writer {
    fn policy(&mut self, policy: &Policy) {
        self.value("base_role", policy.base_role.as_deref().map(scalar));
        self.value("newcomers", policy.newcomers.as_deref().map(scalar));
        self.value("api_newcomers", policy.api_newcomers.as_deref().map(scalar));
        self.value("per_folder_roles", policy.per_folder_roles);
        self.list("admins", policy.admins.as_deref().map(members));
        self.section("teams", &policy.teams, Self::team);
        self.section("roles", &policy.roles, Self::role);
        if !policy.exceptions.is_empty() {
            self.nested("exceptions", |writer| {
                for exception in &policy.exceptions {
                    writer.exception(exception);
                }
            });
        }
        self.section("environments", &policy.environments, Self::policy);
    }

    fn team(&mut self, team: &Team) {
        self.list("members", team.members.as_deref().map(members));
        self.list("readers", team.readers.as_deref().map(members));
        self.list("shared_with", team.shared_with.as_deref().map(scalars));
        self.value("planned", team.planned);
    }

    fn role(&mut self, rule: &RoleRule) {
        self.value("like", rule.like.as_deref().map(scalar));
        self.list("with", rule.with.as_deref().map(scalars));
        self.list("without", rule.without.as_deref().map(scalars));
        self.list("members", rule.members.as_deref().map(members));
    }

    fn exception(&mut self, exception: &Exception) {
        let key = if exception.withholds { "without" } else { "role" };
        let mut fields = vec![format!("{key}: {}", scalar(&exception.role))];
        if let Some(until) = exception.until {
            fields.push(format!("until: {until}"));
        }
        if !exception.reason.is_empty() {
            fields.push(format!("reason: {}", scalar(&exception.reason)));
        }
        let who = members(&exception.who);
        let inline = match &who[..] {
            [one] => format!("- {{who: {one}, {}}}", fields.join(", ")),
            many => format!("- {{who: [{}], {}}}", many.join(", "), fields.join(", ")),
        };
        if self.fits(&inline) {
            return self.line(&inline);
        }
        self.list("- who", Some(who));
        for field in fields {
            self.line(&format!("  {field}"));
        }
    }

    fn section<'a, K: Deref<Target = str> + 'a, V: 'a>(
        &mut self,
        key: &str,
        entries: impl IntoIterator<Item = (&'a K, &'a V)>,
        write: fn(&mut Self, &V),
    ) {
        let mut entries = entries.into_iter().peekable();
        if entries.peek().is_some() {
            self.nested(key, |writer| {
                for (name, value) in entries {
                    writer.nested(&scalar(name), |writer| write(writer, value));
                }
            });
        }
    }

    fn nested(&mut self, key: &str, write: impl FnOnce(&mut Self)) {
        let mut inner = Self { text: String::new(), indent: self.indent + 2 };
        write(&mut inner);
        self.line(&format!("{key}:{}", if inner.text.is_empty() { " {}" } else { "" }));
        self.text += &inner.text;
    }

    fn value(&mut self, key: &str, value: Option<impl std::fmt::Display>) {
        if let Some(value) = value {
            self.line(&format!("{key}: {value}"));
        }
    }

    /// On one line, or else in brackets over as few lines as it takes.
    fn list(&mut self, key: &str, items: Option<Vec<String>>) {
        let Some(items) = items else { return };
        let mut line = format!("{key}: [");
        let count = items.len();
        for (number, item) in (1..).zip(items) {
            let item = if number < count { format!("{item},") } else { item };
            if number == 1 {
                line += &item;
            } else if self.fits(&format!("{line} {item}]")) {
                line += &format!(" {item}");
            } else {
                self.line(&line);
                line = format!("    {item}");
            }
        }
        self.line(&format!("{line}]"));
    }

    fn fits(&self, line: &str) -> bool {
        self.indent + line.chars().count() <= WIDTH
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{:indent$}{line}\n", "", indent = self.indent);
    }
}

fn members(members: &[MemberId]) -> Vec<String> {
    members.iter().map(|member| scalar(Policy::written(member))).collect()
}

fn scalars(items: &[impl Deref<Target = str>]) -> Vec<String> {
    items.iter().map(|item| scalar(item)).collect()
}

/// Bare where every YAML reader takes it for text, in brackets too.
fn scalar(text: &str) -> String {
    const RESERVED: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_bare = text.starts_with(char::is_alphabetic)
        && text.chars().all(|letter| letter.is_alphanumeric() || " _-.@:/+'".contains(letter))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_bare {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            _ if letter.is_control()
                || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(letter) =>
            {
                quoted += &format!("\\u{:04x}", u32::from(letter));
            }
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}
