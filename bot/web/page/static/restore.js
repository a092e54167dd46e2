// Put the chat that was kept back on the page.

import { giveBack } from "./composer.js";
import { root, ui } from "./dom.js";
import { controls } from "./keep.js";
import { appendTurn, report } from "./log.js";
import { showText, sourceView, turnTo } from "./map.js";
import { Reply, Source, state } from "./model.js";
import { call } from "./server.js";
import { addText, choose } from "./texts.js";
import { addToken, drawEnd, takesMap } from "./turns.js";

async function restoreSource({ text, ...facts }) {
  if (text === null && !facts.removed) {
    text = (await call("recall", facts.keys.at(-1)).catch(() => ({}))).text;
  }
  return Object.assign(new Source(text ?? "", facts.name), facts, { removed: !text });
}

export async function restore(kept) {
  for (const [at, each] of controls().entries()) each[each.type === "checkbox" ? "checked" : "value"] = kept.controls[at];
  if (ui.model.selectedIndex < 0) ui.model.selectedIndex = 0;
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
    drawEnd(turn);
  }
  const last = state.turns.findLast((turn) => takesMap(turn.reply));
  if (last) turnTo(last.reply);
  if (!sourceView.source) showText(state.texts.at(-1) ?? null);
  const lost = sources.filter((source, at) => source.removed && !kept.sources[at].removed);
  report(lost.map((source) => `${source.label} was too long to keep. Add it again.`).join(" "));
}
