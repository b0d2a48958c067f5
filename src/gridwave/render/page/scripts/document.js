// What every page starts with: its data, and a few words for showing it.

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const grouped = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const css = (colour) => `rgb(${colour})`;
const gradient = (colours) => `linear-gradient(to right, ${colours.map(css)})`;

async function unpack({ type, bytes }) {
  const text = atob(bytes), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const shuffled = new Uint8Array(await new Response(stream).arrayBuffer());
  const Kind = window[`${type}Array`];
  const size = Kind.BYTES_PER_ELEMENT, count = shuffled.length / size, plain = new Uint8Array(shuffled.length);
  for (let byte = 0; byte < size; byte++) {
    for (let i = 0; i < count; i++) plain[i * size + byte] = shuffled[byte * count + i];
  }
  return new Kind(plain.buffer);
}
