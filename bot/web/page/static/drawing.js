// A text as elements, with the way from each of its offsets to a place among them. It is lit with
// CSS highlights, which change no element, so an update costs the same however long the text is.

import { lastAtMost, make } from "./dom.js";

const PART = 4000; // characters; the browser skips each part while it is out of sight
const ROWS = 200; // in a part of a table, each of which has its own header and column widths
const SHORT_CELL = 16; // characters that stay on one line
const TAGS = { code: "pre", quote: "blockquote" };

export class Drawing {
  /** `blocks` are as layout.py makes them, with their spans as JavaScript counts. */
  constructor(text, blocks) {
    Object.assign(this, { text, parts: [], runs: [], copies: [] });
    const heads = new Map();
    let [size, table] = [Infinity, null];
    for (const block of blocks) {
      if (block.kind !== "row") {
        if (size > PART) {
          this.part("prose");
          size = 0;
        }
        size += this.parts.at(-1).appendChild(this.block(block)).textContent.length + 40;
        table = null;
        continue;
      }
      if (block.head) heads.set(block.table, block);
      if (block.head || table?.number !== block.table || table.rows.length > ROWS) {
        table = this.part("table").appendChild(make("table", "", "", { number: block.table }));
        if (!block.head && heads.has(block.table)) table.append(this.repeated(heads.get(block.table)));
      }
      table.append(this.row(block, this.runs));
      table.parentNode.style.setProperty("--rows", table.rows.length);
      size = Infinity;
    }
    this.runs.sort((a, b) => a.start - b.start);
  }

  /** Each line as it was given. */
  static plain(text) {
    // A long line is cut, after a space if it has one. An empty line is an empty match.
    const lines = text.matchAll(new RegExp(`.{1,${PART}}(?: |$)|.{1,${PART}}|^$(?!(?<=\\r)\\n)`, "gmu"));
    const block = ({ 0: line, index }) => ({ kind: "line", cells: [[[index, index + line.length]]] });
    return new Drawing(text, Array.from(lines, block));
  }

  part(className) {
    this.parts.push(make("div", className));
    return this.parts.at(-1);
  }

  row({ cells, head }, runs) {
    const row = make("tr", head ? "head" : "");
    for (const parts of cells) {
      const cell = row.appendChild(this.fill(make(head ? "th" : "td"), parts, runs));
      if (cell.textContent.length > SHORT_CELL) cell.className = "long";
    }
    return row;
  }

  /** A header over a later part of its table. It is lit as the first is. */
  repeated(head) {
    this.copies.push([]);
    return this.row(head, this.copies.at(-1));
  }

  block({ kind, level, aside, cells }) {
    const depth = { title: 0, heading: level }[kind];
    const tag = depth === undefined ? (TAGS[kind] ?? "p") : `h${Math.min(depth + 2, 6)}`;
    const node = make(tag, `is-${kind}${aside ? " aside" : ""}`, "", { dir: "auto" });
    if (kind === "item") node.style.setProperty("--level", level);
    if (cells.length > 1) node.append(this.fill(make("span", "label"), cells[0], this.runs), " ");
    return this.fill(node, cells.at(-1), this.runs);
  }

  /** Each run is a span of the text, with its place in a text node. */
  fill(parent, parts, runs) {
    let node = parent.appendChild(new Text());
    for (const part of parts) {
      if (part === null) {
        const holder = node.parentNode === parent ? parent.appendChild(make("s")) : parent;
        node = holder.appendChild(new Text());
      } else if (typeof part === "string") {
        node.appendData(part);
      } else {
        const [start, end] = part;
        runs.push({ start, end, node, at: node.length });
        node.appendData(this.text.slice(start, end));
        Object.assign(parent, { runs, extent: [parent.extent?.[0] ?? start, end] });
      }
    }
    return parent;
  }

  /** Light a span. Returns what undoes that. */
  light(name, start, end) {
    const ranges = [this.runs, ...this.copies].map((runs) => rangeIn(runs, start, end)).filter(Boolean);
    const undos = ranges.map((range) => highlight(`gist-${name}`, range));
    return () => undos.forEach((undo) => undo());
  }

  /** Where a span is on the screen, or else the first character that is drawn after it. */
  box(start, end) {
    const next = this.runs[lastAtMost(this.runs, start, (run) => run.end) + 1];
    const from = Math.max(start, next?.start);
    const range = rangeIn(this.runs, start, end) ?? (next && rangeIn(this.runs, from, from + 1));
    if (!range) return null;
    const cell = range.startContainer.parentNode.closest("td");
    const covered = cell?.closest("table").querySelector(".head")?.offsetHeight ?? 0;
    return { ...range.getBoundingClientRect().toJSON(), covered };
  }

  /** The boxes of a word inside an element that has an `extent`. */
  boxesIn({ runs }, start, end) {
    return [...(rangeIn(runs, start, end)?.getClientRects() ?? [])];
  }

  /** The span that is first in sight. */
  first(sight) {
    const part = this.parts.find((each) => each.getBoundingClientRect().bottom > sight.top);
    const top = part?.querySelector(".head")?.firstChild.getBoundingClientRect().bottom ?? sight.top;
    const nodes = [part, part?.nextSibling].flatMap((each) => [...(each?.querySelectorAll(":not(th)") ?? [])]);
    const node = nodes.find((each) => each.extent && each.getBoundingClientRect().bottom > Math.max(top, sight.top) + 12);
    if (!node) return null;
    const offsets = Array.from({ length: node.extent[1] - node.extent[0] }, (_, at) => node.extent[0] + at);
    const start = offsets[lastAtMost(offsets, sight.top, (at) => this.box(at, at + 1).top) + 1] ?? node.extent[1];
    return { start, end: start + 1 };
  }
}

/** The drawn characters from `start` to `end`, which may themselves be markup that is not drawn. */
function rangeIn(runs, start, end) {
  const before = (at) => lastAtMost(runs, at, (run) => run.start);
  const index = before(start);
  const first = runs[runs[index]?.end > start ? index : index + 1];
  const last = runs[before(end - 1)];
  if (!first || !last || first.start > last.start) return null;
  const range = new Range();
  range.setStart(first.node, first.at + Math.max(start - first.start, 0));
  range.setEnd(last.node, last.at + Math.min(end, last.end) - last.start);
  return range;
}

/** Returns what undoes it. A browser without highlights gets the whole paragraph marked. */
function highlight(name, range) {
  if (!CSS.highlights) {
    const { classList } = range.startContainer.parentNode;
    classList.add(name);
    return () => classList.remove(name);
  }
  if (!CSS.highlights.has(name)) CSS.highlights.set(name, new Highlight());
  const ranges = CSS.highlights.get(name);
  ranges.priority = { "gist-quote": -1, "gist-pointer": 1 }[name] ?? 0;
  ranges.add(range);
  return () => ranges.delete(range);
}
