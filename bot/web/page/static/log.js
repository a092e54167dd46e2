// The conversation on the screen.

import { copied, make, shorten, ui } from "./dom.js";
import { marked, pointAtWord, showCitation, shown, showReply, turnTo } from "./map.js";
import { state } from "./model.js";

let wasAtEnd = null; // it holds until the next frame, so that a burst of tokens is measured once

/**
 * Call before a change, to stay at the end of the log unless the reader has scrolled away. Only
 * words that come at a reader's pace may push the start of the last reply out of sight.
 */
export function keepUp(paced = false, height = null) {
  if (wasAtEnd !== null) return;
  const { log } = ui;
  wasAtEnd = log.scrollHeight - log.scrollTop - (height ?? log.clientHeight) < 60;
  requestAnimationFrame(() => {
    const last = wasAtEnd && ui.turns.lastChild?.lastChild;
    wasAtEnd = null;
    if (!last) return;
    const above = last.getBoundingClientRect().top - log.getBoundingClientRect().top - 4;
    log.scrollTop += paced ? log.scrollHeight : Math.max(above, 0);
  });
}

function scrollToEnd() {
  ui.log.scrollTop = ui.log.scrollHeight;
  if (wasAtEnd === false) wasAtEnd = true;
}

/** Say what went wrong, or with nothing, that it is over. */
export function report(problem = "") {
  ui.problem.textContent = problem;
  scrollToEnd();
}

export function countTurns() {
  ui.welcome.hidden = state.turns.length > 0;
  ui.clear.disabled = ui.saveMarkdown.disabled = !state.turns.length;
}

export function appendTurn(turn) {
  state.turns.push(turn);
  turn.node = ui.turns.appendChild(make("div", "turn"));
  turn.node.append(make("div", "said", "", { dir: "auto" }), drawReply(turn.reply));
  drawSaid(turn);
  countTurns();
  scrollToEnd();
}

export function removeTurn(turn) {
  state.turns = state.turns.filter((each) => each !== turn);
  turn.node.remove();
  countTurns();
}

/** Until the server has a message, it is not known which part of it is a text. */
export function drawSaid({ node, draft, said, label, brought }) {
  const names = draft?.files.map((file) => file.name) ?? brought.map((each) => `${each.label} · ${each.size}`);
  const words = make("div", "", label || (draft ? shorten(draft.message, 300) : said));
  node.firstChild.replaceChildren(words, ...names.map((name) => make("div", "brought", name)));
}

/** Pointing works in the reply that the map is about. A click or a key turns the map to another. */
export function drawReply(reply) {
  const words = make("div", "words", "", { dir: "auto", tabIndex: 0 });
  words.setAttribute("aria-description", "Use the arrow keys to see each word's source.");
  reply.node = make("div", "reply");
  reply.node.append(words, make("progress"));
  reply.node.setAttribute("aria-busy", true);

  let at = -1;
  const point = (index) => {
    at = Math.max(0, Math.min(index, reply.words.length - 1));
    if (reply.words[at]) pointAtWord(reply, reply.words[at]);
  };
  const rest = () => reply === shown && showReply(reply);
  // A move, and not `pointerover`, which also comes when the log scrolls under a still pointer.
  words.addEventListener("pointermove", ({ target }) => {
    if (reply === shown && target.index !== undefined && !marked.includes(target)) point(target.index);
  });
  words.addEventListener("click", ({ target }) => (target.index === undefined ? turnTo(reply) : point(target.index)));
  words.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && rest());
  // A tap on the source takes the focus only after it has pointed at its word.
  words.addEventListener("blur", (event) => event.relatedTarget !== ui.source && rest());
  words.addEventListener("keydown", (event) => {
    const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: Infinity }[event.key];
    if (event.key === "Escape") rest();
    if (to === undefined) return;
    event.preventDefault();
    point(to);
  });
  return reply.node;
}

export function drawProgress(reply, progress) {
  if (progress) reply.node.querySelector("progress").value = progress;
}

export function drawWord(reply, word) {
  const words = reply.node.firstChild;
  if (!word.span) {
    word.span = make("span", "", "", { index: reply.words.lastIndexOf(word) });
    // Quoted words that follow each other on a line are one quotation.
    const goesOn = words.lastChild?.className === "quotation" && !word.space.includes("\n");
    if (word.quotes === null) words.append(word.space, word.span);
    else if (goesOn) words.lastChild.append(word.space, word.span);
    else {
      words.append(word.space, make("span", "quotation"));
      words.lastChild.append(word.span);
    }
  }
  word.span.textContent = word.text;
  word.span.className = !word.weights.size ? "" : word.copied >= 0.5 ? "copied" : "made";
  reply.node.dataset.kind = reply.kind;
}

export function drawEnding(reply, retry) {
  const { node, evidence, passages } = reply;
  node.setAttribute("aria-busy", false);
  node.querySelector("progress").remove();
  // A reply that is a quotation need not have it quoted again.
  if (evidence) node.append(drawCitation(reply, evidence, reply.words.some((word) => word.weights.size)));
  if (passages.length) {
    const others = make("details", "passages", "", { open: !evidence || reply.kind === "closest" });
    const summary = make("summary", "", evidence ? "Other close passages" : "The closest passages");
    others.append(summary, ...passages.map((passage) => drawCitation(reply, passage, true)));
    node.append(others);
  }
  node.append(...reply.remarks.map((remark) => make("p", "remark", remark, { dir: "auto" })));

  const copy = make("button", "quiet", "Copy");
  copy.onclick = async () => {
    copy.textContent = (await copied(node.firstChild, reply.text)) ? "Copied" : "Selected: now copy it";
    setTimeout(() => (copy.textContent = "Copy"), 2000);
  };
  const again = make("button", "quiet retry", "Retry", { onclick: retry });
  node.appendChild(make("div", "actions")).append(copy, again);
}

function drawCitation(reply, citation, withWords) {
  const link = make("a", "citation", "", { href: "#", dir: "auto" });
  link.append(make("span", "place", reply.placeOf(citation)));
  if (withWords) link.append(" ", make("span", "", citation.text));
  link.onclick = (event) => {
    event.preventDefault();
    if (reply.locate(citation.start).source.removed) report("That text was removed.");
    else showCitation(reply, citation);
  };
  return link;
}

// The log stays at its end when the composer, the list of texts or the map takes room from it.
let logHeight = 0;
new ResizeObserver(() => {
  keepUp(false, logHeight);
  logHeight = ui.log.clientHeight;
}).observe(ui.log);
