// What follows from a student's name and ID. Tests hold each of these to its twin in pages/lessons/.

export const normalId = (id) => id.normalize("NFKC").toLowerCase().normalize("NFKC").replace(/[\p{Z}\p{C}]/gu, "");

/** Which of `count` variants is theirs. */
export function pick(id, seed, count) {
  let state = 1;
  for (const byte of new TextEncoder().encode(`${normalId(id)}\n${seed}\n`)) {
    state = Math.imul(state ^ byte, 0x9e3779b1);
    state ^= state >>> 15;
  }
  return (state >>> 0) % count;
}

export function fileName(name, id) {
  const kept = [...`${name} ${id}`].slice(0, 60).join("");
  return [...(kept.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []), "answers.json"].join("-");
}
