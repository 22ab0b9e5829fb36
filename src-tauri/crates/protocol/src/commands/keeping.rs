//! Resetting, exporting and importing cities.

use crate::{
    Nothing,
    keeping::{self, PlacedCity},
};

commands! {
    KeepingCall {
        /// Move all that the request's city holds to a backup, and leave it empty under its name.
        CitiesReset "cities.reset" (keeping::ResetCity) -> keeping::CityReset, Owner;
        /// List the backups of all cities, newest first.
        BackupsList "backups.list" (Nothing) -> Vec<keeping::Backup>, Owner (repeatable);
        /// Put a city back as a backup has it. What it holds now becomes another backup.
        BackupsRestore "backups.restore" (keeping::RestoreBackup) -> PlacedCity, Owner;
        /// Accept the setbacks of the request's city. Older journals become the truth, after a backup.
        CityAccept "city.accept" (keeping::AcceptSetbacks) -> keeping::Accepted, Owner;
        /// Write the request's city to one file, as a backup or as a template.
        CitiesExport "cities.export" (keeping::ExportCity) -> keeping::ExportedCity, Owner;
        /// Say what an exported file holds, and which mounts it needs.
        CitiesPreview "cities.preview" (keeping::PreviewImport) -> keeping::ImportPreview, Owner (repeatable);
        /// Make a city from an exported file.
        CitiesImport "cities.import" (keeping::ImportCity) -> PlacedCity, Owner;
    }
}
