// No pattern here repeats anything without a bound, so each takes linear time.
import { anyOf, opening, words } from './phrases.js';

/** Lines that name the commit being corrected, or send the correction to stable releases. */
const trailerPhrases = [String.raw`fixes: (?:commit )?[\da-f]{7,40}, cc: <?stable, this reverts commit`];

const repairPhrases = [
  'fix(?:e[sd]|ing|ups?)?, bugfix(?:e[sd]|ing)?, hotfix(?:e[sd])?, quickfix, buildfix',
  'correct(?:s|ed|ing|ions?)?, repair(?:s|ed|ing)?, unbreak(?:s|ing)?, rectif(?:y|ies|ied)',
  'solv(?:e[sd]?|ing), resolv(?:e[sd]?|ing), address(?:e[sd])?',
  String.raw`work(?:s|ed|ing)?[\s-]?arounds?, revert(?:s|ed|ing)?, back(?:ed|ing)? out, backout`,
];

/** Things that only a running program or a build does. */
const failurePhrases = [
  'crash(?:e[sd]|ing)?, segfault(?:s|ed|ing)?, segv, sigsegv, segmentation fault, oops(?:es)?, panics?',
  'hangs?, deadlocks?, lockups?, infinite (?:loop|recursion)s?, endless loops?, races?, racy, flaky',
  'leak(?:s|ed|ing|age)?, memleaks?, corrupt(?:s|ed|ion|ing)?, data loss, over(?:flow|run)s?, under(?:flow|run)s?',
  String.raw`use[\s-]after[\s-]free, double[\s-]free, off[\s-]by[\s-](?:one|1), out[\s-]of[\s-]bounds`,
  String.raw`null(?:[\s-](?:pointer|ptr))?[\s-]deref(?:erence)?s?, npe, nullpointerexception`,
  String.raw`divi(?:sion|de)[\s-]by[\s-]zero, undefined behaviou?r, vulnerabilit(?:y|ies), cve-\d{4}-\d{1,7}, xss`,
  ...['build', 'compil(?:e|er|ation)', 'link(?:er)?', 'syntax', 'test'].map((step) => `${step} (?:error|failure)s?`),
];

/** Faults that prose can have as well as code. */
const faultPhrases = [
  'bugs?, buggy, defects?, regress(?:ions?|ed), breakages?, broken?, mistakes?, mistakenly, thinko, glitch(?:es)?',
  'wrong(?:ly)?, incorrect(?:ly)?, erroneous(?:ly)?, improper(?:ly)?, bogus, spurious(?:ly)?, faulty',
  'uninitiali[sz]ed, accidental(?:ly)?, inadvertent(?:ly)?, forgot(?:ten)?',
  ...['not', "d(?:oes|id|o)n'?t", "w(?:as|ould|o)n'?t", "isn'?t", 'no longer', 'stopped'].map(
    (negation) => `${negation} (?:work(?:ing)?|compil(?:e|ing))`,
  ),
];

/** Words that go with defects, but with other work too. */
const troublePhrases = [
  'fail(?:s|ed|ing|ures?)?, problems?, breaks, stale, invalid, garbage, missing, missed, unexpected(?:ly)?',
  'unhandled, uncaught, properly, correctly, caus(?:e[sd]|ing), reported, reproduc(?:e[sd]?|er)',
];

export const anySign = words(
  [...trailerPhrases, ...repairPhrases, ...failurePhrases, ...faultPhrases, ...troublePhrases],
  'g',
);
export const repairSign = words([...trailerPhrases, ...repairPhrases], 'g');
export const startsWithTrailer = opening(trailerPhrases);
export const startsWithRepair = opening(repairPhrases);
export const startsWithDefect = opening([...failurePhrases, ...faultPhrases]);
export const failurePattern = words(failurePhrases);
export const anyFault = words([
  ...failurePhrases,
  ...faultPhrases,
  'issues?, problems?, errors?, fail(?:s|ing|ures?)?, exceptions?',
]);

const prosePhrases = [
  'docs?, documentation, javadocs?, docstrings?, docblocks?, jsdoc, phpdoc, kernel-?doc, doxygen',
  'readme, changelog, man ?pages?, release notes',
];
const cosmeticPhrases = [
  String.raw`typos?, typographical, typofix(?:es)?, spell(?:ing|o)s?, misspel\w{1,6}, gramm(?:ar|atical), wording`,
  'punctuation, capitali[sz]ation, comments?, copyright, licen[sc]e (?:header|text|year)s?, dead links?',
  'broken links?, badges?, help (?:text|page)s?, style, cod(?:e|ing)style, camel-?case, cosmetics?, nits?',
  String.raw`white[\s-]?spaces?, indent(?:ation|ing|s)?, formatting, line (?:ending|length)s?, long lines`,
  String.raw`80[\s-](?:col(?:umn)?|char(?:acter)?)s?, warnings?, lint(?:ing|er)?, eslint, pylint, checkpatch`,
  'checkstyle, pep-?8, flake8, rubocop, prettier, clippy',
];
/** Words beside which a cosmetic word is what the product works on: "date formatting", "comment parsing". */
const productBefore = anyOf('date, time, number, currency, handling of, parsing of');
const productAfter = anyOf(
  'pars(?:er|ing), handl(?:er|ing), detection, render(?:er|ing), attribute, form, count, button',
);

