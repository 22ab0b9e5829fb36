//! Mailboxes and turns: who owes what, whose turn begins, and what becomes of it.
//!
//! It knows one kind of thing that an agent owes, and asks that thing's feature all else about it.

mod agents;
mod attachments;
mod budget;
mod chains;
mod conversations;
mod deadlines;
mod endings;
mod external;
mod gates;
mod mailbox;
mod news;
mod obligations;
mod permissions;
mod powers;
mod progress;
mod prompts;
mod queries;
mod questions;
mod receipts;
mod revoking;
mod schedule;
mod slot;
mod starting;
mod terminal;
mod transcript;
mod uncaged;

use std::collections::BTreeMap;

use city_protocol::{EnvelopeId, Result, Slug};
use city_rules::obligation::Obligation;
use city_store::database::Database;
use tokio::{sync::mpsc, task::JoinHandle};

use super::{Message, clock::Clock};
use crate::session::{Awakening, Order};
pub use agents::{clear_trouble, edit_agent, follow_roster, identify, sleep_idle_in, status, stop};
pub use attachments::{attach, attached_mount, attachments, upload};
use budget::Meter;
pub use budget::{budget, pause, paused, read_meter, resume, set_budget, turn_the_day, usage};
pub use chains::{answer_chain, at_depth, chains, depth_after};
pub use conversations::{
    conversations, erase_conversation, rename_conversation, start_conversation, withdraw,
};
pub use deadlines::{enforce_deadlines, next_deadline};
pub use endings::report;
pub use external::{finish_by_hand, owner_is_seat, read_mailbox};
use gates::Gates;
pub use gates::{gate_for_commands, update_gates};
pub use mailbox::{clipped, finish, is_in_mailbox, load_mail, retry};
pub use news::{Announcement, announce};
pub use obligations::{committee_envelope, level_obligations, tell};
pub use permissions::{answer_permission, forget_value, grant, permissions, revoke};
pub use powers::{Folders, Powers};
pub use queries::{all_mail, depth, is_rate_limited, mail_for, running_mail, trouble};
pub use questions::{ask, outcome};
pub use receipts::{note_read, sum_receipts};
use revoking::Programs;
pub use revoking::{Holder, kill_programs, next_look, note_program, revoke_if_due, revoke_taken};
pub use schedule::{begin_turns, end_waits, has_work, make_way};
use slot::AgentSlot;
pub use starting::stop_all;
pub use terminal::{end_terminal_turns, read_screen, resize_screen, type_keys};
pub use transcript::{check_unsealed, is_sealed, last_entries, show_change, transcript};
pub use uncaged::{anyone_awaits_agreement, as_it_runs, try_cage};

/// Starts the task that tends a runtime. A test takes the orders itself instead.
pub type Launcher = Box<dyn Fn(Awakening, mpsc::Receiver<Order>) -> JoinHandle<()>>;

pub struct Turns {
    launcher: Launcher,
    slots: BTreeMap<Slug, AgentSlot>,
    /// What the features last said that agents owe.
    owed: BTreeMap<EnvelopeId, Obligation>,
    gates: Gates,
    programs: Programs,
    meter: Meter,
    /// The depth of the envelopes that the message in hand gives rise to.
    depth: u32,
}

impl Turns {
    pub fn new(
        database: &Database,
        inbox: mpsc::Sender<Message>,
        clock: &Clock,
        launcher: Launcher,
    ) -> Result<Self> {
        Ok(Self {
            launcher,
            slots: BTreeMap::new(),
            owed: BTreeMap::new(),
            gates: Gates::new(inbox),
            programs: Programs::default(),
            meter: Meter::read(database, clock)?,
            depth: 0,
        })
    }
}
