use super::{Answers, Field, Input, Options, Recipe, Steps, steps::required};
use crate::change::{ChangeError, access_control::widened};
use crate::engine::Engine;
use crate::model::{Audience, Claim, DagAbility, DagRight, DagScope, RoleName};
use crate::text::words::some_of;

pub static RECIPE: Recipe = Recipe {
    id: "share",
    title: "Give a team read-only access to another's DAGs",
    lead: "Name the team's role in the access_control of each DAG in a folder.",
    start: |_| Box::new(Share::default()),
};

#[derive(Default)]
struct Share {
    reader: String,
    folder: String,
}

impl Answers for Share {
    fn fields(&mut self, _: &Engine) -> Vec<Field<'_>> {
        vec![
            Field::new("Role that may read", Input::One(Options::Roles, &mut self.reader)),
            Field::new("Folder to be read", Input::One(Options::Folders, &mut self.folder)),
        ]
    }

    fn steps(&self, engine: &Engine) -> Result<Steps, ChangeError> {
        let reader = RoleName::from(required(&self.reader, "the role that may read")?);
        let folder = required(&self.folder, "a folder")?;
        if engine.settings().folders_overrule() {
            return Err(ChangeError::FolderOverrules);
        }
        if engine.settings().per_folder.is_some() && *reader == *folder {
            return Err(ChangeError::OwnFolder);
        }
        let (mut steps, mut unread) = (Steps::default(), Vec::new());
        for dag in engine.environment().dags.iter().filter(|dag| dag.folder() == Some(folder)) {
            let edits = widened(engine, dag, &[(&reader, DagRight::Read.into())]);
            if edits.is_empty() {
                unread.push(dag.id.clone());
            }
            steps.edits.extend(edits);
        }
        if !unread.is_empty() {
            if steps.edits.is_empty() {
                return Err(ChangeError::UnwritableAccessControl(unread));
            }
            let names = some_of(unread.iter(), 3);
            steps
                .notes
                .push(format!("Left out, because the access_control of {names} is not known."));
        }
        steps
            .notes
            .push(format!("A DAG that is added to dags/{folder} later needs the same entry."));
        let (who, dags) = (vec![Audience::Role(reader)], DagScope::Folder(folder.into()));
        steps.aim(who.clone(), Claim::Can, DagAbility::View, dags.clone());
        steps.aim(who, Claim::Cannot, DagAbility::Trigger, dags);
        Ok(steps)
    }
}
