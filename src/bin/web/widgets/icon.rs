use leptos::prelude::*;

/// Declares the icons, each as one stroked path on a 24 by 24 grid.
macro_rules! icons {
    ($($name:ident = $path:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Icon { $($name,)* }

        impl Icon {
            fn path(self) -> &'static str {
                match self { $(Self::$name => $path,)* }
            }
        }
    };
}

icons! {
    Alert = "M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1",
    Check = "M5 12.5l4.5 4.5L19 7.5",
    ChevronDown = "M6 9l6 6 6-6",
    ChevronRight = "M9 6l6 6-6 6",
    Close = "M6 6l12 12M18 6 6 18",
    Columns = "M4 5h16v14H4zM12 5v14",
    Copy = "M9 9h11v11H9zM5 15H4V4h11v1",
    Dag = "M3 9.5h5v5H3zM16 4h5v5h-5zM16 15h5v5h-5zM8 12h4M16 6.5h-4v11h4",
    Diff = "M12 4v10M7 9h10M7 19h10",
    Download = "M12 4v11M7 10.5l5 5 5-5M4 20h16",
    Eye = "M2 12s3.5-7 10-7 10 7 10 7-3.5 7-10 7-10-7-10-7zM9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
    File = "M6 3h8l5 5v13H6zM14 3v5h5",
    Folder = "M3 5h6l2 3h10v11H3z",
    Grid = "M4 4h16v16H4zM4 9.3h16M4 14.7h16M9.3 4v16M14.7 4v16",
    Info = "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 11v5.5M12 7.7v.1",
    Lock = "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
    Minus = "M6 12h12",
    More = "M4.5 12a.8.8 0 1 0 0-.1M11.2 12a.8.8 0 1 0 0-.1M17.9 12a.8.8 0 1 0 0-.1",
    Pencil = "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
    People = "M5.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M2.5 20c0-7 13-7 13 0M16 4.7a3.5 3.5 0 0 1 0 6.6M18 15c2 .7 3.5 2.4 3.5 5",
    Person = "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4.5 20.5c0-7.5 15-7.5 15 0",
    Pin = "M8 4h8M9.5 4v6L6 15h12l-3.5-5V4M12 15v6",
    Plus = "M12 5v14M5 12h14",
    Question = "M8 8.5a4 4 0 1 1 6 3.5c-1.3.8-2 1.5-2 3M12 19v.1",
    Redo = "M15 4l5 5-5 5M20 9H9.5a5.5 5.5 0 0 0 0 11H13",
    Search = "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5 20 20",
    Shield = "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6z",
    Sliders = "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
    Trash = "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
    Undo = "M9 4 4 9l5 5M4 9h10.5a5.5 5.5 0 0 1 0 11H11",
    Upload = "M12 16V5M7 9.5l5-5 5 5M4 20h16",
    Wand = "M4 20 15 9M17 3v3M21 7h-3M19.5 11.5 18 10M12.5 4.5 14 6",
}

impl Icon {
    /// The picture alone: the words beside it, or its button's label, must say what it means.
    pub fn view(self) -> AnyView {
        view! {
            <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
                <path d=self.path() />
            </svg>
        }
        .into_any()
    }
}
