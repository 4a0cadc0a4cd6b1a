// A message whose entities can be marked, and the dialog in which a name is chosen.

import { element, tinted } from "../render.js";
import { words } from "./words.js";

const MOST_CHOICES = 8;
const CLOSE_CALL = 0.3;

export const byId = (id) => document.getElementById(id);

export function button(onClick, ...children) {
  const node = element("button", ...children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

/** Why a message is worth a look. */
export const reasons = ({ fell_back, doubt, count }) => [
  fell_back ? element("span.reason.fell-back", words.fellBack) : doubt > CLOSE_CALL && element("span.reason", words.closeCall),
  count > 1 && element("span.reason", `×${count}`),
];

/** Gives one of `known`, a new name, or "" if the dialog is dismissed. With `prefersNew`, Enter takes what is typed. */
export function chooseName(title, known, { prefersNew = false } = {}) {
  const [dialog, field, list] = ["chooser", "name", "choices"].map(byId);
  const { promise, resolve } = Promise.withResolvers();
  let [names, chosen] = [[], 0];
  const finish = (name) => {
    dialog.close();
    resolve(name);
  };
  const show = () => {
    const typed = field.value.trim();
    const matches = known.filter((name) => name !== typed && name.toLowerCase().includes(typed.toLowerCase()));
    const [own, others] = [typed ? [typed] : [], prefersNew && !typed ? [] : matches.slice(0, MOST_CHOICES)];
    names = prefersNew || known.includes(typed) ? [...own, ...others] : [...others, ...own];
    list.replaceChildren(...names.map((name) => button(() => finish(name), known.includes(name) ? name : words.create(name))));
    list.children[chosen]?.setAttribute("aria-selected", true);
  };
  field.oninput = () => {
    chosen = 0;
    show();
  };
  field.onkeydown = (event) => {
    // An input method has its own use for these keys.
    if (event.isComposing || event.keyCode === 229) return;
    const step = { ArrowDown: 1, ArrowUp: names.length - 1, Enter: 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    if (!names.length) return;
    if (event.key === "Enter") return finish(names[chosen]);
    chosen = (chosen + step) % names.length;
    show();
  };
  dialog.oncancel = () => resolve("");
  dialog.querySelector("label").textContent = title;
  field.value = "";
  show();
  dialog.showModal();
  return promise;
}

/** The user's own entities for each message, which outlast any redrawing. */
const edits = new Map();
export const entitiesOf = (row) => edits.get(row.id) ?? row.entities;

/** What is selected inside `node`, less spaces at its ends, in code points. */
function selectedSpan(node, characters) {
  const selection = getSelection();
  if (selection.isCollapsed || !node.contains(selection.anchorNode)) return null;
  const range = selection.getRangeAt(0);
  const offsetOf = (container, offset, whenOutside) => {
    if (!node.contains(container)) return whenOutside;
    const before = new Range();
    before.setStart(node, 0);
    before.setEnd(container, offset);
    return [...before.toString()].length;
  };
  let start = offsetOf(range.startContainer, range.startOffset, 0);
  let end = offsetOf(range.endContainer, range.endOffset, characters.length);
  while (start < end && !characters[start].trim()) start++;
  while (start < end && !characters[end - 1].trim()) end--;
  return start < end ? { start, end } : null;
}

const markers = new WeakMap();

export function editableMessage(row, entityTypes) {
  const [node, characters] = [element("div.message"), [...row.text]];
  const slice = (start, end) => characters.slice(start, end).join("");
  const setEntities = (entities) => {
    edits.set(row.id, entities.toSorted((a, b) => a.start - b.start));
    draw();
  };
  const markOf = (entity) => {
    const mark = tinted(entity.entity, element("mark", slice(entity.start, entity.end)));
    mark.dataset.label = [entity.entity, entity.role, entity.group].filter(Boolean).join(" · ");
    mark.addEventListener("click", () => getSelection().isCollapsed && setEntities(entitiesOf(row).filter((other) => other !== entity)));
    return mark;
  };
  const draw = () => {
    const entities = entitiesOf(row);
    const pieces = entities.flatMap((entity, at) => [slice(entities[at - 1]?.end, entity.start), markOf(entity)]);
    node.replaceChildren(...pieces, slice(entities.at(-1)?.end));
  };
  markers.set(node, async () => {
    const span = selectedSpan(node, characters);
    if (!span) return;
    const entity = await chooseName(words.entityType(slice(span.start, span.end)), entityTypes());
    getSelection().empty();
    const apart = entitiesOf(row).filter(({ start, end }) => end <= span.start || span.end <= start);
    if (entity) setEntities([...apart, { ...span, entity }]);
  });
  draw();
  return node;
}

// A drag may end outside the message that it began in. On a touch screen, selecting ends in a context menu.
for (const type of ["mouseup", "contextmenu"]) {
  document.addEventListener(type, () => {
    const anchor = getSelection().anchorNode;
    const node = (anchor instanceof Element ? anchor : anchor?.parentElement)?.closest(".message");
    // The click that ends the drag would dismiss a dialog that was open by then.
    if (!byId("chooser").open) setTimeout(() => markers.get(node)?.());
  });
}
