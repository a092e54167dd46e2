// The link between a reply's words and the source. The map is about one reply at a time.

import { lastAtMost, percent, root, ui } from "./dom.js";
import { MatrixView } from "./matrix.js";
import { overall, state, strongest } from "./model.js";
import { SourceView } from "./source.js";

const LEVELS = [0.02, 0.08, 0.2, 0.45, 0.75];
export const sourceView = new SourceView(ui.source, ui.outline);
export const matrixView = new MatrixView(ui.matrix, (word, start) => {
  const weight = word && percent(word.weights.get(start) ?? 0);
  ui.readout.value = word ? `${word.text} ← ${shown.label(start)}: ${weight}` : "";
});
export let shown = null; // the reply that the map is about
export let marked = []; // the reply words that are lit

function unmark() {
  for (const span of marked.splice(0)) span.classList.remove("pointed", "drew");
  ui.readout.value = "";
}

/** Light what these words of the shown reply attended to and quoted, and underline what it cites. */
function light(words, ...more) {
  const mark = (name, ...span) => ({ name, ...shown.locate(...span) });
  const attended = [...overall(words)].filter(([, weight]) => weight >= LEVELS[0]);
  const quoted = [];
  for (const { quotes: start } of words.filter((word) => word.quotes !== null)) {
    const [last, end] = [quoted.at(-1), shown.ends.get(start)];
    if (last && start === last[1] + 1) last[1] = end;
    else quoted.push([start, end]);
  }
  const cited = shown?.cited ?? shown?.evidence;
  sourceView.paint([
    ...attended.map(([start, weight]) => mark(lastAtMost(LEVELS, weight) + 1, start)),
    ...quoted.map((span) => mark("quote", ...span)),
    ...(cited ? [mark("evidence", cited.start, cited.end)] : []),
    ...more.map((start) => mark("pointer", start)),
  ]);
}

/** Make the map show a reply as a whole, or only some of its words. */
export function showReply(reply, words = reply?.words ?? []) {
  unmark();
  if (reply !== shown) {
    shown?.node.classList.remove("shown");
    reply?.node.classList.add("shown");
    shown = reply;
  }
  light(words);
  matrixView.show(reply);
}

export function showText(source) {
  sourceView.show(source);
  ui.about.textContent = source ? `${source.label} · ${source.size}` : "";
  root.classList.toggle("reading", Boolean(source));
  for (const each of state.texts) each.chip.setAttribute("aria-current", each === source);
}

/** Small talk points into its message, which gets the pane only while there is no text. */
function showPlace(place) {
  if (place.source.removed || (state.texts.length && !state.texts.includes(place.source))) return;
  if (place.source !== sourceView.source) showText(place.source);
  sourceView.goTo(place);
}

/** Where a word came from. Null for the product's own wording. */
export function origin(word) {
  return word.quotes ?? strongest(word.weights)[0]?.[0] ?? null;
}

export function showWord(reply, word) {
  showReply(reply, [word]);
  if (origin(word) !== null) showPlace(reply.locate(origin(word)));
  matrixView.follow(word);
}

/** Show a whole reply, at its evidence or at the first word that it drew on. */
export function turnTo(reply) {
  reply.cited = null;
  showReply(reply);
  const first = reply.words.find((word) => origin(word) !== null);
  if (reply.evidence) showPlace(reply.locate(reply.evidence.start, reply.evidence.end));
  else if (first) showPlace(reply.locate(origin(first)));
}

export function showCitation(reply, citation) {
  reply.cited = citation;
  openSource();
  showReply(reply);
  showPlace(reply.locate(citation.start, citation.end));
}

export function pointAtWord(reply, word) {
  showWord(reply, word);
  word.span.classList.add("pointed");
  marked.push(word.span);
  const top = strongest(word.weights).slice(0, 3);
  const named = top.map(([start, weight]) => `${reply.label(start)} ${percent(weight)}`);
  if (top.length) ui.readout.value = `${word.text} ← ${named.join(", ")}`;
  else if (word.quotes !== null) ui.readout.value = `${word.text} is quoted from the text`;
}

/** Light the reply words that drew on the source word under the pointer. */
function pointAtSource(event) {
  if (!shown?.ending) return;
  const start = sourceView.wordAt(shown, event);
  if (start === null && !ui.readout.value) return;
  unmark();
  if (start === null) return light(shown.words);
  light(shown.words, start);
  const share = (word) => (word.quotes === start ? 1 : word.weights.get(start));
  const drew = shown.words.filter((word) => share(word) >= LEVELS[0]);
  for (const word of drew) {
    word.span.style.setProperty("--weight", Math.sqrt(share(word)));
    word.span.classList.add("drew");
    marked.push(word.span);
  }
  const named = drew.map((word) => `${word.text} ${word.quotes === start ? "(quoted)" : percent(share(word))}`);
  ui.readout.value = `${shown.label(start)} → ${named.join(", ") || "not used"}`;
}

/** "source", "plain" or "matrix". */
function setView(view) {
  for (const button of ui.view.children) button.setAttribute("aria-pressed", button.value === view);
  ui.source.hidden = view === "matrix";
  ui.matrixPane.hidden = view !== "matrix";
  setFolded(false);
  if (view !== "matrix") sourceView.show(sourceView.source, view);
  showReply(shown);
}

export function openSource() {
  setView(sourceView.style);
}

/** Only where the map stands under the chat does folding it show. */
function setFolded(folded) {
  root.classList.toggle("folded", folded);
  ui.fold.textContent = folded ? "Show" : "Hide";
  ui.fold.setAttribute("aria-expanded", !folded);
  if (sourceView.goal) sourceView.goTo(sourceView.goal);
}

for (const button of ui.view.children) button.onclick = () => setView(button.value);
ui.fold.onclick = () => setFolded(!root.classList.contains("folded"));
ui.outline.onchange = () => {
  sourceView.goal = null;
  openSource();
  const { target } = ui.outline.selectedOptions[0];
  if (target) sourceView.scrollTo(target, 0);
};
// So that the same entry can be chosen again. A reset on each change would trap the arrow keys.
ui.outline.onblur = ui.outline.onpointerdown = () => (ui.outline.selectedIndex = 0);
ui.zoom.oninput = ui.allWords.onchange = () => matrixView.show(shown);
ui.source.addEventListener("pointermove", pointAtSource);
ui.source.addEventListener("pointerdown", pointAtSource);
ui.source.addEventListener("pointerleave", (event) => {
  if (event.pointerType === "mouse" && shown?.ending) showReply(shown);
});
