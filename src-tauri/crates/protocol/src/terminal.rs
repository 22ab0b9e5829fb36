//! The screen and the keyboard of an agent whose runtime is `terminal:COMMAND`.

use crate::Text;

wire! {
    pub struct Screen {
        /// False while the agent sleeps.
        pub running: bool,
        /// The end of what the program has written, escape sequences included.
        pub text: String,
        /// The last `terminal` event that `text` includes.
        pub revision: u32,
    }
}

input! {
    pub struct TypeKeys {
        pub agent: Text,
        /// Sent as it is, control characters included.
        pub keys: String,
    }

    pub struct ResizeTerminal {
        pub agent: Text,
        pub columns: u16,
        pub rows: u16,
    }
}
