// Each student's answers, kept on the device, and as the file that they hand in.
import { catalogue } from "./files.js";
import { notify } from "./notice.js";
import { normalId } from "./student.js";

// Sites on one host, or on one disk, share their storage.
const KEY = `maxent-site ${location.pathname.replace(/index\.html$/, "").replace(/\/$/, "")}`;
const UNKEPT = "This browser will not keep your answers here. Download them under My answers before you leave.";

const placeOf = (lesson, key) => JSON.stringify([lesson, key]);
const shelfOf = (id) => `#${normalId(id)}`;
const isRecord = (value) => value instanceof Object && !Array.isArray(value);

class Work {
  kept = { current: "#", "#": { name: "", id: "", answers: {} } };
  unkept = false;

  constructor() {
    this.read();
  }

  /** Before each change too, since another tab or frame may have made one. */
  read() {
    try {
      if (!this.unkept) this.kept = JSON.parse(localStorage.getItem(KEY)) ?? this.kept;
    } catch {
      this.unkept = true;
    }
  }

  change(alter) {
    // Answers go to the student on this screen, whoever has signed in elsewhere since.
    const { current } = this.kept;
    const own = this.student;
    this.read();
    Object.assign(this.kept, { current, [current]: this.kept[current] ?? own });
    alter(this.student.answers);
    try {
      localStorage.setItem(KEY, JSON.stringify(this.kept));
      this.unkept = false;
    } catch {
      if (!this.warned) notify(UNKEPT);
      Object.assign(this, { unkept: true, warned: true });
    }
  }

  /** Calls back when another tab or frame has changed the work. */
  watch(changed) {
    addEventListener("storage", ({ key }) => key === KEY && changed(this.read()));
  }

  get student() {
    return this.kept[this.kept.current];
  }

  answer(lesson, key) {
    return this.student.answers[placeOf(lesson, key)];
  }

  /** With no `answer`, the earlier one is forgotten. */
  give(lesson, key, answer) {
    this.change((answers) => (answer ? (answers[placeOf(lesson, key)] = answer) : delete answers[placeOf(lesson, key)]));
  }

  /** Each ID has its own answers. They come along to another, unless it is under another name. */
  identify(id, typedName) {
    this.change((answers) => {
      const { kept, student } = this;
      const name = typedName ?? (kept[shelfOf(id)]?.name || student.name);
      const anonymous = kept.current === "#";
      const brought = anonymous || [name, ""].includes(student.name) ? answers : {};
      if (anonymous) delete kept["#"];
      kept.current = shelfOf(id);
      kept[kept.current] = { name, id, answers: { ...brought, ...kept[kept.current]?.answers } };
    });
  }

  /** For a shared computer. */
  forget() {
    this.change(() => {
      delete this.kept[this.kept.current];
      Object.assign(this.kept, { current: "#", "#": { name: "", id: "", answers: {} } });
    });
  }

  /** The answers file (pages/lessons/answers.py). */
  file() {
    this.change(() => {});
    const { name, id, answers } = this.student;
    const lessons = new Map();
    for (const [place, answer] of Object.entries(answers)) {
      const [lesson, key] = JSON.parse(place);
      lessons.set(lesson, { ...lessons.get(lesson), [key]: answer });
    }
    return JSON.stringify({ ...catalogue.answers, name, id, saved: new Date(), lessons: Object.fromEntries(lessons) });
  }

  /** Take up a file from here or from the app. Answers given here since then stay. */
  resume(text) {
    const { kind, version, name, id = "", lessons } = JSON.parse(text);
    const known = kind === catalogue.answers.kind && version <= catalogue.answers.version;
    if (!known || typeof name !== "string" || typeof id !== "string" || !isRecord(lessons)) throw new TypeError();
    const given = Object.entries(lessons).flatMap(([lesson, beats]) =>
      Object.entries(beats).map(([key, answer]) => [placeOf(lesson, key), answer]));
    if (!given.every(([, answer]) => isRecord(answer))) throw new TypeError();
    this.identify(id || this.student.id, name || undefined);
    this.change((answers) => Object.assign(answers, Object.fromEntries(given), { ...answers }));
  }
}

export const work = new Work();
