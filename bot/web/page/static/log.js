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

/** At the end, or under the turn that it follows up. */
export function insertTurn(turn, after = state.turns.at(-1)) {
  state.turns.splice(state.turns.indexOf(after) + 1, 0, turn);
  turn.node = ui.turns.insertBefore(make("div", turn.retells ? "turn retelling" : "turn"), after?.node.nextSibling ?? null);
  turn.node.append(make("div", "said", "", { dir: "auto" }), drawReply(turn.reply));
  drawSaid(turn);
  countTurns();
  if (turn.node.nextSibling) turn.node.scrollIntoView({ block: "nearest" });
  else scrollToEnd();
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
  reply.node.append(words, make("div", "remarks"), make("label", "working"));
  reply.node.lastChild.append(make("progress"), new Text());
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

/** What is being done, such as which file is read. Its progress starts anew. */
export function drawStage(reply, stage) {
  const { firstChild: bar, lastChild: words } = reply.node.querySelector(".working");
  bar.removeAttribute("value");
  words.data = stage;
}

/** Each line is a block, so that a list's lines hang. It keeps its line break, for copying. */
export function drawWord(reply, word) {
  const words = reply.node.firstChild;
  if (!word.span) {
    word.span = make("span", "", "", { index: reply.words.lastIndexOf(word) });
    const [, ending = "", space] = word.space.match(/^(\s*\n)?(.*)/s);
    if (ending) words.lastChild?.append(ending);
    if (ending || !words.lastChild) words.append(make("div", word.text === "-" ? "item" : "", "", { dir: "auto" }));
    const line = words.lastChild;
    // Quoted words that follow each other are one quotation.
    if (!word.quotes) line.append(space, word.span);
    else if (line.lastChild?.className === "quotation") line.lastChild.append(space, word.span);
    else {
      line.append(space, make("span", "quotation"));
      line.lastChild.append(word.span);
    }
  }
  word.span.textContent = word.text;
  if (word.weights.size && !word.quotes) word.span.className = word.copied >= 0.5 ? "copied" : "made";
  word.span.classList.toggle("answers", word.answers);
  reply.node.dataset.kind = reply.kind;
}

export function drawRemarks({ node, remarks }) {
  node.querySelector(".remarks").replaceChildren(...remarks.map((remark) => make("p", "remark", remark, { dir: "auto" })));
}

/** `buttons` stand beside Copy. */
export function drawEnding(reply, buttons) {
  const { node, citations, passages } = reply;
  node.setAttribute("aria-busy", false);
  node.querySelector(".working").remove();
  const links = citations.map((citation) => drawCitation(reply, citation, wordsFor(reply, citation)));
  if (passages.length) {
    const others = make("details", "passages", "", { open: !citations.length || reply.kind === "closest" });
    others.append(make("summary", "", reply.passagesTitle), ...passages.map((each) => drawCitation(reply, each, each.text)));
    links.push(others);
  }
  node.firstChild.after(...links);
  drawRemarks(reply);

  const copy = make("button", "quiet", "Copy");
  copy.onclick = async () => {
    copy.textContent = (await copied(node.firstChild, reply.text)) ? "Copied" : "Selected: now copy it";
    setTimeout(() => (copy.textContent = "Copy"), 2000);
  };
  node.appendChild(make("div", "actions")).append(copy, ...buttons);
}

/** A sentence that the reply has is not given again, but for its start where two places are alike. */
function wordsFor(reply, citation) {
  const isAlone = reply.text.trim() === reply.span?.text && reply.span.text !== citation.text;
  if (isAlone || reply.isFree) return citation.text;
  const alike = reply.citations.filter((each) => reply.placeOf(each) === reply.placeOf(citation));
  return alike.length > 1 ? shorten(citation.text, 40) : "";
}

function drawCitation(reply, citation, words) {
  const link = make("a", "citation", "", { href: "#", dir: "auto" });
  link.append(make("span", "place", reply.placeOf(citation)));
  if (words) link.append(" ", make("span", "", words));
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
