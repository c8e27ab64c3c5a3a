//! The DAGs of two environments, in groups that need only one comparison each.

use super::patches::Patchwork;
use crate::engine::access::Engine;
use crate::model::{Dag, DagFile, DagId};
use rustc_hash::FxHashMap;

/// DAGs with the same class on each side, to which the same was done.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    /// Before and after. A side that lacks the DAGs has no class.
    classes: [Option<u32>; 2],
    pub dags: Vec<DagId>,
}

impl Cell {
    pub fn is_common(&self) -> bool {
        !self.classes.contains(&None)
    }
}

pub(super) fn cells([before, after]: [&Engine; 2]) -> Vec<Cell> {
    let (mut old_classes, mut new_classes) =
        (before.index.class_of.iter(), after.index.class_of.iter());
    let mut numbers = FxHashMap::default();
    let mut cells = Vec::<Cell>::new();
    for (old, new) in before.environment.dags.join(&after.environment.dags) {
        let classes = [
            old.and_then(|_| old_classes.next().copied()),
            new.and_then(|_| new_classes.next().copied()),
        ];
        let Some(id) = old.or(new).map(|dag| dag.id.clone()) else { continue };
        let number =
            *numbers.entry((classes, old.zip(new).and_then(treatment))).or_insert(cells.len());
        match cells.get_mut(number) {
            Some(cell) => cell.dags.push(id),
            None => cells.push(Cell { classes, dags: vec![id] }),
        }
    }
    cells
}

pub(super) fn patchwork<'e>(sides: [&'e Engine; 2], cells: &[Cell]) -> Patchwork<'e, 2> {
    let mut patchwork = Patchwork::new(sides);
    for cell in cells {
        patchwork.add_cell(cell.classes, cell.dags.len());
    }
    patchwork
}

/// For a DAG that changed: its folder on each side, and whether its `access_control` stayed.
fn treatment<'a>((old, new): (&'a Dag, &'a Dag)) -> Option<([Option<&'a str>; 2], bool)> {
    let changed = !std::ptr::eq(old, new) && old != new;
    changed.then(|| {
        (
            [old, new].map(|dag| dag.file.as_ref().map(DagFile::directory)),
            old.access_control.same_value(&new.access_control),
        )
    })
}
