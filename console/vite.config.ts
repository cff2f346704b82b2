import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: import.meta.dirname,
  // The server may be mounted under any path.
  base: "./",
  plugins: [react()],
  logLevel: "warn",
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    // The content security policy allows no font or script from a data URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 700,
    license: { fileName: "licences.md" },
    // The modules that are shared with the command import this for functions that the page does not use.
    rolldownOptions: { external: ["node:crypto"], treeshake: { moduleSideEffects: "no-external" } },
  },
});
