// In this folder: fairlead run "Make the failing test pass", then fairlead diff last, then fairlead undo last
// The model is scripted, and claims success too early. Pass --model PROVIDER/MODEL for a real one. The commands are real.
import { defineConfig } from "fairlead";
import { scriptedModel } from "fairlead/testing";

const edit = (oldText: string, newText: string) => ({
  tool: "edit_file",
  input: { path: "cart.mjs", oldText, newText },
});

export default defineConfig({
  builtins: ["files", "shell"],
  // The run is not done until this passes, and the agent cannot get there by changing the test.
  checks: ["node --test"],
  protected: ["cart.test.mjs"],
  model: scriptedModel([
    {
      calls: [
        { tool: "shell", input: { command: "node --test" } },
        { tool: "read_file", input: { path: "cart.mjs" } },
      ],
    },
    {
      text: "It ignores the quantity.",
      calls: [edit("{ price }) => sum + price", "{ price, quantity }) => sum + price * quantity")],
    },
    "Fixed.",
    { text: "That broke items with no quantity.", calls: [edit("{ price, quantity }", "{ price, quantity = 1 }")] },
    "Both tests pass now.",
  ]),
});
