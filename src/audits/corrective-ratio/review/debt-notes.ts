/* Notes for the next plan's open risks. Each names what went wrong and where. With nothing specific to say, there is none. */
import { posix } from 'node:path';
import { uniq, uniqBy, upperFirst } from 'es-toolkit';
import { compareText, groupBy, mostCommon } from '../../../core/collections.js';
import { count, enumerate, enumerateAsCode, shorten, shortSha } from '../../../core/wording.js';
import { isProductCode, isTestFile, testSubjectOf } from '../../../project/roles.js';
import { subjectOf } from '../../../sources/history/commits.js';
import { commitTitleOf, hasEscaped, isFix, type Milestone } from '../model.js';
import { codeIn } from '../plan/placement.js';
import { fewestFixesToDiagnose, repairsAmong, type FixEvidence, type Repair } from './evidence.js';
import { faultIn, faultsWith, technicalTerms } from './fix-subjects.js';
import { fewestFilesOfRepeatedFix } from './fixed-names.js';
import { describeFixes, groupBySharedFixes, nameTask, nameTasks, type TaskReview } from './review.js';
import type { Cause } from './root-cause.js';

export interface DebtNote {
  text: string;
  /** How many fixes after the merge it rests on. */
  escaped: number;
}

const mostFileNotes = 3;
const mostQuotes = 3;
const longestQuote = 110;
const mostRepeatedNames = 4;
/** A fix to more files is a sweep, and is about none of them. */
const mostFilesOfOneFix = 6;
const fewestFixesOfTheme = 3;

const remedies: Record<Exclude<Cause, 'unclassified'>, string> = {
  'oversized-task': 'Split work like it into tasks of under 1,000 lines, each reviewed by itself.',
  'ambiguous-acceptance-criteria': 'Give work like it examples of what passes and what fails.',
  'missing-dependency': 'Name that work as a dependency, and plan it earlier.',
  'wrong-layer-prescription': 'Try the test layer on one case before prescribing it.',
  'external-blocker': 'Pin or stub what broke it, and name who will watch it.',
};

/** What escaped comes first, then the causes that are known, and last what review kept finding. */
export function debtNotes(milestone: Milestone, reviews: readonly TaskReview[], evidence: FixEvidence): DebtNote[] {
  return [
    ...repeatedFixNotes(milestone, evidence),
    ...fileNotes(milestone, evidence),
    ...causeNotes(milestone, reviews),
    ...themeNotes(milestone),
  ];
}

/** Files that do the same job often share a fault, which is then found and fixed in one after another. */
function repeatedFixNotes({ id, entries }: Milestone, { names }: FixEvidence): DebtNote[] {
  const edits = repairsAmong(entries).flatMap((repair) =>
    (names.get(repair.sha) ?? []).map((edit) => ({ ...edit, repair, folder: posix.dirname(edit.path) })),
  );
  const repeated = [...groupBy(edits, ({ folder, name }) => `${folder} ${name}`).values()]
    .map((same) => ({
      name: same[0]?.name ?? '',
      folder: same[0]?.folder ?? '',
      repairs: same.map(({ repair }) => repair),
      files: uniq(same.map(({ path }) => path)).length,
    }))
    .filter(({ files }) => files >= fewestFilesOfRepeatedFix)
    .sort((a, b) => b.repairs.length - a.repairs.length);
  const [first] = repeated;
  if (!first) return [];
  const shown = repeated.filter(({ folder }) => folder === first.folder).slice(0, mostRepeatedNames);
  const counts = shown.map(({ name, repairs, files }) => `\`${name}\` (${repairs.length} fixes in ${files} files)`);
  const sentences = [
    `${id}: after the merge, file after file in \`${first.folder}/\` needed a fix of ${enumerate(counts)}.`,
    `Those of \`${first.name}\` were ${enumerate(first.repairs.map(quoteRepair), mostQuotes)}.`,
    `Before adding another file like these, plan one test of ${enumerateAsCode(shown.map(({ name }) => name))} that all of them must pass.`,
  ];
  return [{ text: sentences.join(' '), escaped: uniq(shown.flatMap(({ repairs }) => repairs)).length }];
}

/** One note for each file, of the product or a test, that needed repeated fixes after the merge. A fix is used once. */
function fileNotes(milestone: Milestone, evidence: FixEvidence): DebtNote[] {
  const { changes, origins, commentFixes } = evidence;
  const own = new Set(milestone.entries.map(({ work }) => work.sha));
  const fixedBy = ({ sha }: Repair): string[] =>
    codeIn(changes.get(sha) ?? [])
      .filter(({ path, status }) => status === 'modified' && (isProductCode(path) || isTestFile(path)))
      .map(({ path }) => path);
  const all = repairsAmong(milestone.entries);
  // A fix to lines that other work wrote is no debt of this milestone.
  const isOwn = ({ sha, fixes }: Repair): boolean =>
    own.has(origins.get(sha) ?? sha) || fixes.some(({ placedBy }) => !placedBy);
  let repairs = uniqBy(
    all
      .filter(({ sha, subject }) => faultIn(subject) && !commentFixes.has(sha))
      .filter((repair) => fixedBy(repair).length <= mostFilesOfOneFix && isOwn(repair)),
    ({ subject }) => faultIn(subject),
  );

  const notes: DebtNote[] = [];
  while (notes.length < mostFileNotes) {
    const [[path, fixes] = ['', 0]] = mostCommon(repairs.flatMap(fixedBy));
    if (fixes < fewestFixesToDiagnose) break;
    const same = repairs.filter((repair) => fixedBy(repair).includes(path));
    repairs = repairs.filter((repair) => !same.includes(repair));
    const quotes = same.map(quoteRepair);
    const atLeast = all.filter((repair) => fixedBy(repair).includes(path)).length > fixes ? 'at least ' : '';
    const sentences = [
      `${milestone.id}: \`${path}\` needed ${atLeast}${count(fixes, 'fix', 'fixes')} after the merge: ${enumerate(quotes, mostQuotes)}.`,
      sharedOrigin(milestone, same, evidence),
      testAdvice(path, same, evidence),
    ];
    notes.push({ text: sentences.filter(Boolean).join(' '), escaped: fixes });
  }
  return notes;
}

