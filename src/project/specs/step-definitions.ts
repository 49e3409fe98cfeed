/*
 * The step definitions of Cucumber, behave, pytest-bdd, godog, Reqnroll, Behat and their kin. Their patterns come in
 * many dialects and are never run: each is cut down to the literal text between its variable parts.
 */
import { isSourceFile, isVendored, roleOf } from '../roles.js';

/** Literal parts, with any text between them. An empty first or last part leaves that end open. */
export type StepPattern = string[];

const variable = '\0';
const keyword = String.raw`(?:Given|When|Then|And|But|Step|StepDefinition|defineStep|given|when|then|step|def(?:given|when|then))`;
/** An annotation in another language, such as `@Soit("…")`, is known by the file's import. */
const translated = String.raw`(?<=@|\[|^)\p{Lu}\p{L}{1,20}|(?<=@)\p{Lo}{1,6}`;
const wrapper = String.raw`(?:[\w.]{1,40}\(\s*|(?:regex|expr) ?= ?)?`;
const literal = String.raw`(?:[urf@]{1,2}|~r)?(?:#"(?<raw>.*?)"#|"(?<double>(?:[^"\\\n]|\\.|"")+)"|'(?<single>(?:[^'\\\n]|\\.)+)'|\x60(?<back>[^\x60\n]+)\x60|/(?<regex>(?:[^/\\\n]|\\.)+)/)`;
const definitionOf = (name: string): RegExp =>
  new RegExp(
    String.raw`(?<![\w$])(?<!\)\s{0,40}\.(?=then))(?:${name})(?:\(\s*| +)${wrapper}${literal}|\* @(?:Given|When|Then) +(?<bare>[^\s/].*)`,
    'gmu',
  );
const [english, anyLanguage] = [definitionOf(keyword), definitionOf(`${keyword}|${translated}`)];

export function mayDefineSteps(path: string): boolean {
  return (
    isSourceFile(path) &&
    !isVendored(path) &&
    (roleOf(path) === 'test' || /step|glue|bdd|cucumber|(?:^|\/)(?:features?|acceptance)\/|Context\.php$/i.test(path))
  );
}

export function readStepPatterns(text: string): StepPattern[] {
  const isTranslated = /cucumber\.(?:api\.)?java8?\.(?!en\b)[a-z]{2}(?:_\w+)?\./.test(text);
  return [...text.matchAll(isTranslated ? anyLanguage : english)].flatMap(({ 0: found, groups = {}, index }) => {
    const { raw, double, single, back, regex, bare } = groups;
    if (/^\s*(?:\/\/|#(?!\[))/.test(text.slice(text.lastIndexOf('\n', index) + 1, index))) return [];
    // A quoted string doubles its backslashes and, in C#, its quotes.
    const quoted = (double ?? single)?.replace(/\\([\\"'])|"(")/g, '$1$2');
    const written = quoted ?? raw ?? back ?? regex ?? bare ?? '';
    // What is joined to the first string may be anything.
    const goesOn =
      bare === undefined &&
      /^\s*(?:\+|[rf]{0,2}["'])/.test(text.slice(index + found.length, index + found.length + 80));
    const parts = literalParts(goesOn ? written + variable : written, regex !== undefined || written.startsWith('^'));
    return parts.some((part) => /\p{L}/u.test(part)) ? [parts] : [];
  });
}

function literalParts(pattern: string, isRegex: boolean): StepPattern {
  let text = pattern
    .trim()
    .replace(/\\([^a-zA-Z])/g, (_, sign: string) => (/["'.,:/!-]/.test(sign) ? sign : variable))
    .replace(/\\[a-zA-Z]|\[[^\]]*\]|\{[^{}]*\}|<\w+>|(?<=^| ):\w+/g, variable);
  for (let depth = 0; depth < 5; depth++) text = text.replace(/\([^()]*\)/g, variable);
  // A regular expression matches anywhere in the step, unless it is anchored.
  if (isRegex) text = `${text.startsWith('^') ? '' : variable}${text}${text.endsWith('$') ? '' : variable}`;
  return text
    .replace(/^\^|\$$/g, '')
    .replace(/.[?*+]+|[^\s/]+(?:\/[^\s/]+)+/g, variable)
    .split(/\0+/)
    .map((part) => part.toLowerCase());
}

/** With `hasKeyword`, the step still opens with a keyword of unknown length. */
export function matchesStep(pattern: StepPattern, step: string, hasKeyword = false): boolean {
  const text = step.toLowerCase();
  const [first = '', ...rest] = hasKeyword ? ['', ...pattern] : pattern;
  const last = rest.pop();
  if (last === undefined) return text.replace(/:$/, '') === first.replace(/:$/, '');
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let position = first.length;
  for (const part of rest) {
    const start = text.indexOf(part, position);
    if (start === -1) return false;
    position = start + part.length;
  }
  return position <= text.length - last.length;
}
