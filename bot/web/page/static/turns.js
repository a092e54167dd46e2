// A turn from Send to the end of its reply. Turns wait for each other, so none cuts another short.

import { checkDraft, giveBack } from "./composer.js";
import { make, pause, ui } from "./dom.js";
import { drawEnding, drawProgress, drawRemarks, drawReply, drawSaid, drawStage, drawWord, insertTurn, keepUp, removeTurn, report } from "./log.js";
import { origin, shown, showReply, showWord, turnTo } from "./map.js";
import { model, Reply, setup, Source, state } from "./model.js";
import { callOn, exchange, Refusal } from "./server.js";
import { decoding, shape } from "./settings.js";
import { addText, choose } from "./texts.js";
import { showText, takeOriginal } from "./views.js";

const PACE = 45; // milliseconds a token
const OWN_WORDS = "In its own words";
const SUMMARIES = ["summary", "points", "headline"];
const { runs } = state;

/** `label` stands in the chat for a control's request, which has no message. */
export function send({ message = "", pasted = "", files = [], label = "" }) {
  const turn = { draft: { message, pasted, files }, said: "", brought: [], label, shape: shape(), reply: new Reply() };
  insertTurn(turn);
  enqueue({ turn });
}

/** Ask again. Greedy decoding would only repeat a finished reply, so that is sampled. */
function retry(turn) {
  if (!hasItsTexts(turn)) return;
  const earlier = turn.reply;
  turn.reply = new Reply();
  earlier.node.replaceWith(drawReply(turn.reply));
  turn.reply.node.firstChild.focus({ preventScroll: true });
  const samples = earlier.isWhole && !(Number(ui.settings.beams.value) > 1);
  enqueue({ turn, earlier, more: samples ? { temperature: 0.8, top_p: 0.9 } : {} });
}

/** Under a summary, add the same summary as the model words it. */
function retell(turn) {
  if (!hasItsTexts(turn)) return;
  const retelling = { ...turn, brought: [], label: OWN_WORDS, retells: true, reply: new Reply() };
  insertTurn(retelling, turn);
  retelling.reply.node.firstChild.focus({ preventScroll: true });
  enqueue({ turn: retelling });
}

/** A table's summary is the same when it is free, and must not pass for the model's wording. */
function declineRetelling(turn) {
  const { node } = turn.reply;
  const notes = ["The model has no wording of its own for this text."];
  turn.reply = Object.assign(new Reply(), { kind: "notice", ending: "stop", notes });
  node.replaceWith(drawReply(turn.reply));
  if (shown?.node === node) turnTo(state.turns[state.turns.indexOf(turn) - 1].reply);
}

function hasItsTexts({ asked }) {
  const removed = asked.find((source) => source.removed);
  if (removed) report(`That needs ${removed.label}, which was removed.`);
  return !removed;
}

export function stop() {
  runs[0]?.control.abort();
}

async function enqueue(run) {
  report();
  if (runs.push({ ...run, control: new AbortController() }) > 1) return;
  ui.stop.hidden = false;
  for (; runs.length; runs.shift()) await carryOut(runs[0]);
  if (document.activeElement === ui.stop) ui.message.focus({ preventScroll: true });
  ui.stop.hidden = true;
}

/** A new message goes to the texts as they are now. One that is asked again goes to those it had. */
function scopeOf({ draft, texts, asked }) {
  if (draft) return { texts: [...state.texts], asked: state.texts.filter((source) => source.asked) };
  return { texts: texts.filter((source) => !source.removed), asked };
}

/** A retelling is asked as its summary was, and is no part of any later turn's history. */
function request(turn, texts, more) {
  const earlier = state.turns.slice(0, state.turns.indexOf(turn) - (turn.retells ? 1 : 0));
  const place = ({ source, start, end }) => (texts.includes(source) ? [texts.indexOf(source), start, end] : null);
  const history = earlier.filter((each) => !each.retells).slice(-setup.remembered).map(({ said, reply }) => ({
    message: said,
    reply: reply.text,
    place: reply.evidence && place(reply.locate(...reply.evidence)),
  }));
  return {
    message: turn.draft ? turn.draft.message : turn.said,
    pasted: turn.draft ? turn.draft.pasted : "",
    model: model().name,
    history,
    free: ui.free.checked || Boolean(turn.retells),
    ...turn.shape,
    ...more,
    ...decoding(),
  };
}

