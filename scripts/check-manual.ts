// Type-checks the code in README.md and docs/ against the built package, in dist/.
import { readManual } from "./manual/page.ts";
import { typeErrors } from "./manual/type-errors.ts";

const errors = typeErrors(readManual());
for (const error of errors) console.error(error);
if (errors.length > 0) process.exitCode = 1;
