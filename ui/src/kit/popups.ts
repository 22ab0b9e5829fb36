import { Later } from "./later.svelte";

/** Dialogs and menus are a quarter of the Hall's code, and none is open when it is first drawn. */
export const popups = new Later(() => import("./bits"));
