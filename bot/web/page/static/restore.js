// Put the chat that was kept back on the page.

import { giveBack } from "./composer.js";
import { root } from "./dom.js";
import { insertTurn, report } from "./log.js";
import { turnTo } from "./map.js";
import { Reply, Source, state } from "./model.js";
import { call } from "./server.js";
import { restoreSettings } from "./settings.js";
import { addText, choose } from "./texts.js";
import { addToken, drawEnd, takesMap } from "./turns.js";
import { setView, showText, sourceView } from "./views.js";

async function restoreSource({ text, ...facts }) {
  if (text === null && !facts.removed) {
    text = (await call("recall", facts.keys.at(-1)).catch(() => ({}))).text;
  }
  return Object.assign(new Source(text ?? "", facts.name), facts, { removed: !text });
}

export async function restore(kept) {
  restoreSettings(kept.controls);
  setView(kept.view);
  for (const draft of kept.drafts.reverse()) giveBack(draft);
  root.inert = true;
  const sources = await Promise.all(kept.sources.map(restoreSource));
  root.inert = false;
  sources.filter((source) => !source.removed).forEach(addText);
  choose(state.texts.filter((source) => source.asked));
  for (const { turn, lists, places, facts, tokens } of kept.turns) {
    Object.assign(turn, { draft: null, reply: new Reply() });
    for (const [list, numbers] of lists) turn[list] = numbers.map((at) => sources[at]);
    turn.reply.sources = places.map(([at, start]) => ({ source: sources[at], start }));
    insertTurn(turn);
    for (const token of tokens) addToken(turn, token);
    Object.assign(turn.reply, facts);
    drawEnd(turn);
  }
  const last = state.turns.findLast((turn) => takesMap(turn.reply));
  if (last) turnTo(last.reply);
  if (!sourceView.source) showText(state.texts.at(-1) ?? null);
  const lost = sources.filter((source, at) => source.removed && !kept.sources[at].removed);
  report(lost.map((source) => `${source.label} was too long to keep. Add it again.`).join(" "));
}
