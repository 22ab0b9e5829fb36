import "@fontsource-variable/inter";
import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";

import { mount } from "svelte";
import App from "./App.svelte";

// Asked for now, it has come by the first layout, which is then not done twice.
void document.fonts.load('1em "Inter Variable"');

mount(App, { target: document.body });
