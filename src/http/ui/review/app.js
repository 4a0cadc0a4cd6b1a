// The page's state, its keys, and its calls to the server.

import { element, percent } from "../render.js";
import { Outage, request } from "../server.js";
import { token } from "../storage.js";
import { language, switchLanguage } from "../words.js";
import { button, byId, chooseName, editableMessage, entitiesOf, reasons } from "./message.js";
import { trainingView } from "./training.js";
import { words } from "./words.js";

const TIMEOUT_MS = 60_000;
const POLL_MS = 1000;

const state = { overview: null, groups: null, tab: "queue", current: null };
const entityTypes = () => state.overview.entity_types;

// Talking to the server

let turn = Promise.resolve();

/** One call at a time, so that quick keys act in order, each on the message that is then on show. */
function inTurn(work, { isPoll = false } = {}) {
  turn = turn.then(async () => {
    try {
      await work();
      byId("outage").hidden = byId("sign-in").hidden = true;
      if (!isPoll) byId("problem").hidden = true;
    } catch (error) {
      showFailure(error);
    }
  });
  return turn;
}

const get = async (path) => (await request(`api/${path}`, TIMEOUT_MS)).json;

async function post(path, body) {
  state.overview = (await request(`api/${path}`, TIMEOUT_MS, { method: "POST", body: JSON.stringify(body) })).json;
  state.current = state.overview.queue[0];
  show();
  if (state.tab === "groups") await loadGroups();
}

async function loadGroups() {
  state.groups = await get("groups");
  showGroups();
}

/** The queue may change meanwhile, but never the message that is being looked at. */
async function poll() {
  const refresh = async () => {
    const overview = await get("overview");
    if (JSON.stringify(overview) === JSON.stringify(state.overview)) return;
    const wasDecidedElsewhere = overview.open !== state.overview?.open;
    state.overview = overview;
    if (wasDecidedElsewhere || !state.current) state.current = overview.queue[0];
    show();
  };
  await inTurn(refresh, { isPoll: true });
  setTimeout(poll, POLL_MS);
}

const decision = (row, intent) => ({ id: row.id, intent, entities: entitiesOf(row) });

/** `choose` gives the intent for a row: null to skip it, and nothing to leave it be. */
function decide(choose) {
  inTurn(async () => {
    const intent = state.current && choose(state.current);
    if (intent || intent === null) await post("decisions", [decision(state.current, intent)]);
  });
}

async function decideByName(title, options) {
  const intent = await chooseName(title, state.overview.intents, options);
  decide(() => intent);
}

// Showing

function showFailure(error) {
  const banner = byId(error instanceof Outage ? "outage" : "problem");
  if (error.status === 401) {
    byId("sign-in").hidden = false;
    byId("refused").hidden = !token.get();
  } else {
    banner.textContent = error instanceof Outage ? words.unreachable : error.message;
    banner.hidden = false;
  }
}

let drawn = null;

function showQueue() {
  const { current, overview } = state;
  const later = overview.queue.filter((row) => row.id !== current?.id);
  [byId("current").hidden, byId("empty").hidden, byId("later").hidden] = [!current, Boolean(current), !later.length];
  const pick = (row) => () => {
    state.current = row;
    showQueue();
  };
  byId("next").replaceChildren(...later.map((row) => button(pick(row), element("span.message", row.text), ...reasons(row))));
  // Drawing it again would undo a selection.
  if (!current || (drawn?.row === current && drawn.language === language)) return;
  drawn = { row: current, language };
  byId("subject").replaceChildren(element("h2", reasons(current)), editableMessage(current, entityTypes));
  const guess = ({ intent, confidence }, at) =>
    button(() => decide(() => intent), element("kbd", String(at + 1)), intent, element("span.figure", percent(confidence)));
  byId("guesses").replaceChildren(...current.guesses.map(guess));
}

/** What has been unticked and typed, which outlasts the labelling of another group. */
const [unticked, groupNames] = [new Set(), new Map()];

