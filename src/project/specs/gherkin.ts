/* A Gherkin feature file, read as a spec. */
import { groupBy } from '../../core/collections.js';
import { titleKey } from '../words.js';
import { addDefinition, type SpecDefinition } from './definitions.js';
import { testCasePrefix, type IdGrammar, type IdMention } from './ids.js';
import { titlePrefix } from './unlabelled.js';

interface Scenario {
  line: number;
  /** With those of its backgrounds, and with an outline's first example filled in. English keywords are left off. */
  steps: string[];
  /** Tagged as manual, so that no runner is meant to execute it. */
  isManual: boolean;
}

export interface FeatureFile {
  criteria: SpecDefinition[];
  scenarios: Scenario[];
  /** In another language a step keeps its keyword, since Gherkin has hundreds. */
  isEnglish: boolean;
}

interface Section {
  keyword: string;
  title: string;
  line: number;
  tags: string[];
  steps: string[];
  rows: string[][];
}

const englishHeader =
  /^(Feature|Business Need|Ability|Rule|Background|Scenario(?: Outline| Template)?|Examples?|Scenarios): *(.*)/;
const anyHeader = /^([^\s:|"*]{1,20}(?: [^\s:"]{1,12}){0,2}) ?: *(.*)/;
const englishStep = /^(?:Given|When|Then|And|But|\*) +/;
const background =
  /^(?:Background|Contexte?|Contexto|Contesto|Grundlage|Hintergrund|Antecedentes|Achtergrond|Bakgrund|Założenia|Предыстория|Контекст|背景|배경)$/;
const rule = /^(?:Rule|Règle|Regel|Regla|Regra|Regola|Правило|ルール|规则)$/;

export function isFeatureFile(path: string): boolean {
  return path.endsWith('.feature');
}

export function readFeatureFile(text: string, grammar: IdGrammar): FeatureFile {
  const isEnglish = !/^\s{0,40}# ?language ?: ?(?!en\b)\w/m.test(text);
  const [feature, ...sections] = sectionsOf(text, isEnglish);
  const found: (Section & Scenario)[] = [];
  let shared = { steps: [] as string[], tags: feature?.tags ?? [] };
  let outsideRules: typeof shared | undefined;
  for (const [index, section] of sections.entries()) {
    if (rule.test(section.keyword)) {
      outsideRules ??= shared;
      shared = { steps: outsideRules.steps, tags: [...outsideRules.tags, ...section.tags] };
    } else if (background.test(section.keyword)) shared = { ...shared, steps: [...shared.steps, ...section.steps] };
    else if (!isExamples(section) && section.title) {
      const next = sections[index + 1];
      const [names = [], values = []] = next && isExamples(next) ? next.rows : [];
      const filled = section.steps.map((step) =>
        step.replace(/<([^<>]+)>/g, (whole, name: string) => values[names.indexOf(name)] ?? whole),
      );
      const steps = filled.length > 0 ? [...shared.steps, ...filled] : [];
      const rows = [...section.rows, ...(next && isExamples(next) ? next.rows : [])];
      const isManual = [...shared.tags, ...section.tags].includes('@manual');
      found.push({ ...section, rows, isManual, steps: steps.map((step) => step.replace(englishStep, '')) });
    }
  }

  const written = new Map(sections.map(({ line, steps }) => [line, steps]));
  const ownIds = ownIdsOf(found, grammar);
  const criteria = new Map<string, SpecDefinition>();
  for (const [index, { title, line, rows }] of found.entries()) {
    const { id = title, key = titleKey(title), prefix = titlePrefix } = ownIds[index] ?? {};
    const wording = [
      ...(id === title ? [] : [title]),
      ...(written.get(line) ?? []),
      ...rows.map((row) => row.join(' ')),
    ];
    // Runners tell scenarios of one title apart, so each is a criterion.
    let unique = key;
    for (let copy = 2; prefix === titlePrefix && criteria.has(unique); copy++) unique = `${key}/${copy}`;
    addDefinition(criteria, { id, key: unique, prefix, line, wording: wording.join('; ') });
  }
  return {
    criteria: [...criteria.values()],
    scenarios: found.map(({ line, steps, isManual }) => ({ line, steps, isManual })),
    isEnglish,
  };
}

function isExamples({ steps, rows }: Section): boolean {
  return steps.length === 0 && rows.length > 0;
}

/** The id that opens a scenario's title, or the one among its tags that no other scenario has. */
function ownIdsOf(scenarios: readonly Section[], grammar: IdGrammar): (IdMention | undefined)[] {
  const tagged = scenarios.map(({ tags }) =>
    grammar.find(tags.join(' ')).filter(({ prefix }) => prefix !== testCasePrefix),
  );
  const uses = groupBy(tagged.flat(), ({ key }) => key);
  return scenarios.map(({ title }, index) => {
    const own = tagged[index]?.filter(({ key }) => uses.get(key)?.length === 1) ?? [];
    const leading = grammar.leading(title);
    return leading && leading.prefix !== testCasePrefix ? leading : own.length === 1 ? own[0] : undefined;
  });
}

function sectionsOf(text: string, isEnglish: boolean): Section[] {
  const sections: Section[] = [];
  let tags: string[] = [];
  let fence: string | undefined;
  for (const [index, written] of text.split('\n').entries()) {
    const line = written.replaceAll('\u00a0', ' ').trim();
    const mark = /^(?:"""|```)/.exec(line)?.[0];
    if (fence !== undefined || mark !== undefined) {
      fence = fence === mark ? undefined : (fence ?? mark);
      continue;
    }
    if (line === '' || line.startsWith('#')) continue;
    const current = sections.at(-1);
    const [, keyword, title = ''] = (isEnglish ? englishHeader : anyHeader).exec(line) ?? [];
    if (line.startsWith('@')) tags.push(...line.split(/\s+/));
    else if (line.startsWith('|'))
      current?.rows.push(
        line
          .split('|')
          .slice(1, -1)
          .map((cell) => cell.trim()),
      );
    else if (keyword !== undefined && (isEnglish || title !== '' || !/\s\S+\s/.test(keyword))) {
      sections.push({ keyword, title, line: index + 1, tags, steps: [], rows: [] });
      tags = [];
    } else if (!isEnglish || englishStep.test(line)) current?.steps.push(line);
  }
  return sections;
}
