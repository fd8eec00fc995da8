// The server. The address ends in #secret, and then /id once a file is open.

export const addressed = () => location.hash.slice(1).split("/");

/** Rejects with the server's own words, and its `status` if it answered at all. `content` is a file, or goes as JSON. */
export async function request(method, path, content, patience) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  const options = {
    method,
    body,
    headers: { Authorization: `Bearer ${addressed()[0]}` },
    signal: patience && AbortSignal.timeout(patience),
  };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("the server does not answer");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const ask = async (...what) => (await request(...what)).json();
export const askImage = async (path) => createImageBitmap(await (await request("GET", path)).blob());

const photos = new Map();
const KEPT = 24;

/** Level, with its own heading. */
export function photoOf(file, id) {
  const path = `files/${file}/photos/${id}`;
  const photo = photos.get(path) ?? askImage(path);
  photo.catch(() => photos.delete(path));
  photos.delete(path);
  photos.set(path, photo);
  if (photos.size > KEPT) photos.delete(photos.keys().next().value);
  return photo;
}

export const forgetPhotos = () => photos.clear();
