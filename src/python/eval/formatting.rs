//! F-strings, `str.format` and `%`.

use super::data::{Arguments, Unknown, Value};
use super::{Evaluator, Flow, packages::Trust};
use crate::model::Dependency;
use crate::python::syntax::tree::Shape;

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

    /// `format(value, spec)`, for the likes of `02d`.
    pub(super) fn formatted(&mut self, value: &Value, spec: &Value) -> Value {
        let digits = spec.pattern().strip_prefix('0').map(|it| it.trim_end_matches('d'));
        match (value, digits.and_then(|it| it.parse::<u8>().ok()).map(usize::from)) {
            (Value::Int(number), Some(width)) => format!("{number:0width$}").into(),
            _ => self.computed([value, spec]),
        }
    }

    /// `template.format(…)`, for plain fields.
    pub(super) fn format(&mut self, template: &str, arguments: &Arguments) -> Flow<Option<Value>> {
        let (mut pieces, mut automatic, mut rest) = (Vec::new(), 0.., template);
        while let Some((before, after)) = rest.split_once('{') {
            let Some((field, after)) = after.split_once('}') else { return Ok(None) };
            let value = match if field.is_empty() { automatic.next() } else { field.parse().ok() } {
                Some(position) => arguments.positional.items.get(position),
                None => arguments.keyword(field),
            };
            let Some(value) = value.filter(|_| !template.contains("}}")) else { return Ok(None) };
            pieces.extend([before.into(), value.clone()]);
            rest = after;
        }
        pieces.push(rest.into());
        self.interpolate(&pieces).map(Some)
    }

    /// `template % values`, for `%s`, `%d` and `%(name)s`.
    pub(super) fn percent_format(&mut self, template: &str, values: &Value) -> Flow<Option<Value>> {
        let mut positional = match self.seq(values) {
            Some(tuple) if tuple.shape == Shape::Tuple => {
                tuple.in_order().unwrap_or_default().to_vec()
            }
            _ => vec![values.clone()],
        }
        .into_iter();
        let (mut pieces, mut rest) = (Vec::new(), template);
        while let Some((before, field)) = rest.split_once('%') {
            let (value, field) = match field.strip_prefix('(').and_then(|it| it.split_once(')')) {
                Some((key, field)) => (Some(self.item(values, &key.into())?), field),
                None => (positional.next(), field),
            };
            let (value, after) = match (value, field.split_at_checked(1)) {
                (Some(value), Some(("s", after))) => (value, after),
                (Some(number @ Value::Int(_)), Some(("d", after))) => (number, after),
                _ => return Ok(None),
            };
            pieces.extend([before.into(), value]);
            rest = after;
        }
        pieces.push(rest.into());
        self.interpolate(&pieces).map(Some)
    }
}
