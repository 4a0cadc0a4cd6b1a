// Turns a parse into elements. Strings become text nodes and nothing else, so markup in them stays text.

import { readableValue, words } from "./words.js";

const FALLBACK = "nlu_fallback";
const MOST_INTENTS = 5;
const HUES = [168, 28, 222, 335, 272, 95, 195, 5];

/** `selector` is a tag and its classes, as in "div.card". Absent children are skipped. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

function card(name, ...content) {
  const section = element("section.card", element("h2", words[name]), ...content);
  section.id = name;
  return section;
}

const orNothing = (items) => (items.length ? items : element("p.dim", words.nothing));
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
const milliseconds = (duration) => `${duration.toFixed(2)} ms`;
const confidenceOf = (share) => share !== undefined && element("span.figure", percent(share));

/** A label keeps its hue while the page is open, so that colours hold still as one types. */
const hues = new Map();

export function tinted(label, node) {
  if (!hues.has(label)) hues.set(label, HUES[hues.size % HUES.length]);
  node.style.setProperty("--hue", hues.get(label));
  return node;
}

const tag = (label, shown = label) => tinted(label, element("span.tag", shown));

function bar(name, share, figure) {
  const fill = element("i");
  fill.style.width = percent(share);
  return element("div.bar", element("span.name", name), element("span.track", fill), element("span.figure", figure));
}

/** Everything that has a place in the sentence, from left to right, and the shorter first. */
function marksOf({ entities, relations = [], events = [] }) {
  const isEntity = ({ start, end }) => entities.some((entity) => entity.start === start && entity.end === end);
  const ends = relations.flatMap(({ head, tail }) => [
    { ...head, label: words.head },
    { ...tail, label: words.tail },
  ]);
  const marks = [
    ...entities.map((entity) => ({ ...entity, label: entity.entity })),
    ...ends.filter((end) => !isEntity(end)),
    ...events.map((event) => ({ ...event.trigger, label: event.type })),
    ...events.flatMap((event) => event.arguments.map(({ start, end, role }) => ({ start, end, label: role }))),
  ];
  const distinct = new Map(marks.map((mark) => [[mark.start, mark.end, mark.label].join(), mark]));
  return [...distinct.values()].sort((a, b) => a.start - b.start || a.end - b.end);
}

/** Runs of marks that overlap. */
function clustersOf(marks) {
  const clusters = [];
  for (const mark of marks) {
    const last = clusters.at(-1);
    if (last && mark.start < last.end) {
      last.marks.push(mark);
      last.end = Math.max(last.end, mark.end);
    } else {
      clusters.push({ start: mark.start, end: mark.end, marks: [mark] });
    }
  }
  return clusters;
}

