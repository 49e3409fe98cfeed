import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { readComponents } from './design.js';
import { discoverFeatures, type DocumentSet } from './discovery.js';
import type { GateFeature, DocumentProblem, ReviewLoop } from './feature.js';
import type { Outline } from './sections.js';
import { applyMarks, CriterionIndex, moduleOf } from './references.js';
import { readAuditFindings, readManualChecks, readSubPhases } from './release-records.js';
import { readCriteria, readStories } from './requirements.js';
import { readPlannedTests } from './test-plan.js';

const reportName = 'p8-acceptance-report.md';

/** The features in the project's Markdown, which is given by path. */
export function readFeatures(texts: ReadonlyMap<string, string>): { features: GateFeature[]; strays: string[] } {
  const { sets, strays } = discoverFeatures(texts);
  const byFolder = groupBy(sets, ({ folder }) => folder);
  const features = sets.map((set) => {
    const sharesFolder = byFolder.get(set.folder)?.length !== 1;
    return readFeature(set, posix.join(set.folder, sharesFolder ? `${set.id}-${reportName}` : reportName));
  });
  return { features, strays };
}

function readFeature({ id, documents, reviews }: DocumentSet, reportPath: string): GateFeature {
  const ofPhase = (phase: number): Outline[] =>
    documents.filter(({ role }) => role === phase).map(({ outline }) => outline);
  const pathsOf = (outlines: Outline[]): string[] => outlines.map(({ path }) => path);
  const outlines = documents.map(({ outline }) => outline);
  const problems = new Map([1, 2, 3, 6, 7].map((phase): [number, DocumentProblem[]] => [phase, []]));
  const problemsOf = (phase: number): DocumentProblem[] => problems.get(phase) ?? [];
  const ignored: DocumentProblem[] = [];

  const criteria = readCriteria(ofPhase(1), problemsOf(1), ignored);
  const index = new CriterionIndex(criteria, ignored);
  applyMarks(outlines, index, ignored);
  const modules = [1, 2, 3].flatMap((phase) =>
    ofPhase(phase).length > 1 ? pathsOf(ofPhase(phase)).map(moduleOf) : [],
  );
  const phases = [1, 2, 3, 4, 5, 6, 7, 8].filter((phase) => ofPhase(phase).length > 0);

  return {
    id,
    documents: new Map(phases.map((phase) => [phase, pathsOf(ofPhase(phase))])),
    paths: pathsOf(outlines),
    misnamed: documents.filter(({ conventional }) => !conventional).map(({ outline }) => outline.path),
    splitInto: uniq(modules).filter((module) => module !== 'index'),
    reportPath,
    stories: readStories(ofPhase(1)),
    criteria,
    components: readComponents(ofPhase(2), index, problemsOf(2)),
    plannedTests: readPlannedTests(ofPhase(3), index, problemsOf(3)),
    reviews: onePerPhase(reviews),
    subPhases: readSubPhases(ofPhase(6), problemsOf(6)),
    manualChecks: readManualChecks(ofPhase(6), index, problemsOf(6)),
    auditFindings: readAuditFindings(ofPhase(7), problemsOf(7)),
    problems,
    ignored,
  };
}

function onePerPhase(loops: readonly ReviewLoop[]): ReviewLoop[] {
  return [...groupBy(loops, ({ phase }) => phase)]
    .map(([phase, parts]) => ({ phase, events: inOrder(parts).flatMap(({ events }) => events) }))
    .sort((a, b) => a.phase - b.phase);
}

/** By name, `review-log-p5-r4.md` comes before the `review-log-p5.md` that it continues, and would be replaced by it. */
function inOrder(parts: readonly ReviewLoop[]): ReviewLoop[] {
  const roundsOf = ({ events }: ReviewLoop): number[] =>
    events.flatMap((event) => (event.kind === 'round' ? event.number : []));
  const isOneRound = ({ events }: ReviewLoop): boolean => /-r\d+\.md$/.test(events[0]?.path ?? '');
  const lastLogged = Math.max(0, ...parts.filter((part) => !isOneRound(part)).flatMap(roundsOf));
  const continues = (part: ReviewLoop): number => Number(isOneRound(part) && (roundsOf(part)[0] ?? 0) > lastLogged);
  return parts.toSorted((a, b) => continues(a) - continues(b));
}
