// The chat over a reload or a visit to another page. It is kept in sessionStorage, which no other
// tab can read.

import { attached, currentDraft } from "./composer.js";
import { root } from "./dom.js";
import { state } from "./model.js";
import { settingValues } from "./settings.js";
import { sourceView } from "./views.js";

const STORE = `gistbot ${location.pathname} ${[...document.querySelectorAll(".gist")].indexOf(root)}`;
const AWAY = 60_000; // milliseconds for which a frame's chat outlasts the frame
let left = null; // when the page was left
let restoring = true; // until it is done, the store holds more than the page does

function snapshot() {
  const turns = state.turns.filter((turn) => !turn.draft);
  const sources = [...new Set([...state.texts, ...turns.flatMap((turn) => turn.texts)])];
  const numbers = new Map(sources.map((source, at) => [source, at]));
  const unsent = state.turns.filter((turn) => turn.draft).map((turn) => turn.draft);
  return {
    left,
    tab: window.name,
    controls: settingValues(),
    view: sourceView.style,
    drafts: [...unsent, currentDraft()].map(({ message, pasted }) => ({ message, pasted })),
    sources: sources.map(({ text, name, label, size, keys, original, asked, removed }) => {
      return { text, name, label, size, keys, original, asked, removed };
    }),
    turns: turns.map((turn) => {
      const reply = state.runs.find((run) => run.turn === turn)?.earlier ?? turn.reply;
      const { tokens, kind, notes, evidence, span, cells, citations, passages, ending } = reply;
      return {
        turn: { said: turn.said, label: turn.label, shape: turn.shape, retells: turn.retells },
        lists: ["brought", "texts", "asked"].map((list) => [list, turn[list].map((source) => numbers.get(source))]),
        places: reply.sources.map(({ source, start }) => [numbers.get(source), start]),
        facts: { kind, notes, evidence, span, cells, citations, passages, ending: ending ?? "stopped" },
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
export function keep() {
  if (restoring) return true;
  store(null);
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

/** Hand what was kept to `restore`, and keep the chat from then on. */
export async function resume(restore) {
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
});
addEventListener("pageshow", () => (left = null));
