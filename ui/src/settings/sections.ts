// The sections of Settings. An address leads to one by its id.

/** `view` is its tab, and `also` holds other words that find it in the search. */
type Section = { view: "settings" | "city"; title: string; also: string };

export const SECTIONS = {
  apps: {
    view: "settings",
    title: "AI apps",
    also: "runtimes sign in install api key claude codex opencode gemini kimi",
  },
  providers: {
    view: "settings",
    title: "Your own providers",
    also: "gateway local model ollama key",
  },
  cage: { view: "settings", title: "The cage", also: "safety sandbox bubblewrap" },
  documents: { view: "settings", title: "Reading documents", also: "models scans ocr download" },
  pace: { view: "settings", title: "How many agents work at once", also: "pace speed memory" },
  relay: { view: "settings", title: "Relay", also: "roads letters server" },
  health: { view: "settings", title: "Health", also: "doctor problems log version" },
  name: { view: "city", title: "Name and line of work", also: "rename domain" },
  limit: { view: "city", title: "Daily budget", also: "limit cost spending tokens" },
  privacy: { view: "city", title: "Privacy", also: "private confidential offline" },
  icon: { view: "city", title: "Icon and shortcuts", also: "desktop picture emblem colour" },
  code: { view: "city", title: "Code projects", also: "repositories repository git worktrees" },
  removed: { view: "city", title: "Removed agents", also: "restore bring back deleted undo" },
  export: { view: "city", title: "Export and backups", also: "back up restore save template" },
  ending: { view: "city", title: "Reset or archive", also: "start over empty delete remove" },
} satisfies Record<string, Section>;

export type SectionId = keyof typeof SECTIONS;
