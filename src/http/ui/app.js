// The page's state, and its talk with the server.

import { element, findings } from "./render.js";
import { EXAMPLES, language, switchLanguage, words } from "./words.js";

const TYPING_PAUSE_MS = 120;
const POLL_MS = 1000;
const COPIED_MS = 1500;
const DEFAULT_MODEL = "default";
const TOKEN_KEY = "mingbai.token";

const byId = (id) => document.getElementById(id);

const state = {
  /** The answer of GET /models, once there is one. */
  catalog: null,
  modelName: DEFAULT_MODEL,
  /** The parse on show: `{ reply, stages, curl }`. */
  parsed: null,
  problem: null,
};

const modelNames = () => {
  const { models = [], stored = [] } = state.catalog ?? {};
  return [...new Set([...models.map((model) => model.name), ...stored])];
};
const currentModel = () => state.catalog?.models.find((model) => model.name === state.modelName);
const hasStage = (stage) => currentModel()?.stages.includes(stage) ?? false;
const takesContext = () => hasStage("RequestFinder");
const takesPairs = () => hasStage("BiGRURelationExtractor");

// Requests

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.needsToken = status === 401 || status === 403;
  }
}

const isUnreachable = (problem) => problem !== null && !(problem instanceof Refusal);

async function request(url, options = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { ...options, headers });
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  const failure = await response.json().catch(() => ({}));
  throw new Refusal(response.status, failure.message ?? `HTTP ${response.status}`);
}

function modelUrl(path, query = {}) {
  const url = new URL(path, document.baseURI);
  url.search = new URLSearchParams({ ...(state.modelName !== DEFAULT_MODEL && { model: state.modelName }), ...query });
  return url;
}

function curlLine(body) {
  const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
  const bearer = sessionStorage.getItem(TOKEN_KEY) ? ' -H "Authorization: Bearer $MINGBAI_AUTH_TOKEN"' : "";
  return `curl ${quoted(modelUrl("model/parse").href)}${bearer} -d ${quoted(body)}`;
}

function stagesOf(response) {
  const entries = (response.headers.get("Server-Timing") ?? "").matchAll(/([^\s,;][^,;]*);dur=([\d.]+)/g);
  return [...entries].map(([, name, duration]) => ({ name, duration: Number(duration) }));
}

const items = (typed, separator = /[,，、]/) => typed.split(separator).map((item) => item.trim()).filter(Boolean);

/** What a bot would send of its conversation. An empty field is left out. */
function context() {
  if (!takesContext()) return {};
  const lookup = (typed) => {
    const [entity, ...values] = typed.split(/[:：]/);
    return [entity.trim(), items(values.join(":"))];
  };
  const lookups = items(byId("lookups").value, /[;；]/).map(lookup);
  const [allowed, expected] = ["allowed", "expected"].map((id) => items(byId(id).value));
  return {
    ...(allowed.length && { allowed_intents: allowed }),
    ...(expected.length && { expected_entities: expected }),
    ...(lookups.length && { lookups: Object.fromEntries(lookups) }),
  };
}

let parsing = new AbortController();

async function parse() {
  // An answer to older text must never replace a newer one.
  parsing.abort();
  const { signal } = (parsing = new AbortController());
  const [text, head, tail] = [byId("message").value, byId("head").value.trim(), byId("tail").value.trim()];
  if (!text.trim()) return showOutcome({});

  const pairs = takesPairs() && head && tail ? [{ head, tail }] : undefined;
  const body = JSON.stringify({ text, pairs, ...context() });
  try {
    const response = await request(modelUrl("model/parse", { timing: 1 }), { method: "POST", body, signal });
    const parsed = { reply: await response.json(), stages: stagesOf(response), curl: curlLine(body) };
    if (!signal.aborted) showOutcome({ parsed });
  } catch (problem) {
    if (!signal.aborted) showOutcome({ problem });
  }
}

let nextPoll;

