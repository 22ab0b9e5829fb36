//! Backups and exports of a city.
