// The client command that the conformance kit starts, all scenarios at once. It hands its scenario to the test's
// process, which has Fairlead loaded already, and exits as the client there did.
import { request } from "node:http";

const [driver = "", url] = process.argv.slice(2);
const { MCP_CONFORMANCE_SCENARIO: name, MCP_CONFORMANCE_CONTEXT: context = "{}" } = process.env;

request(driver, { method: "POST" }, (response) => {
  process.exitCode = response.statusCode === 200 ? 0 : 1;
  response.pipe(process.stderr);
}).end(JSON.stringify({ name, url, context: JSON.parse(context) }));
