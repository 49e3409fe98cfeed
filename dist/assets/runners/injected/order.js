// Written by Hindsight. Runs the test files in the ranked order, and after them any that were not ranked.
/* eslint-disable @typescript-eslint/no-unused-vars -- The file that follows this one uses them. */
const { root, takesUnranked, tests: ranked, leftOut: unwanted, ...settings } = JSON.parse('{}');
const places = new Map(ranked.map((path, place) => [path, place]));
const leftOut = new Set(unwanted);

function idOf(file) {
  const path = file.replaceAll('\\', '/');
  if (path.startsWith(root)) return path.slice(root.length);
  // A container may have the project in another folder.
  const endings = path.split('/').map((_, start, parts) => parts.slice(start).join('/'));
  return endings.find((ending) => places.has(ending) || leftOut.has(ending)) ?? path;
}

function isWanted(file) {
  const id = idOf(file);
  return places.has(id) || (takesUnranked && !leftOut.has(id));
}

function ordered(tests, fileOf) {
  return [...tests]
    .filter((test) => isWanted(fileOf(test)))
    .map((test) => ({ test, id: idOf(fileOf(test)) }))
    .map((entry) => ({ ...entry, place: places.get(entry.id) ?? places.size }))
    .sort((a, b) => a.place - b.place || (a.id > b.id) - (a.id < b.id))
    .map(({ test }) => test);
}

// For a runner's own `--shard`. It goes by path, since each leg may have ranked differently.
function dealt(tests, fileOf, index, count) {
  const paths = [...new Set(tests.map(fileOf))].sort();
  const own = new Set(paths.filter((_, place) => place % count === index - 1));
  return tests.filter((test) => own.has(fileOf(test)));
}

function resultsPath() {
  return `${settings.folder}/results-${process.pid}.json`;
}
