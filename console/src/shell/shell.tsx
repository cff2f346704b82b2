import { CircleUser, type LucideIcon, WifiOff } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Role } from "../../../src/core/records.ts";
import type { Identity } from "../../../src/server/identity.ts";
import { isConnected } from "../api/connection.ts";
import { useInbox } from "../api/queries.ts";
import { go } from "../route.ts";
import { useKeys } from "../ui/keys.ts";
import { Toasts } from "../ui/toasts.tsx";
import { Account } from "./account.tsx";

export interface Section {
  path: string;
  title: string;
  icon: LucideIcon;
  key: string;
  /** It is offered only to those who have this role. */
  role?: Role;
  page(id: string | undefined): ReactNode;
}

interface Props {
  me: Identity;
  sections: Section[];
  current: Section | undefined;
  children: ReactNode;
}

export function Shell({ me, sections, current, children }: Props) {
  const [showsAccount, setShowsAccount] = useState(false);
  const { data: items = [], hasNextPage } = useInbox();
  const count = items.length > 0 ? `${items.length}${hasNextPage ? "+" : ""}` : "";

  useEffect(() => {
    document.title = `${count && `(${count}) `}${current ? `${current.title} · ` : ""}Fairlead`;
  }, [count, current]);
  useKeys({
    ...Object.fromEntries(sections.map(({ key, path }) => [`g ${key}`, () => go(`/${path}`)])),
    "?": () => setShowsAccount(true),
  });

  return (
    <div className="shell">
      <nav className="nav" aria-label="Sections">
        <span className="brand">
          <img src="icon.svg" alt="" width={22} height={22} />
          Fairlead
        </span>
        {sections.map(({ path, title, icon: Icon }) => (
          <a key={path} href={`#/${path}`} aria-current={path === current?.path ? "page" : undefined}>
            <Icon aria-hidden />
            <span>{title}</span>
            {path === "inbox" && count && <span className="count">{count}</span>}
          </a>
        ))}
        <button type="button" className="account" onClick={() => setShowsAccount(true)}>
          <CircleUser aria-hidden />
          <span className="clip">{me.principal.id}</span>
        </button>
      </nav>
      <main>
        <Reconnecting />
        {children}
      </main>
      <Toasts />
      {showsAccount && <Account me={me} sections={sections} onClose={() => setShowsAccount(false)} />}
    </div>
  );
}

function Reconnecting() {
  return (
    <div role="status">
      {!isConnected.use() && (
        <p className="reconnecting">
          <WifiOff aria-hidden />
          Reconnecting. What you see may be out of date.
        </p>
      )}
    </div>
  );
}
