// The only module that knows whether the UI is in the desktop window or in a browser.

import { invoke, isTauri } from "@tauri-apps/api/core";
import { on } from "svelte/events";
import type { Door, Locate } from "./bus/bus";
import type { BrowserCode, City, CityId, Endpoint, Failure, Token } from "./bus/protocol.generated";
import { Refusal } from "./bus/refusal";
import { href } from "./route";

export type Wanted = "folders" | "files" | "zips" | "program";

/** Files from the desktop: where they are held, unless they have left, and their paths once let go. */
export type Drag = { at: { x: number; y: number } | null; dropped: string[] };

/** A file for the owner to keep, and how to have the core write it at a path. */
type Offer = { name: string; base64: string; write: (path: string) => Promise<unknown> };

type Host = {
  locate: Locate;
  /** The system's dialog. A browser has none that gives a path. */
  choose?: (wanted: Wanted) => Promise<string[]>;
  /** Returns the function that stops watching. A browser never tells a dropped file's path. */
  watchDrags?: (watcher: (drag: Drag) => void) => () => void;
  /** Gives the path, where that is known. */
  saveAs: (offer: Offer) => Promise<string | undefined>;
  /** Opens the system's print dialog for the page. */
  print: () => Promise<void>;
  openLink: (url: string) => Promise<void>;
  /** Gives a city a place of its own, or brings that place forward. */
  openCity: (id: CityId) => Promise<void>;
  /** What that place is called. */
  ownPlace: "window" | "tab";
  /** Says which city is on the screen. A tab takes its title from the page. */
  holdCity?: (city?: Pick<City, "id" | "name">) => Promise<void>;
  /** Sets the window's icon. A tab keeps its own. */
  setIcon: (base64Png: string) => Promise<void>;
  /** Whether City Hall starts, in the tray, when the owner logs in to this computer. */
  login?: { get(): Promise<boolean>; set(on: boolean): Promise<void> };
  /** What to tell the owner while the core cannot be reached. */
  whileAway: string;
};

function desktop(): Host {
  return {
    locate: () => invoke<Endpoint>("endpoint"),
    choose: (wanted) => invoke("choose", { wanted }),
    watchDrags: (watcher) =>
      on(window, "hostdrag", (event) => watcher((event as CustomEvent<Drag>).detail)),
    async saveAs({ name, write }) {
      const path = await invoke<string | null>("choose_destination", { name });
      if (path) await write(path);
      return path ?? undefined;
    },
    print: () => invoke("print"),
    openLink: (url) => invoke("open_link", { url }),
    openCity: (id) => invoke("open_city", { id }),
    ownPlace: "window",
    holdCity: (city) => invoke("hold_city", { city }),
    setIcon: (png) => invoke("set_icon", { png }),
    login: {
      get: () => invoke("starts_at_login"),
      set: (on) => invoke("start_at_login", { on }),
    },
    whileAway: "Nothing that you typed is lost.",
  };
}

const TOKEN = "token";
const OPEN_AGAIN = "Open the City Hall app, or get a new link with “agents-city hall --browser”.";

function browser(): Host {
  const fragment = new URLSearchParams(location.hash.slice(1));
  let code = fragment.get("code");
  fragment.delete("code");
  history.replaceState(null, "", `#${fragment}`);
  // A new link pasted into this tab changes only the fragment, which loads nothing.
  addEventListener("hashchange", () => location.hash.startsWith("#code=") && location.reload());

  const shutOut = (message: string) =>
    new Refusal({ code: "unauthenticated", message, hint: OPEN_AGAIN });

  async function trade(input: BrowserCode) {
    const response = await fetch("/session", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(input),
    });
    const reply: Token | Failure = await response.json();
    if ("token" in reply) sessionStorage.setItem(TOKEN, reply.token);
    else if (reply.error.code !== "unauthenticated") throw new Refusal(reply.error);
  }

  async function locate(refused?: Door): Promise<Door> {
    if (refused) {
      sessionStorage.removeItem(TOKEN);
      throw shutOut("This tab is no longer signed in, because City Hall was restarted.");
    }
    if (code) await trade({ code });
    const token = sessionStorage.getItem(TOKEN);
    if (!token) {
      throw shutOut(
        code
          ? "This link has been used already, or is too old. Each link works once."
          : "This tab is not signed in to City Hall.",
      );
    }
    code = null;
    return { url: `ws://${location.host}/bus`, token };
  }

  return {
    locate,
    async saveAs({ name, base64 }) {
      const href = `data:application/octet-stream;base64,${base64}`;
      Object.assign(document.createElement("a"), { href, download: name }).click();
      return undefined;
    },
    print: async () => window.print(),
    openLink: async (url) => void open(url, "_blank", "noopener,noreferrer"),
    // A tab that this one opens starts with a copy of its token.
    openCity: async (city) => void open(href({ city, view: "hall" }), "_blank"),
    ownPlace: "tab",
    setIcon: async () => undefined,
    whileAway: `If this lasts, City Hall has stopped. ${OPEN_AGAIN}`,
  };
}

export const host = isTauri() ? desktop() : browser();
