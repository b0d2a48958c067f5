// Calls to the server, which gives every answer.

import { readMap } from "./shared/data.js";

export class LostServer extends Error {}

const ARRAYS = { Uint8: Uint8Array, Int32: Int32Array, Float32: Float32Array, Float64: Float64Array };

function revive(_, value) {
  if (typeof value?.data !== "string" || !Object.hasOwn(ARRAYS, value.type)) return value;
  const text = atob(value.data), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new ARRAYS[value.type](bytes.buffer);
}

async function post(call, question) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
  const reply = await fetch(`api/${call}`, request).catch(() => null);
  if (!reply || reply.status === 403) throw new LostServer(); // a later server on the same port has another token
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply;
}

export const ask = async (call, question = {}) => JSON.parse(await (await post(call, question)).text(), revive);

export async function askForMap(question) {
  const map = await ask("map", question);
  return { ...map, ground: await readMap(map.ground) };
}

export async function download(question) {
  const reply = await post("download", question), href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement("a"), { href, download: reply.headers.get("X-Filename") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
