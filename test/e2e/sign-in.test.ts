import { once } from "node:events";
import { userInfo } from "node:os";
import { expect, test } from "vitest";
import { shop } from "../cli/project.ts";
import { codeIn, followLink, statusAt } from "../server/console-support.ts";

async function serving(settings = {}, ...flags) {
  const { project } = await shop([], { serve: settings });
  const { child, result } = project.start("serve", "--port", "0", ...flags);
  const failed = result.then(({ stderr }) => Promise.reject(new Error(stderr)));
  failed.catch(() => {});
  const [printed] = await Promise.race([once(child.stdout, "data"), failed]);
  return { project, printed, stop: () => (child.kill("SIGINT"), result) };
}

test("`serve` prints a link for the local user, and `keys` signs another in and out", async () => {
  const { project, printed, stop } = await serving();
  const [, url, link] = /^Listening on (\S+)\n {2}Console {2}(\S+)\n/.exec(printed);
  expect(printed).toContain(`keys link NAME --url ${url}\n`);
  const local = await followLink(link);
  expect(local.body).toMatchObject({ principal: { id: userInfo().username }, roles: ["admin"] });

  const dana = await followLink((await project.run("keys", "link", "dana", "--url", url)).stdout.trim());
  expect(dana.body).toMatchObject({ principal: { id: "dana" }, roles: ["approve"] });
  const unused = await project.json(0, "keys", "link", "dana", "--url", url, "--role", "run", "--expires", "2d");
  expect(unused.expiresAt - unused.createdAt).toBe(2 * 86_400_000);
  expect((await project.run("keys", "sessions")).stdout).toMatch(
    /dana +approve .* session\ndana +run .* unused link\n$/,
  );

  expect((await project.run("keys", "sign-out", "dana")).stdout).toBe("Ended 1 session and 1 unused link of dana.\n");
  expect([await statusAt(url, dana.headers), (await followLink(unused.url)).status]).toEqual([401, 401]);
  expect(await statusAt(url, local.headers)).toBe(200);
  expect((await project.run("keys", "sign-out", "dana")).stderr).toContain("has no session or link");
  expect((await stop()).stderr).not.toContain(codeIn(link));
}, 120_000);

test.each([
  ["on every address", { host: "0.0.0.0" }, /^http:\/\/127\.0\.0\.1:\d+\/console\/$/],
  ["behind a proxy", { publicUrl: "https://example.com/agents/" }, /^https:\/\/example\.com\/agents\/console\/$/],
])("`serve` prints no link to a log when it is %s", async (_, settings, address) => {
  const { printed } = await serving(settings, "--json");
  expect(JSON.parse(printed).console).toMatch(address);
});

test("`keys link` takes its address from the config, or says why it cannot", async () => {
  const { project } = await shop([]);
  async function linkWith(serve, ...flags) {
    project.write("fairlead.json", { serve });
    const { stdout, stderr } = await project.run("--config", "fairlead.json", "keys", "link", "dana", ...flags);
    return stdout + stderr;
  }
  expect(await linkWith({ publicUrl: "https://example.com/a/" })).toMatch(
    /^https:\/\/example.com\/a\/console\/#\/sign-in\//,
  );
  expect(await linkWith({ port: 8080 })).toMatch(/^http:\/\/127.0.0.1:8080\/console\/#.*only on this machine/s);
  expect(await linkWith({ port: 0 })).toMatch(/^error.*--url/);
  expect(await linkWith({ console: false })).toMatch(/^error.*console is off/);
  expect(await linkWith({}, "--url", "example.com")).toMatch(/^error.*http or https/);
}, 120_000);
