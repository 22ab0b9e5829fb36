// What a conversation can hold. The Hall is drawn, and takes a message, before this has been read.

export { forPrint } from "../citations/marks";
export { default as Export } from "../documents/Export.svelte";
export { default as Preview } from "../documents/Preview.svelte";
export { default as PermissionCard } from "../permissions/PermissionCard.svelte";
export { default as CageNeed } from "../machine/CageNeed.svelte";
export { default as ChainCard } from "./ChainCard.svelte";
export { default as Passage } from "./Passage.svelte";
export { default as Proposal } from "./Proposal.svelte";
export { default as Trouble } from "./Trouble.svelte";
