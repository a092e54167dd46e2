// The pane that shows one text. It is lit with CSS highlights, which change no element, so an
// update costs the same in a long document as in a short one.

import { calm, make, shorten } from "./dom.js";
import { Drawing } from "./drawing.js";

export class SourceView {
  constructor(pane, outline) {
    Object.assign(this, { pane, outline, source: null, style: "source", drawing: null });
    Object.assign(this, { marks: [], goal: null, painted: [] });
  }

  /** `style` is "source" or "plain". Marks and a goal that come before the drawing wait for it. */
  async show(source, style = this.style) {
    if (source === this.source && style === this.style) return;
    if (source !== this.source) this.goal = null;
    Object.assign(this, { source, style });
    this.place(null);
    if (!source) return;
    const laidOut = style === "source" && source.keys.length;
    const drawing = await (source.drawings[style] ??= laidOut
      ? Drawing.laidOut(source).catch(() => {
          delete source.drawings[style];
          return Drawing.plain(source);
        })
      : Drawing.plain(source));
    if (source === this.source && style === this.style) this.place(drawing);
  }

  place(drawing) {
    this.drawing = drawing;
    this.pane.setAttribute("aria-busy", Boolean(this.source && !drawing));
    this.pane.replaceChildren(...(drawing?.parts ?? []));
    this.pane.scrollTop = 0;
    this.list(drawing ? { Sections: drawing.headings, Pages: drawing.pages } : {});
    this.paint(this.marks);
    if (this.goal) this.goTo(this.goal);
  }

  list(groups) {
    this.outline.replaceChildren(new Option("Outline"));
    for (const [label, entries] of Object.entries(groups).filter(([, some]) => some.length > 1)) {
      const group = this.outline.appendChild(make("optgroup", "", "", { label }));
      for (const { node, depth } of entries) {
        const text = "\u2003".repeat(Math.max(depth - 1, 0)) + shorten(node.textContent, 60);
        group.append(make("option", "", text, { target: node }));
      }
    }
    this.outline.hidden = this.outline.length === 1;
  }

  range({ source, start, end }) {
    return source === this.source ? this.drawing?.range(source.index(start), source.index(end)) : null;
  }

  /** Each mark is a place, with the name of its highlight. */
  paint(marks) {
    this.marks = marks;
    for (const undo of this.painted.splice(0)) undo();
    for (const mark of marks) {
      const range = this.range(mark);
      if (range) this.painted.push(highlight(`gist-${mark.name}`, range));
    }
  }

  /** Bring a place into sight. */
  goTo(place) {
    this.goal = place;
    const range = this.range(place);
    if (!range || !this.pane.clientHeight) return;
    const [words, pane] = [range.getBoundingClientRect(), this.pane.getBoundingClientRect()];
    if (words.top >= pane.top + 8 && words.bottom <= pane.bottom - 8) return;
    this.scrollTo(range, Math.max(0, Math.min(pane.height / 3, (pane.height - words.height) / 2)));
  }

  scrollTo(target, margin) {
    const { pane } = this;
    const distance = () => target.getBoundingClientRect().top - pane.getBoundingClientRect().top - margin;
    const near = Math.abs(distance()) < pane.clientHeight && !calm.matches;
    pane.scrollBy({ top: distance(), behavior: near ? "smooth" : "auto" });
    // Parts that come into sight take their true height, which moves the target.
    const settle = (frames) => {
      pane.scrollTop += target.collapsed || target.isConnected === false ? 0 : distance();
      if (frames) this.frame = requestAnimationFrame(() => settle(frames - 1));
    };
    cancelAnimationFrame(this.frame);
    if (!near) settle(3);
  }

  /** The start of the word under the pointer, among those that `reply` read or quoted. */
  wordAt(reply, { target, clientX: x, clientY: y }) {
    if (!target.extent) return null;
    const under = (box) => box.left <= x && x <= box.right && box.top - 4 <= y && y <= box.bottom + 4;
    for (const start of reply.ends.keys()) {
      const place = reply.locate(start);
      const index = place.source.index(place.start);
      if (index < target.extent[0] || index >= target.extent[1]) continue;
      if ([...(this.range(place)?.getClientRects() ?? [])].some(under)) return start;
    }
    return null;
  }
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
  ranges.priority = name === "gist-pointer" ? 1 : 0;
  ranges.add(range);
  return () => ranges.delete(range);
}
