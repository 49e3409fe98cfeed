import { uniq } from 'es-toolkit';
import { HistoryUnavailable } from '../../../core/errors.js';
import { readTexts } from '../../../sources/files/file-tree.js';
import { refuseOversized } from '../../../sources/files/limits.js';
import { isMerge, isOwnCommit, subjectOf } from '../../../sources/history/commits.js';
import type { Context } from '../../../project/context.js';
import type { CommitStyle } from '../files/formats.js';
import { configuredCommands } from '../project-commands.js';
import { defaultStyle, styleInInstructions, styleOfSubjects } from './commit-style.js';
import { documentedCommands } from './documented-commands.js';

/** What the project's files prescribe. A style read from the history could change with any commit, and this cannot. */
export interface WrittenConventions {
  style: CommitStyle | undefined;
  verify: string;
}

const instructionFiles = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'];
const recentCommits = 50;

export async function writtenConventions(context: Context, measuredWith?: string): Promise<WrittenConventions> {
  // On a privileged event, the change must not choose the command that the plan's executor will run.
  const files = context.commandsRefused === undefined ? context.files : context.workTree;
  const instructions = [...(await readTexts(files, instructionFiles))];
  for (const [path, text] of instructions) refuseOversized(path, text.length);
  const documented = instructions.map(([, text]) => documentedCommands(text, measuredWith));
  const configured = await configuredCommands(context, files);

  const test = documented.find((commands) => commands.test)?.test ?? measuredWith ?? configured.test;
  if (test === undefined) context.caveats.note('No test command was found, so the plan assumes `pytest`.');
  const quality = documented.find((commands) => commands.quality.length > 0)?.quality ?? configured.quality;
  const linted: CommitStyle = { ...defaultStyle, form: 'colon', source: 'the commitlint config' };
  return {
    style:
      instructions.map(([path, text]) => styleInInstructions(path, text)).find(Boolean) ??
      (configured.usesCommitlint ? linted : undefined),
    verify: uniq([test ?? 'pytest', ...quality]).join(' && '),
  };
}

export async function styleOfHistory(context: Context): Promise<CommitStyle> {
  try {
    const { history, head } = await context.history();
    const subjects = (await history.commits(head))
      .filter((commit) => !isMerge(commit) && !isOwnCommit(commit) && !commit.author.includes('[bot]'))
      .slice(0, recentCommits)
      .map(({ message }) => subjectOf(message));
    return styleOfSubjects(subjects) ?? defaultStyle;
  } catch (error) {
    if (!(error instanceof HistoryUnavailable)) throw error;
    context.caveats.note('There is no history to take the commit style from, so subjects have the default style.');
    return defaultStyle;
  }
}
