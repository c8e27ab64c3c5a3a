//! `import`, from the DAG folder or from outside it.

use super::data::{Dict, Key, Kind, Object, Ref, Seq, Value};
use super::names::{Frame, STARRED};
use super::packages::{self, Trust};
use super::{Evaluator, Flow, Further, GLOBALS, MODELS, MODULES, paths::Jump};
use crate::model::{Dependency, Release};
use crate::python::folder::{BUCKET, PLUGINS, ROOT, normalized};
use crate::python::syntax::tree::{ModulePath, Name, Shape};
use std::collections::BTreeSet;

impl Dict {
    pub fn of_module(path: &str, name: Value, package: &str) -> Self {
        let mut globals = Self::scope();
        globals.set(&"__file__".into(), path.into());
        globals.set(&"__name__".into(), name);
        globals.set(&"__package__".into(), package.into());
        globals
    }
}

impl Evaluator<'_> {
    pub(super) fn import(&mut self, from: &ModulePath, name: Option<&Name>) -> Flow {
        let Some(dotted) = self.absolute(from) else { return Ok(self.error()) };
        let whole = name.map_or(dotted.clone(), |name| format!("{dotted}.{name}"));
        if whole.starts_with("airflow.sdk") && self.release < Release::V3_1 {
            if self.inside.try_blocks > 0 {
                return self.jump(Jump::Raise);
            }
            self.misfit("it imports airflow.sdk, so Airflow loads it only from version 3");
        }
        let module = self.module(&dotted)?;
        if !module.is_known() && packages::may_be_missing(&whole) {
            self.may_raise();
        }
        name.map_or(Ok(module.clone()), |name| self.attribute(&module, name))
    }

    pub(super) fn import_all(&mut self, from: &ModulePath) -> Flow<()> {
        let (module, globals) = (self.import(from, None)?, self.frame.globals());
        let mut public = match (&module, self.attributes(&module)) {
            (Value::Outside(name), _) => self.models_in(name),
            (_, Some(attributes)) => self.public_names(attributes),
            _ => Dict::default(),
        };
        if module.trust() == Some(Trust::Foreign) {
            self.may_read(Further::AllButDagFiles);
            self.blur_data(globals, &self.at.unknown(Dependency::OutsideCode));
        }
        let earlier = self.read(globals, STARRED).and_then(|earlier| earlier.trust());
        if module.trust() > earlier {
            public.set(&STARRED.into(), module);
        }
        self.add_to_dict(globals, |globals, at| globals.update(&public, at));
        Ok(())
    }

    /// `__all__` is not followed, so with it any of the names may be left out.
    fn public_names(&mut self, attributes: Ref) -> Dict {
        let mut public = self.mapping(&Value::Object(attributes));
        let is_certain = self.read(attributes, "__all__").is_none();
        public.entries.retain(|_, entry| {
            let name = entry.key.pattern();
            entry.is_certain &= is_certain;
            !name.starts_with(if is_certain { "_" } else { "__" })
        });
        public
    }

    fn models_in(&self, module: &str) -> Dict {
        let mut found = Dict::default();
        for (key, entry) in self.dict_at(MODELS).into_iter().flat_map(|models| &models.entries) {
            if let Key::Str(dotted) = key
                && let Some((_, name)) = dotted.rsplit_once('.').filter(|(from, _)| *from == module)
            {
                found.set(&name.into(), entry.value.clone());
            }
            self.at.spend(1);
        }
        found
    }

    /// A DAG file is in no package, so a relative import fails there.
    fn absolute(&self, path: &ModulePath) -> Option<String> {
        if path.level == 0 {
            return Some(path.dotted.to_string());
        }
        let package = self.text(&self.read(self.frame.globals(), "__package__")?)?;
        let base = package.rsplitn(path.level as usize, '.').nth(path.level as usize - 1)?;
        (!base.is_empty()).then(|| format!("{base}.{}", path.dotted).trim_end_matches('.').into())
    }

    /// The entries of `sys.path` or of a package's `__path__`. `None` may be any directory.
    pub(super) fn directories(&self, list: &Value) -> Vec<Option<String>> {
        let Some(list) = self.seq(list).filter(|it| it.has_order()) else { return vec![None] };
        self.at.spend(list.items.len());
        list.items.iter().chain(&list.rest).map(|it| normalized(&self.text(it)?)).collect()
    }

    /// `importlib.import_module(name)` and `sys.modules[name]`
    pub(super) fn module_named(&mut self, name: &Value) -> Flow {
        if name.kind() == Some(Kind::ModuleName) {
            return Ok(self.make(Object::Module { attributes: GLOBALS }));
        }
        self.may_raise();
        let Some(dotted) = self.text(name) else {
            self.lose_track();
            return Ok(self.derived([name]));
        };
        self.module(&dotted)
    }

    /// Imports a module after the packages above it. What the folder lacks is taken to be installed,
    /// and what is known to be installed comes before the folder.
    pub(super) fn module(&mut self, dotted: &str) -> Flow {
        self.afford(dotted.len() / 16)?;
        if packages::is_installed(dotted) {
            return Ok(Value::Outside(dotted.into()));
        }
        if let Some(module) = self.read(MODULES, dotted) {
            return Ok(module);
        }
        let (parent, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        let directories = if parent.is_empty() {
            self.directories(&self.outside("sys.path"))
        } else {
            let package = self.nested(|this| this.module(parent))?;
            self.own_attribute(&package, "__path__").map_or(Vec::new(), |it| self.directories(&it))
        };
        let (mut file, mut parts) = self.find_module(&directories, name);
        if file.is_none() && parts.is_empty() && ["dags", "plugins"].contains(&dotted) {
            // A repository whose root is on the path imports `dags.common`.
            (file, parts) = self.find_module(&[Some(BUCKET.into())], name);
        }
        if (file.is_some() || !parts.is_empty()) && self.read(MODULES, dotted).is_none() {
            let file = file.unwrap_or_default();
            self.once(dotted, &mut |this| this.run_module(dotted, &file, parts.clone()))?;
        }
        Ok(self.read(MODULES, dotted).unwrap_or_else(|| Value::Outside(dotted.into())))
    }

    /// A module's file, or else the directories of a package without `__init__.py`. A DAG file
    /// that imports its own name means an installed package.
    fn find_module(
        &mut self,
        directories: &[Option<String>],
        name: &str,
    ) -> (Option<String>, Vec<Value>) {
        let (folder, own) = (self.folder, self.path);
        let file_in = |directory: &str| {
            let files =
                [format!("{directory}/{name}/__init__.py"), format!("{directory}/{name}.py")];
            files.into_iter().find(|path| folder.files.contains_key(path) && path != own)
        };
        let mut parts = Vec::new();
        for directory in directories {
            let possible = match directory.as_deref() {
                // Which of these two comes first differs by release.
                Some(ROOT) if directories.contains(&Some(PLUGINS.into())) => {
                    BTreeSet::from([ROOT, PLUGINS])
                }
                Some(directory) => BTreeSet::from([directory]),
                None => folder.directories.iter().map(String::as_str).collect(),
            };
            self.at.spend(possible.len() * 4);
            let mut files = possible.iter().filter_map(|directory| file_in(directory));
            if let Some(file) = files.next() {
                if files.next().is_some() {
                    self.lose_track();
                }
                return (Some(file), Vec::new());
            }
            let packages = possible.iter().map(|directory| format!("{directory}/{name}"));
            parts.extend(packages.filter(|it| folder.directories.contains(it)).map(Value::from));
        }
        (None, parts)
    }

    pub(super) fn run_module(
        &mut self,
        dotted: &str,
        path: &str,
        mut directories: Vec<Value>,
    ) -> Flow<()> {
        let mut body = &[][..];
        if let Some(source) = self.folder.files.get(path) {
            self.effects.inputs.files.insert(path.into());
            let Ok(shared) = source.shared_body() else {
                self.lose_track();
                return Ok(());
            };
            body = shared;
        }
        directories.extend(path.strip_suffix("/__init__.py").map(Value::from));
        let (parent, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        let package = if directories.is_empty() { parent } else { dotted };
        let globals = self.allocate(Dict::of_module(path, dotted.into(), package));
        if !directories.is_empty() {
            let directories = self.make(Seq::of(Shape::Tuple, directories));
            self.write(globals, "__path__", directories);
        }
        let module = self.make(Object::Module { attributes: globals });
        self.write(MODULES, dotted, module.clone());
        self.in_frame(Frame::new(vec![globals], false), |this| this.block(body))?;
        if let Some(package) = self.read(MODULES, parent).and_then(|it| self.attributes(&it)) {
            self.write(package, name, module);
        }
        Ok(())
    }
}
