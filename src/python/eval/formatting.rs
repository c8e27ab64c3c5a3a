//! F-strings, `str.format` and `%`.

use super::data::{Arguments, Key, Unknown, Value};
use super::{Evaluator, Flow, packages::Trust};
use crate::model::Dependency;
use crate::python::syntax::tree::Shape;

const MAX_WIDTH: usize = 1000;

impl Evaluator<'_> {
    /// `str(value)`
    pub(super) fn stringify(&mut self, value: &Value) -> Flow {
        Ok(match value {
            _ if value.pattern() != "*" || matches!(value, Value::Str(_)) => value.clone(),
            Value::Int(number) => number.to_string().into(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Value::None => "None".into(),
            _ if self.has_method(value, "__str__") && !self.has_method(value, "__format__") => {
                self.call_method(value, "__str__", Arguments::default())?
            }
            _ => self.computed([value]),
        })
    }

    pub(super) fn interpolate(&mut self, pieces: &[Value]) -> Flow {
        let pieces = pieces.iter().map(|piece| self.stringify(piece)).collect::<Flow<Vec<_>>>()?;
        self.concatenate(&pieces)
    }

    pub(super) fn concatenate(&mut self, pieces: &[Value]) -> Flow {
        let (mut whole, mut is_known) = (String::new(), true);
        for piece in pieces {
            let text = self.text(piece);
            is_known &= text.is_some();
            self.afford(piece.pattern().len() / 16)?;
            whole += text.as_deref().unwrap_or(piece.pattern());
        }
        if is_known {
            return Ok(whole.into());
        }
        let unknown = self.at.blend(Dependency::UnfollowedPython, pieces);
        let pattern = Some(whole.replace("**", "*").into());
        Ok(Unknown { pattern, trust: Trust::Inert, holds: Vec::new(), ..unknown }.into())
    }

    /// `format(value, spec)`
    pub(super) fn formatted(&mut self, value: &Value, spec: &Value) -> Flow {
        let padded = match self.text(spec) {
            Some(spec) if spec.is_empty() => return self.stringify(value),
            spec => spec.and_then(|spec| padded(value, &spec)),
        };
        self.afford(padded.as_ref().map_or(0, |text| text.len() / 16))?;
        Ok(padded.map_or_else(|| self.computed([value, spec]), Value::from))
    }

    /// `template.format(…)`
    pub(super) fn format(
        &mut self,
        mut template: &str,
        arguments: &Arguments,
    ) -> Flow<Option<Value>> {
        let (mut pieces, mut automatic) = (Vec::new(), 0..);
        while let Some((before, rest)) =
            template.find(['{', '}']).and_then(|at| template.split_at_checked(at))
        {
            pieces.push(before.into());
            if let Some((doubled @ ("{{" | "}}"), after)) = rest.split_at_checked(2) {
                pieces.push(if doubled == "{{" { "{" } else { "}" }.into());
                template = after;
                continue;
            }
            let Some((field, after)) = rest.strip_prefix('{').and_then(|it| it.split_once('}'))
            else {
                return Ok(None);
            };
            let (field, spec) = field.split_once(':').unwrap_or((field, ""));
            let mut names = field.split('.');
            let first = names.next().unwrap_or_default();
            let value = match if first.is_empty() { automatic.next() } else { first.parse().ok() } {
                Some(position) => arguments.positional.items.get(position),
                None => arguments.named.get(&Key::from(first)).map(|(value, _)| value),
            };
            let Some(value) = value.filter(|_| !field.contains(['[', '!']) && !spec.contains('{'))
            else {
                return Ok(None);
            };
            let value =
                names.try_fold(value.clone(), |owner, name| self.attribute(&owner, name))?;
            pieces.push(self.formatted(&value, &spec.into())?);
            template = after;
        }
        pieces.push(template.into());
        self.interpolate(&pieces).map(Some)
    }

    /// `template % values`, for `%s`, `%d` and `%(name)s`, with widths.
    pub(super) fn percent_format(
        &mut self,
        mut template: &str,
        values: &Value,
    ) -> Flow<Option<Value>> {
        let tuple = self.seq(values).filter(|seq| seq.shape == Shape::Tuple);
        let mut positional =
            tuple.map_or_else(|| vec![values.clone()], |seq| seq.items.clone()).into_iter();
        let mut pieces = Vec::new();
        while let Some((before, rest)) = template.split_once('%') {
            pieces.push(before.into());
            let (key, rest) = match rest.strip_prefix('(').and_then(|it| it.split_once(')')) {
                Some((key, rest)) => (Some(key), rest),
                None => (None, rest),
            };
            let conversion = rest.trim_start_matches(|it: char| it.is_ascii_digit());
            let width = rest.strip_suffix(conversion).unwrap_or_default();
            let Some((conversion, after)) = conversion.split_at_checked(1) else { return Ok(None) };
            let value = match key {
                _ if conversion == "%" => Some("%".into()),
                Some(key) => Some(self.item(values, &key.into())?),
                None => positional.next(),
            };
            pieces.push(match (conversion, value) {
                ("s" | "%", Some(value)) if width.is_empty() => value,
                ("d" | "i", Some(value)) => self.formatted(&value, &format!("{width}d").into())?,
                _ => return Ok(None),
            });
            template = after;
        }
        pieces.push(template.into());
        self.interpolate(&pieces).map(Some)
    }
}

/// Follows the specifications `[[fill]align][0][width][d|s]`.
fn padded(value: &Value, spec: &str) -> Option<String> {
    let (text, spec, usual) = match value {
        Value::Int(number @ 0..) => {
            (number.to_string(), spec.strip_suffix('d').unwrap_or(spec), '>')
        }
        Value::Str(text) => (text.to_string(), spec.strip_suffix('s').unwrap_or(spec), '<'),
        _ => return None,
    };
    let mut letters = spec.chars();
    let (fill, align, width) = match (letters.next(), letters.next()) {
        (Some(fill), Some(align @ ('<' | '>'))) => (Some(fill), align, letters.as_str()),
        (Some(align @ ('<' | '>')), _) => (None, align, spec.get(1..)?),
        _ => (None, usual, spec),
    };
    let fill = fill.unwrap_or(if width.starts_with('0') { '0' } else { ' ' });
    let width = format!("0{width}").parse().ok().filter(|&width: &usize| width <= MAX_WIDTH)?;
    let padding = fill.to_string().repeat(width.saturating_sub(text.chars().count()));
    Some(if align == '<' { text + &padding } else { padding + &text })
}