/** A grid: the text is cut at every mark's edge, and each label spans its pieces, in the first row with room. */
function markedCluster({ marks }, slice) {
  const edges = [...new Set(marks.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const shortestFirst = marks.toSorted((a, b) => a.end - a.start - (b.end - b.start));
  const pieces = edges.slice(1).map((end, index) => {
    const innermost = shortestFirst.find((mark) => mark.start < end && end <= mark.end);
    return tinted(innermost?.label, element("mark", slice({ start: edges[index], end })));
  });
  const labels = shortestFirst.map(({ start, end, label, role, group }) => {
    const caption = element("span.caption", [label, role, group && `#${group}`].filter(Boolean).join(" · "));
    caption.style.gridColumn = `${edges.indexOf(start) + 1} / ${edges.indexOf(end) + 1}`;
    return tinted(label, caption);
  });
  return element("span.cluster", pieces, labels);
}

function sentence(reply, slice) {
  const line = element("section.card");
  line.id = "sentence";
  let done = 0;
  for (const cluster of clustersOf(marksOf(reply))) {
    line.append(slice({ start: done, end: cluster.start }), markedCluster(cluster, slice));
    done = cluster.end;
  }
  line.append(slice({ start: done }));
  return line;
}

function intent({ intent: { name }, intent_ranking: ranking }) {
  if (!name) return null;
  // The fallback's confidence is only its threshold, so it gets no bar.
  const guesses = ranking.filter((guess) => guess.name !== FALLBACK).slice(0, MOST_INTENTS);
  const bars = guesses.map((guess) => {
    const row = bar(guess.name, guess.confidence, percent(guess.confidence));
    row.classList.toggle("chosen", guess.name === name);
    return row;
  });
  const fallback = name === FALLBACK && element("p.fallback", element("b", name), words.fallback);
  return card("intent", fallback, element("div.bars", bars));
}

/** One request that is the whole message says no more than the intent does. */
function requests({ intents = [] }, slice) {
  const isPlain = intents.length === 1 && !intents[0].negated && slice(intents[0]) === slice({ start: 0 }).trim();
  const rows = intents.map(({ name, confidence, negated, ...span }) => {
    const said = negated ? [element("s", slice(span)), element("small", words.refused)] : slice(span);
    return element("div.row.ruled", tag(name), element("div", said), confidenceOf(confidence));
  });
  return rows.length > 0 && !isPlain && card("requests", rows);
}

/** Selectors answer every message, but an answer counts only if its retrieval intent won. */
function response({ intent: { full_retrieval_intent_name: key }, response_selector: selectors = {} }) {
  const answers = Object.values(selectors).map((selector) => selector.response);
  const chosen = key && answers.find((answer) => answer?.intent_response_key === key);
  if (!chosen) return null;
  const variants = chosen.responses.map((variant) => element("blockquote", variant.text ?? JSON.stringify(variant)));
  return card("response", element("div.row", element("b", key), confidenceOf(chosen.confidence)), variants);
}

function entities(reply, slice) {
  if (!reply.entities.length && !reply.intent.name) return null;
  const rows = reply.entities.toSorted((a, b) => a.start - b.start).map((entity) => {
    const [covered, value] = [slice(entity), readableValue(entity)];
    const details = [
      entity.role && `${words.role} ${entity.role}`,
      entity.group && `${words.group} ${entity.group}`,
      [entity.extractor, ...(entity.processors ?? [])].filter(Boolean).join(" + "),
    ];
    const said = element(
      "div",
      covered,
      value !== covered && element("b.value", value),
      element("small", details.filter(Boolean).join(" · ")),
    );
    return element("div.row.ruled", tag(entity.entity), said, confidenceOf(entity.confidence_entity));
  });
  return card("entities", orNothing(rows));
}

function relations(reply) {
  const rows = reply.relations?.map(({ head, relation, tail, confidence }) => {
    const triple = element("div.triple", element("b", head.value), tag(relation), element("b", tail.value));
    return element("div.row.ruled", triple, confidenceOf(confidence));
  });
  return rows && card("relations", orNothing(rows));
}

function events(reply) {
  const part = (label, value, confidence) => element("div.row", label, value, confidenceOf(confidence));
  const blocks = reply.events?.map(({ type, trigger, confidence, arguments: parts }) =>
    element(
      "div.ruled",
      part(tag(type), element("div", element("b", trigger.value), element("small", words.trigger)), confidence),
      parts.map(({ role, value, confidence }) => part(tag(role), element("div", value), confidence)),
    ),
  );
  return blocks && card("events", orNothing(blocks));
}

function tokens({ text_tokens: spans = [] }, slice) {
  const chips = spans.map(([start, end]) => element("span.token", slice({ start, end })));
  return chips.length > 0 && card("tokens", element("div.chips", chips));
}

function timing(stages) {
  if (!stages.length) return null;
  const total = stages.reduce((sum, stage) => sum + stage.duration, 0);
  const bars = stages.map(({ name, duration }) => bar(name, duration / (total || 1), milliseconds(duration)));
  const section = card("timing", element("div.bars", bars));
  section.firstChild.append(element("span.figure", milliseconds(total)));
  return section;
}

export function findings({ reply, stages }) {
  // Offsets count code points, where JavaScript's strings count UTF-16 units.
  const characters = [...reply.text];
  const slice = ({ start, end }) => characters.slice(start, end).join("");
  return [
    sentence(reply, slice),
    element("div.column", requests(reply, slice), response(reply), relations(reply), events(reply), entities(reply, slice)),
    element("div.column", intent(reply), tokens(reply, slice), timing(stages)),
  ];
}
