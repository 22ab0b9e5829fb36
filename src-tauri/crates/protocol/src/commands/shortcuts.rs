//! Cities' icons and shortcuts.

use crate::{
    Nothing,
    shortcut::{self, Shortcut, WhichShortcut},
};

commands! {
    ShortcutsCall {
        /// Draw the icon of the request's city.
        IconGet "icon.get" (shortcut::GetIcon) -> shortcut::Icon, Owner (repeatable);
        /// Make a picture the icon of the request's city, or go back to its emblem.
        IconSet "icon.set" (shortcut::SetIcon) -> Nothing, Owner (repeatable);
        /// List the shortcuts that were made for the request's city, and are still there.
        ShortcutsList "shortcuts.list" (Nothing) -> Vec<Shortcut>, Owner (repeatable);
        /// Make a shortcut to the request's city, and give each place where it was put.
        ShortcutsMake "shortcuts.make" (WhichShortcut) -> Vec<Shortcut>, Owner (repeatable);
        /// Remove a shortcut from one folder or from all, and give each place where it was.
        ShortcutsRemove "shortcuts.remove" (WhichShortcut) -> Vec<Shortcut>, Owner (repeatable);
    }
}
