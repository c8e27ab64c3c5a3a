//! A sorted table whose copies share their rows, so that a draft or an undo step costs little.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{cmp::Ordering, iter, sync::Arc};

/// A row with a unique name.
pub trait Keyed: Clone {
    fn key(&self) -> &str;
}

/// Rows in the order of their keys. A row's position is its number in the engine's index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<T>(Arc<Vec<Arc<T>>>);

impl<T: Keyed> Table<T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.0.iter().map(Arc::as_ref)
    }

    fn search(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|row| row.key().cmp(key))
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        self.search(key).ok()
    }

    pub fn contains(&self, key: &str) -> bool {
        self.search(key).is_ok()
    }

    pub fn at(&self, position: usize) -> Option<&T> {
        self.0.get(position).map(Arc::as_ref)
    }

    pub fn get(&self, key: &str) -> Option<&T> {
        self.at(self.position(key)?)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut T> {
        let position = self.position(key)?;
        Arc::make_mut(&mut self.0).get_mut(position).map(Arc::make_mut)
    }

    /// Adds a row, or replaces the one with its key.
    pub fn insert(&mut self, row: T) {
        let found = self.search(row.key());
        let rows = Arc::make_mut(&mut self.0);
        match found {
            Ok(position) => drop(rows.splice(position..=position, [Arc::new(row)])),
            Err(position) => rows.insert(position, Arc::new(row)),
        }
    }

    /// Whether there was such a row.
    pub fn remove(&mut self, key: &str) -> bool {
        self.position(key).map(|position| Arc::make_mut(&mut self.0).remove(position)).is_some()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        Arc::make_mut(&mut self.0).retain(|row| keep(row));
    }

    /// Changes the rows that `pick` chooses, and goes on sharing the rest. Keys must not change.
    pub fn update(&mut self, pick: impl Fn(&T) -> bool, mut change: impl FnMut(&mut T)) {
        for row in Arc::make_mut(&mut self.0).iter_mut().filter(|row| pick(row)) {
            change(Arc::make_mut(row));
        }
    }

    /// Whether the two are copies of one table that neither has changed.
    pub fn shares(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Every key of either table, in order, with its row in each.
    pub fn join<'a, U: Keyed>(
        &'a self,
        other: &'a Table<U>,
    ) -> impl Iterator<Item = (Option<&'a T>, Option<&'a U>)> {
        let (mut left, mut right) = (self.iter().peekable(), other.iter().peekable());
        iter::from_fn(move || {
            let order = match (left.peek(), right.peek()) {
                (Some(ours), Some(theirs)) if std::ptr::eq(ours.key(), theirs.key()) => {
                    Ordering::Equal
                }
                (Some(ours), Some(theirs)) => ours.key().cmp(theirs.key()),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return None,
            };
            Some((left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge())))
        })
    }

    /// The rows of [`Self::join`] that differ.
    pub fn differences<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (Option<&'a T>, Option<&'a T>)>
    where
        T: PartialEq,
    {
        self.join(other).filter(|pair| match *pair {
            (Some(ours), Some(theirs)) => !std::ptr::eq(ours, theirs) && ours != theirs,
            _ => true,
        })
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

/// Of rows with one key, the first is kept.
impl<T: Keyed> FromIterator<T> for Table<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let mut rows: Vec<_> = rows.into_iter().map(Arc::new).collect();
        rows.sort_by(|a, b| a.key().cmp(b.key()));
        rows.dedup_by(|a, b| a.key() == b.key());
        Self(Arc::new(rows))
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Keyed + Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Vec::<T>::deserialize(deserializer)?;
        let count = rows.len();
        let table = Self::from_iter(rows);
        if table.len() < count {
            return Err(serde::de::Error::custom("a name is listed twice"));
        }
        Ok(table)
    }
}
