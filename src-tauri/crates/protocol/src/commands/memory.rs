//! What a city remembers.

use crate::{Nothing, memory};

commands! {
    MemoryCall {
        /// List the memories, newest first. An agent is given those that reach it.
        MemoryList "memory.list" (Nothing) -> Vec<memory::MemoryItem>, Anyone (repeatable);
        /// Remember what the owner says should last.
        MemoryKeep "memory.keep" (memory::KeepMemory) -> memory::MemoryKept, Anyone, tool "memory_keep" in "chat" "handoff" "road";
        /// Change a memory's words, or whom it is for.
        MemoryEdit "memory.edit" (memory::EditMemory) -> Nothing, Owner;
        /// Keep a memory that waits for the owner.
        MemoryAccept "memory.accept" (memory::WhichMemory) -> Nothing, Owner;
        /// Take a memory back, so that what it corrected holds again.
        MemoryUndo "memory.undo" (memory::WhichMemory) -> Nothing, Owner;
        /// Delete a memory for good, with all that it corrected.
        MemoryDelete "memory.delete" (memory::WhichMemory) -> Nothing, Owner;
    }
}
