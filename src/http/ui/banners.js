// What the page says of the server, its model and its training.

import { element } from "./render.js";
import { Outage } from "./server.js";
import { readableMoment, words } from "./words.js";

const byId = (id) => document.getElementById(id);

/** Writing the same text again would drop the user's selection, and have a screen reader repeat it. */
function showText(id, text, holder = byId(id)) {
  byId(id).hidden = !text;
  if (holder.textContent !== (text || "")) holder.textContent = text || "";
}

function explanation(problem) {
  if (!(problem instanceof Outage)) return problem.message;
  if (problem.isTimeout) return words.timedOut;
  return problem.status ? words.proxyAnswered(problem.status) : words.unreachable;
}

function modelLine(model, watch) {
  const file = [model.model_file, model.modified_at && readableMoment(model.modified_at)].filter(Boolean).join(" · ");
  return watch?.training || watch?.error ? words.lastGoodModel(file) : words.answeringModel(file);
}

/** An edit moves the lines below it, and that makes no note new. */
const withoutLines = (note) => note.replaceAll(/:\d+/g, "");

let lastNotes = [];

function showNotes(watch) {
  const { notes = [], unlisted_notes: unlisted = 0 } = watch ?? {};
  showText("notes", notes.length && words.notes(notes.length + unlisted), byId("notes").querySelector("summary"));
  showText("unlisted-notes", unlisted && words.unlistedNotes(unlisted));
  if (!watch || watch.training || notes.join() === lastNotes.join()) return;

  // Notes that the user has folded away stay so, until there is a new one.
  const known = new Set(lastNotes.map(withoutLines));
  if (notes.some((note) => !known.has(withoutLines(note)))) {
    byId("notes").open = true;
    byId("banners").scrollTop = 0;
  }
  byId("notes").querySelector("ul").replaceChildren(...notes.map((note) => element("li", note)));
  lastNotes = notes;
}

/** `model` and `watch` are absent while the server is out of reach, as nothing is known of them then. */
export function showBanners({ model, watch, problem, hasNoModel, isWaiting }) {
  const isOut = problem?.isTransient;
  showText("outage", isOut && explanation(problem));
  // A refusal goes under the fields, which would otherwise jump as one types.
  showText("problem", !isOut && !problem?.needsToken && (hasNoModel ? words.noModel : problem?.message));
  showText("waiting", !isOut && isWaiting && words.waiting);
  showText("training", watch?.training && words.training);
  showText("watch-error", watch?.error, byId("watch-error").querySelector("pre"));
  showText("model-file", model && modelLine(model, watch));
  showNotes(watch);
}
