import type { DomElement, DomWindow, Rect } from "./dom.ts";
import type { Description } from "./index.ts";
import type { Nodes } from "./nodes.ts";

declare const window: DomWindow;

export type Controls = ReturnType<typeof makeControls>;

/** Runs in the page. Tells what an element is to a person: its name, its role, and what a click on it works. */
export function makeControls({ attribute, is, lineage, allIn, textIn }: Nodes) {
  const { document } = window;
  const CONTROLS =
    "a[href],area[href],button,input,select,textarea,summary,label,[contenteditable]:not([contenteditable=false])," +
    "[role=button],[role=link],[role=checkbox],[role=radio],[role=switch],[role=tab],[role=option],[role=treeitem]," +
    "[role^=menuitem],[role=textbox],[role=combobox],[role=slider],[onclick]";
  const ITEMS = "tr,li,article,dialog,[role=row],[role=listitem],[role=dialog],[role=alertdialog]";
  const INPUT_ROLES: Record<string, string> = {
    button: "button",
    submit: "button",
    reset: "button",
    image: "button",
    file: "button",
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    number: "spinbutton",
    search: "searchbox",
  };
  const TAG_ROLES: Record<string, string> = {
    button: "button",
    summary: "button",
    select: "combobox",
    textarea: "textbox",
    option: "option",
    img: "img",
    li: "listitem",
    td: "cell",
    p: "paragraph",
  };
  const MAX_WORDS = 200;
  /** Only grows, so that a position in it stays true. */
  const words: DomElement[] = [];

  function nameOf(element: DomElement): string {
    const ids = attribute(element, "aria-labelledby")?.split(/\s+/) ?? [];
    const texts = (list: Iterable<DomElement>) => [...list].map((each) => textIn(each)).join(" ");
    const isButton = is(element, "input[type=button],input[type=submit],input[type=reset],input[type=image]");
    const names = [
      texts(ids.flatMap((id) => element.getRootNode().getElementById(id) ?? [])),
      attribute(element, "aria-label"),
      texts(element.labels ?? []),
      isButton ? (attribute(element, "alt") ?? element.value) : "",
      element.isContentEditable || is(element, "html,body,canvas") ? "" : textIn(element),
      attribute(element, "title"),
      attribute(element, "placeholder"),
      is(element, "input[type=submit]") ? "Submit" : "",
    ];
    return names.find((name) => name?.trim()) ?? "";
  }

  function roleOf(element: DomElement): string {
    const [given] = attribute(element, "role")?.trim().split(/\s+/) ?? [];
    if (given) return given;
    if (is(element, "a[href],area[href]")) return "link";
    if (is(element, "input")) return INPUT_ROLES[element.type ?? ""] ?? "textbox";
    return element.isContentEditable ? "textbox" : (TAG_ROLES[element.localName] ?? "generic");
  }

  function kindOf(element: DomElement, role: string): Description["kind"] {
    if (is(element, "textarea") || element.isContentEditable) return "multiline";
    if (is(element, "select")) return "select";
    if (is(element, "input[type=file]")) return "file";
    if (is(element, "input[type=checkbox],input[type=radio]")) return "toggle";
    if (is(element, "input[type=range],input[type=color]") || role === "slider") return "field";
    if (is(element, "input") && INPUT_ROLES[element.type ?? ""] !== "button") return "text";
    if (/^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(role)) return "toggle";
    if (is(element, "a[href],area[href]")) return "link";
    return is(element, CONTROLS) || hasPointer(element) ? "button" : "plain";
  }

  const hasPointer = (element: DomElement) => window.getComputedStyle(element).cursor === "pointer";

  /** What a click on this element works. */
  function controlOf(element: DomElement): DomElement {
    const above = lineage(element).filter((each) => !is(each, "html,body"));
    // A real button is pressed whatever the roles of the elements inside it.
    const control = above.find((each) => is(each, "button,input")) ?? above.find((each) => is(each, CONTROLS));
    if (control) return control.control ?? control;
    const end = above.findIndex((each) => !hasPointer(each));
    const pointing = end < 0 ? above : above.slice(0, end);
    return pointing.find((each) => nameOf(each) !== "") ?? pointing.at(-1) ?? element;
  }

  /** A row is one by its markup, or by having a like sibling with a like control in it. */
  function itemOf(element: DomElement): string {
    const isTwin = (other: DomElement) =>
      other.localName === element.localName && other.textContent === element.textContent;
    const isRepeated = (row: DomElement) =>
      [...(row.parentElement?.children ?? [])].some(
        (other) => other !== row && other.localName === row.localName && [...other.querySelectorAll("*")].some(isTwin),
      );
    const own = textIn(element).trim();
    for (const row of lineage(element).slice(1)) {
      if (!is(row, ITEMS) && !isRepeated(row)) continue;
      // A table that lays out the whole page is no item.
      if (is(row, "tr") && [...row.querySelectorAll("tr")].length > 0) break;
      const text = textIn(row, "select,textarea,time,[role=timer]");
      if (text.trim() !== own) return text;
    }
    return "";
  }

  return {
    nameOf,
    roleOf,
    kindOf,
    controlOf,
    itemOf,

    /** The control that a click in the middle of this element would land on, or else the element. */
    aimedAt(element: DomElement): DomElement {
      const { x, y, width, height } = element.getBoundingClientRect();
      const covers = (box: Rect) =>
        Math.abs(box.x + box.width / 2 - x - width / 2) <= box.width / 2 &&
        Math.abs(box.y + box.height / 2 - y - height / 2) <= box.height / 2;
      const inside = [...allIn(element), ...(element.shadowRoot ? allIn(element.shadowRoot) : [])];
      const isHit = (each: DomElement) =>
        (is(each, `${CONTROLS},iframe`) || hasPointer(each)) &&
        each.checkVisibility() &&
        covers(each.getBoundingClientRect());
      return inside.filter(isHit).at(-1) ?? element;
    },

    /** Text that can be clicked but has no role, such as a `span` with a handler. Playwright gives it no ref. */
    clickableWords() {
      const isWord = (each: DomElement) =>
        [...each.childNodes].length === 1 &&
        [...each.children].length === 0 &&
        !is(each, "[role],label") &&
        (is(each, "[onclick]") || hasPointer(each)) &&
        roleOf(each) === "generic" &&
        window.getComputedStyle(each).display === "inline" &&
        each.checkVisibility() &&
        (is(each, "[onclick]") || !each.parentElement || !hasPointer(each.parentElement)) &&
        controlOf(each) === each;
      return allIn(document)
        .filter(isWord)
        .slice(0, MAX_WORDS)
        .map((each) => {
          if (!words.includes(each)) words.push(each);
          return { position: words.indexOf(each), name: nameOf(each), item: itemOf(each) };
        });
    },
    wordAt: (position: number) => words[position],
  };
}
