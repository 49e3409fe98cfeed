/* Which files make up which feature. */
import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { append, compareNaturally, groupBy } from '../../../core/collections.js';
import { isSavedReport } from '../../../report/saved-file.js';
import { maxDocumentSize } from '../../../sources/files/limits.js';
import { hasColumns } from './columns.js';
import { isComponentBreakdown } from './design.js';
import { featureFolder, type ReviewLoop } from './feature.js';
import { outlineOf, type Outline } from './sections.js';
import { definesCriteria } from './requirements.js';
import { readReviewLog } from './review-log.js';
import { isCoverageMatrix } from './test-plan.js';

interface PipelineDocument {
  outline: Outline;
  text: string;
  /** A phase, a review log, or another file of the feature's folder. */
  role: number | 'log' | 'other';
  conventional: boolean;
}

export interface DocumentSet {
  id: string;
  folder: string;
  documents: PipelineDocument[];
  reviews: ReviewLoop[];
}

const phaseName = /^(?:p([1-8])-[^/]+(?:\/.+)?|phase-([1-8])\/.+)\.md$/;
const logName = /^review-log-p[1-5](?:-r\d+)?\.md$/;
const titles: [number | 'log', RegExp][] = [
  ['log', /^(?:ralph(?: loop)? )?review (?:log|records?)\b/i],
  [1, /^requirements(?: document)?\b/i],
  [2, /^technical (?:design|solution)\b/i],
  [3, /^test plan\b/i],
  [6, /^pre-?release test(?:ing|s)\b/i],
  [7, /^system (?:quality )?audit\b/i],
];
const worthReading = /^#.*(?:requirements|technical|test plan|review|release|audit)|\bAC-|sub-?phase/im;

/** Takes the project's Markdown, by path. `strays` look like pipeline documents, but belong to no feature. */
export function discoverFeatures(texts: ReadonlyMap<string, string>): { sets: DocumentSet[]; strays: string[] } {
  const documents = [...texts]
    .filter(([path, text]) => isWorthReading(path, text) && !isTranslation(path, texts))
    .sort(([a], [b]) => compareNaturally(a, b))
    .map(([path, text]) => classify(path, text));

  const sets = setsByFolder(documents);
  const grouped = new Set(sets.flatMap((set) => set.documents.map(({ outline }) => outline)));
  const loose = documents.filter((document) => document.role !== 'other' && !grouped.has(document.outline));
  sets.push(...loose.filter(startsFeature).map(newSet));
  const strays = attach(
    loose.filter((document) => !startsFeature(document)),
    sets,
  );
  attachReviews(sets);
  return {
    sets: sets.sort((a, b) => compareNaturally(a.id, b.id)),
    strays: strays.map(({ outline }) => outline.path),
  };
}

export function opensFeature(path: string, text: string): boolean {
  return isWorthReading(path, text) && startsFeature(classify(path, text));
}

/** A document of which this is false can belong to a feature only by lying beside its `p1-*.md`. */
export function mayJoinFeature(path: string, text: string): boolean {
  return featureFolder.test(path) || (isWorthReading(path, text) && classify(path, text).role !== 'other');
}

function isWorthReading(path: string, text: string): boolean {
  if (isSavedReport(text)) return false;
  if (featureFolder.test(path)) return true;
  return text.length <= maxDocumentSize && (/(^|\/)(p[1-8]|review)-/.test(path) || worthReading.test(text));
}

export function isTranslation(path: string, paths: Pick<ReadonlySet<string>, 'has'>): boolean {
  const original = path.replace(/\.(?:de|en|es|fr|it|ja|ko|nl|pt|ru|tr|uk|vi|zh)(?:[-_][A-Za-z]{2,4})?\.md$/, '.md');
  return original !== path && paths.has(original);
}

function classify(path: string, text: string): PipelineDocument {
  const outline = outlineOf(path, text);
  const ownFolder = featureFolder.exec(path)?.[0];
  const name = posix.basename(path);
  const inFolder = ownFolder === undefined ? name : path.slice(ownFolder.length + 1);
  const phase = phaseName.exec(inFolder);
  const misspeltPhase = /^(?:p|phase[-_ ]?)([1-8])(?:[-_ ]|\.md$)/i.exec(name);
  const as = (role: PipelineDocument['role'], conventional: boolean): PipelineDocument => ({
    outline,
    text,
    role,
    conventional,
  });

  if (/^review[-_]?log/i.test(name)) return as('log', ownFolder !== undefined && logName.test(name));
  if (ownFolder === undefined) return as(roleByContent(outline), false);
  if (/^split-plan-|^tree\.md$/.test(name)) return as('other', true);
  if (phase) return as(Number(phase[1] ?? phase[2]), true);
  const role = misspeltPhase ? Number(misspeltPhase[1]) : roleByContent(outline);
  return as(role, role === 'other');
}

function roleByContent({ title, tables }: Outline): PipelineDocument['role'] {
  const bare = withoutPhasePrefix(title);
  const titled = titles.find(([, pattern]) => pattern.test(bare))?.[0];
  if (titled !== undefined) return titled;
  if (tables.some((table) => definesCriteria(table) && hasColumns(table, 'User Story', 'Priority'))) return 1;
  if (tables.some(isComponentBreakdown)) return 2;
  if (tables.some((table) => isCoverageMatrix(table) && hasColumns(table, 'Test File'))) return 3;
  return tables.some((table) => table.headers.some((header) => /^sub-?phase$/i.test(header))) ? 6 : 'other';
}

function withoutPhasePrefix(title: string): string {
  return title.replace(/^phase [\d.]+[\s:—–\ufffd-]+/i, '');
}

