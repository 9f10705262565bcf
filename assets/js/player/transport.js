// The clock and its controls: play, step, scrub, speed and the keys.
import { button, clamp, html, icon, isTyping } from "../dom.js";
import { valueAt } from "./motion.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4];

/** Steps a second: at normal speed a run takes about twelve seconds, and a step at most one. */
export const pace = (steps) => clamp(steps / 12, 1, 30);

export class Transport {
  steps = 1;
  step = 0;

  constructor(onStep) {
    this.onStep = onStep;
    this.toggle = button("Play", () => this.play(!this.playing), "play");
    this.toggle.className = "primary";
    this.slider = html("input", {
      type: "range", min: 0, "aria-label": "Step", oninput: () => this.jump(Number(this.slider.value)),
    });
    this.counter = html("span", { class: "counter" });
    this.speed = html("select", { "aria-label": "Speed" },
      SPEEDS.map((speed) => html("option", { value: speed, selected: speed === 1 }, `${speed}×`)));
    this.element = html("div", { class: "clock" },
      this.toggle,
      button("First step", () => this.jump(0), "first"),
      button("Previous step", () => this.jump(this.step - 1), "back"),
      button("Next step", () => this.jump(this.step + 1), "forward"),
      button("Last step", () => this.jump(this.steps - 1), "last"),
      this.slider, this.counter, this.speed);
  }

  /** `counts` names each step, where "20 / 99" would not do. If `growing`, more steps will come. */
  load(steps, step, counts, growing = false) {
    Object.assign(this, { steps, counts, growing });
    this.counter.style.minWidth = `min(${this.count(steps - 1).length}ch, 34vw)`;
    this.slider.max = steps - 1;
    this.element.classList.toggle("idle", steps < 2);
    this.set(step);
  }

  set(step) {
    this.step = clamp(step, 0, this.steps - 1);
    this.slider.value = this.step;
    this.counter.textContent = this.count(this.step);
    this.onStep();
  }

  get ended() {
    return this.step === this.steps - 1 && !this.growing;
  }

  count(step) {
    return valueAt(this.counts, step) || `${step} / ${this.steps - 1}`;
  }

  jump(step) {
    this.play(false);
    this.set(step);
  }

  play(playing) {
    if (playing === Boolean(this.playing)) return;
    this.playing = playing;
    cancelAnimationFrame(this.frame);
    this.toggle.title = this.toggle.ariaLabel = playing ? "Pause" : "Play";
    this.toggle.replaceChildren(icon(playing ? "pause" : "play"));
    if (!playing) return;
    if (this.ended) this.set(0);
    let [then, owed] = [performance.now(), 0];
    const tick = (now) => {
      owed += (Math.min(now - then, 500) / 1000) * this.speed.value * pace(this.steps);
      then = now;
      this.frame = requestAnimationFrame(tick);
      if (owed < 1) return;
      if (this.step < this.steps - 1) this.set(this.step + Math.floor(owed));
      owed %= 1;
      if (this.ended) this.play(false);
    };
    this.frame = requestAnimationFrame(tick);
  }

  /** Keys act on the clock unless a control that has its own use for them is in focus. */
  press(event, clicker) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const clicks = clicker ? { PageUp: this.step - 1, PageDown: this.step + 1 } : {};
    const targets = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: this.steps - 1, ...clicks };
    const taken = event.key in clicks ? event.target.closest("textarea, [aria-expanded=true]")
      : isTyping(event) || event.target.closest("[role=radiogroup], [role=slider], [role=tablist]");
    if (taken || event.target.closest("[role=dialog], [role=listbox]")) return;
    if (event.key in targets) this.jump(targets[event.key]);
    else if (event.key === " " && !event.target.closest("button, a, summary, [role=button]")) this.play(!this.playing);
    else return;
    event.preventDefault();
  }
}
