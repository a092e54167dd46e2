// Which part of the message was pasted: from the first paste to the last, through any edits.

const SUDDEN = 80; // characters; more at a stroke come from a phone's clipboard or from dictation

export class Pasted {
  constructor(box) {
    this.box = box;
    this.reset();
    box.addEventListener("paste", ({ clipboardData }) => this.expect(clipboardData));
    box.addEventListener("drop", ({ dataTransfer }) => this.expect(dataTransfer));
    box.addEventListener("input", ({ inputType }) => this.follow(inputType));
  }

  reset() {
    Object.assign(this, { seen: this.box.value, span: null, coming: "", isUnsure: false });
  }

  expect(transfer) {
    this.follow();
    this.coming = transfer.getData("text").replace(/\r\n?/g, "\n");
  }

  /** Move the span by the edit that turned the last value into this one. */
  follow(inputType) {
    const [{ value, selectionEnd }, { seen, coming }] = [this.box, this];
    if (!value) return this.reset();
    const { at, oldEnd, newEnd } = editOf(seen, value, selectionEnd);
    const isInside = this.span && this.span[0] < at && oldEnd < this.span[1];
    if (this.span) {
      // What is typed at its edge, or over its edge, is outside it.
      const [start, end] = this.span;
      const from = start < at ? start : Math.max(start, oldEnd) + newEnd - oldEnd;
      const to = end > oldEnd ? end + newEnd - oldEnd : Math.min(end, at);
      this.span = from < to ? [from, to] : null;
    }
    const start = coming ? value.lastIndexOf(coming, selectionEnd - coming.length) : -1;
    if (start >= 0) this.add(start, start + coming.length);
    else if (!isInside && newEnd - at > (inputType === "historyUndo" ? 0 : SUDDEN)) this.isUnsure = true;
    Object.assign(this, { seen: value, coming: "" });
  }

  add(start, end) {
    this.span = [Math.min(start, this.span?.[0] ?? start), Math.max(end, this.span?.[1] ?? end)];
  }

  /** "" if all was typed, and null if that cannot be told. */
  get text() {
    this.follow();
    if (this.isUnsure || !this.span) return this.isUnsure ? null : "";
    // A word or a mark that was mended at the paste's edge is part of it.
    const [start, end] = this.span;
    const reach = (pattern, lastIndex) => Object.assign(pattern, { lastIndex }).exec(this.seen)?.[1].length ?? 0;
    const before = reach(/(?<=(\w*))\w/y, start);
    const after = reach(/(?<=\S)((?:(?<=\w)\w+)?\p{P}*)/uy, end);
    return this.seen.slice(start - before, end + after);
  }

  /** Put a message back before what the box holds. `pasted` is what `text` was for it. */
  prepend(message, pasted) {
    this.follow();
    const added = message && this.seen ? `${message}\n` : message;
    this.seen = this.box.value = added + this.seen;
    this.span &&= this.span.map((at) => at + added.length);
    if (pasted) this.add(message.indexOf(pasted), message.indexOf(pasted) + pasted.length);
    this.isUnsure ||= pasted === null;
  }
}

/** The stretch in which two values differ. Where several would do, it is the one before the caret. */
function editOf(before, after, caret) {
  const shorter = Math.min(before.length, after.length);
  let [at, tail] = [0, 0];
  const endsAlike = () => at + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail);
  while (tail < after.length - caret && endsAlike()) tail++;
  while (at + tail < shorter && before[at] === after[at]) at++;
  while (endsAlike()) tail++;
  return { at, oldEnd: before.length - tail, newEnd: after.length - tail };
}
