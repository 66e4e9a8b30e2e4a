// A Viewer shows one step of one schedule. The page holds every step already:
// a part with the class "timed" belongs to the steps from data-from up to
// data-until, and a part of the diagram to the row data-step.
class Viewer {
  constructor(root) {
    this.root = root;
    this.name = root.dataset.name;
    // Two schedules with the same steps are drawn once, and take turns to hold the drawing.
    const drawn = document.querySelector(`.viewer[data-name="${root.dataset.sameAs ?? this.name}"]`);
    this.drawing = drawn.querySelectorAll(":scope > :is(.console, .panes, .legend)");
    this.slider = drawn.querySelector("input");
    this.pane = drawn.querySelector(".time");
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
    this.showState();
    this.showDiagram();
    this.showControls();
    this.reveal();
  }

  showState() {
    for (const part of this.root.querySelectorAll(".timed")) {
      const from = Number(part.dataset.from);
      part.classList.toggle("shown", from <= this.step && this.step < Number(part.dataset.until));
      part.classList.toggle("fresh", from === this.step);
    }
  }

  showDiagram() {
    for (const part of this.pane.querySelectorAll("[data-step]")) {
      const row = Number(part.dataset.step);
      const end = Number(part.dataset.until ?? row);
      part.classList.toggle("future", row > this.step);
      part.classList.toggle("flying", row <= this.step && this.step < end);
      part.classList.toggle("now", end === this.step);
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
