//! Resetting, exporting and importing cities.

use crate::{
    Nothing,
    backup::{self, PlacedCity},
};

commands! {
    BackupsCall {
        /// Move all that the request's city holds to a backup, and leave it empty under its name.
        CitiesReset "cities.reset" (backup::ResetCity) -> backup::CityReset, Owner;
        /// List the backups of all cities, newest first.
        BackupsList "backups.list" (Nothing) -> Vec<backup::Backup>, Owner (repeatable);
        /// Put a city back as a backup has it. What it holds now becomes another backup.
        BackupsRestore "backups.restore" (backup::RestoreBackup) -> PlacedCity, Owner;
        /// Accept the setbacks of the request's city. Older journals become the truth, after a backup.
        CityAccept "city.accept" (backup::AcceptSetbacks) -> backup::Accepted, Owner;
        /// Write the request's city to one file, as a backup or as a template.
        CitiesExport "cities.export" (backup::ExportCity) -> backup::ExportedCity, Owner;
        /// Say what an exported file holds, and which mounts it needs.
        CitiesPreview "cities.preview" (backup::PreviewImport) -> backup::ImportPreview, Owner (repeatable);
        /// Make a city from an exported file.
        CitiesImport "cities.import" (backup::ImportCity) -> PlacedCity, Owner;
    }
}
