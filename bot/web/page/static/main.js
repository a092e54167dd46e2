// The controls, and the start.

import { currentDraft, emptyComposer } from "./composer.js";
import { confirmed, make, root, ui } from "./dom.js";
import { keep, resume } from "./keep.js";
import { countTurns, report } from "./log.js";
import { shown, showReply } from "./map.js";
import { setup, state } from "./model.js";
import { restore } from "./restore.js";
import { saveJson, saveMarkdown, savePng } from "./save.js";
import { forgetOnServer } from "./server.js";
import { followModel, onReshape } from "./settings.js";
import { send, stop } from "./turns.js";
import { showText } from "./views.js";

async function clear() {
  if (!(await confirmed("Clear this chat and its texts? That cannot be undone.", "Clear"))) return;
  for (const run of state.runs) run.control.abort();
  forgetOnServer(state.texts);
  for (const source of state.texts) source.drop();
  Object.assign(state, { texts: [], turns: [] });
  for (const list of [ui.turns, ui.texts, ui.questions]) list.replaceChildren();
  emptyComposer();
  showReply(null);
  showText(null);
  countTurns();
  report();
  keep();
  ui.message.focus();
}

function reshape() {
  const label = { prose: "summary", points: "list of key points" }[ui.style.value];
  if (state.texts.length) send({ label: label ? `A ${ui.length.value} ${label}` : "A headline" });
}

/** A frame that takes its height from the page, as a Space's does, has none to give it. */
function followFrame() {
  root.classList.toggle("framed", "parentIFrame" in window);
}

root.style.height = setup.height;
for (const { title, name, text } of setup.examples) {
  const draft = name ? { files: [new File([text], name)] } : { message: text, pasted: text };
  ui.examples.append(make("button", "", title, { onclick: () => send(draft) }));
}

// The second click of a double click would land on whatever the first one brought there.
root.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button:not(.page-zoom *)")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
onReshape(reshape);
ui.form.onsubmit = (event) => {
  event.preventDefault();
  const draft = currentDraft();
  if (!draft.message && !draft.files.length) return;
  emptyComposer();
  send(draft);
};
ui.message.addEventListener("keydown", ({ key }) => key === "Escape" && stop());
ui.stop.onclick = stop;
ui.clear.onclick = clear;
ui.savePng.onclick = savePng;
ui.saveJson.onclick = () => saveJson(shown);
ui.saveMarkdown.onclick = () => saveMarkdown(state.turns);
addEventListener("gradio:iframe-resizer-ready", followFrame);
addEventListener("pagehide", stop);

followFrame();
followModel();
resume(restore);
