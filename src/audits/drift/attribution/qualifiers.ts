import { uniq } from 'es-toolkit';
import { append, countWhile } from '../../../core/collections.js';
import type { Feature } from '../features.js';
import type { NameMention } from '../../../project/specs/spec-names.js';
import type { Citation, SpecHint, TestDigest } from '../../../project/specs/test-digest.js';
import type { LinkEvidence } from './link.js';
import type { NameIndex } from './name-index.js';

/** What a test file says about which spec a reference means. */
export interface Qualifier {
  /** Empty where it gives the path of a spec that is not among those read. */
  features: Feature[];
  name: string;
  reach: 'line' | 'test' | 'section' | 'file';
  evidence: LinkEvidence;
  /** It gives a path or says "Spec:", and does not merely name a spec in passing. */
  isExplicit: boolean;
  /** It is a path on a line of its own. */
  isDeclared: boolean;
  /** Where it stands. */
  line: number;
}

type CitationPlace = Pick<Citation, 'line' | 'start' | 'passage' | 'test'>;

interface Named extends NameMention {
  features: Feature[];
  line: number;
  hint: SpecHint;
  isExplicit: boolean;
  isInRemark?: boolean;
}

/** A text that names more specs than this tells nothing by the rest. */
const namesConsidered = 20;

const evidenceOf: Record<Qualifier['reach'], LinkEvidence> = {
  line: 'named beside the id',
  test: 'named beside the id',
  section: 'named by a banner',
  file: 'named by the file',
};

/** Gives, for a place in the file, the qualifiers that apply to it, strongest first. `titled` cite by title. */
export function qualifiersIn(
  path: string,
  digest: TestDigest,
  index: NameIndex,
  titled: readonly { line: number }[] = [],
): (place: CitationPlace) => Qualifier[] {
  const byPassage = new Map<number, Named[]>();
  const byTest = new Map<number | undefined, Named[]>();
  const linkedByLine = new Map<number, Named[]>();
  for (const hint of digest.specHints) {
    for (const mention of hint.names) {
      const features = index.find(mention, path);
      if (features.length === 0 && mention.form !== 'path' && mention.form !== 'tag') continue;
      const named = {
        ...mention,
        features,
        hint,
        isExplicit: mention.file !== undefined || mention.form === 'label' || mention.form === 'tag',
      };
      if (mention.isLinked) append(linkedByLine, mention.line, named);
      else {
        append(byPassage, hint.passage, named);
        append(byTest, hint.test, named);
      }
    }
  }

  const firstTestLine = digest.tests[0]?.line ?? Infinity;
  const citedLines = new Set([...digest.citations, ...titled].map(({ line }) => line));
  const banners = new Map<number | undefined, Named[][]>();
  for (const names of byPassage.values()) {
    const { hint } = names[0] as Named;
    const owner = digest.tests[hint.test ?? -1];
    // A comment that touches a test is still a banner if it gives a spec's path, or is the first thing in the file.
    const headsTest = owner !== undefined && hint.line < owner.line;
    const opensFile = headsTest && owner.line === firstTestLine;
    if (
      headsTest &&
      (opensFile || owner.kind === 'test') &&
      names.some((named) => named.isExplicit && !citedLines.has(named.line))
    ) {
      append(banners, owner.parent, names);
    } else if (hint.isBanner) append(banners, hint.test, names);
  }
  const header = (banners.get(undefined) ?? [])
    .filter(([first]) => (first?.line ?? 0) < firstTestLine)
    .flat()
    .slice(0, namesConsidered);
  const byPath = index.ofPath(path);
  const idStarts = new Set(digest.citations.map(({ passage, start }) => `${passage} ${start}`));
  const introducesId = ({ hint, start, name }: Named): boolean =>
    [1, 2].some((gap) => idStarts.has(`${hint.passage} ${start + name.length + gap}`));

  return (place) => {
    const qualifiers: Qualifier[] = [];
    const add = (reach: Qualifier['reach'], names: readonly Named[]): void => {
      // "Spec: …" outranks a spec that is named in passing.
      for (const group of [names.filter((named) => named.isExplicit), names.filter((named) => !named.isExplicit)]) {
        if (!group[0]) continue;
        const { name, line, isExplicit, isDeclared = false } = group[0];
        qualifiers.push({
          features: uniq(group.flatMap(({ features }) => features)),
          name,
          line,
          isExplicit,
          isDeclared,
          reach,
          evidence: evidenceOf[reach],
        });
      }
    };

    const inPassage = byPassage.get(place.passage) ?? [];
    const split = countWhile(inPassage, ({ start }) => start <= place.start);
    const around = inPassage.slice(Math.max(0, split - namesConsidered), split + namesConsidered);
    // In `AC-1 and cart FR-2`, the name belongs to the second id alone.
    const onLine = around.filter(
      (named) =>
        named.line === place.line && (named.start <= place.start || !(introducesId(named) || named.isInRemark)),
    );
    add(
      'line',
      linkedByLine
        .get(place.line)
        ?.filter(({ isExplicit }) => isExplicit)
        .slice(-1) ?? nearest(onLine, place),
    );
    add(
      'test',
      nearest(
        around.filter(({ line }) => line !== place.line),
        place,
      ),
    );
    // Another comment in the test's body is about its own lines, so it comes last.
    const bodyComments: Named[] = [];
    for (let test = place.test; ; test = digest.tests[test]?.parent) {
      if (digest.tests[test ?? -1]?.kind === 'test') {
        const opensAt = (digest.tests[test ?? -1]?.line ?? 0) + 1;
        const others = (byTest.get(test) ?? [])
          .slice(0, namesConsidered)
          .filter(({ hint }) => hint.passage !== place.passage);
        add(
          'test',
          others.filter(({ hint }) => hint.line <= opensAt),
        );
        bodyComments.push(...others.filter(({ hint }) => hint.line > opensAt));
      } else {
        const own = banners.get(test) ?? [];
        const above = own[countWhile(own, ([first]) => (first?.hint.line ?? 0) <= place.line) - 1] ?? [];
        const isHeader = test === undefined && above[0] === header[0];
        if (!isHeader) add('section', above.slice(0, namesConsidered));
      }
      if (test === undefined) break;
    }
    add('file', header);
    if (byPath.length > 0)
      qualifiers.push({
        features: byPath,
        name: path,
        line: 0,
        isExplicit: true,
        isDeclared: false,
        reach: 'file',
        evidence: evidenceOf.file,
      });
    add('test', bodyComments);
    return qualifiers;
  };
}

/** A name usually comes before its ids, unless it follows one directly, as in `AC-4 (cart)`. */
function nearest(names: readonly Named[], { start, line }: CitationPlace): Named[] {
  const next = names.find((named) => named.start > start);
  const chosen =
    next?.form === 'after' && next.line === line ? next : (names.findLast((named) => named.start <= start) ?? next);
  return chosen ? [chosen] : [];
}
