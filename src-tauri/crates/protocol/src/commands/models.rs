//! Getting the models that read scans and find passages by their meaning.

use crate::{
    Nothing,
    models::{ChooseModels, Models},
};

commands! {
    ModelsCall {
        /// Say which models are there, how large the others are, and how far a download has come.
        ModelsStatus "models.status" (Nothing) -> Models, Owner (repeatable);
        /// Download the models that are missing, or join the download that is under way.
        ModelsFetch "models.download" (Nothing) -> Models, Owner (repeatable);
        /// Give up the download, which then fails with `wrong_state`.
        ModelsCancel "models.cancel" (Nothing) -> Models, Owner (repeatable);
        /// Take the models from a folder, with no download.
        ModelsChoose "models.choose" (ChooseModels) -> Models, Owner (repeatable);
        /// Do without the models that are missing, and be asked no more.
        ModelsDecline "models.decline" (Nothing) -> Models, Owner (repeatable);
        /// Delete the models that were downloaded. A chosen folder is left as it is.
        ModelsRemove "models.remove" (Nothing) -> Models, Owner (repeatable);
    }
}
