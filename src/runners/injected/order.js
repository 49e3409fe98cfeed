// Written by Hindsight. Runs the test files in the ranked order, and after them any that were not ranked.
const { root, takesUnranked, ...selection } = JSON.parse('{}');
const places = new Map(selection.tests.map((path, place) => [path, place]));
const leftOut = new Set(selection.leftOut);

function idOf(file) {
  const path = file.replaceAll('\\', '/');
  if (path.startsWith(root)) return path.slice(root.length);
  // A container may have the project in another folder.
  const endings = path.split('/').map((_, start, parts) => parts.slice(start).join('/'));
  return endings.find((ending) => places.has(ending) || leftOut.has(ending)) ?? path;
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- The sequencer that follows calls it.
function ordered(tests, fileOf) {
  return [...tests]
    .map((test) => ({ test, id: idOf(fileOf(test)) }))
    .filter(({ id }) => places.has(id) || (takesUnranked && !leftOut.has(id)))
    .map((entry) => ({ ...entry, place: places.get(entry.id) ?? places.size }))
    .sort((a, b) => a.place - b.place || (a.id > b.id) - (a.id < b.id))
    .map(({ test }) => test);
}