/** What a change can be about without correcting behaviour. */
export const cosmeticPattern = new RegExp(
  String.raw`\b${anyOf(...prosePhrases, ...cosmeticPhrases)}\b(?<!\b${productBefore} \w{1,12})(?! ${productAfter}s?\b|\(\))`,
  'i',
);

/** An area prefix or a tag under which nothing but prose changes. */
export const proseArea = new RegExp(
  String.raw`^(?:${anyOf(...prosePhrases, 'relnotes, man, l10n')}(?:[/(][^:]{0,80})?:|\[${anyOf(...prosePhrases)}\]|\S{1,60}\.(?:md|adoc|rst):|:memo:|📝)`,
  'i',
);

/** Opens a subject that announces new work, tidying or upkeep. */
export const otherWorkPattern = opening([
  'add(?:s|ed|ing)?(?! (?:an? |the )?(?:missing|forgotten)), implement(?:s|ed|ing)?, introduc(?:e[sd]?|ing), support',
  'creat(?:e[sd]?|ing), new, initial, provide, teach, prepare, optimi[sz]e, bump(?:s|ed)?, upgrad(?:e[sd]?|ing)',
  String.raw`refactor(?:s|ed|ing)?, clean(?:s|ed)?[\s-]?ups?, simplif(?:y|ies|ied), renam(?:e[sd]?|ing)`,
  'convert(?:s|ed)?, extract, factor, split, mark, document(?:s|ed)?, describe, explain, clarify, mention',
]);

/** Opens a subject that only adds tests, whatever defect they are about. */
export const newTestsPattern = opening([
  String.raw`add(?:s|ed|ing)? (?:[\w-]{1,20} ){0,2}(?:tests?|specs?|testcases?)`,
  'failing tests? for, tests? (?:for|that), demonstrate',
]);

/** Wording of a subject that guards against something. */
export const guardPattern = words([
  "avoid(?:s|ed)?, prevent(?:s|ed)?, don'?t, do not, never, stop, ensure, make sure",
  'guard, protect, handle, catch, check(?= (?:for|if|whether) ), restore',
]);

/** Wording of a subject that implies the earlier code was at fault. */
export const remedy = words([
  'add(?:s|ed)? (?:an? |the )?missing(?! (?:translation|feature)), properly, correctly',
  ...['use[sd]?', 'set', 'return', 'pass'].map((verb) => `${verb} (?:the )?(?:correct|proper)`),
  ...['avoid', 'prevent'].map(
    (verb) => String.raw`${verb}(?:s|ed)? (?:\w{1,20} ){0,3}(?:errors?|exceptions?|fail(?:ing|ures?)|problems?)`,
  ),
]);

const versionPattern = String.raw`v?\d{1,4}\.\d{1,4}[\w.-]{0,20}`;
const packagePattern = String.raw`[\w@/-]{1,40}[ @]`;

/** The subject of a commit whose body may quote a changelog, and so other commits' fixes. */
export const releasePattern = new RegExp(
  `^(?:${[
    `(?:(?:prepar(?:e|ing)|bump(?:ed)?) (?:for |to )?)?(?:releas(?:e|ed|ing)|version|publish):? (?:${packagePattern}){0,2}${versionPattern}`,
    String.raw`(?:(?!fix|bug|revert)${packagePattern})?${versionPattern}(?= release$|(?: \(#\d{1,9}\))?$)`,
    String.raw`version packages|bumps? \S{1,100} from|(?:update|prepare) (?:the |draft )?(?:changelog|release notes)`,
  ].join('|')})`,
  'i',
);

/** The commonest words for a fix in other languages. */
export const foreignRepair = new RegExp(
  [
    String.raw`\b(?:corrig(?:e|é|ir|id[oa]s?|indo|iu|er|ée?s?|iendo)|correg(?:ir|id[oa]s?|ge)|correcci[oó]n|corre[cç](?:[aã]o|[oõ]es)|correctif|corrett[oai]|correzion[ei]`,
    'arregl(?:a|o|ar|ad[oa]s?)|solucionad[oa]|consert(?:a|o|ar|ado)|risolt[oa]|répar(?:e|er|é|ation)',
    'behoben|beheben?|behebt|fehlerbehebung|korrigiert|korrektur|gefixt|repariert|opgelost|gecorrigeerd',
    'napraw(?:a|ion[oaey])|poprawk[ai]|oprav(?:a|en[oa]?)|düzelt(?:me|ildi)|perbaik(?:i|an)|rättat|korjaus|sửa lỗi)(?![a-z])',
    '(?:исправ|пофикс|почин|виправ|(?<![а-я])фикс(?!ир))[а-я]{0,8}|修复|修復|修正|不具合|バグ|버그|오류 수정',
  ].join('|'),
  'i',
);

export const foreignCosmetic =
  /(?:tippfehler|rechtschreib|ortogra|orthograph|coquille|documenta[cçz]|dokumenta|literówk|опечат|документац)[a-zà-üа-я]{0,8}|错别字|文档|注释|誤字|タイポ|ドキュメント|오타/i;
