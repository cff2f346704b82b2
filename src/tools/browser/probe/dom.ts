// As much of the DOM as the probe uses. TypeScript's own library would declare its globals for the whole package.

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface DomRoot {
  activeElement: DomElement | null;
  host?: DomElement;
  elementFromPoint(x: number, y: number): DomElement | null;
  getElementById(id: string): DomElement | null;
  querySelectorAll(selector: string): Iterable<DomElement>;
}

export interface DomNode {
  nodeType: number;
  textContent: string | null;
}

/** What only some kinds of element have is optional. */
export interface DomElement extends DomNode {
  localName: string;
  parentElement: DomElement | null;
  assignedSlot: DomElement | null;
  shadowRoot: (DomRoot & { childNodes: Iterable<DomNode>; children: Iterable<DomElement> }) | null;
  childNodes: Iterable<DomNode>;
  children: Iterable<DomElement>;
  clientLeft: number;
  clientTop: number;
  offsetWidth?: number;
  innerText?: string;
  isContentEditable?: boolean;
  type?: string;
  value?: string;
  checked?: boolean;
  selected?: boolean;
  label?: string;
  form?: DomElement | null;
  control?: DomElement | null;
  labels?: Iterable<DomElement> | null;
  options?: Iterable<DomElement>;
  files?: Iterable<{ name: string }> | null;
  assignedNodes?(options: { flatten: boolean }): DomNode[];
  getAttribute(name: string): string | null;
  matches(selector: string): boolean;
  querySelectorAll(selector: string): Iterable<DomElement>;
  getRootNode(): DomRoot;
  getBoundingClientRect(): Rect;
  checkVisibility(): boolean;
  focus(): void;
  addEventListener(type: string, listener: (event: Event) => void): void;
  dispatchEvent(event: Event): boolean;
}

export interface DomWindow {
  document: DomRoot & { baseURI: string; URL: string; body: DomElement | null; documentElement: DomElement | null };
  Element: { prototype: DomElement };
  getComputedStyle(element: DomElement): Record<"cursor" | "display" | "paddingLeft" | "paddingTop", string>;
  getSelection(): { selectAllChildren(element: DomElement): void; collapseToEnd(): void } | null;
}
