/** The agent whose settings its page is to open, for a button on another screen. */
export const changing = $state({ agent: "" });
