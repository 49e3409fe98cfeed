export interface ConventionalSubject {
  /** In lower case. */
  type: string;
  scope: string | undefined;
  description: string;
}

const conventional =
  /^(feat|feature|fix|bugfix|hotfix|revert|build|chore|ci|docs|perf|refactor|style|test) ?(?:\(([^()]{0,200})\))?!? ?[:：](?!:)/i;

/** A [tag], a (tag), a gitmoji in either form, a list bullet, or a ticket or task id, with the punctuation after it. */
const labelPattern =
  /^(?:\[[^\]]{0,60}\]|\([^)]{0,60}\)|:[a-z\d_+-]{1,40}:|(?:\p{Extended_Pictographic}|\uFE0F|\u200D){1,12}|[*-](?= )|(?:#|[a-z][a-z\d]{0,11}-|[tm])\d{1,9}[a-z]?\b)[\s:,|/–—-]{0,8}/iu;
/** What Azure DevOps and Bitbucket put before a pull request's title, and references such as `AB#12` or `Issue 12:`. */
const reference =
  /^(?:(?:merged pr|pull request|pr|mr) [#!]?\d{1,9}:|(?:issue|ticket|story|task) #?\d{1,9}(?:\.\d{1,3})?:|(?:[\w./-]{1,60}#|!|[a-z]{2,10}_)\d{1,9}\b)[\s:,|/–—-]{0,8}/i;
/** Labels only where a type follows. A key is in capitals, unlike an area such as the `arm64` of "arm64: perf: …". */
const keyBeforeType = /^(?:[A-Z_]{2,20}[ -]|[A-Z]{1,5}(?=\d{3}))?\d{1,9}[\s:._|–—-]{1,4}/;
const statusBeforeType =
  /^(?:no-?(?:ticket|jira|issue)|wip|draft|backport|(?:automated )?cherry[- ]pick(?: of #\d{1,9})?|squash merge)[\s:–—-]{1,4}/i;
const mostLabels = 8;

/** Parses `type(scope)!: description`. Any other word before a colon, as in `net: fix leak`, names an area and no type. */
export function parseConventional(subject: string): ConventionalSubject | undefined {
  const text = withoutLabels(subject.replace(statusBeforeType, '').replace(keyBeforeType, ''));
  const [prefix, type, scope] = conventional.exec(text) ?? [];
  if (prefix === undefined || type === undefined) return undefined;
  return {
    type: type.toLowerCase(),
    scope: scope?.trim() || undefined,
    description: text.slice(prefix.length).trim(),
  };
}

export function declaresRefactoring(subject: string): boolean {
  return /^refactor(?:ing)?(?:\([^()]*\))?!?:/i.test(withoutLabels(subject));
}

/** The subject without the ticket ids, task ids, tags and gitmoji that teams put before it. */
export function withoutLabels(subject: string): string {
  let text = subject.trim();
  for (let count = 0; count < mostLabels; count++) {
    const label = labelPattern.exec(text) ?? reference.exec(text);
    if (!label) break;
    text = text.slice(label[0].length);
  }
  return text;
}
