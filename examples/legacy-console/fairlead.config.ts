// In this folder: node warehouse.ts, and in another terminal: fairlead run "Void shipment 5521"
// The model is scripted. Pass --model PROVIDER/MODEL for a real one. The browser and the application are real.
import { defineConfig } from "fairlead";
import { scriptedOperator } from "./scripted-operator.ts";

const { origin, host } = new URL(process.env.WAREHOUSE_URL ?? "http://127.0.0.1:8123");

export default defineConfig({
  model: scriptedOperator(origin),
  instructions: `You operate the warehouse system at ${origin}. Sign in as "clerk", with the credential "warehouse".`,
  builtins: ["browser"],
  sandbox: { allowedHosts: [host] },
  browser: { credentials: { warehouse: { origin, value: "${WAREHOUSE_PASSWORD:-crane-and-pallet}" } } },
  // Signing in submits a form, and so would ask like any other.
  policy: { allow: [{ tool: "browser_click", when: { "on.origin": origin, "on.name": "Sign in" } }] },
});
