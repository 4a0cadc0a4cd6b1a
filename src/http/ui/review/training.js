// The new model beside the old.

import { element } from "../render.js";
import { words } from "./words.js";

const MOST_LISTED = 100;

const change = (text, from, to, label) =>
  element("div.row.ruled.change", element("span.message", text), element("small", `${from} → ${to}`, label && ` (${words.labelIs(label)})`));

function list(id, title, rows) {
  const section = element("section.card", element("h2", title), rows.slice(0, MOST_LISTED), rows.length > MOST_LISTED && "…");
  section.id = id;
  return section;
}

function comparison({ tested, held_out, right, fixed, broke, could_be_chance }) {
  const total = tested + held_out;
  if (!total) return [element("p.card.dim", words.nothingToCompare)];
  const score = (name, count) => element("span", name, element("b", String(count)), ` / ${total}`);
  const verdict = could_be_chance ? words.couldBeChance : fixed.length > broke.length ? words.better : words.worse;
  const rows = (changes) => changes.map(({ text, label, old, new: now }) => change(text, old.answer, now.answer, now.outcome !== "right" && label));
  return [
    list("comparison", words.comparison, [
      element("div.scores", score(words.old, right[0]), "→", score(words.new, right[1])),
      element("p", verdict),
      element("small", words.basis(tested, held_out)),
    ]),
    list("broke", words.broke(broke.length), rows(broke)),
    list("fixed", words.fixed(fixed.length), rows(fixed)),
  ];
}

export function trainingView(training) {
  switch (training.state) {
    case "running":
      return [element("p.notice.busy", words.training)];
    case "failed":
      return [element("div.notice.bad", words.retrainingFailed, element("pre", training.error))];
    case "published":
      return [element("p.card", words.published(training.file))];
    case "ready": {
      const { drifted, unlabelled, notes } = training;
      return [
        ...comparison(training),
        unlabelled && list("drifted", words.drifted(drifted.length, unlabelled), drifted.map((one) => change(one.text, one.old, one.new))),
        notes.length && element("details.notice", element("summary", words.notes(notes.length)), element("pre", notes.join("\n"))),
      ].filter(Boolean);
    }
    default:
      return [];
  }
}
