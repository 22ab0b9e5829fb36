//! The owner's place on a relay, and the relay that this computer runs.

use crate::{
    Nothing,
    road::{self, HostedRelay, RelayStatus},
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
        /// Say whether this computer runs a relay, where, and for whom.
        RelayHosted "relay.hosted" (Nothing) -> HostedRelay, Owner (repeatable);
        /// Run a relay on this computer, now and whenever the core starts. Its server is downloaded if need be.
        RelayStart "relay.start" (road::StartRelay) -> HostedRelay, Owner (repeatable);
        /// Stop it. Its people and their letters are kept.
        RelayStop "relay.stop" (Nothing) -> HostedRelay, Owner (repeatable);
        /// Let a person in to it. Their credential is given once, and kept nowhere.
        RelayAdmit "relay.admit" (road::AdmitToRelay) -> road::Admission, Owner (repeatable);
        /// End a person's credential for it, and cut their connection.
        RelayRevoke "relay.revoke" (road::RevokeFromRelay) -> HostedRelay, Owner (repeatable);
    }
}
