//! Models of outside code, and the primitives that they import from `_evaluator`.

use super::{
    Evaluator, Flow, MODELS, SEARCH_PATH,
    data::{Arguments, Dict, Value},
    import_cache::Snapshot,
    names::Frame,
    paths::Jump,
};
use crate::model::{DagId, Dependency};
use crate::python::syntax;

/// Each may use those before it.
const SOURCES: [&str; 5] = [
    include_str!("builtins.py"),
    include_str!("classes.py"),
    include_str!("library.py"),
    include_str!("paths.py"),
    include_str!("airflow.py"),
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
            this.write(MODELS, "sys.path", Value::Object(SEARCH_PATH));
            SOURCES.iter().try_for_each(|source| {
                let tree = syntax::parse(source.as_bytes()).unwrap_or_default();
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
                for name in self
                    .items(names)
                    .items
                    .iter()
                    .filter_map(|name| self.text(name))
                    .collect::<Vec<_>>()
                {
                    self.write(MODELS, name, model.clone());
                }
                model.clone()
            }
            ("unknown", []) => self.at.unknown(Dependency::UnfollowedPython),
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
            ("misfit", [Value::Str(kind)]) => {
                MISFITS
                    .iter()
                    .filter(|(name, _)| *name == &**kind)
                    .for_each(|(_, why)| self.misfit(why));
                Value::None
            }
            ("call_with_params", [function]) => {
                self.call(function, Arguments::unknown(&self.at.unknown(Dependency::DagParameter)))?
            }
            _ => return Ok(None),
        }))
    }
}
