//! Setting up: choosing folders, and keeping a half-finished form.

use serde_json::Value;

use crate::{Nothing, setup, skill};

commands! {
    SetupCall {
        /// List a folder of this computer, for a picker.
        FoldersBrowse "folders.browse" (setup::BrowseFolder) -> setup::FolderView, Owner (repeatable);
        /// Say what a folder or file is, and whether the request's city may mount it.
        FoldersInspect "folders.inspect" (setup::InspectFolder) -> setup::Inspection, Owner (repeatable);
        /// Refuse a folder or zip that could not be added as a skill. Nothing is added.
        SkillsCheck "skills.check" (skill::CheckSkill) -> Nothing, Owner (repeatable);
        /// Give back a draft, or null. It belongs to the request's city, if that names one.
        DraftsGet "drafts.get" (setup::WhichDraft) -> Value, Owner (repeatable);
        /// Keep a draft, or throw it away.
        DraftsSet "drafts.set" (setup::SetDraft) -> Nothing, Owner (repeatable);
    }
}
