//! Models of outside code, and the primitives that they import from `_evaluator`.

use super::data::{Arguments, Dict, Object, Value};
use super::{
    Evaluator, Flow, MODELS, SEARCH_PATH, import_cache::Snapshot, names::Frame, paths::Jump,
};
use crate::model::{DagId, Dependency};
use crate::python::{folder::ROOT, syntax};
use serde::de::IgnoredAny;

/// Each may use those before it.
const SOURCES: [&str; 6] = [
    include_str!("builtins.py"),
    include_str!("classes.py"),
    include_str!("library.py"),
    include_str!("paths.py"),
    include_str!("airflow.py"),
    include_str!("dagfactory.py"),
];

/// What a model may ask to warn of.
const MISFITS: [(&str, &str); 3] = [
    ("too_new", "it passes schedule, so Airflow loads it only from version 2.4"),
    ("gone", "it passes an argument that is gone, so Airflow 3 does not load it"),
    ("bare_decorator", "@dag has no brackets, so Airflow loads it only from version 3"),
];

impl Evaluator<'_> {
    pub(super) fn load_models(&mut self) -> Snapshot {
        let version = self.release.version();
        let (outcome, _) = self.apart(&mut |this| {
            let [_modules, _models] = [(); 2].map(|()| this.allocate(Dict::scope()));
            let version =
                this.tuple([version.major, version.minor].map(|it| Value::Int(it.into())));
            this.write(MODELS, "_evaluator.AIRFLOW", version);
            this.write(MODELS, "airflow.settings.DAGS_FOLDER", ROOT.into());
            this.write(MODELS, "sys.path", Value::Object(SEARCH_PATH));
            SOURCES.iter().try_for_each(|source| {
                let tree = syntax::parse(source.as_bytes()).map(|it| it.body).unwrap_or_default();
                let globals = this.allocate(Dict::scope());
                this.in_frame(Frame::new(vec![globals], false), |this| this.block(&tree))
            })
        });
        let mut snapshot = outcome.unwrap_or_else(|_| Snapshot::empty());
        snapshot.region.stamp = Some(0);
        snapshot
    }

    /// The model of an outside name, or else the name.
    pub(super) fn outside(&self, dotted: &str) -> Value {
        self.at.spend(dotted.len() / 16);
        self.read(MODELS, dotted).unwrap_or_else(|| Value::Outside(dotted.into()))
    }

    pub(super) fn primitive(&mut self, name: &str, arguments: &Arguments) -> Flow<Option<Value>> {
        Ok(Some(match (name, arguments.only_positional().unwrap_or_default()) {
            ("stands_for", names) => {
                let names = self.tuple(names);
                self.bind(Value::Outside("_evaluator.enter".into()), &names)
            }
            ("enter", [names, model]) => {
                for name in self.items(names).items {
                    self.write(MODELS, name.pattern(), model.clone());
                }
                model.clone()
            }
            ("unknown", []) => self.at.unknown(Dependency::UnfollowedPython),
            ("is_function", [value]) => Value::Bool(
                value.holds().iter().any(|it| self.object(it).is_some_and(Object::is_callable)),
            ),
            ("line", []) => Value::Int(self.at.line.into()),
            ("check_id", [id])
                if self.text(id).is_some_and(|id| DagId::from(&*id).validate().is_err()) =>
            {
                return self.jump(Jump::Raise);
            }
            ("adopt", [keywords]) => {
                let keywords = self.mapping(keywords);
                self.adopt(&keywords)
            }
            ("register", [dag]) => {
                self.may_be_dag(dag);
                self.register(dag, true);
                Value::None
            }
            ("misfit", [kind]) => {
                self.misfit(MISFITS.iter().find(|it| it.0 == kind.pattern()).map_or("", |it| it.1));
                Value::None
            }
            ("read_file", [path]) => self.read_file(path).unwrap_or_else(|| self.unread_file()),
            ("kind_of", [path]) => self.kind_of_file(path).unwrap_or_else(|| self.unread_file()),
            ("list_files", [directory, glob]) => {
                self.list_files(directory, glob).unwrap_or_else(|| self.unread_file())
            }
            ("is_ignored", [Value::Str(path)]) => {
                let below = path.strip_prefix(ROOT).unwrap_or_default().trim_start_matches('/');
                Value::Bool(self.folder.ignores.hides(below))
            }
            ("parse", [Value::Str(text), format]) => {
                let is_broken =
                    format.pattern() == "json" && serde_json::from_str::<IgnoredAny>(text).is_err();
                let parsed = self.load_yaml(text, format.pattern() == "dag-factory");
                parsed.filter(|_| !is_broken).unwrap_or_else(|| self.unread_file())
            }
            ("parse" | "is_ignored", [text, ..]) => self.computed([text]),
            ("call_with_params", [function]) => {
                self.call(function, Arguments::unknown(&self.at.unknown(Dependency::DagParameter)))?
            }
            _ => return Ok(None),
        }))
    }
}
