/* A retry runs a part of the suite, so the reports that it writes must not replace those of the whole run. */
import { modifiedAt, readNamedFile, writeNamedFile } from '../sources/files/named-files.js';
import { findReports } from '../sources/junit/find-reports.js';

const reportFiles = [
  '**/*.{xml,html,tap,trx,lcov,info}',
  '**/*{report,result,coverage,mochawesome}*.json',
  '**/{coverage,reports,test-results}/*.json',
];
/** Some file systems round a file's time down this far. */
const clockSlackSeconds = 2;

/** Gives a function that puts back the reports which were written since `since`, in seconds since the epoch. */
export function keepReports(root: string, since: number): () => void {
  const kept = findReports(root, reportFiles).flatMap(({ absolutePath: path }) => {
    const time = modifiedAt(root, path) ?? 0;
    return time < since - clockSlackSeconds ? [] : { path, time, content: readNamedFile(path, (bytes) => bytes) };
  });
  return () => {
    for (const { path, time, content } of kept)
      if (modifiedAt(root, path) !== time) writeNamedFile(root, path, content);
  };
}
