//! What a program's state is made of, and how the states of two paths merge.

mod arguments;
mod dict;
mod heap;
mod object;
mod seq;
mod value;

pub use arguments::Arguments;
pub use dict::{Dict, Entry, Key};
pub use heap::{Heap, Ref, Region};
pub use object::{Closure, Object};
pub use seq::{Basis, Seq};
pub use value::{Cursor, Kind, Unknown, Value};
