//! The methods of strings. Each gives `None` for a call that it does not follow.

use super::data::{Arguments, Seq, Value};
use super::{Evaluator, Flow};
use crate::python::ignore::is_read_otherwise_by_python;
use crate::python::syntax::tree::{Name, Shape};
use regex_lite::{NoExpand, RegexBuilder};

impl Evaluator<'_> {
    pub(super) fn string_method(
        &mut self,
        text: &Name,
        name: &str,
        arguments: &Arguments,
    ) -> Flow<Option<Value>> {
        self.afford(text.len() / 16)?;
        if name == "format" {
            return self.format(text, arguments);
        }
        let Some(given) = arguments.only_positional() else { return Ok(None) };
        let given =
            Vec::from_iter(given.iter().map(|it| self.text(it).map_or(it.clone(), Value::Str)));
        let list = |this: &mut Self, parts: Vec<&str>| {
            this.make(Seq::of(Shape::List, parts.into_iter().map(Value::from).collect()))
        };
        let most = |count: &[Value]| match count {
            [] | [Value::Int(..0)] => Some(usize::MAX - 1),
            [Value::Int(count)] => usize::try_from(*count).ok().map(|it| it.min(usize::MAX - 1)),
            _ => None,
        };
        Ok(Some(match (name, given.as_slice()) {
            ("join", [items]) => self.join(text, items)?,
            ("replace", [Value::Str(old), Value::Str(new), count @ ..])
                if let Some(count) = most(count) =>
            {
                self.afford(text.matches(&**old).count().saturating_mul(new.len()) / 16)?;
                text.replacen(&**old, new, count).into()
            }
            ("zfill", [Value::Int(width @ 0..=1000)]) if !text.starts_with(['+', '-']) => {
                format!("{text:0>width$}", width = *width as usize).into()
            }
            ("split", []) => list(self, text.split_whitespace().collect()),
            ("split", [Value::Str(at), count @ ..]) if let Some(count) = most(count) => {
                list(self, text.splitn(count + 1, &**at).collect())
            }
            ("rsplit", [Value::Str(at), count @ ..]) if let Some(count) = most(count) => list(
                self,
                Vec::from_iter(text.rsplitn(count + 1, &**at)).into_iter().rev().collect(),
            ),
            ("partition", [Value::Str(at)]) => self.tuple(
                text.split_once(&**at).map_or([text, "", ""], |(a, b)| [a, at, b]).map(Value::from),
            ),
            ("rpartition", [Value::Str(at)]) => self.tuple(
                text.rsplit_once(&**at)
                    .map_or(["", "", text], |(a, b)| [a, at, b])
                    .map(Value::from),
            ),
            ("startswith" | "endswith", [options])
                if let Some(options) = self.seq(options).and_then(Seq::complete) =>
            {
                let test = |option: &Value| with_text(text, name, &self.text(option)?)?.as_int();
                let Some(answers) = options.iter().map(test).collect::<Option<Vec<_>>>() else {
                    return Ok(None);
                };
                Value::Bool(answers.contains(&1))
            }
            (_, [Value::Str(other)]) => return Ok(with_text(text, name, other)),
            (_, []) => return Ok(alone(text, name)),
            _ => return Ok(None),
        }))
    }

    fn join(&mut self, separator: &Name, items: &Value) -> Flow {
        let seq = self.items(items);
        let Some(items) = seq.in_order() else { return Ok(self.computed([&self.any_item(&seq)])) };
        let pieces = items.iter().flat_map(|item| [Value::Str(separator.clone()), item.clone()]);
        self.concatenate(&Vec::from_iter(pieces.skip(1)))
    }

    /// `re.sub`, where Python's regular expressions and Rust's cannot differ.
    pub(super) fn substitute(&self, pattern: &str, new: &str, text: &str) -> Flow<Option<Value>> {
        self.afford((pattern.len() + new.len() + 100).saturating_mul(text.len() + 10))?;
        let is_plain = text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
            && !new.contains('\\')
            && !is_read_otherwise_by_python(pattern);
        let regex =
            is_plain.then(|| RegexBuilder::new(pattern).size_limit(10_000).build().ok()).flatten();
        let regex = regex
            .filter(|regex| !regex.is_match("") && regex.find_iter(text).all(|it| !it.is_empty()));
        Ok(regex.map(|regex| (*regex.replace_all(text, NoExpand(new))).into()))
    }
}

fn alone(text: &str, name: &str) -> Option<Value> {
    Some(match name {
        "lower" => text.to_lowercase().into(),
        "upper" => text.to_uppercase().into(),
        "strip" => text.trim().into(),
        "lstrip" => text.trim_start().into(),
        "rstrip" => text.trim_end().into(),
        _ if !text.is_ascii() => return None,
        "capitalize" => capitalized(text).into(),
        "title" => {
            String::from_iter(text.split_inclusive(|it: char| !it.is_alphabetic()).map(capitalized))
                .into()
        }
        "isdigit" => Value::Bool(!text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())),
        _ => return None,
    })
}

fn with_text(text: &str, name: &str, other: &str) -> Option<Value> {
    let is_listed = |letter| other.contains(letter);
    Some(match name {
        "startswith" => Value::Bool(text.starts_with(other)),
        "endswith" => Value::Bool(text.ends_with(other)),
        "removeprefix" => text.strip_prefix(other).unwrap_or(text).into(),
        "removesuffix" => text.strip_suffix(other).unwrap_or(text).into(),
        _ if other.len() > 100 => return None,
        "strip" => text.trim_matches(is_listed).into(),
        "lstrip" => text.trim_start_matches(is_listed).into(),
        "rstrip" => text.trim_end_matches(is_listed).into(),
        _ => return None,
    })
}

fn capitalized(word: &str) -> String {
    let (first, rest) = word.split_at_checked(1).unwrap_or_default();
    first.to_uppercase() + &rest.to_lowercase()
}
