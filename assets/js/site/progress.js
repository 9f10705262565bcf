// Which form of a beat is the student's, and which beats they have answered.
import { pick } from "./student.js";
import { work } from "./work.js";

export const variantOf = (beat) => pick(work.student.id, beat.seed, beat.keys.length);
export const keyOf = (beat) => beat.keys[variantOf(beat)];
export const answerTo = (lesson, beat) => work.answer(lesson.title, keyOf(beat));
