// A warehouse system of the kind that has no API: a login, frames, and a confirm dialog, over its own SQLite database.
// node warehouse.ts [PORT] [DATABASE]
import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";

const [port = "8123", file = ":memory:"] = process.argv.slice(2);
const PASSWORD = "crane-and-pallet";

const database = new DatabaseSync(file);
database.exec(`
  CREATE TABLE IF NOT EXISTS shipments (id INTEGER PRIMARY KEY, customer TEXT, status TEXT, voids INTEGER DEFAULT 0);
  INSERT OR IGNORE INTO shipments (id, customer, status) VALUES
    (5520, 'Eli Okafor', 'packed'), (5521, 'Dana Whitlock', 'packed'), (5522, 'Ines Duarte', 'packed');
`);
const sessions = new Set<string>();

const page = (body: string) => `<title>Warehouse 2003</title><body bgcolor="#d4d0c8"><font face="sans-serif">${body}`;

const login = (note = "") =>
  page(`<h2>Warehouse 2003</h2>${note}<form method="post" action="/login">
    <p><label>User <input name="user"></label><p><label>Password <input type="password" name="password"></label>
    <p><input type="submit" value="Sign in"></form>`);

const FRAMES = `<title>Warehouse 2003</title><frameset cols="180,*"><frame src="/menu"><frame name="main" src="/welcome"></frameset>`;

function shipments(note = ""): string {
  const rows = database
    .prepare("SELECT * FROM shipments")
    .all()
    .map(({ id, customer, status }) => {
      const form = `<form method="post" action="/void" onsubmit="return confirm('Void shipment ${String(id)}?')">
      <input type="hidden" name="id" value="${String(id)}"><input type="submit" value="Void"></form>`;
      return `<tr><td>${String(id)}<td>${String(customer)}<td>${String(status)}<td>${status === "packed" ? form : ""}`;
    });
  return page(
    `<h3>Shipments</h3>${note}<table border="1" cellpadding="6"><tr><th>No.<th>Customer<th>Status<th>${rows.join("")}</table>`,
  );
}

async function answer(request: IncomingMessage): Promise<{ html: string; session?: string }> {
  const form = new URLSearchParams(await text(request));
  const route = `${request.method} ${request.url}`;
  if (route === "POST /login") {
    if (form.get("user") !== "clerk" || form.get("password") !== PASSWORD)
      return { html: login("<p>Wrong user or password.") };
    const session = `session=${randomUUID()}`;
    sessions.add(session);
    return { html: FRAMES, session };
  }
  if (!request.headers.cookie?.split("; ").some((cookie) => sessions.has(cookie))) return { html: login() };
  if (route === "POST /void") {
    const id = Number(form.get("id"));
    database.prepare("UPDATE shipments SET status = 'void', voids = voids + 1 WHERE id = ?").run(id);
    return { html: shipments(`<p><b>Shipment ${id} was voided.</b>`) };
  }
  if (route === "GET /menu") return { html: page(`<p><a href="/shipments" target="main">Shipments</a>`) };
  if (route === "GET /welcome") return { html: page("<p>Welcome, clerk.") };
  return { html: route === "GET /shipments" ? shipments() : FRAMES };
}

const server = createServer((request, response) => {
  answer(request).then(
    ({ html, session }) =>
      response
        .writeHead(200, { "content-type": "text/html; charset=utf-8", ...(session && { "set-cookie": session }) })
        .end(html),
    () => response.writeHead(500).end(),
  );
});
server.listen(Number(port), "127.0.0.1", () => {
  const address = server.address();
  console.log(`http://127.0.0.1:${typeof address === "object" ? address?.port : port}`);
});
