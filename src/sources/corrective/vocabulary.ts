// No pattern here repeats anything without a bound, so each takes linear time. A space stands for any short gap.

function anyOf(...phrases: string[]): string {
  return `(?:${phrases.join('|').replaceAll(' ', String.raw`\s{1,8}`)})`;
}

function words(...phrases: string[]): RegExp {
  return new RegExp(String.raw`\b${anyOf(...phrases)}\b`, 'i');
}

function opening(...phrases: string[]): RegExp {
  return new RegExp(String.raw`^${anyOf(...phrases)}\b`, 'i');
}

const REPAIRS = anyOf(
  '(?:bug|hot|quick|build)?fix(?:e[sd]|ing|ups?)?',
  'correct(?:s|ed|ing|ions?)?|repair(?:s|ed|ing)?|unbreak(?:s|ing)?|rectif(?:y|ies|ied)',
  String.raw`(?:re)?solv(?:e[sd]?|ing)|address(?:e[sd])?(?= (?:an?|the|this) )|work(?:s|ed|ing)?[\s-]?arounds?`,
  'revert(?:s|ed|ing)?|back(?:ed|ing)? out|backout',
);

/** Things that only a running program or a build does. */
const FAILURES = anyOf(
  'crash(?:e[sd]|ing)?|segfault(?:s|ed|ing)?|segv|sigsegv|segmentation fault|oops(?:es)?|panics?|npe|nullpointerexception',
  'hangs?|deadlocks?|lockups?|(?:infinite|endless) (?:loop|recursion)s?|races?|racy|flaky',
  '(?:mem)?leak(?:s|ed|ing|age)?|corrupt(?:s|ed|ion|ing)?|data loss|(?:over|under)(?:flow|run)s?',
  String.raw`use[\s-]after[\s-]free|double[\s-]free|off[\s-]by[\s-](?:one|1)|out[\s-]of[\s-]bounds`,
  String.raw`null(?:[\s-](?:pointer|ptr))?[\s-]deref(?:erence)?s?|divi(?:sion|de)[\s-]by[\s-]zero|undefined behaviou?r`,
  String.raw`vulnerabilit(?:y|ies)|cve-\d{4}-\d{1,7}|xss`,
  '(?:build|compil(?:e|er|ation)|link(?:er)?|syntax|test) (?:error|failure|breakage)s?',
);

/** Faults that prose can have as well as code. */
const FAULTS = anyOf(
  'bugs?|buggy|defects?|regress(?:ions?|ed)|breakages?|broken?|mistakes?|mistakenly|thinko|glitch(?:es)?',
  'wrong(?:ly)?|incorrect(?:ly)?|erroneous(?:ly)?|improper(?:ly)?|bogus|spurious(?:ly)?|faulty|uninitiali[sz]ed',
  'accidental(?:ly)?|inadvertent(?:ly)?|forgot(?:ten)?',
  "(?:not|(?:does|did|do|was|is|would)n'?t|won't|no longer|stopped) (?:work(?:ing)?|compil(?:e|ing))",
);

/** Words that go with defects, but with other work too. */
const TROUBLES = anyOf(
  'fail(?:s|ed|ing|ures?)?|problems?|breaks|stale|invalid|garbage|missing|missed|unexpected(?:ly)?|unhandled|uncaught',
  'properly|correctly|caus(?:e[sd]|ing)|reported|reproduc(?:e[sd]?|er)',
);

/** Lines that name the commit being corrected, or send the correction to stable releases. */
const TRAILERS = anyOf(String.raw`fixes: (?:commit )?[\da-f]{7,40}`, 'cc: <?stable', 'this reverts commit');

/** A trailer in the first group, a repair in the second, a defect in the third, else a trouble. */
export const ANY_SIGN = new RegExp(
  String.raw`\b(?:(${TRAILERS})|(${REPAIRS})|(${FAILURES}|${FAULTS})|${TROUBLES})\b`,
  'gi',
);
/** The first two groups alone, which are quicker to search for. */
export const REPAIR_SIGN = new RegExp(String.raw`\b(?:(${TRAILERS})|(${REPAIRS}))\b`, 'gi');
export const FAILURE = words(FAILURES);
export const ANY_FAULT = words(FAILURES, FAULTS, 'issues?|problems?|errors?|fail(?:s|ing|ures?)?|exceptions?');

const PROSE = anyOf(
  'docs?|documentation|javadocs?|docstrings?|docblocks?|jsdoc|phpdoc|kernel-?doc|doxygen|readme|changelog|man ?pages?|release notes',
);
const COSMETICS = anyOf(
  String.raw`typos?|typographical|typofix(?:es)?|spell(?:ing|o)s?|misspel\w{1,6}|gramm(?:ar|atical)|wording|punctuation|capitali[sz]ation`,
  PROSE,
  'comments?|camel-?case|copyright|licen[sc]e (?:header|text|year)s?|(?:dead|broken) links?|badges?|help (?:text|page)s?',
  String.raw`(?:coding|code)?style|white[\s-]?spaces?|indent(?:ation|ing|s)?|formatting|line (?:endings?|lengths?)|long lines|80[\s-](?:col(?:umn)?|char(?:acter)?)s?|cosmetics?|nits?`,
  'warnings?|(?:es|py|js|ts)?lint(?:ing|er)?|checkpatch|checkstyle|pep-?8|flake8|rubocop|prettier|clippy',
);
/** Words beside which a cosmetic word is what the product works on: "comment parsing", "date formatting". */
const PRODUCT_BEFORE = String.raw`\b(?:date|time|number|currency|string) `;
const PRODUCT_AFTER = ' (?:pars(?:er|ing)|handl(?:er|ing)|detection|render(?:er|ing)|attribute|form|count|button)s?\\b';

