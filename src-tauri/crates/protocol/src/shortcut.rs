//! A city's icon and shortcuts.

use std::path::PathBuf;

wire! {
    #[ts(rename = "CityIcon")]
    pub struct Icon {
        /// A square PNG, in base64.
        pub png: String,
        /// Whether it is a picture that the owner picked, rather than the city's emblem.
        pub picture: bool,
    }

    pub struct Shortcut {
        pub path: PathBuf,
        /// Whether it opens on the map, rather than at the chair's conversation.
        pub hall: bool,
        /// Whether it is the entry in the applications menu.
        pub menu: bool,
    }
}

input! {
    #[derive(Default)]
    pub struct GetIcon {
        /// Its side in pixels, from 16 to 1024. 256 unless given.
        pub size: Option<u32>,
    }

    #[derive(Default)]
    pub struct SetIcon {
        /// The full path of a PNG, JPEG, WebP or ICO file. Without one, the emblem comes back.
        pub picture: Option<PathBuf>,
    }

    #[derive(Default)]
    pub struct WhichShortcut {
        /// The one that opens on the map, rather than at the chair's conversation.
        pub hall: Option<bool>,
        /// The full path of a folder to use in place of the desktop and the applications menu.
        pub to: Option<PathBuf>,
    }
}
