// A published site: follows the address to the contents, a beat or a figure, and obeys commands.
import { openAnswers, openShare, takeId } from "./dialogs.js";
import { catalogue, load, preload } from "./files.js";
import Lessons from "../lessons.js";
import { notify } from "./notice.js";
import { cameraText, parseCamera } from "../player/camera.js";
import { answerTo, keyOf } from "./progress.js";
import { Sheet } from "./sheet.js";
import { work } from "./work.js";

const DONE = [{ textContent: "✓", className: "right" }, { textContent: "●", className: "answered" }];

const { body } = document;
const siteTitle = document.title;
const embed = new URLSearchParams(location.search).get("embed");
const sheet = new Sheet(embed === "figure");
if (embed !== null) body.dataset.embed = embed;

/** A `figure`; or a `lesson`, with the `index` of a beat and a `phase`; or neither, at the contents. A link may add `cameras`. */
let now = {};
let scrolled; // where the contents were left
let presenting = Boolean(history.state?.presenting);

// A clicker is quicker than a file, so commands wait their turn.
let last = Promise.resolve();
const queue = (task) => (last = last.then(task).catch((error) => notify(error.message)));
addEventListener("unhandledrejection", ({ reason }) => notify(reason.message));

const addressOf = ({ figure, lesson, index }) => figure?.address ?? (lesson ? `${lesson.name}/${lesson.beats[index].slug}` : "");
const hashOf = (place, cameras = []) => [`#${addressOf(place)}`, ...cameras.map(cameraText)].join("&camera=");
const startOf = (lesson, index) => ({ lesson, index, phase: lesson.beats[index].phases[0] });

/** Nothing if the address names nothing. */
function addressed() {
  const parts = new URLSearchParams(`a=${location.hash.slice(1)}`);
  const address = parts.get("a");
  const cameras = parts.getAll("camera").map(parseCamera).filter(Boolean);
  const [name, slug] = address.split("/");
  const figure = catalogue.figures.find((each) => each.address === address);
  const lesson = catalogue.lessons.find((each) => each.name === name);
  const index = lesson?.beats.findIndex((beat) => !slug || beat.slug === slug);
  if (figure) return { figure, cameras };
  if (!(index >= 0)) return !address || document.getElementById(address) ? {} : null;
  const phase = sheet.bare ? catalogue.livePhase : history.state?.phase;
  return { ...startOf(lesson, index), cameras, ...(lesson.beats[index].phases.includes(phase) && { phase }) };
}

function showContents() {
  sheet.close();
  document.querySelectorAll(".lessons > section").forEach((card) => {
    const lesson = catalogue.lessons.find(({ title }) => title === card.getAttribute("aria-label"));
    const done = lesson.beats.map((beat) => Boolean(answerTo(lesson, beat)));
    card.querySelectorAll("li b").forEach((sign, i) =>
      Object.assign(sign, done[i] ? DONE[Number(lesson.beats[i].marked)] : { textContent: i + 1, className: "open" }));
    const first = Math.max(0, done.indexOf(false));
    const start = card.querySelector(".start");
    start.textContent = first ? "Continue" : "Start";
    start.dataset.command = `go ${first} ${lesson.name}`;
  });
}

async function show() {
  const { figure, lesson, index, phase, cameras = [] } = now;
  const subject = figure ?? lesson?.beats[index];
  const data = subject && (await load(subject.file));
  presenting &&= Boolean(subject);
  body.classList.toggle("presenting", presenting);
  const turning = (body.dataset.view === "contents") === Boolean(subject);
  if (turning && subject) scrolled = scrollY;
  body.dataset.view = subject ? "sheet" : "contents";
  if (turning) scrollTo(0, subject ? 0 : (scrolled ?? document.getElementById(location.hash.slice(1))?.offsetTop));
  document.title = subject ? `${subject.title} · ${siteTitle}` : siteTitle;
  history.replaceState({ phase, presenting }, "", subject && hashOf(now, cameras));
  sheet.cameras = cameras;
  if (figure) sheet.showFigure(figure, data);
  else if (lesson) sheet.showBeat({ ...now, presenting, alone: embed !== null }, data);
  else showContents();
  preload(lesson?.beats[index + 1]?.file);
}

async function go(to) {
  await (to.lesson && load(to.lesson.beats[to.index].file));
  const [left, address] = [addressOf(now), addressOf(to)];
  // The browser's Back leads to the contents, and not through every beat.
  if (left !== address) history[left && address ? "replaceState" : "pushState"](null, "", `#${address}`);
  now = left === address ? { ...to, cameras: now.cameras } : to;
  await show();
  if (address && left !== address) scrollTo(0, 0);
}

/** An answer is kept as it is typed, so only its receipt is left to do. */
function takeField([kind, text]) {
  if (kind !== "id") return sheet.showReceipt();
  return takeId(text.trim().toWellFormed()).then(show);
}

function obey(command) {
  const { figure, lesson, index } = now;
  const [verb, number, name] = command.split(" ");
  if (verb === "go") return go(startOf(catalogue.lessons.find((each) => each.name === name), Number(number)));
  if (verb === "field") return takeField(JSON.parse(command.slice(verb.length)));
  if (verb === "menu") return go({});
  if (verb === "answers") return openAnswers(() => queue(show));
  if (verb === "present" || verb === "leave") return show((presenting = verb === "present"));
  if (verb === "share") {
    const frames = figure ? {} : { "Embed this beat": "beat" };
    if (sheet.figure.file) frames["Embed the figure alone"] = "figure";
    return openShare((figure ?? lesson.beats[index]).title, hashOf(now, sheet.stage.player?.cameras), frames);
  }
  if (verb === "clear") {
    for (const beat of lesson.beats) if (!beat.marked) work.give(lesson.title, keyOf(beat), null);
    return go(startOf(lesson, embed === null ? 0 : index));
  }
  const to = lesson && sheet.moves[command];
  if (!to) return;
  if (to.choice) work.give(lesson.title, keyOf(lesson.beats[index]), { choice: to.choice });
  if (to.beat !== null) return go({ lesson, index: to.beat, phase: to.phase });
  return go({}).then(() => lesson.beats.some((beat) => beat.marked) && obey("answers"));
}

const follow = () => queue(() => {
  const to = addressed();
  if (!to) notify("This site has nothing at that address. It may have been renamed: here are the contents.");
  now = to ?? {};
  return show();
});

// The app's keys, buttons and fields, obeyed here.
Object.assign(new Lessons(), { command: (text) => queue(() => obey(text)) });
addEventListener("popstate", follow);
matchMedia("(prefers-color-scheme: dark)").onchange = () => queue(show);
// Another frame of the same page may have taken the student's ID. Its answers change nothing here.
let seen = work.student.id;
work.watch(() => {
  if (work.student.id !== seen || !addressOf(now)) queue(show);
  seen = work.student.id;
});
history.scrollRestoration = "manual";
follow().then(() => preload(catalogue.plotly));