function sharedOrigin({ entries }: Milestone, repairs: readonly Repair[], { origins }: FixEvidence): string {
  const [[origin, fixes] = ['', 0]] = mostCommon(repairs.flatMap(({ sha }) => origins.get(sha) ?? []));
  const parts = entries.filter(({ work }) => work.sha === origin);
  const [{ work } = {}] = parts;
  if (!work || fixes < fewestFixesToDiagnose || parts.some(hasEscaped)) return '';
  const [task, other] = uniq(parts.flatMap(({ tasks }) => tasks));
  const title = commitTitleOf(work);
  const what =
    task && !other && parts.length === work.parts
      ? `${nameTask(task)}, "${shorten(task.description, 70)}"`
      : `"${shorten(title, 80)}"`;
  return `${share(fixes, repairs.length)} trace back to ${shortSha(origin)} (${what}).`;
}

function testAdvice(path: string, repairs: readonly Repair[], { changes }: FixEvidence): string {
  const testsOf = ({ sha }: Repair): string[] =>
    (changes.get(sha) ?? [])
      .filter((file) => file.status !== 'removed' && isTestFile(file.path))
      .map((file) => file.path);
  const untested = repairs.filter((repair) => testsOf(repair).length === 0);
  const name = `\`${posix.basename(path)}\``;
  const none = repairs.length === 2 ? 'Neither' : 'None';
  if (isTestFile(path))
    return `${none} changed product code, so plan a task to make ${name} reliable before more work depends on it.`;
  if (untested.length === repairs.length)
    return `${none} came with a test, so plan tests of these cases before ${name} changes again.`;
  if (untested.length > 0) {
    const shas = enumerate(
      untested.map(({ sha }) => shortSha(sha)),
      mostQuotes,
    );
    return `${shas} came with no test, so plan one${untested.length > 1 ? ' for each' : ''} before ${name} changes again.`;
  }
  const tests = mostCommon(repairs.flatMap(testsOf)).map(([test]) => test);
  const namesakes = tests.filter((test) => testSubjectOf(test) === testSubjectOf(path));
  const shown = (namesakes.length > 0 ? namesakes : tests).slice(0, 2);
  return `Take the criteria of the next task that changes ${name} from the cases that these fixes tested in ${enumerateAsCode(shown)}.`;
}

function causeNotes({ id }: Milestone, reviews: readonly TaskReview[]): DebtNote[] {
  return groupBySharedFixes(reviews).flatMap((group) => {
    const [{ task, fixes, escaped, diagnosis }] = group;
    const [first] = diagnosis?.evidence ?? [];
    if (!task || !diagnosis || !first || diagnosis.cause === 'unclassified') return [];
    const summary = task.description && group.length === 1 ? ` (${shorten(task.description, 70)})` : '';
    const quotes = uniq(
      fixes
        .map(({ work }) => subjectOf(work.message))
        .filter(faultIn)
        .map(quoteFault),
    );

    const why = first.commit === undefined ? upperFirst(first.text) : `${shortSha(first.commit)} ${first.text}`;
    return {
      text: `${id}, ${nameTasks(group)}${summary} ${describeFixes(group[0])}${quotes.length > 0 ? `: ${enumerate(quotes, mostQuotes)}` : ''}. ${why}. ${remedies[diagnosis.cause]}`,
      escaped,
    };
  });
}

/** A note on the technical term that most fixes before the merge mention, since the plan left that topic open. */
function themeNotes({ id, title, entries }: Milestone): DebtNote[] {
  // What the milestone is about is bound to come up.
  const name = `${id} ${title}`.toLowerCase();
  const fixes = entries
    .filter((entry) => isFix(entry) && !entry.escaped)
    .map(({ work }) => ({ subject: subjectOf(work.message), sha: work.sha }));
  const mentions = uniqBy(fixes, ({ subject }) => faultIn(subject)).flatMap((fix) =>
    technicalTerms(fix.subject)
      .filter((term) => !name.includes(term.toLowerCase()))
      .map((term) => ({ term, ...fix })),
  );
  const [[term, found] = ['', []]] = [...groupBy(mentions, (mention) => mention.term)].sort(
    ([a, first], [b, second]) => second.length - first.length || compareText(a, b),
  );
  if (found.length < fewestFixesOfTheme) return [];
  const quotes = found.map(({ subject }) => `"${shorten(faultsWith(term, subject), longestQuote)}"`);
  const commits = uniq(found.map(({ sha }) => shortSha(sha)));
  const sentences = [
    `${id}: ${term} needed ${count(found.length, 'fix', 'fixes')} before the merge, in ${enumerate(commits, mostQuotes)}: ${enumerate(quotes, mostQuotes)}.`,
    `Make these cases criteria of the next task that involves ${term}.`,
  ];
  return [{ text: sentences.join(' '), escaped: 0 }];
}

function quoteFault(subject: string): string {
  return `"${shorten(faultIn(subject), longestQuote)}"`;
}

function quoteRepair({ subject, sha }: Repair): string {
  return `${quoteFault(subject)} (${shortSha(sha)})`;
}

function share(some: number, all: number): string {
  return some < all ? `${some} of them` : all === 2 ? 'Both' : 'All';
}
