//! All objects on one path through the program. Copies share what neither has changed.

use super::{Cursor, Object};
use std::rc::Rc;

/// An address. None is ever reused, so an object has the same one on every path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ref {
    pub is_imported: bool,
    pub index: usize,
}

impl Ref {
    pub fn is_older_than(self, other: Self) -> bool {
        self.is_imported != other.is_imported || self < other
    }
}

/// What imports made is kept apart, so that DAG files can share it.
#[derive(Clone, Default)]
pub struct Heap {
    pub own: Region,
    pub imported: Region,
}

#[derive(Clone, Default)]
pub struct Region {
    pages: Vec<Option<Rc<Page>>>,
    /// Names this very state. Any change takes it away.
    pub stamp: Option<usize>,
}

const PAGE: usize = 32;
type Page = [Option<Rc<Object>>; PAGE];

impl Heap {
    pub fn get(&self, at: Ref) -> Option<&Rc<Object>> {
        let region = if at.is_imported { &self.imported } else { &self.own };
        region.pages.get(at.index / PAGE)?.as_ref()?.get(at.index % PAGE)?.as_ref()
    }

    pub fn get_mut(&mut self, at: Ref, cursor: &Cursor) -> Option<&mut Object> {
        let object = self.slot(at, cursor)?.as_mut()?;
        cursor.spend(if Rc::strong_count(object) > 1 { object.weight() / 4 } else { 0 });
        Some(Rc::make_mut(object))
    }

    pub fn put(&mut self, at: Ref, object: Object, cursor: &Cursor) {
        if let Some(slot) = self.slot(at, cursor) {
            *slot = Some(Rc::new(object));
        }
    }

    fn slot(&mut self, at: Ref, cursor: &Cursor) -> Option<&mut Option<Rc<Object>>> {
        let Region { pages, stamp } =
            if at.is_imported { &mut self.imported } else { &mut self.own };
        *stamp = None;
        pages.resize(pages.len().max(at.index / PAGE + 1), None);
        let page = pages.get_mut(at.index / PAGE)?.get_or_insert_default();
        cursor.spend(if Rc::strong_count(page) > 1 { PAGE / 8 } else { 0 });
        Rc::make_mut(page).get_mut(at.index % PAGE)
    }

    pub fn addresses(&self) -> impl Iterator<Item = Ref> {
        [(false, &self.own), (true, &self.imported)].into_iter().flat_map(
            |(is_imported, region)| {
                (0..region.pages.len() * PAGE).map(move |index| Ref { is_imported, index })
            },
        )
    }

    pub fn fork(&self, cursor: &Cursor) -> Self {
        cursor.spend((self.own.pages.len() + self.imported.pages.len()) / 8);
        self.clone()
    }

    /// Makes this heap stand for the other path too. Returns the objects that became less known.
    pub fn merge(&mut self, other: &Self, cursor: &Cursor) -> Vec<Ref> {
        let mut weakened = self.own.merge(&other.own, false, cursor);
        weakened.extend(self.imported.merge(&other.imported, true, cursor));
        weakened
    }
}

impl Region {
    fn merge(&mut self, other: &Self, is_imported: bool, cursor: &Cursor) -> Vec<Ref> {
        self.stamp = self.stamp.filter(|_| self.stamp == other.stamp);
        self.pages.resize(self.pages.len().max(other.pages.len()), None);
        let mut weakened = Vec::new();
        for (page, (ours, theirs)) in self.pages.iter_mut().zip(&other.pages).enumerate() {
            let Some((ours, theirs)) = differing(ours, theirs) else { continue };
            cursor.spend(PAGE / 8);
            for (index, (ours, theirs)) in (page * PAGE..).zip(ours.iter_mut().zip(theirs)) {
                let Some((ours, theirs)) = differing(ours, theirs) else { continue };
                cursor.spend((ours.weight() + theirs.weight()) / 4);
                let is_weaker = match (ours, theirs) {
                    (Object::Seq(ours), Object::Seq(theirs)) => ours.merge(theirs, cursor),
                    (Object::Dict(ours), Object::Dict(theirs)) => ours.merge(theirs, cursor),
                    _ => false,
                };
                if is_weaker {
                    weakened.push(Ref { is_imported, index });
                }
            }
        }
        weakened
    }
}

/// Both sides, if they need merging. What only the other path made is simply taken.
fn differing<'a, T: Clone>(
    ours: &'a mut Option<Rc<T>>,
    theirs: &'a Option<Rc<T>>,
) -> Option<(&'a mut T, &'a T)> {
    let theirs = theirs.as_ref()?;
    let ours = ours.get_or_insert_with(|| theirs.clone());
    (!Rc::ptr_eq(ours, theirs)).then(|| (Rc::make_mut(ours), &**theirs))
}
