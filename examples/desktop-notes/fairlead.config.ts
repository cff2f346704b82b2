// In this folder: fairlead run "Write down the mooring notes", then fairlead diff last, then fairlead undo last
// It needs: sudo apt-get install bubblewrap socat xvfb xdotool x11-utils l3afpad
// The model is scripted. Pass --model PROVIDER/MODEL for a real one. The editor and its dialog are real.
import { defineConfig } from "fairlead";
import { scriptedModel } from "fairlead/testing";

const NOTES = "Île d'Yeu, quai É: 12 € à régler\n横浜港 7番バース ⚓🙂\n";

export default defineConfig({
  builtins: ["desktop"],
  desktop: { command: ["l3afpad"], name: "notes" },
  // Enter and shortcuts would ask. A click still does.
  policy: { allow: ["desktop_type", "desktop_key"].map((tool) => ({ tool, when: { "on.application": "notes" } })) },
  model: scriptedModel([
    { calls: [{ tool: "desktop_screenshot" }] },
    {
      calls: [
        { tool: "desktop_type", input: { text: NOTES } },
        { tool: "desktop_key", input: { keys: "ctrl+s", expect: { title: "Save As" }, screenshot: true } },
      ],
    },
    {
      calls: [
        {
          tool: "desktop_type",
          input: { text: "mooring.txt", submit: true, expect: { title: "mooring.txt" }, screenshot: true },
        },
      ],
    },
    "The notes are in mooring.txt.",
  ]),
});