/** Features with a folder of their own: one named by the convention, or one that holds `p1-*.md` requirements. */
function setsByFolder(documents: readonly PipelineDocument[]): DocumentSet[] {
  const undated = new Set(
    documents
      .filter((document) => startsFeature(document) && /^p1-/.test(posix.basename(document.outline.path)))
      .map(documentFolder),
  );
  const byFolder = groupBy(documents, (document) => {
    const ownFolder = featureFolder.exec(document.outline.path)?.[0];
    return ownFolder ?? (undated.has(documentFolder(document)) ? documentFolder(document) : undefined);
  });

  const sets: DocumentSet[] = [];
  const isSplitWork = (folder: string | undefined): number => (folder?.includes('.tdd-pipeline/') ? 1 : 0);
  for (const [folder, members] of [...byFolder].sort(([a], [b]) => isSplitWork(a) - isSplitWork(b))) {
    if (folder === undefined) continue;
    if (
      !undated.has(folder) &&
      !members.some((one) => (one.conventional && one.role !== 'other') || startsFeature(one))
    )
      continue;
    const id = folder === '.' ? 'feature' : posix.basename(folder);
    const owner = isSplitWork(folder) ? sets.find((set) => set.id === id) : undefined;
    const phased = members.map((member) => {
      const phase = /^p([1-8])-/.exec(posix.basename(member.outline.path))?.[1];
      return phase === undefined || member.conventional ? member : { ...member, role: Number(phase) };
    });
    if (owner) owner.documents.push(...phased);
    else sets.push({ id, folder, documents: phased, reviews: [] });
  }
  return sets;
}

function documentFolder({ outline }: PipelineDocument): string {
  return posix.dirname(outline.path);
}

function startsFeature({ role, outline }: PipelineDocument): boolean {
  if (role !== 1) return false;
  // Kiro gives its specs the same title, and numbers their sections.
  const isKiroSpec = outline.sections.some(({ heading }) => /^requirement \d/i.test(heading.text));
  return outline.tables.some(definesCriteria) || (/^requirements document:/i.test(outline.title) && !isKiroSpec);
}

function newSet(document: PipelineDocument): DocumentSet {
  const stem = featureNameOf(document);
  const id = /\p{L}{3}/u.test(stem) ? stem : subjectOf(document) || posix.basename(documentFolder(document));
  return { id, folder: documentFolder(document), documents: [document], reviews: [] };
}

/** The file's name without the words that tell a feature's documents apart. */
function featureNameOf({ outline }: PipelineDocument): string {
  const kinds =
    /requirements|product[-_]?design|tech(?:nical)?[-_]?(?:design|solution)|test[-_]?plan|review[-_]?(?:log|records)|pre-?release(?:-testing)?|(?:system-)?audit/gi;
  const words = posix
    .basename(outline.path, '.md')
    .replace(kinds, '')
    .split(/[-_ ]+/);
  return words.filter((word, index) => word !== '' && !(index === 0 && /^\d{1,2}$/.test(word))).join('-');
}

/** What the title says after its colon. */
function subjectOf({ outline }: PipelineDocument): string {
  const subject = /[:：](.*)/.exec(withoutPhasePrefix(outline.title))?.[1] ?? '';
  return (subject.toLowerCase().match(/[\p{L}\d.]+/gu) ?? []).join('-');
}

/** Gives each document to the feature that it shares a subject or a name with, or cites at its top. */
function attach(documents: readonly PipelineDocument[], sets: readonly DocumentSet[]): PipelineDocument[] {
  const strays: PipelineDocument[] = [];
  const places = new Map(sets.map((set, place) => [set, place]));
  const holders = new Map<string, DocumentSet[]>();
  const subjectKey = (document: PipelineDocument): string => `subject ${subjectOf(document)}`;
  const stemKey = (document: PipelineDocument): string => `stem ${documentFolder(document)}/${featureNameOf(document)}`;
  const index = (document: PipelineDocument, set: DocumentSet): void => {
    for (const key of [subjectKey(document), `name ${posix.basename(document.outline.path)}`, stemKey(document)])
      append(holders, key, set);
  };
  for (const set of sets) for (const document of set.documents) index(document, set);

  // In the order of the phases, since a plan may cite only the design.
  for (const document of documents.toSorted((a, b) => compareNaturally(String(a.role), String(b.role)))) {
    const opening = uniq(document.text.split('\n', 15).flatMap((line) => line.slice(0, 500).split(/[^\w.-]+/)));
    const relations = [
      subjectOf(document) === '' ? [] : [subjectKey(document)],
      opening.map((word) => `name ${word}`),
      [stemKey(document)],
    ].map((keys) =>
      uniq(keys.flatMap((key) => holders.get(key) ?? [])).sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0)),
    );
    const own = documentFolder(document);
    const owner = [...relations.map((related) => related.filter(({ folder }) => folder === own)), ...relations]
      // A log may cover several features. Its loops are shared out later.
      .find((related) => related.length === 1 || (related.length > 1 && document.role === 'log'))?.[0];
    if (owner && document.role !== 1) {
      owner.documents.push(document);
      index(document, owner);
    } else strays.push(document);
  }
  return strays;
}

/** A log's loops go to its own feature, unless they name a document of another in the same folder. */
function attachReviews(sets: readonly DocumentSet[]): void {
  const owners = new Map(sets.flatMap((set) => set.documents.map(({ outline }) => [outline.path, set])));
  for (const set of sets) {
    for (const log of set.documents.filter(({ role }) => role === 'log')) {
      for (const { subject, ...loop } of readReviewLog(log.outline)) {
        const reviewed = posix.join(documentFolder(log), subject ?? '');
        const owner = subject ? owners.get(reviewed) : undefined;
        (owner ?? set).reviews.push(loop);
      }
    }
  }
}
