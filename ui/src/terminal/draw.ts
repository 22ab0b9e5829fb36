import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";

/** The program takes every other key, Tab included. */
export const LEAVE_KEY = "F6";

export const newTerminal = () =>
  new Terminal({
    fontSize: 13,
    screenReaderMode: true,
    // A link that a program prints is only text.
    linkHandler: { activate: () => {} },
  });

/** Draws a terminal in `element`, with that element's type and colours. */
export function draw(terminal: Terminal, element: HTMLElement, onleave: () => void) {
  const { fontFamily, color, backgroundColor } = getComputedStyle(element);
  terminal.options.fontFamily = fontFamily;
  terminal.options.theme = { foreground: color, background: backgroundColor };
  terminal.open(element);
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.key !== LEAVE_KEY) return true;
    event.preventDefault();
    onleave();
    return false;
  });
}
