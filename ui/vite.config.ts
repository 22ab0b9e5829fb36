import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [svelte()],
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
