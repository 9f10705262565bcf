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

  /** Whether only the student can say if a new "ID" or "name" corrects the last one, or is someone else's. */
  doubt(id, name = this.student.name) {
    const { kept, student } = this;
    if (kept.current === "#") return false;
    if (kept.current === shelfOf(id)) return Boolean(student.name) && name !== student.name && "name";
    return (student.name ? !name || name === student.name : Object.keys(student.answers).length > 0) && "ID";
  }

  /** Each ID has its own name and answers. They come along to one that `corrects` it. */
  identify(id, name, corrects = false) {
    this.change((answers) => {
      const { kept, student } = this;
      const own = kept[shelfOf(id)];
      const same = corrects || ["#", shelfOf(id)].includes(kept.current);
      const typed = same || name !== student.name ? name : undefined;
      if (kept.current === "#") delete kept["#"];
      kept.current = shelfOf(id);
      kept[kept.current] = { name: typed ?? (own?.name || (same ? student.name : "")), id, answers: { ...(same && answers), ...own?.answers } };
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

  /** Take up a file from here or from the app. Returns the beats that keep another answer, unless it is `replacing`. */
  resume(text, replacing) {
    const { kind, version, name, id = "", lessons } = JSON.parse(text);
    const known = kind === catalogue.answers.kind && version <= catalogue.answers.version;
    if (!known || typeof name !== "string" || typeof id !== "string" || !isRecord(lessons)) throw new TypeError();
    const given = Object.entries(lessons).flatMap(([lesson, beats]) =>
      Object.entries(beats).map(([key, answer]) => [placeOf(lesson, key), answer]));
    if (!given.every(([, answer]) => isRecord(answer))) throw new TypeError();
    this.identify(id || this.student.id, name || undefined, Boolean(name) && name === this.student.name);
    this.change((answers) => Object.assign(answers, Object.fromEntries(given), replacing || { ...answers }));
    return given.filter(([place, answer]) => JSON.stringify(answer) !== JSON.stringify(this.student.answers[place]))
      .map(([place]) => JSON.parse(place)[1].split("\n")[0]);
  }
}

export const work = new Work();
