import { Store } from "./store";

/** A refusal's whole JSON body. A stale write's has a `code`, and the newer content in `current`. */
export type Refusal = Record<string, unknown> & { code?: string; current?: unknown };

/** A refusal in plain words. The status is 0 when the server could not be reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly body: Refusal = {},
  ) {
    super(message);
  }
}

/** Whether a write was refused because someone else had changed the same thing. */
export const isStale = (error: unknown): error is ApiError =>
  error instanceof ApiError && error.body.code === "stale";

/** True while the server answers 401. The shell then offers to sign in again. */
export const signedOut = new Store(false);

export function csrfToken(): string {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

let writes: Promise<void> = Promise.resolve();

/** Resolves once the server has answered every change that was sent so far. */
export const writesSettled = (): Promise<void> => writes;

async function request<T>(
  method: string,
  url: string,
  body?: unknown,
  init?: RequestInit,
): Promise<T> {
  const headers: Record<string, string> = { Accept: "application/json" };
  if (method !== "GET") headers["X-CSRFToken"] = csrfToken();
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";
  let response: Response;
  let text: string;
  try {
    const sent = isJson ? JSON.stringify(body) : (body as FormData | undefined);
    const reply = fetch(url, { ...init, method, headers, body: sent });
    if (method !== "GET") writes = Promise.allSettled([writes, reply]).then(() => {});
    response = await reply;
    text = await response.text();
  } catch {
    throw new ApiError(0, "The server cannot be reached.");
  }
  const { ok, status } = response;
  if (ok ? signedOut.value : status === 401) signedOut.set(!ok);
  const data =
    text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (ok) return data;
  const reason = typeof data?.detail === "string" ? data.detail : `The server answered ${status}.`;
  throw new ApiError(status, status === 401 ? "Your sign-in has expired." : reason, data ?? {});
}

/** Answers that came with the page. Each serves once. */
const firstAnswers = new Map<string, unknown>(
  Object.entries(JSON.parse(document.getElementById("first-answers")?.textContent ?? "{}")),
);

/** `limits` gives what each request gets besides its own settings. */
function client(limits = (): RequestInit => ({})) {
  const write =
    (method: string) =>
    <T = null>(url: string, body?: unknown, init?: RequestInit) =>
      request<T>(method, url, body, { ...limits(), ...init });
  async function get<T>(url: string): Promise<T> {
    const known = firstAnswers.get(url);
    return firstAnswers.delete(url) ? (known as T) : request<T>("GET", url, undefined, limits());
  }
  return {
    get,
    post: write("POST"),
    put: write("PUT"),
    patch: write("PATCH"),
    delete: write("DELETE"),
  };
}

/** Bodies are JSON or FormData. An empty answer gives null, and a refusal throws ApiError. */
export const api = client();

const STALLED_MS = 30_000;

/** For calls that are safe to repeat. On a dead connection, a browser would wait for minutes. */
export const retriedApi = client(() => ({ signal: AbortSignal.timeout(STALLED_MS) }));

export const apiOf = ({ slug }: { slug: string }): string => `/api/projects/${slug}`;

export type Query = Record<string, string | number | boolean | null | undefined>;

/** "?a=1&b=2", leaving out what is empty or false. */
export function queryString(query: Query): string {
  const pairs = Object.entries(query).filter(([, value]) => value || value === 0);
  const text = new URLSearchParams(pairs.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
