// The chat over a reload or a visit to another page. It is kept in sessionStorage, which no other
// tab can read.

const STORE = `gistbot ${location.pathname} ${[...document.querySelectorAll(".gist")].indexOf(root)}`;
const AWAY = 60_000; // milliseconds for which a frame's chat outlasts the frame
let left = null; // when the page was left
let restoring = true; // until it is done, the store holds more than the page does

const controls = () => [ui.model, ui.length, ui.style, ...ui.settings.querySelectorAll("input")];

function snapshot() {
  const turns = state.turns.filter((turn) => !turn.draft);
  const sources = [...new Set([...state.texts, ...turns.flatMap((turn) => turn.brought)])];
  const unsent = state.turns.filter((turn) => turn.draft).map((turn) => turn.draft);
  return {
    left,
    tab: window.name,
    controls: controls().map((each) => (each.type === "checkbox" ? each.checked : each.value)),
    drafts: [...unsent, currentDraft()].map(({ message, pasted }) => ({ message, pasted })),
    sources: sources.map(({ text, name, label, size, keys, asked, removed }) => {
      return { text, name, label, size, keys, asked, removed };
    }),
    turns: turns.map((turn) => {
      const reply = runs.find((run) => run.turn === turn)?.earlier ?? turn.reply;
      const { tokens, notes, evidence, passages, ending } = reply;
      return {
        turn: { said: turn.said, label: turn.label, shape: turn.shape },
        brought: turn.brought.map((source) => sources.indexOf(source)),
        places: reply.sources.map(({ source, start }) => [sources.indexOf(source), start]),
        facts: { notes, evidence, passages, ending: ending ?? "stopped" },
        tokens,
      };
    }),
  };
}

function store(kept) {
  try {
    if (kept) sessionStorage.setItem(STORE, JSON.stringify(kept));
    else sessionStorage.removeItem(STORE);
    return true;
  } catch {
    return false; // it is full, or forbidden
  }
}

/** Returns whether all was kept. A text that does not fit is left to the server, the longest first. */
function keep() {
  if (restoring) return true;
  store(null);
  if (!state.turns.length && !ui.message.value) return true;
  const kept = snapshot();
  if (store(kept)) return !attached.length && !state.turns.some((turn) => turn.draft?.files.length);
  for (const source of [...kept.sources].sort((a, b) => b.text.length - a.text.length)) {
    source.text = null;
    if (store(kept)) break;
  }
  return false;
}

/**
 * "Reopen closed tab" brings sessionStorage back, but not the window's name. A frame loses its name
 * at each reload, so there the time away decides. A tab that was put to sleep was never left.
 */
function isSameVisit({ left, tab }) {
  return !left || (window === top ? tab === window.name : Date.now() - left < AWAY);
}

function stored() {
  try {
    const kept = JSON.parse(sessionStorage.getItem(STORE));
    return kept && isSameVisit(kept) ? kept : null;
  } catch {
    return null;
  }
}

async function restoreSource({ text, ...facts }) {
  if (text === null && !facts.removed) {
    text = (await call("recall", facts.keys.at(-1)).catch(() => ({}))).text;
  }
  return Object.assign(new Source(text ?? "", facts.name), facts, { removed: !text });
}

async function restore(kept) {
  for (const [at, each] of controls().entries()) each[each.type === "checkbox" ? "checked" : "value"] = kept.controls[at];
  if (ui.model.selectedIndex < 0) ui.model.selectedIndex = 0;
  followModel();
  for (const draft of kept.drafts.reverse()) giveBack(draft);
  root.inert = true;
  const sources = await Promise.all(kept.sources.map(restoreSource));
  root.inert = false;
  sources.filter((source) => !source.removed).forEach(addText);
  choose(state.texts.filter((source) => source.asked));
  for (const { turn, brought, places, facts, tokens } of kept.turns) {
    Object.assign(turn, { draft: null, brought: brought.map((at) => sources[at]), reply: new Reply() });
    turn.reply.sources = places.map(([at, start]) => ({ source: sources[at], start }));
    appendTurn(turn);
    for (const token of tokens) addToken(turn, token);
    Object.assign(turn.reply, facts);
    drawEnding(turn);
  }
  const last = state.turns.findLast((turn) => takesMap(turn.reply));
  if (last) turnTo(last.reply);
  if (!sourceView.source) showText(state.texts.at(-1) ?? null);
  const lost = sources.filter((source, at) => source.removed && !kept.sources[at].removed);
  report(lost.map((source) => `${source.label} was too long to keep. Add it again.`).join(" "));
}

async function resume() {
  const kept = stored();
  window.name ||= "gistbot";
  try {
    if (kept) await restore(kept);
  } finally {
    restoring = false;
    keep();
  }
}

document.addEventListener("visibilitychange", () => document.hidden && keep());
addEventListener("beforeunload", (event) => keep() || event.preventDefault());
addEventListener("pagehide", () => {
  left = Date.now();
  keep();
  stop();
});
addEventListener("pageshow", () => (left = null));
