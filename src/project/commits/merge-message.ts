import { subjectOf } from '../../sources/history/commits.js';

export interface MergedPull {
  number: number;
  branch: string;
  /** Empty where the message does not give it. */
  title: string;
}

const mergeSubjects = [
  /^Merge pull request #(?<number>\d+) from (?:[^/\s]+\/)?(?<branch>\S+)/, // GitHub
  /^Merged in (?<branch>\S+) \(pull request #(?<number>\d+)\)/, // Bitbucket
  /^Merge branch '(?<branch>[^'\n]+)' into '.*\n[^]*^See merge request \S*!(?<number>\d+)$/m, // GitLab
];

/** The pull request behind a message whose subject a forge wrote. Its title is the first line below that. */
export function readMergeMessage(message: string): MergedPull | undefined {
  if (!message.startsWith('Merge')) return undefined;
  const { number, branch } = mergeSubjects.map((form) => form.exec(message)).find(Boolean)?.groups ?? {};
  if (number === undefined || branch === undefined) return undefined;
  const title = subjectOf(message.slice(subjectOf(message).length).trim()).replace(/^\* /, '');
  return { number: Number(number), branch, title };
}
