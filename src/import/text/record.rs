//! One item of a list, whichever format it came in.

use super::Value;
use std::borrow::Cow;

#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub value: &'a Value,
    /// Known for the rows of a table.
    pub line: Option<usize>,
}

/// A key or a heading without its case, spaces and punctuation: `First name` is `firstname`.
pub fn plain(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

pub fn is_among(key: &str, names: &[&str]) -> bool {
    names.iter().any(|name| plain(key).eq(name.chars()))
}

/// `Email`, or `Work e-mail`.
pub fn is_email_heading(heading: &str) -> bool {
    const LONGEST_BYTES: usize = 40;
    if heading.len() > LONGEST_BYTES || heading.contains('@') {
        return false;
    }
    let plain: String = plain(heading).collect();
    Record::EMAIL.contains(&&*plain) || plain.ends_with("email") || plain.ends_with("emailaddress")
}

/// Text as it is, and a number or a boolean as Python prints it.
pub fn scalar(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(Cow::Borrowed(text)),
        Value::Number(number) => Some(number.to_string().into()),
        Value::Bool(true) => Some("True".into()),
        Value::Bool(false) => Some("False".into()),
        _ => None,
    }
}

impl<'a> Record<'a> {
    pub const EMAIL: &'static [&'static str] =
        &["email", "emailaddress", "mail", "useremail", "emails", "address", "メールアドレス"];
    /// What a sheet may call the column of addresses when it has no better one.
    pub const PERSON: &'static [&'static str] =
        &["username", "user", "person", "member", "principal", "account", "login"];
    pub const ROLES: &'static [&'static str] =
        &["roles", "role", "airflowroles", "airflowrole", "rolename", "rolenames", "ロール"];
    pub const ACTIVE: &'static [&'static str] = &["active", "isactive"];
    pub const FIRST_NAME: &'static [&'static str] = &["firstname", "givenname", "first"];
    pub const LAST_NAME: &'static [&'static str] = &["lastname", "surname", "familyname", "last"];

    pub fn new(value: &'a Value) -> Self {
        Self { value, line: None }
    }

    /// The value of the first of these plain names that the record has.
    pub fn get(self, names: &[&str]) -> Option<Self> {
        let found = |name: &&str| self.fields().find(|(key, _)| is_among(key, &[name]));
        names.iter().find_map(found).map(|(_, field)| field)
    }

    pub fn has(self, name: &str) -> bool {
        self.get(&[name]).is_some()
    }

    /// Follows a path of plain names.
    pub fn at(self, path: &[&str]) -> Option<Self> {
        path.iter().try_fold(self, |record, name| record.get(&[name]))
    }

    /// Empty if there is no such field.
    pub fn text(self, names: &[&str]) -> Cow<'a, str> {
        self.get(names).and_then(|field| scalar(field.value)).unwrap_or_default()
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        let fields = match self.value {
            Value::Object(fields) => fields,
            _ => &[][..],
        };
        fields.iter().map(move |(key, value)| (&**key, Self { value, ..self }))
    }

    /// The fields with one of these plain names, numbered or not: `Role 1`, `Role 2`.
    pub fn all(self, names: &'a [&'a str]) -> impl Iterator<Item = Self> {
        self.fields().filter(|(key, _)| is_among(unnumbered(key), names)).map(|(_, field)| field)
    }

    /// The items of a list. Anything else but null is its own only item.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = match self.value {
            Value::Array(items) => items,
            Value::Null => &[][..],
            other => std::slice::from_ref(other),
        };
        items.iter().map(move |value| Self { value, ..self })
    }

    /// The items of a field.
    pub fn list(self, name: &str) -> impl Iterator<Item = Self> {
        self.get(&[name]).into_iter().flat_map(Self::items)
    }
}

pub fn unnumbered(key: &str) -> &str {
    key.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ')
}
