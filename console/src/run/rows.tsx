import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ChevronRight } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useLayoutEffect, useRef, useState } from "react";
import type { Row, Timeline } from "./timeline.ts";

/** A reader within this distance of the end is taken along as the run goes on. */
const NEAR_END_PX = 40;
/** Deeper nesting is indented no further. */
const MAX_INDENT = 6;

export interface ViewProps {
  timeline: Timeline;
  version: number;
  isLive: boolean;
}

/** The guide lines of an entry fill its indent. */
export function indentOf({ depth }: Row) {
  const width = `${Math.min(depth, MAX_INDENT) * 20}px`;
  return { paddingInlineStart: width, backgroundSize: `${width} 100%` };
}

export function useToggles(): [chosen: ReadonlySet<string>, toggle: (key: string) => void] {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  return [
    keys,
    (key) => setKeys(keys.has(key) ? new Set([...keys].filter((each) => each !== key)) : new Set(keys).add(key)),
  ];
}

/** Hides or shows what is inside an entry. */
export function Fold({
  row: { entry },
  folded,
  toggle,
}: {
  row: Row;
  folded: ReadonlySet<string>;
  toggle: (key: string) => void;
}) {
  if (!("children" in entry) || entry.children.length === 0) return null;
  return (
    <button
      type="button"
      className="fold"
      aria-expanded={!folded.has(entry.key)}
      aria-label={`${entry.children.length} inside`}
      onClick={() => toggle(entry.key)}
    >
      <ChevronRight aria-hidden />
      {entry.children.length}
    </button>
  );
}

interface Props {
  label: string;
  rows: Row[];
  rowPx: number;
  followsEnd?: boolean;
  children: (row: Row) => ReactNode;
}

/** Draws only the rows that are in view, so a long run costs no more than a short one. */
export function Rows({ label, rows, rowPx, followsEnd = false, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [isAtEnd, setIsAtEnd] = useState(followsEnd);
  const lastTop = useRef(0);
  const lastHeight = useRef(0);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowPx,
    getItemKey: useCallback((index: number) => rows[index]?.entry.key ?? index, [rows]),
    overscan: 8,
    useFlushSync: false,
  });
  // At the end there is no place to keep, and a correction would look like the reader's own scroll upward.
  list.shouldAdjustScrollPositionOnItemSizeChange = isAtEnd ? () => false : undefined;
  const height = list.getTotalSize();
  const viewHeight = list.scrollRect?.height;
  useLayoutEffect(() => {
    if (isAtEnd) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [isAtEnd, height, viewHeight]);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    const isNearEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    const hasLeft = scrollTop < lastTop.current - NEAR_END_PX / 4 && scrollHeight >= lastHeight.current;
    if (isNearEnd && scrollTop > lastTop.current) setIsAtEnd(followsEnd);
    else if (!isNearEnd && hasLeft) setIsAtEnd(false);
    [lastTop.current, lastHeight.current] = [scrollTop, scrollHeight];
  }

  /** Rows that are measured move the scroll too, so a gentle scroll upward is known only by the input that makes it. */
  const letGo = () => lastTop.current > 0 && setIsAtEnd(false);

  /** The browser would glide to either end, and the first row that is measured on the way would stop it. */
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.key === "ArrowUp" || event.key === "PageUp") letGo();
    if (event.shiftKey || (event.key !== "Home" && event.key !== "End")) return;
    event.preventDefault();
    setIsAtEnd(followsEnd && event.key === "End");
    event.currentTarget.scrollTo({ top: event.key === "Home" ? 0 : event.currentTarget.scrollHeight });
  }

  const isBehind = followsEnd && !isAtEnd && height - (list.scrollOffset ?? 0) - (viewHeight ?? 0) > NEAR_END_PX;

  return (
    <>
      <div
        ref={scroller}
        className="scroll rows"
        tabIndex={0}
        role="region"
        aria-label={label}
        onScroll={(event) => onScroll(event.currentTarget)}
        onWheel={({ deltaY }) => deltaY < 0 && letGo()}
        onTouchMove={letGo}
        onKeyDown={onKeyDown}
        // A press opens an entry, which must then stay where it is.
        onClickCapture={() => setIsAtEnd(false)}
      >
        <ol style={{ height }}>
          {list.getVirtualItems().map(({ key, index, start }) => {
            const row = rows[index];
            return (
              <li
                key={key}
                ref={list.measureElement}
                data-index={index}
                aria-posinset={index + 1}
                aria-setsize={rows.length}
                style={{ top: start }}
              >
                {row && children(row)}
              </li>
            );
          })}
        </ol>
      </div>
      {isBehind && (
        <div className="afloat">
          <button type="button" className="button" onClick={() => setIsAtEnd(true)}>
            <ArrowDown aria-hidden />
            Latest
          </button>
        </div>
      )}
    </>
  );
}
