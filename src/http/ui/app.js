// The page's state, and how it keeps up with the user and the server.

import { showBanners } from "./banners.js";
import { element, findings } from "./render.js";
import { DEFAULT_MODEL, fetchCatalog, fetchParse, loadModel } from "./server.js";
import { token } from "./storage.js";
import { EXAMPLES, language, switchLanguage, words } from "./words.js";

const TYPING_PAUSE_MS = 120;
/** How long an answer may stay on show once another has been asked for. */
const PATIENCE_MS = 400;
const POLL_MS = 1000;
const COPIED_MS = 1500;

const byId = (id) => document.getElementById(id);

const state = {
  /** The answer of GET /models, once there is one. */
  catalog: null,
  /** Why the last GET /models failed, if it did. */
  catalogProblem: null,
  modelName: DEFAULT_MODEL,
  /** The parse on show: `{ reply, stages, curl }`. */
  parsed: null,
  parseProblem: null,
  /** Whether an answer is overdue. */
  isWaiting: false,
};

const modelNames = () => {
  const { models = [], stored = [] } = state.catalog ?? {};
  return [...new Set([...models.map((model) => model.name), ...stored])];
};
const currentModel = () => state.catalog?.models.find((model) => model.name === state.modelName);
const hasStage = (stage) => currentModel()?.stages.includes(stage) ?? false;
const takesContext = () => hasStage("RequestFinder");
const takesPairs = () => hasStage("BiGRURelationExtractor");

// Asking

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

function question() {
  const [text, head, tail] = [byId("message").value, byId("head").value.trim(), byId("tail").value.trim()];
  const pairs = takesPairs() && head && tail ? [{ head, tail }] : undefined;
  return text.trim() ? { text, pairs, ...context() } : null;
}

/** The parse under way, and the timer that runs from the first one still unanswered. */
let parsing = null;
let patience = null;

function endParse({ parsed = null, parseProblem = null }) {
  parsing?.abort();
  clearTimeout(patience);
  parsing = patience = null;
  Object.assign(state, { parsed, parseProblem, isWaiting: false });
  if (parseProblem?.needsToken) askForToken();
  showAnswer();
}

function startWaiting() {
  Object.assign(state, { parsed: null, isWaiting: true });
  if (!state.parseProblem?.isTransient) state.parseProblem = null;
  showAnswer();
}

async function parse() {
  // An answer to older text must never replace a newer one.
  parsing?.abort();
  const { signal } = (parsing = new AbortController());
  const asked = question();
  // The catalog tells a stored model's stages only once it is loaded.
  const mustLoad = !currentModel() && state.modelName !== DEFAULT_MODEL;
  patience ??= setTimeout(startWaiting, PATIENCE_MS);
  try {
    if (mustLoad) await loadModel(state.modelName, signal).then(refreshCatalog);
    const parsed = asked && (await fetchParse(state.modelName, asked, signal));
    if (!signal.aborted) endParse({ parsed });
  } catch (parseProblem) {
    if (!signal.aborted) endParse({ parseProblem });
  }
}

// Following the server

let polling = null;
let nextPoll;

async function refreshCatalog() {
  clearTimeout(nextPoll);
  polling?.abort();
  const { signal } = (polling = new AbortController());
  const { catalog, problem } = await fetchCatalog(signal).then(
    (catalog) => ({ catalog }),
    (problem) => ({ problem }),
  );
  if (signal.aborted) return;
  if (!problem?.needsToken && !document.hidden) nextPoll = setTimeout(refreshCatalog, POLL_MS);
  if (problem) loseServer(problem);
  else takeCatalog(catalog);
}

function loseServer(problem) {
  const wasInReach = !state.catalogProblem;
  state.catalogProblem = problem;
  if (problem.needsToken) askForToken();
  // It may come back with another model, so its last answer no longer stands.
  if (wasInReach) endParse({});
  else showStatus();
}

function takeCatalog(catalog) {
  const [lastId, lastChoices, wasOutOfReach] = [currentModel()?.model_id, choices(), state.catalogProblem];
  Object.assign(state, { catalog, catalogProblem: null });
  if (!modelNames().includes(state.modelName)) {
    // A watched project's first model may still be in training, and is worth the wait.
    state.modelName = (!catalog.watch && modelNames()[0]) || DEFAULT_MODEL;
  }
  // Drawing on every poll would close the picker under the user's hand.
  if (choices() !== lastChoices) showChoices();
  showStatus();
  const hasToken = state.parseProblem?.needsToken && token.get();
  const mayWorkNow = state.parseProblem?.isTransient || hasToken || !currentModel();
  if (wasOutOfReach || currentModel()?.model_id !== lastId || (mayWorkNow && !parsing)) parse();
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

/** Changes when `showChoices` would draw something else. */
const choices = () => JSON.stringify(state.catalog && [modelNames(), state.modelName, currentModel()?.model_id]);

function showChoices() {
  const names = modelNames();
  byId("model").replaceChildren(...names.map((name) => new Option(name, name)));
  byId("model").value = state.modelName;
  byId("picker").hidden = names.length === 0;
  byId("pair").hidden = !takesPairs();
  byId("context").hidden = !takesContext();
  byId("examples").replaceChildren(...examples().map(exampleButton));
}

function showStatus() {
  const { catalog, catalogProblem, parseProblem, isWaiting } = state;
  const known = catalog && !catalogProblem && {
    model: currentModel(),
    watch: catalog.watch,
    hasNoModel: !currentModel() && state.modelName === DEFAULT_MODEL,
  };
  showBanners({ ...known, problem: catalogProblem ?? parseProblem, isWaiting });
}

function showAnswer() {
  const { parsed } = state;
  showStatus();
  byId("result").hidden = !parsed;
  if (!parsed) return;
  byId("findings").replaceChildren(...findings(parsed));
  byId("curl").textContent = parsed.curl;
  byId("json").textContent = JSON.stringify(parsed.reply, null, 2);
}

function askForToken() {
  if (!byId("sign-in").hidden) return;
  byId("refused").hidden = !token.get();
  token.set(null);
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

byId("model").addEventListener("change", (event) => {
  state.modelName = event.target.value;
  showChoices();
  parse();
});

// A hidden tab does not poll, so it has to catch up.
document.addEventListener("visibilitychange", () => document.hidden || refreshCatalog());

byId("language").addEventListener("click", () => {
  switchLanguage();
  showWords();
  showAnswer();
});

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  token.set(byId("token").value.trim());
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
