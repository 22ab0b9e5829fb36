//! Who is working on which files.

use city_protocol::{Result, commands::ReservationsCall};

use super::{Caller, Reply, Writer, office::Office};

pub struct ReservationsOffice;

impl Office for ReservationsOffice {}

impl Writer {
    pub(super) fn answer_reservations(
        &mut self,
        _: &Caller,
        call: ReservationsCall,
    ) -> Result<Reply> {
        match call {}
    }
}
