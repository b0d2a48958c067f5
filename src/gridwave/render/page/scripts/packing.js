// Arrays, as packing.py packs them.

export async function unpack({ type, bytes }) {
  const text = atob(bytes), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const shuffled = new Uint8Array(await new Response(stream).arrayBuffer());
  const Kind = globalThis[`${type}Array`];
  const size = Kind.BYTES_PER_ELEMENT, count = shuffled.length / size, plain = new Uint8Array(shuffled.length);
  for (let byte = 0; byte < size; byte++) {
    for (let i = 0; i < count; i++) plain[i * size + byte] = shuffled[byte * count + i];
  }
  return new Kind(plain.buffer);
}

export const inRows = (array = [], width) =>
  Array.from({ length: array.length / width }, (_, i) => [...array.subarray(width * i, width * (i + 1))]);
