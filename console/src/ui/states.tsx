import { CircleAlert, LoaderCircle, type LucideIcon, SearchX, TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { ApiError } from "../../../src/server/client.ts";
import { Sentence } from "./text.tsx";

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <span className="emblem">
        <Icon aria-hidden />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading() {
  return (
    <div className="empty loading" role="status">
      <LoaderCircle className="spin" aria-hidden />
      Loading…
    </div>
  );
}

export function Callout({ tone, children }: { tone: "warn" | "bad" | "plain"; children: ReactNode }) {
  const Icon = tone === "warn" ? TriangleAlert : CircleAlert;
  return (
    <div className={`callout ${tone}`}>
      <Icon aria-hidden />
      <div>{children}</div>
    </div>
  );
}

/** Why an action failed, next to its button. */
export function Problem({ error }: { error: Error | null }) {
  if (!error) return null;
  return (
    <div role="alert">
      <Callout tone="bad">
        <Sentence text={error.message} />
      </Callout>
    </div>
  );
}

function Failed({ error, retry }: { error: Error; retry: () => void }) {
  const isMissing = error instanceof ApiError && error.status === 404;
  return (
    <Empty icon={isMissing ? SearchX : CircleAlert} title={isMissing ? "Not found" : "This could not be loaded"}>
      <p role="alert">
        <Sentence text={error.message} />
      </p>
      {!isMissing && (
        <button type="button" className="button" onClick={retry}>
          Try again
        </button>
      )}
    </Empty>
  );
}

interface Query<T> {
  data: T | undefined;
  error: Error | null;
  refetch(): Promise<unknown>;
}

/** Shows a query's data, or why there is none. What was loaded stays while the server is away. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ReactNode }) {
  const { data, error } = query;
  const isAway = !(error instanceof ApiError) || error.status > 500 || error.status === 429;
  if (data !== undefined && isAway) return children(data);
  return error ? <Failed error={error} retry={() => void query.refetch()} /> : <Loading />;
}

/** Keeps a fault in one page from blanking the whole console. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? <Failed error={error} retry={() => this.setState({ error: undefined })} /> : this.props.children;
  }
}
