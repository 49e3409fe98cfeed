import { withoutLabels } from './conventional.js';
import { findSigns, type Sign } from './signs.js';
import { corrective, notCorrective, quote, type Verdict } from './verdict.js';
import { COSMETIC, FOREIGN_COSMETIC, FOREIGN_REPAIR, GUARD, OTHER_WORK, PROSE_AREA, RELEASE } from './vocabulary.js';

const AREA_PREFIX = /^(?:[^\s:]{1,40}:\s){1,4}/;
const FIX_TRAILER = /\bfixes:\s[\da-f]{7,40}\b|\bcc:\s<?stable\b|\bthis reverts commit\b/;

/** Judges a message by its language: the subject first, then the body. */
export function freeFormVerdict(firstLine: string, rest: string): Verdict {
  const subject = firstLine.toLowerCase();
  const body = rest.toLowerCase();
  const labelless = withoutLabels(subject);
  if (RELEASE.test(labelless)) return notCorrective('a release or a version bump');
  const prose = PROSE_AREA.exec(labelless);
  if (prose) return notCorrective(`a documentation change: ${quote(prose[0])}`);

  const signs = findSigns(subject);
  const repair = signs.find(({ kind }) => kind === 'claim' || kind === 'repair');
  if (repair) return corrective(`subject says ${quote(repair.phrase)}`);
  const summary = labelless.replace(AREA_PREFIX, '');
  const cosmetic = COSMETIC.exec(summary) ?? FOREIGN_COSMETIC.exec(summary);
  if (cosmetic) return notCorrective(`a cosmetic change: ${quote(cosmetic[0])}`);
  const foreign = FOREIGN_REPAIR.exec(subject);
  if (foreign) return corrective(`subject says ${quote(foreign[0])}`);
  const otherWork = OTHER_WORK.exec(summary);
  const defect = signs.find(({ kind }) => kind === 'defect');
  if (defect && !otherWork) return corrective(`subject names a defect: ${quote(defect.word)}`);

  const trailer = FIX_TRAILER.exec(body);
  if (trailer) return corrective(`body says ${quote(trailer[0])}`);
  const all: Sign[] = [...signs, ...findSigns(body)];
  const claim = all.find(({ kind }) => kind === 'claim');
  if (claim) return corrective(`body says ${quote(claim.phrase)}`);
  if (otherWork) return notCorrective(`subject starts with ${quote(otherWork[0])}`);
  const named = all.find(({ kind }) => kind === 'defect');
  const second =
    all.find(({ kind, word }) => kind !== 'cosmetic' && word !== named?.word)?.word ?? GUARD.exec(summary)?.[0];
  if (named && second) return corrective(`describes a defect: ${quote(named.word)} and ${quote(second)}`);
  return notCorrective('no sign of a correction');
}