async function refreshCatalog() {
  try {
    const catalog = await (await request("models")).json();
    const lastId = currentModel()?.model_id;
    const hasChanged = JSON.stringify(catalog) !== JSON.stringify(state.catalog);
    const wasCutOff = state.problem?.needsToken || isUnreachable(state.problem);
    state.catalog = catalog;
    // A watched project's first model may still be in training, and is worth the wait.
    if (!catalog.watch && !modelNames().includes(state.modelName)) state.modelName = modelNames()[0] ?? DEFAULT_MODEL;
    // Drawing on every poll would close the picker under the user's hand.
    if (hasChanged) showCatalog();
    if (wasCutOff || !currentModel() || currentModel().model_id !== lastId) parse();
  } catch (problem) {
    showOutcome({ problem });
  }
  clearTimeout(nextPoll);
  if (state.catalog?.watch && !state.problem?.needsToken) nextPoll = setTimeout(refreshCatalog, POLL_MS);
}

async function pickModel(name) {
  state.modelName = name;
  showCatalog();
  if (currentModel()) return parse();
  // Naming a stored model loads it, and only then does the catalog tell its stages.
  await request(modelUrl("status")).then(refreshCatalog, (problem) => showOutcome({ problem }));
}

// Drawing

function examples() {
  if (takesPairs()) return EXAMPLES.relations;
  if (hasStage("DMCNNEventExtractor")) return EXAMPLES.events;
  return currentModel()?.language.startsWith("en") ? EXAMPLES.en : EXAMPLES.zh;
}

function exampleButton(sentence) {
  const button = element("button", sentence);
  button.addEventListener("click", () => {
    byId("message").value = sentence;
    parse();
  });
  return button;
}

function showCatalog() {
  const [names, watch] = [modelNames(), state.catalog?.watch];
  byId("model").replaceChildren(...names.map((name) => new Option(name, name)));
  byId("model").value = state.modelName;
  byId("picker").hidden = names.length === 0;
  byId("pair").hidden = !takesPairs();
  byId("context").hidden = !takesContext();
  byId("examples").replaceChildren(...examples().map(exampleButton));
  byId("training").hidden = !watch?.training;
  byId("watch-error").hidden = !watch?.error;
  byId("watch-error").querySelector("pre").textContent = watch?.error ?? "";
}

function explanation(problem) {
  if (problem?.needsToken) return "";
  if (isUnreachable(problem)) return words.unreachable;
  if (state.catalog && modelNames().length === 0) return words.noModel;
  return problem?.message ?? "";
}

function showOutcome({ parsed = null, problem = null }) {
  Object.assign(state, { parsed, problem });
  byId("problem").textContent = explanation(problem);
  byId("problem").hidden = !explanation(problem);
  byId("result").hidden = !parsed;
  if (problem?.needsToken) askForToken();
  if (!parsed) return;
  byId("findings").replaceChildren(...findings(parsed));
  byId("curl").textContent = parsed.curl;
  byId("json").textContent = JSON.stringify(parsed.reply, null, 2);
}

function askForToken() {
  if (!byId("sign-in").hidden) return;
  byId("refused").hidden = !sessionStorage.getItem(TOKEN_KEY);
  sessionStorage.removeItem(TOKEN_KEY);
  byId("sign-in").hidden = false;
  byId("token").focus();
}

function showWords() {
  document.documentElement.lang = language;
  document.title = `mingbai ${words.playground}`;
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = words[node.dataset.word];
  byId("message").placeholder = byId("message").ariaLabel = words.prompt;
}

// Events

let typingPause;

function parseAfterPause(event) {
  clearTimeout(typingPause);
  // Pinyin that an input method has yet to turn into characters is not the message.
  if (!event.isComposing) typingPause = setTimeout(parse, TYPING_PAUSE_MS);
}

for (const field of ["message", "head", "tail", "allowed", "expected", "lookups"].map(byId)) {
  field.addEventListener("input", parseAfterPause);
  field.addEventListener("compositionend", parseAfterPause);
}

byId("model").addEventListener("change", (event) => pickModel(event.target.value));

byId("language").addEventListener("click", () => {
  switchLanguage();
  showWords();
  showOutcome(state);
});

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem(TOKEN_KEY, byId("token").value.trim());
  byId("sign-in").reset();
  byId("sign-in").hidden = true;
  byId("message").focus();
  refreshCatalog();
});

byId("copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(state.parsed.curl);
    byId("copy").textContent = words.copied;
    setTimeout(() => (byId("copy").textContent = words.copy), COPIED_MS);
  } catch {
    // Over plain HTTP only localhost has a clipboard, so leave the line ready for Ctrl+C.
    getSelection().selectAllChildren(byId("curl"));
  }
});

showWords();
refreshCatalog();
