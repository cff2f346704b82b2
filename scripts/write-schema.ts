// Writes fairlead.schema.json from the schema that the loader checks configs with.
import { writeFileSync } from "node:fs";
import { configJsonSchema } from "../src/config/schema.ts";

writeFileSync(new URL("../fairlead.schema.json", import.meta.url), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
