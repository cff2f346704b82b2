import { ArrowLeft, CheckCheck, Inbox } from "lucide-react";
import { useEffect } from "react";
import type { InboxItem } from "../../../src/server/client.ts";
import { useInbox } from "../api/queries.ts";
import { go } from "../route.ts";
import { More } from "../ui/controls.tsx";
import { useKeys } from "../ui/keys.ts";
import { When } from "../ui/marks.tsx";
import { Empty, Loaded, Loading } from "../ui/states.tsx";
import { isWide } from "../ui/width.ts";
import { Decision } from "./decision.tsx";
import { summaryOf } from "./summary.ts";

export function InboxPage({ id }: { id: string | undefined }) {
  const query = useInbox();
  return <Loaded query={query}>{(items) => <Panes query={query} items={items} id={id} />}</Loaded>;
}

interface Props {
  query: ReturnType<typeof useInbox>;
  items: InboxItem[];
  id: string | undefined;
}

/** The selection is an id, so what arrives or leaves meanwhile never changes what a key decides. */
function Panes({ query, items, id }: Props) {
  const hasRoom = isWide.use();
  const index = items.findIndex((item) => item.id === id);
  const [item, first] = [items[index], items[0]?.id];
  const show = (next: InboxItem | undefined) => go(next ? `/inbox/${next.id}` : "/inbox", { replace: true });
  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  const isFurtherOn = id !== undefined && !item && hasNextPage;

  useEffect(() => {
    if (hasRoom && id === undefined && first) go(`/inbox/${first}`, { replace: true });
  }, [hasRoom, id, first]);
  // The next page is there before `j` needs it. After a failure it waits for a poll to succeed.
  const wantsMore = isFurtherOn || (hasNextPage && index === items.length - 1);
  useEffect(() => {
    if (wantsMore && !isFetching && !isError) void fetchNextPage();
  }, [wantsMore, isFetching, isError, fetchNextPage]);
  useKeys({
    j: () => show(items[index + 1] ?? item),
    k: () => show(items[index - 1] ?? item ?? items[0]),
    o: item && (() => go(`/runs/${item.run.id}`)),
  });

  if (items.length === 0 && id === undefined) {
    return (
      <div className="page">
        <header className="bar">
          <h1>Inbox</h1>
        </header>
        <Empty icon={Inbox} title="Nothing is waiting for you">
          <p>Approvals, questions and unknown outcomes appear here as agents raise them.</p>
        </Empty>
      </div>
    );
  }
  return (
    <div className="inbox">
      {(hasRoom || id === undefined) && (
        <section className="page queue" aria-label="What waits">
          <header className="bar">
            <h1>Inbox</h1>
            <span className="muted hint">
              <kbd>j</kbd> <kbd>k</kbd> to move
            </span>
          </header>
          <div className="scroll">
            <ul>
              {items.map((each) => (
                <Row key={each.id} item={each} isCurrent={each === item} />
              ))}
            </ul>
            <More query={query} />
          </div>
        </section>
      )}
      {id !== undefined && (
        <section className="page" aria-label="The request">
          {!hasRoom && (
            <header className="bar">
              <a className="button quiet icon" href="#/inbox" aria-label="Back to the inbox">
                <ArrowLeft aria-hidden />
              </a>
              <h1>Inbox</h1>
            </header>
          )}
          {item && (
            <Decision
              key={item.id}
              item={item}
              onDone={() => show(hasRoom ? (items[index + 1] ?? items[index - 1]) : undefined)}
            />
          )}
          {isFurtherOn && <Loading />}
          {!item && !isFurtherOn && (
            <Empty icon={CheckCheck} title="This is no longer waiting">
              <p>It has been decided or withdrawn, or it is not one that you may see.</p>
              <a href="#/inbox">Go on with the inbox</a>
            </Empty>
          )}
        </section>
      )}
    </div>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function Row({ item, isCurrent }: { item: InboxItem; isCurrent: boolean }) {
  const { icon: Icon, tone, name, title, detail } = summaryOf(item);
  return (
    <li>
      <a href={`#/inbox/${item.id}`} aria-current={isCurrent || undefined} ref={isCurrent ? bringIntoView : undefined}>
        <Icon className={tone} aria-label={name} />
        <strong className="clip">{title}</strong>
        <When time={item.since} />
        <span className="clip">{detail}</span>
        <small className="clip">
          {item.origin.join(" › ")}
          {item.run.principal && ` for ${item.run.principal.id}`}
        </small>
      </a>
    </li>
  );
}
