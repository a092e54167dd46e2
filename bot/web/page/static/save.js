// The files that the page saves.

import { make } from "./dom.js";
import { report } from "./log.js";
import { matrixView } from "./map.js";

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  make("a", "", "", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

export function savePng() {
  matrixView.picture().toBlob((blob) => {
    if (blob) download("attention.png", blob);
    else report("The picture is too large for this browser. Save JSON has the numbers.");
  });
}

/** Offsets point into `source`, which is all the texts joined. */
export function saveJson(reply) {
  const texts = reply.sources.map(({ source, start }) => ({ name: source.name, start }));
  const room = (at) => (texts[at + 1] ? texts[at + 1].start - texts[at].start - 2 : 0);
  const whole = reply.sources.map(({ source }, at) => (source.removed ? " ".repeat(room(at)) : source.text));
  const numbers = {
    source: whole.join("\n\n"),
    texts,
    reply: reply.text,
    evidence: reply.evidence,
    read: [...reply.read].map((start) => ({ start, end: reply.ends.get(start), text: reply.label(start) })),
    tokens: reply.tokens.map(({ text, copied, weights, quotes }) => ({ text, copied, attention: weights, quotes })),
  };
  download("attention.json", new Blob([JSON.stringify(numbers)], { type: "application/json" }));
}

export function saveMarkdown(turns) {
  // Escaped, so that a Markdown viewer shows the text and never runs or restyles it.
  const literal = (text) =>
    text.trim().replace(/[\\`*_[\]<>#|~$&]|^[=+-]{2}/gm, "\\$&").replace(/\r?\n/g, "  \n");
  const parts = turns.flatMap(({ draft, said, label, brought, retells, reply }) => {
    const given = draft
      ? [...draft.files.map((file) => file.name), draft.message]
      : [...brought.map((source) => source.name ?? (source.text || source.label)), said];
    const cited = (each) => literal(`${reply.placeOf(each)}: ${each.text}`);
    const close = reply.passages.map((each) => `- ${cited(each)}`).join("\n");
    return [
      ...(retells ? [`### ${label}`] : ["## You", ...[...given, label].map(literal), "## gistbot"]),
      literal(reply.text),
      ...reply.citations.map((each) => `> ${cited(each)}`),
      close && `${reply.passagesTitle}, which may not hold the answer:\n\n${close}`,
      ...[...reply.remarks, ...(reply.ending ? [] : ["Not finished yet."])].map((each) => `*${literal(each)}*`),
    ];
  });
  download("conversation.md", new Blob([`${parts.filter(Boolean).join("\n\n")}\n`], { type: "text/markdown" }));
}
