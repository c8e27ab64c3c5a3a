//! Sorts the DAGs of several environments by what one person holds on them.
//!
//! Someone's roles may name hundreds of cells, but in only a few ways. So a comparison judges a few
//! patches for each person, and nothing is done for each DAG that their roles do not name.

use crate::engine::access::{Engine, index::Bounds, other_ways::Target, standing::Standing};
use crate::model::DagRights;
use std::array;

/// On each side. A side that lacks the DAG has none.
pub(super) type Targets<const SIDES: usize> = [Option<Target>; SIDES];

/// DAGs that give one person the same answers, on each side.
pub(super) struct Patch<const SIDES: usize> {
    pub targets: Targets<SIDES>,
    /// How many.
    pub dags: usize,
    /// The number of its kind among [`Patchwork::kinds`].
    pub kind: usize,
    /// Its cells, in no set order. With none, it is the cells of its kind that no role of theirs names.
    pub named: Vec<u32>,
    rights: [Bounds<DagRights>; SIDES],
}

/// Cells that are alike to someone who holds nothing on them. There are only a few kinds.
pub(super) struct Kind<const SIDES: usize> {
    targets: Targets<SIDES>,
    dags: usize,
    pub cells: Vec<u32>,
}

struct CellState<const SIDES: usize> {
    kind: usize,
    dags: usize,
    /// On each side, the cell before it that has the same class.
    previous_of_class: [Option<u32>; SIDES],
    /// The last turn whose person's roles named it, and what they hold on it.
    named_in_turn: usize,
    rights: [Bounds<DagRights>; SIDES],
}

pub(super) struct Patchwork<'e, const SIDES: usize> {
    sides: [&'e Engine; SIDES],
    pub kinds: Vec<Kind<SIDES>>,
    cells: Vec<CellState<SIDES>>,
    /// On each side, the last cell of each class, from which a chain leads to the others. That is
    /// quicker to follow than a list for each class.
    last_of_class: [Vec<Option<u32>>; SIDES],
    /// How many people were asked about.
    turn: usize,
    /// The cells that the last one's roles name.
    named: Vec<u32>,
}

impl<'e, const SIDES: usize> Patchwork<'e, SIDES> {
    pub fn new(sides: [&'e Engine; SIDES]) -> Self {
        let last_of_class = sides.map(|side| vec![None; side.index.classes.len()]);
        Self {
            sides,
            kinds: Vec::new(),
            cells: Vec::new(),
            last_of_class,
            turn: 0,
            named: Vec::new(),
        }
    }

    /// Adds so many DAGs, which have these classes. Cells are numbered in the order of adding.
    pub fn add_cell(&mut self, classes: [Option<u32>; SIDES], dags: usize) {
        let number = self.cells.len() as u32;
        let previous_of_class = array::from_fn(|side| {
            let class = (*classes.get(side)?)?;
            self.last_of_class.get_mut(side)?.get_mut(class as usize)?.replace(number)
        });
        let targets = array::from_fn(|side| {
            let (engine, class) = (self.sides.get(side)?, (*classes.get(side)?)?);
            let waits_for_assets = *engine.index.waits_for_assets.get(class as usize)?;
            Some(Target { waits_for_assets, ..Target::default() })
        });
        let known = self.kinds.iter().position(|kind| kind.targets == targets);
        let kind = known.unwrap_or(self.kinds.len());
        match self.kinds.get_mut(kind) {
            Some(kind) => {
                kind.dags += dags;
                kind.cells.push(number);
            }
            None => self.kinds.push(Kind { targets, dags, cells: vec![number] }),
        }
        let rights = [Bounds::default(); SIDES];
        self.cells.push(CellState { kind, dags, previous_of_class, named_in_turn: 0, rights });
    }

    /// For someone with these standings. Each DAG is in exactly one.
    ///
    /// With `same_grants` they are known to hold the same on every side, so only the first is read.
    pub fn patches(
        &mut self,
        standings: [&Standing; SIDES],
        same_grants: bool,
    ) -> Vec<Patch<SIDES>> {
        self.turn += 1;
        self.named.clear();
        for (side, standing) in standings.into_iter().enumerate() {
            if side == 0 || !same_grants {
                self.gather_rights(side, standing);
            }
        }
        let mut patches = Vec::<Patch<SIDES>>::new();
        for &number in &self.named {
            let Some(cell) = self.cells.get(number as usize) else { continue };
            let fits =
                |patch: &&mut Patch<SIDES>| patch.rights == cell.rights && patch.kind == cell.kind;
            let patch = match patches.iter_mut().find(fits) {
                Some(patch) => patch,
                None => {
                    let named = Vec::with_capacity(self.named.len());
                    let patch = self.empty_patch(cell.kind, cell.rights, same_grants);
                    patches.push_mut(Patch { named, ..patch })
                }
            };
            patch.dags += cell.dags;
            patch.named.push(number);
        }
        for (number, kind) in self.kinds.iter().enumerate() {
            let of_kind = patches.iter().filter(|patch| patch.kind == number);
            let dags = kind.dags - of_kind.map(|patch| patch.dags).sum::<usize>();
            if dags > 0 {
                patches.push(Patch {
                    dags,
                    ..self.empty_patch(number, [Bounds::default(); SIDES], false)
                });
            }
        }
        patches
    }

    /// Whether a role of the last person who was asked about names a cell.
    pub fn is_named(&self, cell: u32) -> bool {
        self.cells.get(cell as usize).is_some_and(|cell| cell.named_in_turn == self.turn)
    }

    /// The cells of one of the last person's patches. This can cost as much as there are cells.
    pub fn cells_in(&self, patch: Patch<SIDES>) -> Vec<u32> {
        match self.kinds.get(patch.kind) {
            Some(kind) if patch.named.is_empty() => {
                kind.cells.iter().copied().filter(|&cell| !self.is_named(cell)).collect()
            }
            _ => patch.named,
        }
    }

    fn gather_rights(&mut self, side: usize, standing: &Standing) {
        let (Some(engine), Some(last_of_class)) =
            (self.sides.get(side), self.last_of_class.get(side))
        else {
            return;
        };
        standing.each_grant(engine, |class, rights| {
            let mut next = last_of_class.get(class as usize).copied().flatten();
            while let Some(number) = next
                && let Some(cell) = self.cells.get_mut(number as usize)
            {
                next = cell.previous_of_class.get(side).copied().flatten();
                if cell.named_in_turn != self.turn {
                    cell.named_in_turn = self.turn;
                    cell.rights = [Bounds::default(); SIDES];
                    self.named.push(number);
                }
                if let Some(held) = cell.rights.get_mut(side) {
                    *held = held.or(rights);
                }
            }
        });
    }

    fn empty_patch(
        &self,
        kind: usize,
        rights: [Bounds<DagRights>; SIDES],
        same_grants: bool,
    ) -> Patch<SIDES> {
        let targets = array::from_fn(|side| {
            let unnamed = (*self.kinds.get(kind)?.targets.get(side)?)?;
            let read_from = if same_grants { 0 } else { side };
            Some(Target { rights: *rights.get(read_from)?, ..unnamed })
        });
        Patch { targets, dags: 0, kind, named: Vec::new(), rights }
    }
}
