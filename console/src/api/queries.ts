import { QueryClient, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import type { Run } from "../../../src/core/journal/view.ts";
import type { Role } from "../../../src/core/records.ts";
import { ApiError, type Page } from "../../../src/server/client.ts";
import { api } from "./client.ts";
import { isConnected } from "./connection.ts";
import { sessionToken } from "./session.ts";

/** Any process may change the store, so lists are asked for again while the page is in view. */
export const POLL_MS = 3000;

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: false,
      refetchInterval: ({ state }) => (state.error && !isRefusal(state.error) ? POLL_MS : false),
    },
    // A decision that could not be sent is never sent later by itself.
    mutations: { networkMode: "always" },
  },
});

sessionToken.subscribe(() => queryClient.clear());
isConnected.subscribe(() => isConnected.get() && void queryClient.invalidateQueries({}, { cancelRefetch: false }));

export function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && error.status < 500 && error.status !== 429;
}

export const useMe = () => useQuery({ queryKey: ["me"], queryFn: () => api.me(), staleTime: 60_000 });

export const useAgents = () =>
  useQuery({ queryKey: ["agents"], queryFn: async () => (await api.agents({ all: true })).items, staleTime: 60_000 });

/** The server decides. This only keeps the page from offering what would be refused. */
export function useRights(run?: Pick<Run, "principal">) {
  const { principal, roles = [] } = useMe().data ?? {};
  const isAdmin = roles.includes("admin");
  const has = (role: Role) => isAdmin || roles.includes(role);
  const isOwn = run?.principal !== undefined && run.principal.id === principal?.id;
  return { has, mayDrive: isAdmin || (has("run") && isOwn), mayUndo: isAdmin || (has("approve") && !isOwn) };
}

export function usePages<Item>(key: unknown[], read: (before: string | undefined) => Promise<Page<Item>>) {
  return useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam }) => read(pageParam || undefined),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    placeholderData: (previous) => previous,
    refetchInterval: POLL_MS,
  });
}

export const useInbox = () => usePages(["inbox"], (before) => api.inbox({ before }));

/** Something that changes the server's state. Whatever is on the page is read again afterwards. */
export function useAction<Input = void, Result = unknown>(
  act: (input: Input) => Promise<Result>,
  onSuccess?: (result: Result, input: Input) => void,
) {
  return useMutation({ mutationFn: act, onSuccess, onSettled: () => void queryClient.invalidateQueries() });
}
