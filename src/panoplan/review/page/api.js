// The server. The address ends in #secret, and then /id once a room is open.

export const addressed = () => location.hash.slice(1).split("/");

/** Rejects with the server's own words, and its `status` if it answered at all. */
export async function ask(method, path, content) {
  const headers = { Authorization: `Bearer ${addressed()[0]}` };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(content) }).catch(() => {
    throw new Error("the server does not answer");
  });
  if (response.ok) return response.headers.get("Content-Type") === "image/jpeg" ? response.blob() : response.json();
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

const photos = new Map();
const KEPT = 6;

/** A photo is turned to fit its room, so that turn is part of its name. */
export const photoName = (id, sketch) => `${id} ${sketch.photo_to_room}`;

export function photoOf(id, sketch) {
  const name = photoName(id, sketch);
  const photo = photos.get(name) ?? ask("GET", `rooms/${id}/photo`).then(createImageBitmap);
  photo.catch(() => photos.delete(name));
  photos.delete(name);
  photos.set(name, photo);
  if (photos.size > KEPT) photos.delete(photos.keys().next().value);
  return photo;
}
