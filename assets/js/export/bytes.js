// What the binary formats share, and the zip archive.

export const bytesOf = (text) => new TextEncoder().encode(text);

export function joined(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** Each value in `size` bytes, the lowest first. */
export const little = (size, ...values) => values.flatMap((value) => Array.from({ length: size }, (_, k) => (value >>> (8 * k)) & 255));

/** Each value in `size` bytes, the highest first. */
export const words = (size, ...values) => values.flatMap((value) => little(size, value).reverse());

const REMAINDERS = Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
});

export const crc32 = (bytes) => ~bytes.reduce((crc, byte) => (crc >>> 8) ^ REMAINDERS[(crc ^ byte) & 255], -1) >>> 0;

export const deflated = async (bytes) =>
  new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer());

/** An archive of [name, Blob] pairs. */
export async function toZip(files) {
  const now = new Date();
  const time = (now.getHours() << 11) | (now.getMinutes() << 5);
  const day = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  const [entries, listing] = [[], []];
  let offset = 0;
  for (const [text, blob] of files) {
    const [name, content] = [bytesOf(text), new Uint8Array(await blob.arrayBuffer())];
    // A zip entry is a deflate stream without zlib's header and checksum.
    const packed = (await deflated(content)).subarray(2, -4);
    const facts = [...little(2, 20, 0, 8, time, day), ...little(4, crc32(content), packed.length, content.length), ...little(2, name.length, 0)];
    entries.push(joined([bytesOf("PK\x03\x04"), facts, name, packed]));
    listing.push(joined([bytesOf("PK\x01\x02"), little(2, 20), facts, little(2, 0, 0, 0), little(4, 0, offset), name]));
    offset += entries.at(-1).length;
  }
  const directory = joined(listing);
  const end = joined([bytesOf("PK\x05\x06"), little(2, 0, 0, files.length, files.length), little(4, directory.length, offset), little(2, 0)]);
  return new Blob([...entries, directory, end], { type: "application/zip" });
}
