// What the user has drawn on a map, with its history.

export const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];

export class Drawing {
  // A state is { edits, starts, goals }, and is never changed, so the history only lists them.
  constructor(state, onchange) {
    Object.assign(this, { state, onchange, past: [], future: [], before: null });
  }

  get isInHand() {
    return this.before !== null;
  }

  // All the changes from `begin` to `end` are undone as one.
  begin() {
    this.before = this.state;
  }

  change(parts) {
    this.state = { ...this.state, ...parts };
    this.onchange();
  }

  end(wasCancelled = false) {
    const { before } = this;
    this.before = null;
    if (this.state === before) return;
    if (wasCancelled) this.state = before;
    else {
      this.past.push(before);
      this.future = [];
    }
    this.onchange();
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length || this.isInHand) return;
    to.push(this.state);
    this.change(from.pop());
  }
}
