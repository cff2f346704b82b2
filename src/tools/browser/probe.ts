import type { DomElement, DomNode, DomRoot, DomWindow, Rect } from "./dom.ts";

declare const window: DomWindow;

/** What an element is, in the page's own words. Nothing here has been scrubbed. */
export interface Description {
  role: string;
  name: string;
  /** `plain` is text or an image that may or may not answer a click. */
  kind: "text" | "multiline" | "select" | "toggle" | "file" | "field" | "link" | "button" | "plain";
  isSubmit: boolean;
  isDisabled: boolean;
  /** It holds a credential. */
  isLocked: boolean;
  /** Markup that says that pressing or changing it sends something, such as `data-method="delete"`. */
  isMarkedToSend: boolean;
  /** It opens a menu or a section. */
  isDisclosure: boolean;
  language: string;
  href: string | undefined;
  /** The text of its row, list item or dialog. */
  item: string;
  form: { action: string; method: string; fields: { name: string; value: string; isHidden: boolean }[] } | undefined;
}

export type Probe = ReturnType<typeof makeProbe>;

/**
 * Runs in the page, once for each document, and so can use nothing else of this module. The page can mislead it, but
 * could as well make any element do anything: origins and the identity of documents are never taken from here.
 */
export function makeProbe() {
  const { document } = window;
  const CONTROLS =
    "a[href],area[href],button,input,select,textarea,summary,label,[contenteditable]:not([contenteditable=false])," +
    "[role=button],[role=link],[role=checkbox],[role=radio],[role=switch],[role=tab],[role=option],[role=treeitem]," +
    "[role^=menuitem],[role=textbox],[role=combobox],[role=slider],[onclick]";
  const ITEMS = "tr,li,article,dialog,[role=row],[role=listitem],[role=dialog],[role=alertdialog]";
  const SENDS = "[data-confirm],[data-turbo-confirm],[hx-post],[hx-put],[hx-patch],[hx-delete]";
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
  /** A field stays one when a page shows the password. */
  const passwords = new WeakSet<DomElement>();
  const locked = new WeakSet<DomElement>();
  const MAX_WORDS = 200;
  /** Only grows, so that a position in it stays true. */
  const words: DomElement[] = [];

  // A form's own members are shadowed by fields of the same name.
  const attribute = (element: DomElement, name: string) => window.Element.prototype.getAttribute.call(element, name);
  const is = (element: DomElement, selector: string) => window.Element.prototype.matches.call(element, selector);
  const isElement = (node: DomNode): node is DomElement => node.nodeType === 1;
  const absolute = (address: string) => URL.parse(address, document.baseURI)?.href ?? address;

  function lineage(element: DomElement): DomElement[] {
    const parent = element.assignedSlot ?? element.parentElement ?? element.getRootNode().host;
    return parent && isElement(parent) ? [element, ...lineage(parent)] : [element];
  }

  function allIn(root: Pick<DomRoot, "querySelectorAll">): DomElement[] {
    return [...root.querySelectorAll("*")].flatMap((each) =>
      each.shadowRoot ? [each, ...allIn(each.shadowRoot)] : each,
    );
  }

  const fields = () => allIn(document).filter((each) => is(each, "input,textarea,select"));

  function isSecret(field: DomElement): boolean {
    if (field.type === "password") passwords.add(field);
    return passwords.has(field) || locked.has(field);
  }

  function textIn(node: DomNode, leaveOut = "select,textarea"): string {
    if (!isElement(node)) return node.nodeType === 3 ? (node.textContent ?? "") : "";
    const { display } = window.getComputedStyle(node);
    if (display === "none" || is(node, leaveOut)) return "";
    const children = node.assignedNodes?.({ flatten: true }) ?? [...(node.shadowRoot ?? node).childNodes];
    const label = attribute(node, "aria-label") ?? attribute(node, "alt");
    const text = label ?? children.map((child) => textIn(child, leaveOut)).join("");
    return /^(inline|contents)$/.test(display) && label === null ? text : ` ${text} `;
  }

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

  function formOf(element: DomElement): Description["form"] {
    const { form } = element;
    if (!form) return undefined;
    const own = fields().filter((field) => field.form === form);
    const isSent = (field: DomElement) =>
      !is(field, ":disabled") &&
      (is(field, "[type=checkbox],[type=radio]")
        ? field.checked
        : !is(field, "[type=submit],[type=button],[type=image],[type=reset]"));
    // Enter in a field presses the form's first button.
    const submitter = submits(element) ? element : allIn(document).find((each) => each.form === form && submits(each));
    const setting = (name: string) => (submitter && attribute(submitter, `form${name}`)) ?? attribute(form, name);
    const valueOf = (field: DomElement) => {
      if (field.files) return [...field.files].map(({ name }) => name).join(", ");
      const chosen = field.options && [...field.options].filter(({ selected }) => selected);
      return chosen ? chosen.map(({ value }) => value).join(", ") : (field.value ?? "");
    };
    return {
      action: absolute(setting("action") || document.URL),
      method: (setting("method") || "get").toUpperCase(),
      fields: [...own.filter(isSent), ...(submitter && attribute(submitter, "name") ? [submitter] : [])].map(
        (field) => {
          const name = attribute(field, "name") || nameOf(field) || attribute(field, "id") || "";
          const isToken =
            field.type === "hidden" && /csrf|xsrf|token|nonce|viewstate|eventvalidation|session/i.test(name);
          return { name, value: valueOf(field), isHidden: isSecret(field) || isToken };
        },
      ),
    };
  }

  function submits(element: DomElement): boolean {
    return Boolean(element.form) && is(element, "button,input") && /^(submit|image)$/.test(element.type ?? "");
  }

  function lock(field: DomElement): void {
    locked.add(field);
    for (const type of ["beforeinput", "copy", "cut", "dragstart"])
      field.addEventListener(type, (event) => locked.has(field) && event.preventDefault());
  }

  /** Through the prototype, where frameworks that watch the field's own `value` notice the change. */
  function setValue(field: DomElement, value: string): void {
    Reflect.set(Reflect.getPrototypeOf(field) ?? {}, "value", value, field);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }

  function deepest(find: (root: DomRoot) => DomElement | null): DomElement | null {
    let element = find(document);
    for (let inner; element?.shadowRoot && (inner = find(element.shadowRoot)) && inner !== element;) element = inner;
    return element ?? document.documentElement;
  }

  return {
    controlOf,
    at: (x: number, y: number) => deepest((root) => root.elementFromPoint(x, y)),
    focused: () => deepest((root) => root.activeElement),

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

    boxOf(element: DomElement): Rect {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x, y, width, height };
    },

    /** Where the document in a frame begins, and how much it is scaled. */
    placeOf(frame: DomElement) {
      const { x, y, width } = frame.getBoundingClientRect();
      const { paddingLeft, paddingTop } = window.getComputedStyle(frame);
      const scale = width / (frame.offsetWidth || width) || 1;
      return {
        x: x + (frame.clientLeft + parseFloat(paddingLeft)) * scale,
        y: y + (frame.clientTop + parseFloat(paddingTop)) * scale,
        scale,
      };
    },

    describe(element: DomElement): Description {
      const role = roleOf(element);
      const above = lineage(element);
      const link = above.find((each) => is(each, "a[href],area[href]"));
      const method = attribute(element, "data-method") ?? attribute(element, "data-turbo-method") ?? "get";
      const scripts = ["onclick", "onchange", "href"].map((name) => attribute(element, name) ?? "").join(" ");
      return {
        role,
        name: nameOf(element),
        kind: kindOf(element, role),
        isSubmit: submits(element),
        isDisabled: is(element, ":disabled"),
        isLocked: locked.has(element) && element.value !== "",
        isMarkedToSend: is(element, SENDS) || !/^get$/i.test(method) || /(submit|postback)\w*\s*\(/i.test(scripts),
        isDisclosure: is(element, "summary,[role=tab],[role=combobox],[aria-expanded],[aria-haspopup]"),
        language: above.map((each) => attribute(each, "lang")).find(Boolean) ?? "",
        href: link && absolute(attribute(link, "href") ?? ""),
        item: itemOf(element),
        form: formOf(element),
      };
    },

    /** The options of a list that have these labels or values, by position: -1 for one that it lacks. */
    findOptions(list: DomElement, wanted: string[]) {
      const options = [...(list.options ?? [])];
      const indexOf = (text: string) => {
        const byLabel = options.findIndex(({ label }) => label?.trim() === text.trim());
        return byLabel < 0 ? options.findIndex(({ value }) => value === text) : byLabel;
      };
      return { indexes: wanted.map(indexOf), labels: options.map(({ label }) => label ?? "") };
    },

    /** Gives it the focus, with the caret at its end, and says whether that worked. */
    focus(element: DomElement): boolean {
      const hasFocus = () => deepest((root) => root.activeElement) === element;
      const hadFocus = hasFocus();
      element.focus();
      if (hadFocus) return true;
      if (element.isContentEditable) {
        window.getSelection()?.selectAllChildren(element);
        window.getSelection()?.collapseToEnd();
      } else if (is(element, "input,textarea")) {
        // Fields such as `email` have no selection range, but a new value puts the caret at the end.
        const { value } = element;
        for (const each of ["", value]) Reflect.set(Reflect.getPrototypeOf(element) ?? {}, "value", each, element);
      }
      return hasFocus();
    },

    /** No keys are sent, since those go to whichever frame has taken the focus. Then the field can be neither edited nor copied. */
    enter(field: DomElement, credential: string): void {
      lock(field);
      setValue(field, credential);
    },

    unlock(field: DomElement): void {
      if (locked.delete(field)) setValue(field, "");
    },

    values: () =>
      fields()
        .filter((field) => field.value)
        .map((field) => ({ value: field.value ?? "", isSecret: isSecret(field), isLocked: locked.has(field) })),

    /** For a field that the page itself has filled with a credential. */
    lockHolding(value: string): void {
      for (const field of fields()) if (field.value === value && is(field, "input,textarea")) lock(field);
    },

    text(): string {
      const shadows = allIn(document).flatMap(({ shadowRoot }) => [...(shadowRoot?.children ?? [])]);
      const shown = [document.body ?? document.documentElement, ...shadows.filter((each) => each.checkVisibility())];
      return shown.map((each) => each?.innerText ?? "").join("\n");
    },
  };
}