async function carryOut({ turn, earlier, more, control: { signal } }) {
  const { reply, draft } = turn;
  // What only repeats a stopped reply, or the summary above a retelling, comes at once.
  const known = earlier?.isWhole === false ? earlier.tokens.length : 0;
  let failure = null;
  try {
    if (draft) await checkDraft(draft);
    if (signal.aborted) throw signal.reason;
    const scope = scopeOf(turn);
    for await (const event of exchange(request(turn, scope.texts, more), scope, draft?.files ?? [], signal)) {
      const { type, progress, ...facts } = event;
      drawProgress(reply, progress);
      if (type === "file") drawStage(reply, `Reading ${facts.name}`);
      if (type === "start") begin(turn, scope.texts, facts);
      if (type === "notes") drawRemarks(Object.assign(reply, facts));
      if (type === "token") await take(turn, facts, reply.tokens.length >= known && (!turn.retells || reply.isFree));
      if (type === "end") Object.assign(reply, facts, { ending: facts.reason });
    }
    if (!reply.ending) throw new Error("The reply was lost. Please try again.");
  } catch (error) {
    reply.ending = signal.aborted ? "stopped" : "broken";
    failure = signal.aborted ? null : error;
  }
  if (!state.turns.includes(turn)) return; // the chat was cleared
  if (turn.retells && reply.isWhole && !reply.isFree) declineRetelling(turn);
  if (turn.draft) withdraw(turn, failure);
  else finish(turn, earlier);
  if (failure) report(failure.message);
  if (draft && reply.isWhole && turn.brought.length) suggest(turn.brought.at(-1));
}

/** The server has the message. `known` are the texts that went with it. */
function begin(turn, known, { said, texts }) {
  const sources = texts.map(({ text, name, key, original, ...each }) => {
    const source = known[each.known] ?? new Source(text, name);
    if (!known.includes(source)) addText(source);
    source.keys = [...source.keys.filter((other) => other !== key), key];
    if (original) takeOriginal(source, original, turn.draft.files[original.file]);
    return source;
  });
  turn.reply.sources = sources.map((source, at) => ({ source, start: texts[at].start }));
  drawStage(turn.reply, "");
  if (!turn.draft) return;
  const [brought, asked] = ["brought", "asked"].map((fact) => sources.filter((_, at) => texts[at][fact]));
  Object.assign(turn, { draft: null, said, texts: sources, brought, asked });
  if (brought.length) choose(asked);
  brought.at(-1)?.chip.scrollIntoView({ block: "nearest", inline: "nearest" });
  keepUp();
  drawSaid(turn);
}

export function addToken(turn, token) {
  const { reply } = turn;
  if (token.kind === "chat" && !reply.words.length) {
    reply.sources = [{ source: new Source(turn.said, "Your message"), start: 0 }];
  }
  reply.kind = token.kind;
  drawWord(reply, reply.add(token));
}

/** Small talk and notices leave the map to the text. */
export function takesMap(reply) {
  return reply.kind === "chat" ? !state.texts.length : reply.kind !== "notice";
}

/** Show a token, at a reader's pace unless another message is waiting. */
async function take(turn, token, isNew) {
  const { reply } = turn;
  const paced = isNew && !ui.instant.checked && !document.hidden && runs.length === 1;
  keepUp(paced);
  addToken(turn, token);
  const word = reply.words.at(-1);
  if (takesMap(reply) && origin(reply, word) && (paced || reply !== shown)) showWord(reply, word);
  if (paced) await pause(PACE);
}

/** A message that never reached the server goes back to the box, and does not look sent. */
function withdraw(turn, failure) {
  removeTurn(turn);
  giveBack({ ...turn.draft, files: failure instanceof Refusal ? [] : turn.draft.files });
  if (!failure) report("Stopped before it was sent.");
}

export function drawEnd(turn) {
  const { reply } = turn;
  const again = { onclick: () => retry(turn) };
  const buttons = [reply.isWhole ? make("button", "quiet retry", "Retry", again) : make("button", "resume", "Resume", again)];
  const isQuotedSummary = SUMMARIES.includes(reply.kind) && !reply.isFree && !turn.retells;
  if (isQuotedSummary && reply.isWhole) buttons.push(make("button", "quiet retell", OWN_WORDS, { onclick: () => retell(turn) }));
  drawEnding(reply, buttons);
}

/** A Retry takes the earlier reply's place only if it got further. */
function finish(turn, earlier) {
  const { reply } = turn;
  const focused = (earlier || turn.retells) && reply.node.contains(document.activeElement);
  const worse = earlier && !reply.isWhole && (earlier.isWhole || earlier.text.length >= reply.text.length);
  keepUp();
  if (worse) reply.node.replaceWith((turn.reply = earlier).node);
  else drawEnd(turn);
  if (focused) turn.node.querySelector(".retry, .resume").focus({ preventScroll: true });
  if (turn.reply === shown && !shown.citations.length && !shown.cells.length) showReply(shown); // where its last word led
  else if (takesMap(turn.reply)) turnTo(turn.reply);
  const brought = turn.brought.filter((source) => !source.removed);
  if (brought.length && !turn.reply.ends.size && !turn.reply.cells.length) showText(brought.at(-1));
}

async function suggest(source) {
  const questions = await callOn("suggest", source).catch(() => []);
  if (!source.asked || !state.texts.includes(source)) return;
  const chips = questions.map((message) => {
    const chip = make("button", "", message);
    chip.onclick = () => {
      chip.remove();
      ui.message.focus({ preventScroll: true });
      send({ message });
    };
    return chip;
  });
  keepUp();
  ui.questions.replaceChildren(...chips);
}
