// The source text. It is lit with CSS highlights, which change no element, so an update costs the
// same in a long document as in a short one.

const LEVELS = [0.02, 0.08, 0.2, 0.45, 0.75];
const LONGEST_PARAGRAPH = 4000; // characters; the browser lays a paragraph out whole
const calm = matchMedia("(prefers-reduced-motion: reduce)");

class SourceView {
  constructor(pane) {
    this.pane = pane;
    this.source = null;
    this.painted = [];
  }

  show(source) {
    if (source === this.source) return;
    this.paint(null, new Map());
    this.source = source;
    if (source) source.view ??= this.build(source.text);
    this.pane.replaceChildren(...(source?.view.blocks ?? []));
    this.pane.scrollTop = 0;
  }

  /** Paragraphs, in blocks that the browser skips while they are out of sight. */
  build(text) {
    const [blocks, paragraphs] = [[], []];
    const lines = new RegExp(`.{1,${LONGEST_PARAGRAPH}}(?: |$)|.{1,${LONGEST_PARAGRAPH}}`, "gmu");
    let [blockStart, end] = [-Infinity, 0];
    for (const { 0: line, index } of text.matchAll(lines)) {
      if (!line.trim()) continue;
      if (index - blockStart > LONGEST_PARAGRAPH) {
        blocks.push(make("div"));
        blockStart = index;
      }
      const apart = end && /\n\s*\n/.test(text.slice(end, index));
      const paragraph = make("p", apart ? "apart" : "", line);
      paragraph.dir = "auto";
      paragraph.start = index;
      blocks.at(-1).append(paragraph);
      paragraphs.push(paragraph);
      end = index + line.length;
    }
    return { blocks, paragraphs };
  }

  range(start, end) {
    const { paragraphs } = this.source.view;
    const place = (index, within) => {
      const paragraph = paragraphs[Math.max(lastAtMost(paragraphs, within, (p) => p.start), 0)];
      const text = paragraph.firstChild;
      return [text, Math.max(0, Math.min(index - paragraph.start, text.length))];
    };
    const [from, to] = [this.source.index(start), this.source.index(end)];
    const range = new Range();
    range.setStart(...place(from, from));
    range.setEnd(...place(to, to - 1));
    return range;
  }

  /** Light the words of `weights`, underline the evidence and mark the word at `pointed`. */
  paint(reply, weights, pointed = null) {
    for (const [highlight, range] of this.painted.splice(0)) highlight.delete(range);
    const mark = (name, start, end) => {
      if (!CSS.highlights.has(name)) CSS.highlights.set(name, new Highlight());
      const [highlight, range] = [CSS.highlights.get(name), this.range(start, end)];
      highlight.priority = name === "gist-pointer" ? 1 : 0;
      highlight.add(range);
      this.painted.push([highlight, range]);
    };
    for (const [start, weight] of weights) {
      const level = lastAtMost(LEVELS, weight) + 1;
      if (level) mark(`gist-${level}`, start, reply.read.get(start));
    }
    if (reply?.evidence) mark("gist-evidence", ...reply.evidence);
    if (pointed !== null) mark("gist-pointer", pointed, reply.read.get(pointed));
  }

  /** Bring the most attended word into sight. */
  follow(reply, weights) {
    const [top] = strongest(weights);
    if (!top || this.pane.hidden) return;
    const range = this.range(top[0], reply.read.get(top[0]));
    const [word, pane] = [range.getBoundingClientRect(), this.pane.getBoundingClientRect()];
    if (word.top >= pane.top + 8 && word.bottom <= pane.bottom - 24) return;
    const distance = word.top - pane.top - pane.height / 3;
    const near = Math.abs(distance) < pane.height && !calm.matches;
    this.pane.scrollBy({ top: distance, behavior: near ? "smooth" : "instant" });
    // Blocks that come into sight take their true height, which moves the word.
    if (!near) {
      requestAnimationFrame(() => requestAnimationFrame(() => {
        if (!range.collapsed) this.pane.scrollTop += range.getBoundingClientRect().top - pane.top - pane.height / 3;
      }));
    }
  }

  /** The start of the word under the pointer, among those that `reply` read. */
  wordAt(reply, { target, clientX: x, clientY: y }) {
    if (target.start === undefined) return null;
    const [from, to] = [target.start, target.start + target.firstChild.length];
    const under = (box) => box.left <= x && x <= box.right && box.top - 4 <= y && y <= box.bottom + 4;
    for (const [start, end] of reply.read) {
      const index = this.source.index(start);
      if (index >= from && index < to && [...this.range(start, end).getClientRects()].some(under)) {
        return start;
      }
    }
    return null;
  }
}
