// Requests to the server, and the ways in which they fail.

import { token } from "./storage.js";

export const DEFAULT_MODEL = "default";
const CATALOG_TIMEOUT_MS = 5000;
/** The first request that names a model also loads it. */
const MODEL_TIMEOUT_MS = 15000;

/** The server itself said no, and `message` says why. */
class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
    this.needsToken = status === 401 || status === 403;
    this.isTransient = [408, 429, 503].includes(status);
  }
}

/** No answer came from the server. `status` is that of a proxy which answered in its place. */
export class Outage extends Error {
  isTransient = true;

  constructor({ status, isTimeout = false }) {
    super();
    Object.assign(this, { status, isTimeout });
  }
}

/** Gives `{ json, headers }`, or throws a `Refusal` or an `Outage`. */
export async function request(url, timeoutMs, { signal, ...options } = {}) {
  const timeout = AbortSignal.timeout(timeoutMs);
  const response = await fetch(url, {
    ...options,
    cache: "no-store",
    headers: { "Content-Type": "application/json", ...(token.get() && { Authorization: `Bearer ${token.get()}` }) },
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  }).catch(() => null);
  const json = await response?.json().catch(() => null);
  if (!response || (!json && timeout.aborted)) throw new Outage({ isTimeout: timeout.aborted });

  const { ok, status, headers } = response;
  if (ok && json) return { json, headers };
  if (json?.status === "failure") throw new Refusal(status, json.message);
  // A proxy has limits and passwords of its own, which a second try would not get past.
  throw [401, 403, 413].includes(status) ? new Refusal(status, `HTTP ${status}`) : new Outage({ status });
}

function modelUrl(modelName, path, query = {}) {
  const url = new URL(path, document.baseURI);
  url.search = new URLSearchParams({ ...(modelName !== DEFAULT_MODEL && { model: modelName }), ...query });
  return url;
}

function curlLine(modelName, body) {
  const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
  const bearer = token.get() ? ' -H "Authorization: Bearer $MINGBAI_AUTH_TOKEN"' : "";
  return `curl ${quoted(modelUrl(modelName, "model/parse").href)}${bearer} -d ${quoted(body)}`;
}

function stagesOf(headers) {
  const entries = (headers.get("Server-Timing") ?? "").matchAll(/([^\s,;][^,;]*);dur=([\d.]+)/g);
  return [...entries].map(([, name, duration]) => ({ name, duration: Number(duration) }));
}

export const fetchCatalog = async (signal) => (await request("models", CATALOG_TIMEOUT_MS, { signal })).json;

export const loadModel = (modelName, signal) => request(modelUrl(modelName, "status"), MODEL_TIMEOUT_MS, { signal });

export async function fetchParse(modelName, question, signal) {
  const [url, body] = [modelUrl(modelName, "model/parse", { timing: 1 }), JSON.stringify(question)];
  const { json, headers } = await request(url, MODEL_TIMEOUT_MS, { method: "POST", body, signal });
  return { reply: json, stages: stagesOf(headers), curl: curlLine(modelName, body) };
}
