// "My answers" and "Share".
import { button, download, html } from "../dom.js";
import { catalogue } from "./files.js";
import { answerTo } from "./progress.js";
import { fileName, normalId } from "./student.js";
import { work } from "./work.js";

const dialog = html("dialog", { class: "site-dialog", role: "dialog" });
document.body.append(dialog);

function open(title, ...content) {
  dialog.ariaLabel = title;
  dialog.replaceChildren(html("header", {}, html("h2", {}, title), button("Close", () => dialog.close(), "close")),
    ...content.flat().filter(Boolean));
  if (!dialog.open) dialog.showModal();
}

const primary = (label, attributes) => html("button", { class: "primary", ...attributes }, label);

/** True for the same student, false for another, and null if they do not say. */
function askWho(what, typed) {
  return new Promise((resolve) => {
    const { name, id: last } = work.student;
    const change = typed ? `typed the ${what} “${typed}”` : `cleared the ${what}`;
    open("Who is this?",
      html("p", {}, `The work here is that of ${name ? `${name}, with ` : ""}the ID “${last}”. You have ${change}.`),
      html("div", { class: "site-actions" },
        button("I am another student", () => resolve(false)), button(`I am correcting my ${what}`, () => resolve(true))));
    dialog.onclose = () => dialog.open || resolve(null);
  });
}

/** On a shared computer, one student's answers must not become the next one's. */
async function signIn(id, name) {
  const doubt = work.doubt(id, name);
  const corrects = doubt && (await askWho(doubt, doubt === "ID" ? id : name));
  if (corrects !== null) work.identify(doubt === "name" && !corrects ? "" : id, name, corrects);
  return corrects !== null;
}

/** For the ID's field beside a question. */
export const takeId = (id) => signIn(id).then(() => dialog.close());

/** Name and ID. `changed` hears when they are saved, with a remark. */
function studentForm(changed) {
  const field = (name, title) => html("label", {}, title, html("input", {
    name, value: work.student[name], maxlength: catalogue.longestName, autocomplete: "off", spellcheck: "false",
  }));
  const form = html("form", { class: "site-student" }, field("name", "Your name"), field("id", "Student ID"), html("button", {}, "Save"));
  const typed = (name) => form.elements[name].value.trim().toWellFormed();
  // What the student must know before handing in, if anything.
  form.save = async () => {
    const [{ id }, before] = [work.student, answered().length];
    if (!(await signIn(typed("id"), typed("name")))) return `The ID is still “${id}”, and the name is as it was.`;
    if (typed("id") && !work.student.id) return "Now type your own ID.";
    return answered().length < before ? `Some answers were for the ID “${id}”. Type it again to get them back.` : "";
  };
  // A sandboxed frame may not submit a form, so this listens for what would.
  const submit = (event) => {
    event.preventDefault();
    form.save().then(changed);
  };
  form.lastChild.onclick = submit;
  form.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && submit(event));
  return form;
}

const answered = () =>
  catalogue.lessons.flatMap((lesson) => lesson.beats.filter((beat) => beat.marked && answerTo(lesson, beat)));

function tally() {
  const rows = catalogue.lessons.flatMap((lesson) => {
    const marked = lesson.beats.filter((beat) => beat.marked);
    const done = marked.filter((beat) => answerTo(lesson, beat));
    const elsewhere = marked.filter((beat) => beat.challenge && !done.includes(beat)).length;
    const words = `${done.length} of ${marked.length} answered${elsewhere ? `, ${elsewhere} to do in the app` : ""}`;
    return marked.length ? [html("li", {}, html("span", {}, lesson.title), words)] : [];
  });
  return rows.length > 0 && html("ul", { class: "site-tally" }, rows);
}

export function openAnswers(changed, ...remark) {
  const again = (...words) => {
    changed();
    openAnswers(changed, ...words);
  };
  const form = studentForm((lost) => again(lost || "Saved."));
  const save = async () => {
    const lost = await form.save();
    const { name, id } = work.student;
    if (lost) return again(`Nothing was downloaded. ${lost}`);
    if (!name || (answered().length && !normalId(id))) return again("Type your name and ID first, so that the file counts for you.");
    download(fileName(name, id), URL.createObjectURL(new Blob([work.file()], { type: "application/json" })));
    again(`Hand in ${fileName(name, id)}, from your downloads.`);
  };
  const resume = async (file, replacing) => {
    try {
      const differing = work.resume(await file.text(), replacing);
      if (!differing.length) return again(`The answers in ${file.name} are loaded.`);
      again(`The file is loaded, but this device has kept its own answers to “${differing.join("”, “")}”. `,
        button("Use the file’s instead", () => resume(file, true)));
    } catch {
      again(`${file.name} is not an answers file that this site can read. Nothing was changed.`);
    }
  };
  const forget = () => {
    work.forget();
    again("Your name and answers are gone from this device.");
  };
  const chooser = html("input", { type: "file", hidden: true, onchange: ({ target }) => resume(target.files[0]) });
  const confirming = ({ target }) => target.replaceWith(button("Really erase my answers here", forget));
  open("My answers", form, tally(),
    html("p", {}, work.unkept ? "This browser does not keep your work here, so download it before you leave."
      : "Your work is kept on this device. Download it to hand in, or to go on elsewhere."),
    html("div", { class: "site-actions" },
      primary("Download my answers", { onclick: save }), button("Load saved answers", () => chooser.click()), chooser,
      button("Erase", confirming)),
    html("p", { role: "status", class: "site-remark" }, ...remark));
}

function copyable(label, text) {
  const field = html("textarea", { readonly: true, rows: text.length > 120 ? 3 : 1, onfocus: () => field.select() }, text);
  const copy = ({ target }) => {
    field.select();
    // The clipboard's own interface is closed to frames and to plain http.
    if (document.execCommand("copy")) target.textContent = "Copied";
  };
  return html("div", { class: "site-copy" }, html("label", {}, label, field), button("Copy", copy));
}

/** `frames` are the ways to embed it: the value of `embed` in the address, by label. */
export function openShare(title, hash, frames) {
  const address = (search) => Object.assign(new URL(location.href), { search, hash }).href;
  const frame = (embed) => html("iframe", {
    src: address(`embed=${embed}`), title, width: "100%", height: 640, style: "border: 0", loading: "lazy", allowfullscreen: true,
  }).outerHTML;
  open("Share", copyable("Link", address("")), Object.entries(frames).map(([label, embed]) => copyable(label, frame(embed))),
    location.protocol === "file:" && html("p", {}, "These addresses work on this computer only. Put the folder on a web site, and copy them from there."));
}
