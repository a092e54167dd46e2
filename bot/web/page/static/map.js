// The link between a reply's words and the source. The map is about one reply at a time. It shows
// two things: where a quoted word stands, and where the model looked as it wrote or read that word.

import { lastAtMost, percent, ui } from "./dom.js";
import { MatrixView } from "./matrix.js";
import { overall, state, strongest } from "./model.js";
import { openSource, showText, sourceView } from "./views.js";

const LEVELS = [0.02, 0.08, 0.2, 0.45, 0.75];
const NAMED = 3; // words in the readout
export const matrixView = new MatrixView(ui.matrix, (word, start) => {
  const weight = word && percent(word.weights.get(start) ?? 0);
  ui.readout.value = word ? `${word.text} ← ${shown.label(start)}: ${weight}` : "";
});
export let shown = null; // the reply that the map is about
export const marked = []; // the reply words that are lit

function unmark() {
  for (const span of marked.splice(0)) span.classList.remove("pointed", "drew");
  ui.readout.value = "";
}

/** Light where these words of the shown reply stand and looked. With all of them, what it cites too. */
function light(words, ...pointed) {
  const mark = (name, ...span) => ({ name, ...shown.locate(...span) });
  const attended = [...overall(words)].filter(([, weight]) => weight >= LEVELS[0]);
  const quoted = [];
  for (const { quotes } of words.filter((word) => word.quotes)) {
    if (quotes[0] === quoted.at(-1)?.[1] + 1) quoted.at(-1)[1] = quotes[1];
    else quoted.push([...quotes]);
  }
  const isWhole = words === shown?.words;
  const cited = !isWhole ? [] : shown.cited ? [shown.cited] : shown.citations;
  sourceView.paint([
    ...quoted.map((span) => mark("quote", ...span)),
    ...(isWhole ? shown.cells : []).map((span) => mark("cell", ...span)),
    ...attended.map(([start, weight]) => mark(lastAtMost(LEVELS, weight) + 1, start)),
    ...cited.map((each) => mark(shown.passages.includes(each) ? "close" : "evidence", each.start, each.end)),
    ...pointed.map((start) => mark("pointer", start)),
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

/** Small talk points into its message, which gets the pane only while there is no text. */
function showSpan(reply, span, focus = span) {
  const { source } = reply.locate(...span);
  if (source.removed || (state.texts.length && !state.texts.includes(source))) return;
  if (source !== sourceView.source) showText(source);
  const counted = (each) => {
    const { start, end } = reply.locate(...each);
    return { start: source.index(start), end: source.index(end) };
  };
  sourceView.goTo({ ...counted(span), focus: counted(focus) });
}

/** The span that a word came from. Null for the product's own wording. */
export function origin(reply, word) {
  const [[start] = []] = strongest(word.weights);
  return word.quotes ?? (start === undefined ? null : [start, reply.ends.get(start)]);
}

function isColumnName(reply, [offset]) {
  const { source, start } = reply.locate(offset);
  return source.isInHeader(source.index(start));
}

/** A column's name leads to the cell that follows it, so that the pane stays at that row. */
export function showWord(reply, word) {
  showReply(reply, [word]);
  matrixView.follow(word);
  const own = origin(reply, word);
  if (!own) return;
  if (!isColumnName(reply, own)) return showSpan(reply, own);
  const later = reply.words.slice(reply.words.indexOf(word)).map((each) => origin(reply, each));
  const cell = later.find((span) => span && !isColumnName(reply, span));
  if (cell || reply.ending) showSpan(reply, cell ?? own);
}

/** The words of a citation that must be seen when it is too long or too wide to see whole. */
function focusIn(reply, { start, end }) {
  const origins = reply.words.map((word) => origin(reply, word)).filter(Boolean);
  const endsInAnswer = reply.isFree || origins.some((span) => isColumnName(reply, span));
  const spans = [...(reply.span ? [[reply.span.start, reply.span.end]] : []), ...reply.cells];
  return [...spans, ...(endsInAnswer ? origins.reverse() : [])].find((span) => start <= span[0] && span[1] <= end);
}

/** Show a whole reply: at its cell, at its evidence or at the first word that it drew on. */
export function turnTo(reply) {
  reply.cited = null;
  showReply(reply);
  const { span, cells, citations: [cited] } = reply;
  const first = reply.words.map((word) => origin(reply, word)).find(Boolean);
  if (cells.length) showSpan(reply, span ? [span.start, span.end] : cells[0]);
  else if (cited) showSpan(reply, [cited.start, cited.end], focusIn(reply, cited));
  else if (first) showSpan(reply, first);
}

export function showCitation(reply, citation) {
  reply.cited = citation;
  openSource();
  showReply(reply);
  showSpan(reply, [citation.start, citation.end], focusIn(reply, citation));
}

export function pointAtWord(reply, word) {
  showWord(reply, word);
  word.span.classList.add("pointed");
  marked.push(word.span);
  const span = origin(reply, word);
  if (!span) return;
  const looked = strongest(word.weights).slice(0, NAMED).map(([start, weight]) => `${reply.label(start)} ${percent(weight)}`);
  const facts = [`${word.text} is ${word.quotes ? "quoted" : "the model's word"}.`];
  if (reply.locate(...span).source.removed) facts.push("Its text was removed.");
  else if (looked.length) facts.push(`The model looked at ${looked.join(", ")}`);
  ui.readout.value = facts.join(" ");
}

/** Light the reply words that quote the source word under the pointer, or that looked at it. */
function pointAtSource(event) {
  if (!shown?.ending) return;
  const start = sourceView.wordAt(shown, event);
  if (start === null && !ui.readout.value) return;
  unmark();
  if (start === null) return light(shown.words);
  light(shown.words, start);
  const quoting = shown.words.filter(({ quotes }) => quotes && quotes[0] < shown.ends.get(start) && start < quotes[1]);
  const looking = shown.words.filter((word) => word.weights.get(start) >= LEVELS[0]);
  looking.sort((a, b) => b.weights.get(start) - a.weights.get(start));
  for (const { span, weights } of looking) {
    span.style.setProperty("--weight", Math.sqrt(weights.get(start)));
    span.classList.add("drew");
  }
  for (const word of quoting) word.span.classList.add("pointed");
  marked.push(...[...quoting, ...looking].map((word) => word.span));
  const named = looking.slice(0, NAMED).map((word) => `${word.text} ${percent(word.weights.get(start))}`);
  if (looking.length > NAMED) named.push(`and ${looking.length - NAMED} more`);
  const facts = [`${shown.label(start)} is ${quoting.length ? "" : "not "}quoted.`];
  if (named.length) facts.push(`The model looked here for ${named.join(", ")}`);
  ui.readout.value = facts.join(" ");
}

ui.view.addEventListener("click", () => showReply(shown));
ui.zoom.oninput = ui.allWords.onchange = () => matrixView.show(shown);
ui.source.addEventListener("pointermove", pointAtSource);
ui.source.addEventListener("pointerdown", pointAtSource);
ui.source.addEventListener("pointerleave", (event) => {
  if (event.pointerType === "mouse" && shown?.ending) showReply(shown);
});
