// The files that are dropped on the page, also from within folders.

/** Each as { file, folder }, where `folder` is the name of the one that it lay in, if that was dropped. */
export async function droppedFiles({ items }) {
  const given = [...items].filter((item) => item.kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found = await Promise.all(given.map((each) => (each instanceof File ? { file: each, folder: "" } : filesIn(each, ""))));
  return found.flat();
}

async function filesIn(entry, folder) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), folder }];
  const [reader, entries] = [entry.createReader(), []];
  // A reader gives a hundred entries at a time, and then none.
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) entries.push(...some);
  return (await Promise.all(entries.map((each) => filesIn(each, entry.name)))).flat();
}
