//! `import`, from the DAG folder or from outside it.

use super::{
    Evaluator, Flow, MODELS, MODULES, SEARCH_PATH,
    data::{Dict, Key, Object, Ref, Value},
    names::{Frame, STARRED},
    packages::{self, Trust},
    paths::Jump,
};
use crate::model::{Dependency, Release};
use crate::python::{
    Skip,
    folder::ROOT,
    syntax::tree::{ModulePath, Name},
};

/// The variable that holds a package's directory, with its closing slash.
const DIRECTORY: &str = "<directory>";

impl Dict {
    pub fn of_module(path: &str, name: Value, package: &str) -> Self {
        let mut globals = Self::scope();
        globals.set(&"__file__".into(), format!("{ROOT}/{path}").into());
        globals.set(&"__name__".into(), name);
        globals.set(&"__package__".into(), package.into());
        globals
    }
}

impl Evaluator<'_> {
    pub(super) fn import(&mut self, from: &ModulePath, name: Option<&Name>) -> Flow {
        let Some(dotted) = self.absolute(from) else { return self.jump(Jump::Raise) };
        let module = self.module(&dotted)?;
        let imported = match name {
            None => module,
            Some(name) => match (self.find_attribute(&module, name)?, self.directory(&module)) {
                (Some((value, _)), _) => value,
                (None, Some(_)) => self.module(&format!("{dotted}.{name}"))?,
                (None, None) => return self.jump(Jump::Raise),
            },
        };
        if matches!(&imported, Value::Outside(name) if packages::may_be_missing(name)) {
            self.may_raise();
        }
        if dotted.starts_with("airflow.sdk")
            && self.release < Release::V3_1
            && self.inside.try_blocks == 0
        {
            self.misfit("it imports airflow.sdk, so Airflow loads it only from version 3");
        }
        Ok(imported)
    }

    pub(super) fn import_all(&mut self, from: &ModulePath) -> Flow<()> {
        let (module, globals) = (self.import(from, None)?, self.frame.globals());
        let mut public = match (&module, self.attributes(&module)) {
            (Value::Outside(name), _) => self.models_in(name),
            (_, Some(attributes)) => self.public_names(&module, attributes)?,
            _ => Dict::default(),
        };
        if module.trust() == Some(Trust::Foreign) {
            self.blur_data(globals, &self.at.blend(Dependency::OutsideCode, []).into());
        }
        let earlier = self.read(globals, STARRED).and_then(|earlier| earlier.trust());
        if module.trust() > earlier {
            public.set(&STARRED.into(), module);
        }
        self.edit_dict(globals, |globals, at| globals.update(&public, at));
        Ok(())
    }

    fn public_names(&mut self, module: &Value, attributes: Ref) -> Flow<Dict> {
        let mut public = self.mapping(&Value::Object(attributes));
        let Some(listed) = self.read(attributes, "__all__") else {
            public.entries.retain(|key, _| matches!(key, Key::Str(name) if !name.starts_with('_') && &**name != DIRECTORY));
            return Ok(public);
        };
        let listed = self.items(&listed);
        let mut chosen = Dict::default();
        for name in &listed.items {
            let Some(name) = self.text(name) else { continue };
            chosen.set(&name, self.attribute(module, &name)?);
        }
        if listed.rest.is_some() || chosen.entries.len() < listed.items.len() {
            public.merge(&chosen, &self.at);
            return Ok(public);
        }
        Ok(chosen)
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

    /// The directories of the folder that are on `sys.path`, each with its closing slash.
    pub(super) fn search_path(&self) -> Vec<String> {
        let entries =
            self.seq(&Value::Object(SEARCH_PATH)).into_iter().flat_map(|path| &path.items);
        let below_root = |entry: &Value| {
            self.at.spend(1);
            let entry = self.text(entry)?;
            let mut directory = Vec::new();
            for part in entry.split('/').filter(|part| !matches!(*part, "" | ".")) {
                if part == ".." { _ = directory.pop() } else { directory.push(part) }
            }
            Some(
                format!("/{}/", directory.join("/"))
                    .strip_prefix(ROOT)?
                    .strip_prefix('/')?
                    .to_owned(),
            )
        };
        entries.filter_map(below_root).collect()
    }

    /// Imports a module after the packages above it. What the folder lacks is taken to be installed,
    /// and what is known to be installed comes before the folder.
    pub(super) fn module(&mut self, dotted: &str) -> Flow {
        self.afford(dotted.len() / 16)?;
        if packages::is_installed(dotted) {
            return Ok(Value::Outside(dotted.into()));
        }
        if let Some(module) = self.loaded(dotted) {
            return Ok(module);
        }
        let (parent, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        let package =
            if parent.is_empty() { None } else { Some(self.nested(|this| this.module(parent))?) };
        let directories = match &package {
            Some(package) => Vec::from_iter(self.directory(package)),
            None => self.search_path(),
        };
        if let Some(path) =
            self.find_module(&directories, name).filter(|_| self.loaded(dotted).is_none())
        {
            self.once(dotted, &mut |this| this.run_module(dotted, &path))?;
        }
        Ok(self.loaded(dotted).unwrap_or_else(|| Value::Outside(dotted.into())))
    }

    fn loaded(&self, dotted: &str) -> Option<Value> {
        self.read(MODULES, dotted)
    }

    fn directory(&self, package: &Value) -> Option<String> {
        Some(self.text(&self.own_attribute(package, DIRECTORY)?)?.to_string())
    }

    /// A file, or a directory with its closing slash. A DAG file that imports its own name means an
    /// installed package.
    fn find_module(&self, directories: &[String], name: &str) -> Option<String> {
        let files = directories
            .iter()
            .flat_map(|it| [format!("{it}{name}/__init__.py"), format!("{it}{name}.py")]);
        let mut files = files.filter(|path| self.folder.has_file(path) && path != self.path);
        let mut plain = directories.iter().map(|directory| format!("{directory}{name}"));
        files
            .next()
            .or_else(|| plain.find(|path| self.folder.has_directory(path)).map(|path| path + "/"))
    }

    fn run_module(&mut self, dotted: &str, path: &str) -> Flow<()> {
        let tree = match self.folder.module(path).transpose() {
            Ok(tree) => tree.unwrap_or_default(),
            Err((Skip::Limit(_), _)) => return Ok(()),
            Err(_) => return self.jump(Jump::Raise),
        };
        let (parent, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        let directory = Some(path.trim_end_matches("__init__.py")).filter(|it| it.ends_with('/'));
        let globals = self.allocate(Dict::of_module(
            path,
            dotted.into(),
            directory.map_or(parent, |_| dotted),
        ));
        if let Some(directory) = directory {
            self.write(globals, DIRECTORY, directory.into());
        }
        let module = self.make(Object::Module { attributes: globals });
        self.write(MODULES, dotted, module.clone());
        self.in_frame(Frame::new(vec![globals], false), |this| this.block(&tree))?;
        if let Some(package) = self.loaded(parent).and_then(|package| self.attributes(&package)) {
            self.write(package, name, module);
        }
        Ok(())
    }
}
