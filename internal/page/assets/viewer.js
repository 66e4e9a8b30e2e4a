// A Viewer shows one step of one schedule. The page holds every step already:
// a part with the class "timed" belongs to the steps from data-from up to
// data-until, and a part of the diagram to the row data-step.
class Viewer {
  constructor(root) {
    this.root = root;
    this.name = root.dataset.name;
    // Two schedules with the same steps are drawn once, and take turns to hold the drawing.
    const owner = document.querySelector(`.viewer[data-name="${root.dataset.sameAs ?? this.name}"]`);
    this.drawing = owner.querySelectorAll(":scope > :is(.console, .panes, .legend)");
    this.slider = owner.querySelector("input");
    this.pane = owner.querySelector(".time");
    this.last = Number(this.slider.max);
    this.step = this.last;
  }

  // target gives the step that a move leads to: a word, or a number.
  target(move) {
    const step = { first: 0, back: this.step - 1, next: this.step + 1, last: this.last }[move] ?? Number(move);
    return Math.max(0, Math.min(this.last, step));
  }

  show(move) {
    if (!this.root.contains(this.pane)) this.root.append(...this.drawing);
    this.step = this.target(move);
    this.timed ??= spans(this.root, ".timed", "from");
    this.rows ??= spans(this.pane, "[data-step]", "step");
    // Only a part that reaches between the step last drawn and this one can differ.
    const { drawn } = this.pane.dataset;
    const [low, high] = drawn ? [Math.min(drawn, this.step), Math.max(drawn, this.step)] : [0, Infinity];
    const stale = ({ from, until }) => from <= high && low <= until;
    this.showState(this.timed.filter(stale));
    this.showDiagram(this.rows.filter(stale));
    this.pane.dataset.drawn = this.step;
    this.showControls();
    this.reveal();
  }

  showState(parts) {
    for (const { part, from, until } of parts) {
      part.classList.toggle("shown", from <= this.step && this.step < until);
      part.classList.toggle("fresh", from === this.step);
    }
  }

  showDiagram(parts) {
    for (const { part, from, until } of parts) {
      part.classList.toggle("future", from > this.step);
      part.classList.toggle("flying", from <= this.step && this.step < until);
      part.classList.toggle("now", until === this.step);
    }
  }

  showControls() {
    this.slider.value = this.step;
    this.root.querySelector(".permalink").hash = `${this.name}/${this.step}`;
    for (const button of this.root.querySelectorAll("button")) {
      button.setAttribute("aria-disabled", this.target(button.dataset.go) === this.step);
    }
  }

  // reveal scrolls the panes, and not the page, to keep the step in view.
  reveal() {
    const row = this.pane.querySelector(".row.now");
    scrollWithin(this.pane, this.pane.querySelector(".event.now") ?? row, 90);
    const card = this.root.querySelector(".card.acted.fresh");
    if (card) scrollWithin(card.closest(".cards"), card, 0);
  }
}

// spans lists the parts that a selector picks, each with its steps. first names
// the attribute that has the first of them.
function spans(root, selector, first) {
  return Array.from(root.querySelectorAll(selector), (part) => {
    const from = Number(part.dataset[first]);
    return { part, from, until: Number(part.dataset.until ?? from) };
  });
}

// scrollWithin scrolls a pane no further than it takes to show a part, with a
// margin above and below.
function scrollWithin(pane, part, margin) {
  const outer = pane.getBoundingClientRect();
  const inner = part.getBoundingClientRect();
  const distance = (before, after) => Math.min(before, Math.max(0, after));
  pane.scrollBy(
    distance(inner.left - outer.left, inner.right - outer.right),
    distance(inner.top - margin - outer.top, inner.bottom + margin - outer.bottom),
  );
}
