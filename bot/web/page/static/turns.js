// A turn from Send to the end of its reply. Turns wait for each other, so none cuts another short.

import { checkDraft, giveBack } from "./composer.js";
import { make, ui } from "./dom.js";
import { appendTurn, drawEnding, drawProgress, drawReply, drawSaid, drawWord, keepUp, removeTurn, report } from "./log.js";
import { origin, shown, showReply, showText, showWord, turnTo } from "./map.js";
import { model, Reply, setup, Source, state } from "./model.js";
import { callOn, exchange, Refusal } from "./server.js";
import { addText, choose } from "./texts.js";

const PACE = 45; // milliseconds a token
const { runs } = state;

/** `label` stands in the chat for a control's request, which has no message. */
export function send({ message = "", pasted = "", files = [], label = "" }) {
  const shape = { length: ui.length.value, style: ui.style.value || "prose" };
  const turn = { draft: { message, pasted, files }, said: "", brought: [], label, shape, reply: new Reply() };
  appendTurn(turn);
  enqueue({ turn });
}

/** Ask again. Greedy decoding would only repeat a finished reply, so that is sampled. */
function retry(turn) {
  const earlier = turn.reply;
  turn.reply = new Reply();
  earlier.node.replaceWith(drawReply(turn.reply));
  turn.reply.node.firstChild.focus({ preventScroll: true });
  const samples = isWhole(earlier) && !(Number(ui.settings.beams.value) > 1);
  enqueue({ turn, earlier, more: samples ? { temperature: 0.8, top_p: 0.9 } : {} });
}

function isWhole(reply) {
  return reply.ending === "stop" || reply.ending === "length";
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

function request(turn, texts, more) {
  const numbers = [...new FormData(ui.settings)].filter(([, value]) => value !== "");
  const before = state.turns.slice(0, state.turns.indexOf(turn)).slice(-setup.remembered);
  const place = ({ source, start, end }) => (texts.includes(source) ? [texts.indexOf(source), start, end] : null);
  return {
    message: turn.draft ? turn.draft.message : turn.said,
    pasted: turn.draft ? turn.draft.pasted : "",
    with_files: (turn.draft?.files ?? turn.brought).some((each) => each.name),
    model: model().name,
    history: before.map(({ said, reply }) => ({
      message: said,
      reply: reply.text,
      place: reply.evidence && place(reply.locate(reply.evidence.start, reply.evidence.end)),
    })),
    free: ui.free.checked,
    ...turn.shape,
    ...more,
    ...Object.fromEntries(numbers.map(([name, value]) => [name, Number(value)])),
  };
}

async function carryOut({ turn, earlier, more, control: { signal } }) {
  const { reply, draft } = turn;
  let failure = null;
  try {
    if (draft) await checkDraft(draft);
    if (signal.aborted) throw signal.reason;
    const texts = [...state.texts];
    for await (const event of exchange(request(turn, texts, more), texts, draft?.files ?? [], signal)) {
      const { type, progress, ...facts } = event;
      drawProgress(reply, progress);
      if (type === "start") begin(turn, texts, facts);
      if (type === "notes") reply.notes = facts.notes;
      if (type === "token") await take(turn, facts);
      if (type === "end") Object.assign(reply, facts, { ending: facts.reason });
    }
    if (!reply.ending) throw new Error("The reply was lost. Please try again.");
  } catch (error) {
    reply.ending = signal.aborted ? "stopped" : "broken";
    failure = signal.aborted ? null : error;
  }
  if (!state.turns.includes(turn)) return; // the chat was cleared
  if (turn.draft) withdraw(turn, failure);
  else finish(turn, earlier);
  if (failure) report(failure.message);
  if (draft && isWhole(reply) && turn.brought.length) suggest(turn.brought.at(-1));
}

/** The server has the message. `known` are the texts that went with it. */
function begin(turn, known, { said, texts }) {
  const sources = texts.map(({ text, name, key, ...each }) => {
    const source = known[each.known] ?? new Source(text, name);
    if (!known.includes(source)) addText(source);
    source.keys = [...source.keys.filter((other) => other !== key), key];
    return source;
  });
  turn.reply.sources = sources.map((source, at) => ({ source, start: texts[at].start }));
  if (!turn.draft) return;
  Object.assign(turn, { draft: null, said, brought: sources.filter((_, at) => texts[at].brought) });
  if (turn.brought.length) choose(sources.filter((_, at) => texts[at].asked));
  turn.brought.at(-1)?.chip.scrollIntoView({ block: "nearest", inline: "nearest" });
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
async function take(turn, token) {
  const { reply } = turn;
  const paced = !ui.instant.checked && !document.hidden && runs.length === 1;
  keepUp(paced);
  addToken(turn, token);
  const word = reply.words.at(-1);
  if (takesMap(reply) && origin(word) !== null && (paced || reply !== shown)) showWord(reply, word);
  if (paced) await new Promise((wake) => setTimeout(wake, PACE));
}

/** A message that never reached the server goes back to the box, and does not look sent. */
function withdraw(turn, failure) {
  removeTurn(turn);
  giveBack({ ...turn.draft, files: failure instanceof Refusal ? [] : turn.draft.files });
  if (!failure) report("Stopped before it was sent.");
}

export function drawEnd(turn) {
  drawEnding(turn.reply, () => retry(turn));
}

/** A Retry takes the earlier reply's place only if it got further. */
function finish(turn, earlier) {
  const { reply } = turn;
  const focused = earlier && reply.node.contains(document.activeElement);
  const worse = earlier && !isWhole(reply) && (isWhole(earlier) || earlier.text.length >= reply.text.length);
  keepUp();
  if (worse) reply.node.replaceWith((turn.reply = earlier).node);
  else drawEnd(turn);
  if (focused) turn.node.querySelector(".retry").focus({ preventScroll: true });
  if (turn.reply === shown && !shown.evidence) showReply(shown); // where its last word led
  else if (takesMap(turn.reply)) turnTo(turn.reply);
  const brought = turn.brought.filter((source) => !source.removed);
  if (brought.length && !turn.reply.ends.size) showText(brought.at(-1));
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
