// The message being written: its words, which of them were pasted, and its files.

import { make, root, ui } from "./dom.js";
import { report } from "./log.js";
import { model, setup } from "./model.js";
import { Pasted } from "./pasted.js";
import { checkFiles, Refusal } from "./server.js";

const pastedPart = new Pasted(ui.message);
export let attached = [];

/** Half of a surrogate pair has no UTF-8 form, and a text box has only one kind of line break. */
function tidy(text) {
  return text.replace(/\p{Cs}/gu, "\ufffd").replace(/\r\n?/g, "\n").trim();
}

export function currentDraft() {
  const pasted = pastedPart.text;
  return { message: tidy(ui.message.value), pasted: pasted && tidy(pasted), files: attached };
}

/** Put a message that was not sent back in the box, before whatever is there by now. */
export function giveBack({ message, pasted, files = [] }) {
  pastedPart.prepend(message, pasted);
  attach([...files, ...attached]);
}

function attach(files) {
  attached = files;
  const chips = files.map((file) => {
    const onclick = () => attach(attached.filter((each) => each !== file));
    return make("button", "", file.name, { type: "button", title: "Remove this file", onclick });
  });
  ui.attached.replaceChildren(...chips);
}

export function emptyComposer() {
  ui.message.value = "";
  pastedPart.reset();
  attach([]);
}

/** Files go at once, unless a message is being written to go with them. */
function takeFiles(files) {
  if (!files.length) return;
  attach([...attached, ...files]);
  if (!ui.message.value.trim()) ui.form.requestSubmit();
  ui.message.focus();
}

/** All that a dropped folder holds, but for hidden files. */
async function* filesIn(entry) {
  if (entry.isFile) return yield await new Promise((...settle) => entry.file(...settle));
  const reader = entry.createReader();
  for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    for (const each of some.sort((a, b) => a.name.localeCompare(b.name))) {
      if (!each.name.startsWith(".")) yield* filesIn(each);
    }
  }
}

async function takeDrop({ items }) {
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const files = [];
  try {
    for (const [entry, file] of dropped.filter(([, file]) => file)) {
      for await (const each of entry?.isDirectory ? filesIn(entry) : [file]) {
        if (files.push(each) > setup.maxTexts) return report(`That is over ${setup.maxTexts} files. Choose fewer.`);
      }
    }
  } catch {
    return report("That folder could not be read. Drop its files instead.");
  }
  if (files.length) takeFiles(files);
  else report("That folder holds no files.");
}

export async function checkDraft({ message, files }) {
  if (message.length > setup.maxCharacters) {
    throw new Refusal(`The text is over the limit of ${setup.maxCharacters.toLocaleString("en")} characters.`);
  }
  await checkFiles(files);
}

ui.message.onkeydown = (event) => {
  // Safari ends the composition before the Enter that confirms it, and marks that key with 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  ui.form.requestSubmit();
};
ui.message.onpaste = ({ clipboardData }) => {
  if (!clipboardData.getData("text").trim()) takeFiles([...clipboardData.files]);
};
root.ondragover = root.ondragleave = root.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  root.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop" && model().reads) takeDrop(event.dataTransfer);
};
ui.attach.onclick = () => ui.file.click();
ui.file.onchange = () => {
  takeFiles([...ui.file.files]);
  ui.file.value = "";
};
