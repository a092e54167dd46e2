// The map's header and its views: Source, Original, Plain and Matrix.

import { make, root, shorten, ui } from "./dom.js";
import { state } from "./model.js";
import { checkFiles, eventsOf, forgetOriginal, formOf } from "./server.js";
import { SourceView } from "./source.js";

const ZOOMS = [1, 1.5, 2, 3];
export const sourceView = new SourceView(ui.source, drawControls);
const picker = make("input", "", "", { type: "file" });
let zoom = 0; // which of them
let outlined = null; // the blocks that the outline lists

export function showText(source) {
  sourceView.show(source);
  ui.about.textContent = source ? `${source.label} · ${source.size}` : "";
  root.classList.toggle("reading", Boolean(source));
  for (const each of state.texts) each.chip.setAttribute("aria-current", each === source);
}

/** "source", "original", "plain" or "matrix". */
export function setView(view) {
  sourceView.keepingPlace(() => {
    ui.reader.hidden = view === "matrix";
    ui.matrixPane.hidden = view !== "matrix";
    fold(false);
  });
  sourceView.show(sourceView.source, view === "matrix" ? sourceView.style : view);
}

/** Bring the text back, in the view that it last had. */
export function openSource() {
  setView(sourceView.style);
}

/** Only where the map stands under the chat does folding it show. */
function fold(folded) {
  root.classList.toggle("folded", folded);
  ui.fold.textContent = folded ? "Show" : "Hide";
  ui.fold.setAttribute("aria-expanded", !folded);
}

function drawControls() {
  const { source, view, drawing } = sourceView;
  const pressed = ui.matrixPane.hidden ? view : "matrix";
  for (const button of ui.view.children) button.setAttribute("aria-pressed", button.value === pressed);
  ui.original.hidden = !source?.original;
  ui.pageZoom.hidden = view !== "original" || drawing.gone;
  ui.missing.hidden = !drawing?.gone;
  ui.needed.textContent = source?.need ?? `Original needs ${source?.label} again. The server keeps a file only for a while.`;
  ui.reopen.textContent = source?.file ? "Send it again" : "Choose the file";
  ui.reopen.hidden = Boolean(source?.reopening);
  if ((source?.blocks ?? null) !== outlined) drawOutline(source);
}

function drawOutline(source) {
  outlined = source?.blocks ?? null;
  ui.outline.replaceChildren(new Option("Outline"));
  for (const [label, entries] of Object.entries(outlined ? source.outline() : {})) {
    if (entries.length < 2) continue;
    const group = ui.outline.appendChild(make("optgroup", "", "", { label }));
    for (const { text, depth, ...goal } of entries) {
      group.append(make("option", "", "\u2003".repeat(Math.max(depth - 1, 0)) + shorten(text, 60), { goal }));
    }
  }
  ui.outline.hidden = ui.outline.length === 1;
}

function zoomBy(steps) {
  zoom = Math.max(0, Math.min(zoom + steps, ZOOMS.length - 1));
  sourceView.keepingPlace(() => ui.source.style.setProperty("--zoom", ZOOMS[zoom]));
  ui.smaller.disabled = zoom === 0;
  ui.larger.disabled = zoom === ZOOMS.length - 1;
}

/** Give the server a text's file again. It must be read again too, which takes a while for a scan. */
async function reopen(source, file) {
  const say = (need) => {
    source.need = need;
    drawControls();
  };
  source.reopening = new AbortController();
  try {
    say(`Reading ${file.name}…`);
    await checkFiles([file]);
    for await (const event of eventsOf("reopen", formOf([file]), source.reopening.signal)) {
      if (event.type === "progress") say(`Reading ${file.name}… ${Math.round(100 * event.progress)}%`);
      else if (event.original && event.text === source.text) takeOriginal(source, event.original, file);
      else {
        forgetOriginal(event.original);
        throw new Error(`${file.name} is not the file that this text came from.`);
      }
    }
  } catch (error) {
    Object.assign(source, { need: error.message, file: null });
  }
  source.reopening = null;
  drawControls();
}

export function takeOriginal(source, original, file) {
  forgetOriginal(source.original);
  Object.assign(source, { original, file, need: null });
  delete source.drawings.original;
  if (source === sourceView.source) sourceView.show();
}

for (const button of ui.view.children) button.onclick = () => setView(button.value);
ui.fold.onclick = () => sourceView.keepingPlace(() => fold(!root.classList.contains("folded")));
ui.outline.onchange = () => {
  const { goal } = ui.outline.selectedOptions[0];
  openSource();
  if (goal) sourceView.goTo({ ...goal });
};
// So that the same entry can be chosen again. A reset on each change would trap the arrow keys.
ui.outline.onblur = ui.outline.onpointerdown = () => (ui.outline.selectedIndex = 0);
ui.smaller.onclick = () => zoomBy(-1);
ui.larger.onclick = () => zoomBy(1);
ui.reopen.onclick = () => {
  const { source } = sourceView;
  picker.onchange = () => {
    reopen(source, picker.files[0]);
    picker.value = "";
  };
  if (source.file) reopen(source, source.file);
  else picker.click();
};
