// A text as elements, with the way from each of its offsets to a place among them.

import { lastAtMost, make } from "./dom.js";
import { callOn } from "./server.js";

const PART = 4000; // characters; the browser skips each part while it is out of sight
const TAGS = { code: "pre", quote: "blockquote" };

export class Drawing {
  /** `blocks` are as layout.py makes them, with their spans as JavaScript counts. */
  constructor(text, blocks) {
    Object.assign(this, { text, parts: [], runs: [], headings: [], pages: [] });
    let [size, table] = [Infinity, null];
    for (const block of blocks) {
      const isRow = block.kind === "row";
      // A table is cut less often, since each of its parts gets column widths of its own.
      if (size > PART * (isRow && table ? 5 : 1)) {
        this.parts.push(make("div"));
        [size, table] = [0, null];
      }
      if (!isRow || block.head) table = null;
      if (isRow) table ??= this.parts.at(-1).appendChild(make("div", "table")).appendChild(make("table"));
      const node = isRow ? this.row(block) : this.block(block);
      (table ?? this.parts.at(-1)).append(node);
      size += node.textContent.length + 40;
    }
    this.runs.sort((a, b) => a.start - b.start);
  }

  /** Each line as it was given. */
  static plain({ text }) {
    const lines = text.matchAll(new RegExp(`.{1,${PART}}(?: |$)|.{1,${PART}}|(?<!.)\\n`, "gmu"));
    const block = ({ 0: line, index }) => ({ kind: "line", cells: [[[index, index + line.length]]] });
    return new Drawing(text, Array.from(lines, block));
  }

  /** By its blocks, which the server knows. */
  static async laidOut(source) {
    const blocks = JSON.parse(await callOn("draw", source));
    const counted = (part) => (typeof part === "string" ? part : part.map((at) => source.index(at)));
    for (const block of blocks) block.cells = block.cells.map((parts) => parts.map(counted));
    return new Drawing(source.text, blocks);
  }

  row({ cells, head }) {
    const row = make("tr");
    for (const parts of cells) row.append(this.fill(make(head ? "th" : "td"), parts));
    return row;
  }

  block({ kind, level, aside, cells }) {
    const depth = { title: 0, heading: level }[kind];
    const tag = depth === undefined ? (TAGS[kind] ?? "p") : `h${Math.min(depth + 2, 6)}`;
    const node = make(tag, `is-${kind}${aside ? " aside" : ""}`, "", { dir: "auto" });
    if (kind === "item") node.style.setProperty("--level", level);
    if (cells.length > 1) node.append(this.fill(make("span", "label"), cells[0]), " ");
    this.fill(node, cells.at(-1));
    if (depth !== undefined) this.headings.push({ node, depth });
    if (kind === "page") this.pages.push({ node, depth: 0 });
    return node;
  }

  fill(parent, parts) {
    const node = parent.appendChild(new Text());
    let words = "";
    for (const part of parts) {
      if (typeof part === "string") {
        words += part;
        continue;
      }
      const [start, end] = part;
      this.runs.push({ start, end, node, at: words.length });
      words += this.text.slice(start, end);
      parent.extent = [parent.extent?.[0] ?? start, end];
    }
    node.data = words;
    return parent;
  }

  /** The drawn characters from `start` to `end`, which may themselves be markup that is not drawn. */
  range(start, end) {
    const before = (at) => lastAtMost(this.runs, at, (run) => run.start);
    const index = before(start);
    const first = this.runs[this.runs[index]?.end > start ? index : index + 1];
    const last = this.runs[before(end - 1)];
    if (!first || !last || first.start > last.start) return null;
    const range = new Range();
    range.setStart(first.node, first.at + Math.max(start - first.start, 0));
    range.setEnd(last.node, last.at + Math.min(end, last.end) - last.start);
    return range;
  }
}