function groupCard(rows) {
  const member = (row) => {
    const tick = Object.assign(element("input"), { type: "checkbox", checked: !unticked.has(row.id), ariaLabel: words.include });
    tick.addEventListener("change", () => (tick.checked ? unticked.delete(row.id) : unticked.add(row.id)));
    return element("div.row", tick, editableMessage(row, entityTypes), reasons({ count: row.count }));
  };
  const name = Object.assign(element("input"), { required: true, placeholder: words.groupIntent, ariaLabel: words.groupIntent });
  name.setAttribute("list", "intents");
  name.value = groupNames.get(rows[0].id) ?? "";
  name.addEventListener("input", () => groupNames.set(rows[0].id, name.value));
  const decideAll = (intent) => {
    const ticked = rows.filter((row) => !unticked.has(row.id));
    if (ticked.length) inTurn(() => post("decisions", ticked.map((row) => decision(row, intent))));
  };
  const form = element(
    "form",
    name,
    element("button.primary", words.acceptGroup),
    button(() => decideAll(state.overview.out_of_scope), words.outOfScope),
    button(() => decideAll(null), words.skip),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    decideAll(name.value);
  });
  const total = rows.reduce((sum, row) => sum + row.count, 0);
  return element("section.card.group", element("h2", words.groupOf(total)), element("div.members", rows.map(member)), form);
}

function showGroups() {
  if (!state.groups) return;
  byId("intents").replaceChildren(...state.overview.intents.map((intent) => new Option(intent)));
  byId("groups").replaceChildren(...(state.groups.length ? state.groups.map(groupCard) : [element("p.card.dim", words.noGroups)]));
}

function show() {
  document.documentElement.lang = language;
  document.title = `mingbai ${words.review}`;
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = words[node.dataset.word];
  byId("desk").hidden = !state.overview;
  if (!state.overview) return;
  const { open, labelled, unread, can_undo, model, labels_file, training } = state.overview;
  for (const tab of document.querySelectorAll("[data-tab]")) {
    tab.ariaCurrent = tab.dataset.tab === state.tab;
    byId(tab.dataset.tab).hidden = tab.dataset.tab !== state.tab;
  }
  byId("counts").textContent = words.counts(open, labelled) + (unread ? words.stillReading(unread) : "");
  byId("undo").disabled = !can_undo;
  showQueue();
  byId("model-state").textContent = words.modelState(model, labels_file);
  byId("retrain").disabled = training.state === "running";
  byId("publish").disabled = training.state !== "ready";
  byId("training").replaceChildren(...trainingView(training));
}

// Events

const ACTIONS = {
  accept: () => decide((row) => row.guesses[0]?.intent),
  other: () => decideByName(words.otherIntent),
  new: () => decideByName(words.newIntent, { prefersNew: true }),
  "out-of-scope": () => decide(() => state.overview.out_of_scope),
  skip: () => decide(() => null),
  undo: () => inTurn(() => post("undo")),
  retrain: () => inTurn(() => post("retrain")),
  publish: () => inTurn(() => post("publish")),
  language() {
    switchLanguage();
    show();
    showGroups();
  },
};
const KEYS = { Enter: "accept", a: "accept", i: "other", n: "new", o: "out-of-scope", s: "skip", u: "undo" };

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);

for (const tab of document.querySelectorAll("[data-tab]")) {
  tab.addEventListener("click", () => {
    state.tab = tab.dataset.tab;
    show();
    if (state.tab === "groups") inTurn(loadGroups);
  });
}

// A button that kept the focus after a click would take the next Enter for itself.
document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());

document.addEventListener("keydown", (event) => {
  const isTaken = event.target.closest(event.key === "Enter" ? "input, dialog, button, summary" : "input:not([type=checkbox]), dialog");
  if (isTaken || !state.overview || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const [name, rank] = [KEYS[event.key] ?? KEYS[event.key.toLowerCase()], Number.parseInt(event.key, 10)];
  if (name !== "undo" && (state.tab !== "queue" || !state.current || !(name || rank))) return;
  event.preventDefault();
  if (name) ACTIONS[name]();
  else decide((row) => row.guesses[rank - 1]?.intent);
});

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  token.set(byId("token").value);
});

show();
poll();
