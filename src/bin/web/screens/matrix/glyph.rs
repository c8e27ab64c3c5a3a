//! The cells' shapes. All cells of one shape are one SVG path, so a window is a handful of elements.

use leptos::prelude::*;
use rolecall::present::matrix::Cell;
use std::fmt::Write;

/// A cell's height and a glyph's side, in pixels.
pub const CELL: usize = 24;

#[derive(Clone, Copy)]
pub struct Glyph {
    pub class: &'static str,
    label: &'static str,
    /// Path commands, from the cell's top left corner.
    outline: &'static str,
    fits: fn(&Cell) -> bool,
}

/// In the order in which they are painted.
pub const GLYPHS: [Glyph; 8] = [
    Glyph {
        class: "all",
        label: "Allowed",
        outline: "m3 3h18v18h-18z",
        fits: |cell| cell.tally.allowed == cell.tally.total(),
    },
    Glyph {
        class: "some",
        label: "On some DAGs",
        outline: "m3 3h18l-18 18z",
        fits: |cell| (1..cell.tally.total()).contains(&cell.tally.allowed),
    },
    Glyph {
        class: "unknown",
        label: "Unknown",
        outline: "m21 3v18h-18z",
        fits: |cell| cell.tally.unknown > 0,
    },
    Glyph {
        class: "none",
        label: "Denied",
        outline: "m11 11h2v2h-2z",
        fits: |cell| cell.tally.denied == cell.tally.total(),
    },
    Glyph {
        class: "other-way",
        label: "By another way",
        outline: "m12 5l7 7l-7 7l-7-7z",
        fits: |cell| cell.other_ways.allowed > 0,
    },
    Glyph {
        class: "perhaps-other-way",
        label: "Perhaps by another way",
        outline: "m12 7l5 5l-5 5l-5-5z",
        fits: |cell| cell.other_ways.allowed == 0 && cell.other_ways.unknown > 0,
    },
    Glyph {
        class: "gained",
        label: "Gained",
        outline: "m6 10h4v-4h4v4h4v4h-4v4h-4v-4h-4z",
        fits: |cell| cell.gained > 0,
    },
    Glyph { class: "lost", label: "Lost", outline: "m6 10h12v4h-12z", fits: |cell| cell.lost > 0 },
];

impl Glyph {
    /// Draws it in each cell that it fits. The origin is the corner of the first cell.
    pub fn path(&self, cells: &[(usize, usize, Cell)], width: usize) -> String {
        let (top, left) = cells.first().map_or((0, 0), |&(row, column, _)| (row, column));
        let mut path = String::new();
        for (row, column, _) in cells.iter().filter(|(_, _, cell)| (self.fits)(cell)) {
            _ = write!(path, "M{} {}{}", (column - left) * width, (row - top) * CELL, self.outline);
        }
        path
    }
}

#[component]
pub fn Legend() -> impl IntoView {
    let entry = |glyph: Glyph| {
        view! {
            <span>
                <svg class="glyphs" viewBox="0 0 24 24" aria-hidden="true">
                    <path class=glyph.class d=format!("M0 0{}", glyph.outline) />
                </svg>
                {glyph.label}
            </span>
        }
    };
    view! { <div class="legend">{GLYPHS.map(entry)}</div> }
}
