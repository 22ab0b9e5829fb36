//! Who is working on which files.

use crate::{
    Nothing,
    reservation::{self, Reservation},
};

commands! {
    ReservationsCall {
        /// List the reservations that are in force, oldest first.
        ReservationList "reservation.list" (Nothing) -> Vec<Reservation>, Anyone (repeatable);
        /// Reserve what you will change. Refused if another agent has.
        ReservationAdd "reservation.add" (reservation::Reserve) -> Reservation, Anyone, tool "reserve" in "task";
        /// Release what you reserved.
        ReservationRelease "reservation.release" (reservation::Release) -> reservation::Released, Anyone, tool "release" in "task";
    }
}
