/* The values that cells may hold. What is not listed is never taken for a pass. */
import type { AuditFinding, GateCriterion, Layer, PlannedTest, CheckVerdict } from './feature.js';

type Meanings<Meaning> = [Meaning, RegExp][];

/** Matches a cell that begins with one of these words, after any symbols. Scripts without spaces need no word end. */
function opensWith(words: string, unspaced = '(?!)'): RegExp {
  return new RegExp(String.raw`^[^\p{L}\d]*(?:(?:${words})(?![\p{L}\d])|${unspaced})`, 'iu');
}

function meaningOf<Meaning>(meanings: Meanings<Meaning>, cell: string | undefined): Meaning | undefined {
  const text = cell ?? '';
  return meanings.find(([, pattern]) => pattern.test(text))?.[0];
}

/** "M → H" is an H. */
function latestMeaningOf<Meaning>(meanings: Meanings<Meaning>, cell = ''): Meaning | undefined {
  return cell
    .split(/→|[-=]>/)
    .map((part) => meaningOf(meanings, part))
    .findLast(Boolean);
}

/** Words that qualify the "PASS" or "Fixed" that a cell begins with. */
const reservation =
  /[?？]|\b(?:part(?:ial(?:ly)?|ly)|pending|except|(?:re-?)?open(?:ed)?|regressed|in progress|wip|todo|tbd|not (?:yet|run|fixed|merged))\b|部分|待/i;

const priorities: Meanings<GateCriterion['priority']> = [
  ['core', opensWith('core|key|kern|principal|essentiel|основной', '核心|コア|핵심')],
  [
    'secondary',
    opensWith('secondary|peripheral|sekundär|secund[aá]ri[oa]|secondaire|второстепенный', '次要|辅助|副次|보조'),
  ],
];

const verdicts: Meanings<CheckVerdict> = [
  ['failed', /[❌✗✘]|(?<!\b(?:0|no) )\bfail(?:ed|s|ing|ures?)?\b/iu],
  [
    'failed',
    opensWith('not passed|no|red|fehlgeschlagen|échec|échoué|fallido|falhou', '失败|失敗|不通过|未通过|不合格|실패'),
  ],
  ['not-applicable', opensWith('n/?a|not applicable|entfällt', '不适用|対象外')],
  [
    'passed',
    opensWith(
      'pass(?:ed|es)?|ok|yes|green|success|bestanden|réussi|aprobado|aprovado|пройден',
      '通过|通過|合格|成功|통과',
    ),
  ],
  ['passed', /^[✅✓✔☑]|^(\d+) ?\/ ?\1 pass|^[1-9]\d* (?:tests )?passed(?:, 0 failed)?$/iu],
];

const severities: Meanings<AuditFinding['severity']> = [
  ['C', opensWith('c|critical', '严重|致命')],
  ['H', opensWith('h|high', '高')],
  ['M', opensWith('m|medium', '中')],
  ['P', opensWith('p|petty')],
  ['L', opensWith('l|low', '低')],
];

const closed = opensWith(
  'fixed|resolved|closed|done|verified fixed|false[ -]positive|not a bug|invalid|duplicate|behoben|corrigé|résolu|resuelto|исправлено',
  '已修复|已解决|已关闭|误报|修正済|解決済',
);

const layers: Meanings<Layer> = [
  ['requirement', opensWith('(?:misunderstood )?requirements?|(?:phase |p)?1', '需求')],
  ['design', opensWith('design|architecture|(?:phase |p)?2', '设计')],
  ['test', opensWith('tests?|(?:phase |p)?4', '测试')],
  ['code', opensWith('(?:business )?code|bug|implementation|(?:phase |p)?5', '代码')],
  ['config', opensWith('config(?:uration)?|env(?:ironment)?|(?:phase |p)?6', '配置|环境')],
];

const testTypes: Meanings<PlannedTest['type']> = [
  ['manual', opensWith('manual|manuell?|non-code|exploratory|inspection', '手动|手工|人工|手動')],
  ['integration', opensWith('integration|intégration|e2e|end[ -]to[ -]end|system', '集成|端到端|結合')],
];

export function priorityOf(cell: string | undefined): GateCriterion['priority'] | undefined {
  return latestMeaningOf(priorities, cell);
}

export function verdictOf(cell: string | undefined): CheckVerdict {
  const verdict = meaningOf(verdicts, cell) ?? 'undecided';
  return verdict !== 'failed' && reservation.test(cell ?? '') ? 'undecided' : verdict;
}

export function severityOf(cell: string | undefined): AuditFinding['severity'] | undefined {
  return latestMeaningOf(severities, cell);
}

export function isClosed(status: string): boolean {
  return closed.test(status) && !reservation.test(status);
}

export function layerOf(cell: string | undefined): Layer | undefined {
  return meaningOf(layers, cell);
}

export function testTypeOf(cell: string | undefined): PlannedTest['type'] {
  return meaningOf(testTypes, cell) ?? 'unit';
}

/** A cell's text, unless it is empty or stands for nothing. */
export function contentOf(cell: string | undefined): string | undefined {
  const text = cell ?? '';
  return /^(?:[-–—\ufffd?…]*|n\/?a(?: ?\(.*)?|none|tbd|todo)$/i.test(text) ? undefined : text;
}

/** The items of a cell that lists names: its code spans, or else what its commas separate. Remarks are dropped. */
export function itemsOf(source: string | undefined): string[] {
  const parts = (source ?? '').replace(/(`[^`]*`)|(?:^|\s|(?<=\]))\([^()]*\)|<!--[^<>]*>/g, '$1');
  const bare = (item: string): string =>
    item.replace(/\\(?=[_*])|^[\s"']*(?:\*\*|\[)?/g, '').replace(/(?:\*\*|(?<!\[.{0,80})\]|["'])$/, '');
  const spans = parts.match(/`[^`]+`/g)?.map((span) => span.slice(1, -1).trim());
  return (spans ?? parts.split(/[,;，、]|<br ?\/?>/i).map((item) => bare(item.trim()))).filter(
    (item) => contentOf(item) !== undefined,
  );
}
