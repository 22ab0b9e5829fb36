import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig, type Plugin } from "vitest/config";

/** Lucide's own component takes a millisecond for each icon while the app opens. */
const ownIcon: Plugin = {
  name: "own-icon",
  enforce: "pre",
  resolveId: {
    filter: { id: /^\.\.\/Icon\.svelte$/ },
    handler(_, importer) {
      if (importer?.includes("@lucide/svelte")) return this.resolve("/src/kit/Icon.svelte");
    },
  },
};

export default defineConfig({
  plugins: [ownIcon, svelte()],
  // The content security policy allows no `data:` fonts.
  build: { assetsInlineLimit: 0 },
  test: {
    projects: [
      {
        extends: true,
        resolve: { conditions: ["browser"] },
        test: { name: "unit", include: ["src/**/*.test.js"], environment: "jsdom" },
      },
      {
        test: {
          name: "browser",
          include: ["tests/*.test.js"],
          // One worker runs every file, so that they share its browser.
          fileParallelism: false,
          isolate: false,
          unstubGlobals: true,
          testTimeout: 180_000,
          hookTimeout: 60_000,
        },
      },
    ],
  },
});
