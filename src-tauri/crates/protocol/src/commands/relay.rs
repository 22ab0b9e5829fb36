//! The owner's place on a relay.

use crate::{
    Nothing,
    road::{self, RelayStatus},
};

commands! {
    RelayCall {
        /// Say which relay the owner has joined. It touches neither keychain nor network.
        RelayGet "relay.get" (Nothing) -> RelayStatus, Owner (repeatable);
        /// Try the keychain and the relay now.
        RelayCheck "relay.check" (Nothing) -> RelayStatus, Owner (repeatable);
        /// Keep a relay's credential, in place of any other.
        RelayJoin "relay.join" (road::JoinRelay) -> RelayStatus, Owner (repeatable);
        /// Remove the credential.
        RelayLeave "relay.leave" (road::LeaveRelay) -> RelayStatus, Owner (repeatable);
    }
}
