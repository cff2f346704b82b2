// A solver knows its task's wording, and gets nothing of the page but the text of the tools' results.

const LINE = /^ *- (?<role>\w+)(?: "(?<name>(?:[^"\\]|\\.)*)")?(?<marks>(?: \[[^\]]*\])*)(?:: (?<text>.*))?$/;

function nodesIn(snapshot) {
  return snapshot.split("\n").flatMap((line) => {
    const { role, name, marks, text = "" } = LINE.exec(line)?.groups ?? {};
    return role ? { role, name: name ?? text, text, marks, ref: /ref=(\w+)/.exec(marks)?.[1] } : [];
  });
}

/** The few moves that solvers are made of. */
export async function viewOf(use) {
  const view = {
    use,
    async look() {
      view.nodes = nodesIn(await use("browser_snapshot"));
    },
    all: (role) => view.nodes.filter((node) => node.role === role),
    find: (name, role) =>
      view.nodes.find((node) => node.ref && node.name === name && (role ?? node.role) === node.role),
    /** The groups that a pattern finds in the task's wording. */
    asks: (pattern) =>
      view.nodes
        .map(({ text }) => pattern.exec(text))
        .find(Boolean)
        .slice(1),
    click: ({ ref }) => use("browser_click", { ref }),
    type: ({ ref }, text) => use("browser_type", { ref, text, clear: true }),
    fill: ({ ref }, value) => use("browser_fill", { ref, value }),
    submit: () => view.click(view.find("Submit", "button")),
    async answer(text) {
      await view.type(view.all("textbox").at(-1), text);
      await view.submit();
    },
  };
  await view.look();
  return view;
}

const two = (number) => String(number).padStart(2, "0");

async function tickAll(view) {
  const [names] = view.asks(/^Select (.*) and click Submit/);
  for (const name of names === "nothing" ? [] : names.split(", "))
    await view.click(view.find(name, "checkbox") ?? view.find(name, "radio"));
  await view.submit();
}

const pressNamed = (view) =>
  view.click(view.find(view.asks(/^Click (?:on the "|button )(.*?)(?:" button)?\.$/)[0], "button"));
const enterQuoted = (view) => view.answer(view.asks(/^Enter "(.*)" into/)[0]);

/** Opens each tab in turn until the link shows. */
async function findBehindTabs(view) {
  const [link] = view.asks(/the link "(.*)"/);
  for (const tab of view.all("tab")) {
    if (view.find(link)) break;
    await view.click(tab);
    await view.use("browser_wait", { seconds: 0.6 });
    await view.look();
  }
  await view.click(view.find(link));
}

