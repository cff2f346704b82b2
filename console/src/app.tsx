import { ChartColumn, Compass, Inbox, ListTree, Wrench, Zap } from "lucide-react";
import { useMe, useRights } from "./api/queries.ts";
import { sessionToken } from "./api/session.ts";
import { InboxPage } from "./inbox/page.tsx";
import { useRoute } from "./route.ts";
import { RunPage } from "./run/page.tsx";
import { RunsPage } from "./runs/page.tsx";
import { type Section, Shell } from "./shell/shell.tsx";
import { SignIn } from "./shell/sign-in.tsx";
import { SpendPage } from "./spend/page.tsx";
import { ToolsPage } from "./tools/page.tsx";
import { TriggersPage } from "./triggers/page.tsx";
import { Boundary, Empty, Loaded } from "./ui/states.tsx";

/** A new view is one more entry here. `key` follows `g` as its shortcut. */
const SECTIONS: Section[] = [
  { path: "inbox", title: "Inbox", icon: Inbox, key: "i", page: (id) => <InboxPage id={id} /> },
  {
    path: "runs",
    title: "Runs",
    icon: ListTree,
    key: "r",
    page: (id) => (id ? <RunPage key={id} id={id} /> : <RunsPage />),
  },
  { path: "triggers", title: "Triggers", icon: Zap, key: "e", role: "approve", page: () => <TriggersPage /> },
  { path: "tools", title: "Tools", icon: Wrench, key: "t", page: () => <ToolsPage /> },
  { path: "spend", title: "Spend", icon: ChartColumn, key: "s", page: () => <SpendPage /> },
];

export function App() {
  const [first, code] = useRoute().path;
  const token = sessionToken.use();
  if (first === "sign-in" || !token) return <SignIn code={first === "sign-in" ? code : undefined} />;
  return <SignedIn key={token} />;
}

function SignedIn() {
  const [first = "inbox", id] = useRoute().path;
  const section = SECTIONS.find(({ path }) => path === first);
  const { has } = useRights();
  const offered = SECTIONS.filter(({ role }) => !role || has(role));
  return (
    <Loaded query={useMe()}>
      {(me) => (
        <Shell me={me} sections={offered} current={section}>
          <Boundary key={`${first}/${first === "inbox" ? "" : id}`}>
            {section?.page(id) ?? (
              <Empty icon={Compass} title="There is no such page">
                <a href="#/inbox">Go to the inbox</a>
              </Empty>
            )}
          </Boundary>
        </Shell>
      )}
    </Loaded>
  );
}
