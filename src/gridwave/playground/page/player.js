// Plays and steps a search. `step` runs from 0 to `steps`, where the result is whole.

const element = (id) => document.getElementById(id);

export class Player {
  constructor(onseek) {
    Object.assign(this, { onseek, step: 0, steps: 0, frame: null });
    element("play").onclick = () => this.toggle();
    element("back").onclick = () => this.nudge(-1);
    element("forward").onclick = () => this.nudge(1);
    element("time").oninput = () => this.nudge(element("time").valueAsNumber - this.step);
  }

  load(steps) {
    this.#pause();
    this.step = this.steps = element("time").max = steps;
    element("time").value = steps;
    for (const id of ["play", "back", "forward", "time"]) element(id).disabled = !steps;
  }

  // A step on from the end begins again.
  nudge(count) {
    this.#pause();
    if (this.steps) this.#seek(count > 0 && this.step === this.steps ? 0 : this.step + count);
  }

  toggle() {
    if (this.frame !== null || !this.steps) return this.#pause();
    const from = this.step < this.steps ? this.step : 0, began = performance.now();
    const rate = Math.max(12, this.steps / 6) / 1000; // a short search can be followed, and none takes over six seconds
    const advance = () => {
      this.#seek(from + Math.floor((performance.now() - began) * rate));
      if (this.step < this.steps) this.frame = requestAnimationFrame(advance);
      else this.#pause();
    };
    element("play").textContent = "Pause";
    advance();
  }

  #pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    element("play").textContent = "Play";
  }

  #seek(step) {
    this.step = element("time").value = Math.max(0, Math.min(this.steps, step));
    this.onseek(this.step);
  }
}
