// Ways out of the page: the clipboard, and files.

async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page served over plain HTTP to another machine has only the old way.
  const box = root.appendChild(make("textarea", "", text));
  box.select();
  document.execCommand("copy");
  box.remove();
}

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

function savePng() {
  matrixView.picture().toBlob((blob) => download("attention.png", blob));
}

function saveJson(reply) {
  const numbers = {
    source: reply.source.text,
    reply: reply.text,
    evidence: reply.evidence,
    read: [...reply.read].map(([start, end]) => ({ start, end, text: reply.label(start) })),
    tokens: reply.tokens,
  };
  download("attention.json", new Blob([JSON.stringify(numbers)], { type: "application/json" }));
}

function saveMarkdown(turns) {
  // Escaped, so that a Markdown viewer shows the text and never runs or restyles it.
  const literal = (text) =>
    text.trim().replace(/[\\`*_[\]<>#|~$&]|^[=+-]{2}/gm, "\\$&").replace(/\r?\n/g, "  \n");
  const parts = turns.flatMap(({ typed, reply }) => {
    const evidence = reply.evidence && reply.source.slice(...reply.evidence).replace(/\s+/g, " ");
    const quoted = evidence ? [`> ${literal(evidence)}`] : [];
    return ["## You", literal(typed), "## gistbot", literal(reply.text), ...quoted];
  });
  download("conversation.md", new Blob([`${parts.join("\n\n")}\n`], { type: "text/markdown" }));
}
