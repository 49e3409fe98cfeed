/* The list of things to do: for each cause its place, its evidence, its remedy, and the line that accepts it. */
import { uniqBy } from 'es-toolkit';
import { groupBy } from '../core/collections.js';
import { count } from '../core/wording.js';
import { acceptLines, whereToAccept } from './acceptance.js';
import { itemsOf, type Item } from './causes.js';
import {
  abridged,
  code,
  details,
  joinPhrases,
  list,
  paragraph,
  status,
  strong,
  type Block,
  type Inline,
  type Phrase,
} from './document.js';
import { findingList, messagePhrase, placeOf, tones, type Finding } from './findings.js';
import { remedyFor } from './rules.js';

/** How many items are in view, and how many further findings of each. */
const usualView = { items: 7, related: 3 };
/** A project's backlog must not push the audits' verdicts off the screen. */
const backlogView = { items: 3, related: 0 };
const smallestBacklog = 30;
const placesInView = 4;
const mostFolded = 200;

export function toDoBlocks(findings: readonly Finding[], isChange: boolean, fresh: ReadonlySet<Finding>): Block[] {
  const items = itemsOf(findings);
  const view = !isChange && items.flat().length >= smallestBacklog ? backlogView : usualView;
  const [shown, folded] = [items.slice(0, view.items), items.slice(view.items, mostFolded)];
  const listOf = (some: readonly Item[], style: 'numbers' | 'bullets'): Block => ({
    kind: 'list',
    style,
    items: some.map((item) => leadOf(item, fresh)),
    subItems: some.map((item) => linesUnder(item, isChange, view.related)),
  });
  const unseen = [...shown, ...folded].flatMap((item) =>
    variantsOf(item)
      .slice(1 + view.related)
      .flat(),
  );
  const listed = unseen.slice(0, mostFolded);
  const unlisted = unseen.length - listed.length + items.slice(mostFolded).flat().length;
  const restIn = (place: string): Block => paragraph(`${place} has ${count(unlisted, 'more finding')}.`);
  return [
    listOf(shown, 'numbers'),
    details(count(folded.length, 'more thing to do', 'more things to do'), [listOf(folded, 'bullets')]),
    details(count(listed.length, 'more finding of the same causes', 'more findings of the same causes'), [
      findingList(listed),
    ]),
    ...(unlisted > 0 ? [abridged([restIn('The JSON report')], [restIn('"All findings", below,')])] : []),
    ...(acceptLines(findings, isChange).length > 0 ? [paragraph(whereToAccept(isChange))] : []),
  ];
}

/** For a report that lays its findings out itself. */
export function howToAcceptBlocks(findings: readonly Finding[], isChange: boolean): Block[] {
  const refused = findings.flatMap((finding): Phrase[] =>
    finding.notAccepted ? [[code(finding.rule), ...placeOf(finding), `: ${finding.notAccepted}`]] : [],
  );
  const lines = acceptLines(findings, isChange).slice(0, mostFolded);
  const how = [paragraph(whereToAccept(isChange)), list(lines.map(code))];
  return [list(refused), ...(lines.length > 0 ? [details('How to accept a warning', how)] : [])];
}

/** The findings that say the same, at different places, are told once. */
function variantsOf(item: Item): Item[] {
  return [...groupBy(item, ({ message, failure }) => `${message}\n${failure ?? ''}`).values()] as Item[];
}

function leadOf(item: Item, fresh: ReadonlySet<Finding>): Phrase {
  const [{ level }] = item;
  const [first = item] = variantsOf(item);
  const isNew = item.some((finding) => fresh.has(finding));
  return [
    status(tones[level], level === 'notice' ? 'suggestion' : level),
    ...(isNew ? [', ', strong('new')] : []),
    ...describe(first),
    ...remedyOf(item[0]),
  ];
}

function linesUnder(item: Item, isChange: boolean, relatedInView: number): Phrase[] {
  const [, ...related] = variantsOf(item);
  const rest = related.slice(relatedInView).flat();
  const accepts = acceptLines(item, isChange);
  const refused = item.filter(({ notAccepted }) => notAccepted);
  return [
    ...related.slice(0, relatedInView).map((same): Phrase => ['Also', ...describe(same)]),
    ...(rest.length > 0 ? [`And ${rest.length} more.`] : []),
    ...uniqBy(refused, ({ rule, notAccepted }) => `${rule} ${notAccepted}`).map(({ rule, notAccepted }): Phrase => [
      code(rule),
      `: ${notAccepted}`,
    ]),
    ...(accepts.length > 0 ? [['To accept: ', ...joinPhrases(accepts.slice(0, mostFolded).map(code))]] : []),
  ];
}

function describe(same: Item): Inline[] {
  const places = same.slice(0, placesInView).map(placeOf);
  const more = same.length - places.length;
  const where = joinPhrases(
    places.filter((place) => place.length > 0),
    ',',
  );
  return [...where, more > 0 ? ` and ${count(more, 'more place')}` : '', ': ', ...messagePhrase(same[0])];
}

/** A finding that comes with an edit has its remedy in its message. */
function remedyOf({ rule, fix, failure, message }: Finding): string[] {
  const remedy = fix ? undefined : remedyFor(rule);
  return remedy === undefined ? [] : [`${failure || !/[.!?]"?$/.test(message) ? '.' : ''} ${remedy}`];
}