export const SOLVERS = {
  "click-button": pressNamed,
  "click-test-2": pressNamed,
  async "click-button-sequence"(view) {
    for (const name of ["ONE", "TWO"]) await view.click(view.find(name, "button"));
  },
  "click-checkboxes": tickAll,
  "click-option": tickAll,
  "click-link": (view) => view.click(view.find(view.asks(/the link "(.*)"/)[0])),
  "click-dialog": (view) => view.click(view.find("Close", "button")),
  "click-dialog-2": (view) => view.click(view.find(view.asks(/labeled "(.*)"/)[0].replace(/^x$/, "Close"), "button")),
  "click-tab": (view) => view.click(view.find(view.asks(/(Tab #\d)/)[0], "link")),
  "click-tab-2": findBehindTabs,
  "click-collapsible-2": findBehindTabs,
  async "click-menu"(view) {
    const path = view.asks(/^Select (.*)/)[0].split(">");
    for (const name of path.slice(0, -1)) {
      await view.use("browser_move", { ref: view.find(name, "menuitem").ref });
      await view.use("browser_wait", { seconds: 0.6 });
      await view.look();
    }
    await view.click(view.find(path.at(-1), "menuitem"));
  },
  async "choose-list"(view) {
    await view.fill(view.all("combobox")[0], view.asks(/^Select (.*) from the list/)[0]);
    await view.submit();
  },
  async "click-scroll-list"(view) {
    await view.fill(view.all("listbox")[0], view.asks(/^Select (.*) from the scroll list/)[0].split(", "));
    await view.submit();
  },
  "focus-text-2": (view) => view.click(view.all("textbox")[view.asks(/the (\d)\w+ input/)[0] - 1]),
  "enter-text": enterQuoted,
  "enter-text-dynamic": enterQuoted,
  async "enter-password"(view) {
    for (const field of view.all("textbox")) await view.type(field, view.asks(/password "(.*)"/)[0]);
    await view.submit();
  },
  async "login-user"(view) {
    const values = view.asks(/username "(.*)" and the password "(.*)"/);
    for (const [index, field] of view.all("textbox").entries()) await view.type(field, values[index]);
    await view.click(view.find("Login", "button"));
  },
  async "enter-date"(view) {
    const [month, day, year] = view.asks(/(\d+)\/(\d+)\/(\d+)/);
    await view.fill(view.all("textbox")[0], `${year}-${month}-${day}`);
    await view.submit();
  },
  async "enter-time"(view) {
    const [hour, minute, half] = view.asks(/(\d+):(\d+) (AM|PM)/);
    await view.fill(view.all("textbox")[0], `${two((hour % 12) + (half === "PM" ? 12 : 0))}:${minute}`);
    await view.submit();
  },
  "read-table"(view) {
    const cells = view.all("cell").map(({ name }) => name);
    return view.answer(cells[cells.indexOf(view.asks(/value of (.*) into/)[0]) + 1]);
  },
  "simple-arithmetic"(view) {
    const [a, sign, b] = view.asks(/^(\d+) ([+x-]) (\d+) =/).map((part) => (/\d/.test(part) ? Number(part) : part));
    return view.answer(String({ "+": a + b, "-": a - b, x: a * b }[sign]));
  },
  async "scroll-text"(view) {
    const [{ text }] = nodesIn(await view.use("browser_snapshot", { ref: view.all("textbox")[0].ref }));
    await view.answer(/(\w+)\W*$/.exec(text)[1]);
  },
  "find-word": (view) => {
    const words = view.all("paragraph")[0].text.match(/\w+/g);
    const [place] = view.asks(/the (\d+|last)\w* word/);
    return view.answer(words.at(place === "last" ? -1 : place - 1));
  },
  async "copy-paste"(view) {
    const [source, target] = view.all("textbox").toSorted((a, b) => b.text.length - a.text.length);
    await view.click(source);
    await view.use("browser_key", { keys: "ctrl+a ctrl+c" });
    await view.click(target);
    await view.use("browser_key", { keys: "ctrl+v" });
    await view.submit();
  },
  async "use-spinner"(view) {
    const wanted = Number(view.asks(/^Select (-?\d+)/)[0]);
    const [up, down] = view.all("button");
    for (let count = 0; count < Math.abs(wanted); count++) await view.click(wanted > 0 ? up : down);
    await view.submit();
  },
  async "use-autocomplete"(view) {
    const [start, end = ""] = view.asks(/starts with "(.*?)"(?: and ends with "(.*)")?/);
    await view.type(view.all("textbox")[0], start);
    await view.use("browser_wait", { seconds: 0.8 });
    await view.look();
    await view.click(
      view.nodes.find(({ ref, name }) => ref && name.startsWith(start) && name.endsWith(end) && name !== start),
    );
    await view.submit();
  },
  async "guess-number"(view) {
    for (let [low, high] = [0, 9]; low <= high; await view.look()) {
      const guess = (low + high) >> 1;
      await view.type(view.all("spinbutton")[0], String(guess));
      const result = await view.submit();
      if (!/higher|lower/.test(result) || /START/.test(result)) return;
      [low, high] = /higher/.test(result) ? [guess + 1, high] : [low, guess - 1];
    }
  },
  async "drag-box"(view) {
    await view.use("browser_drag", { path: ["s", "L"].map((name) => ({ ref: view.find(name).ref })) });
    await view.submit();
  },
};