/** What a change can be about without correcting behaviour. */
export const COSMETIC = words(`${COSMETICS}(?<!${PRODUCT_BEFORE}\\w{1,12})(?!${PRODUCT_AFTER})`);

/** An area prefix or a tag under which nothing but prose changes. */
export const PROSE_AREA = new RegExp(
  String.raw`^(?:(?:${PROSE}|relnotes|man|l10n)(?:[/(][^:]{0,80})?:|\[${PROSE}\]|\S{1,60}\.(?:md|adoc|rst):|:memo:|📝)`,
  'i',
);

/** Opens a subject that announces new work, tidying or upkeep. */
export const OTHER_WORK = opening(
  'add(?:s|ed|ing)?(?! (?:a |the )?(?:missing|forgotten))|implement(?:s|ed|ing)?|introduc(?:e[sd]?|ing)|support|creat(?:e[sd]?|ing)|new|initial|provide|teach',
  String.raw`refactor(?:s|ed|ing)?|clean(?:s|ed)?[\s-]?ups?|simplif(?:y|ies|ied)|renam(?:e[sd]?|ing)|convert(?:s|ed)?|extract|factor|split`,
  'document(?:s|ed)?|describe|explain|clarify|mention|tests?(?= (?:for|that) )|demonstrate|mark|prepare|optimi[sz]e|bump(?:s|ed)?|upgrad(?:e[sd]?|ing)',
);

/** Opens a subject that only adds tests, whatever defect they are about. */
export const NEW_TESTS = opening(
  String.raw`add(?:s|ed|ing)? (?:[\w-]{1,20} ){0,2}(?:tests?|specs?|testcases?)`,
  'failing tests? for',
);

/** Wording of a subject that guards against something. */
export const GUARD = words(
  "avoid(?:s|ed)?|prevent(?:s|ed)?|don'?t|do not|never|stop|ensure|make sure|guard|protect|handle|catch|check(?= (?:for|if|whether) )|restore",
);

/** Wording of a subject that implies the earlier code was at fault. */
export const REMEDY = words(
  'add(?:s|ed)? (?:an? |the )?missing(?! (?:unit )?(?:test|spec|translation|feature))',
  '(?:use[sd]?|set|return|pass) (?:the )?(?:correct|proper)|properly|correctly',
  '(?:avoid|prevent)(?:s|ed)? (?:\\w{1,20} ){0,3}(?:errors?|exceptions?|fail(?:ing|ures?)|problems?)',
);

const VERSION = String.raw`v?\d{1,4}\.\d{1,4}[\w.-]{0,20}`;

export const RELEASE = opening(
  String.raw`(?:(?:prepar(?:e|ing)|bump(?:ed)?) (?:for |to )?)?(?:releas(?:e|ed|ing)|version|publish):? (?:[\w@/-]{1,40}[\s@]){0,2}${VERSION}`,
  String.raw`(?:(?!fix)[\w@/-]{1,40}[\s@])?${VERSION}(?=(?: \(#\d{1,9}\))?$)`,
  String.raw`version packages|bumps? \S{1,100} from|(?:update|prepare) (?:the |draft )?(?:changelog|release notes)`,
);

/** The commonest words for a fix in other languages. */
export const FOREIGN_REPAIR = new RegExp(
  [
    String.raw`\b(?:corrig(?:e|é|ir|id[oa]s?|indo|iu|er|ée?s?|iendo)|correg(?:ir|id[oa]s?|ge)|correcci[oó]n|corre[cç](?:[aã]o|[oõ]es)|correctif|corrett[oai]|correzion[ei]`,
    'arregl(?:a|o|ar|ad[oa]s?)|solucionad[oa]|consert(?:a|o|ar|ado)|risolt[oa]|répar(?:e|er|é|ation)',
    'behoben|beheben?|behebt|fehlerbehebung|korrigiert|korrektur|gefixt|repariert|opgelost|gecorrigeerd',
    'napraw(?:a|ion[oaey])|poprawk[ai]|oprav(?:a|en[oa]?)|düzelt(?:me|ildi)|perbaik(?:i|an)|rättat|korjaus|sửa lỗi)(?![a-z])',
    '(?:исправ|пофикс|почин|виправ|(?<![а-я])фикс(?!ир))[а-я]{0,8}|修复|修復|修正|不具合|バグ|버그|오류 수정',
  ].join('|'),
  'i',
);

export const FOREIGN_COSMETIC =
  /(?:tippfehler|rechtschreib|ortogra|orthograph|coquille|documenta[cçz]|dokumenta|literówk|опечат|документац)[a-zà-üа-я]{0,8}|错别字|文档|注释|誤字|タイポ|ドキュメント|오타/i;
