/** Every pattern here is for text in lower case, and repeats nothing without a bound. */
function anyOf(...phrases: string[]): string {
  return `(?:${phrases.join('|').replaceAll(' ', String.raw`\s{1,8}`)})`;
}

function words(...phrases: string[]): RegExp {
  return new RegExp(String.raw`\b${anyOf(...phrases)}\b`);
}

function opening(...phrases: string[]): RegExp {
  return new RegExp(String.raw`^${anyOf(...phrases)}\b`);
}

const REPAIRS = anyOf(
  '(?:bug|hot|quick|build)?fix(?:e[sd]|ing|ups?)?',
  'correct(?:s|ed|ing|ions?)?|repair(?:s|ed|ing)?|unbreak(?:s|ing)?|rectif(?:y|ies|ied)',
  '(?:re)?solv(?:e[sd]?|ing)|work(?:s|ed|ing)?-?\\s?arounds?',
  'revert(?:s|ed|ing)?|back(?:ed|ing)? out|backout|roll(?:ed|ing)? back',
);

/** Names of defects: in a subject, one is enough. */
const DEFECTS = anyOf(
  'bugs?|buggy|defects?|regress(?:ions?|ed)|breakages?|broken?|mistakes?|mistakenly|thinko|glitch(?:es)?',
  'crash(?:e[sd]|ing)?|segfault(?:s|ed|ing)?|segv|sigsegv|segmentation fault|oops(?:es)?|panics?|npe|nullpointerexception',
  'hangs?|hanging|deadlocks?|lockups?|(?:infinite|endless) (?:loop|recursion)s?|races?|racy|flaky',
  '(?:mem)?leak(?:s|ed|ing|age)?|corrupt(?:s|ed|ion|ing)?|data loss|(?:over|under)(?:flow|run)s?',
  'use-after-free|use after free|double[- ]free|off[- ]by[- ]one|out[- ]of[- ]bounds|uninitiali[sz]ed',
  'null(?:[- ](?:pointer|ptr))?[- ]deref(?:erence)?s?|divi(?:sion|de)[- ]by[- ]zero|undefined behaviou?r',
  'vulnerabilit(?:y|ies)|cve-\\d{4}-\\d{1,7}|xss',
  'wrong(?:ly)?|incorrect(?:ly)?|erroneous(?:ly)?|improper(?:ly)?|bogus|spurious(?:ly)?|faulty',
  'accidental(?:ly)?|inadvertent(?:ly)?|forgot(?:ten)?',
  "(?:not|doesn't|didn't|wasn't|isn't|no longer|stopped) (?:work(?:ing)?|compil(?:e|ing))",
  '(?:build|compil(?:e|ation)|link(?:er)?|syntax|test) (?:error|failure)s?',
);

/** Words that go with defects, but with other work too. */
const TROUBLES = anyOf(
  'fail(?:s|ed|ing|ures?)?|problems?|breaks|stale|invalid|missing|missed|unexpected(?:ly)?',
  'properly|correctly|caus(?:e[sd]|ing)|reported[- ]by|reproduc(?:e[sd]?|er|ible)',
);

/** A repair in the first group, a defect in the second, a trouble in the third. */
export const SIGN = new RegExp(String.raw`\b(?:(${REPAIRS})|(${DEFECTS})|(${TROUBLES}))\b`, 'g');

/** What a repair can be about without correcting behaviour. */
export const COSMETIC = words(
  'typos?|typographical|typofix(?:es)?|spell(?:ing|o)s?|misspel\\w{1,6}|gramm(?:ar|atical)|wording|punctuation|capitali[sz]ation',
  'docs?|documentation|javadocs?|docstrings?|docblocks?|[jp]sdoc|phpdoc|kernel-?doc|doxygen|comments?|readme|changelog|man ?pages?|release notes',
  'copyright|licen[sc]e|(?:dead|broken) links?|badges?',
  '(?:coding|code)[- ]?style|style|white-?\\s?spaces?|indent(?:ation|ing|s)?|formatting|line endings?|cosmetics?|nits?',
  'warnings?|(?:es|py|js|ts)?lint(?:ing|er)?|checkpatch|checkstyle|sparse|pep-?8|flake8|rubocop|prettier|clippy',
);

/** An area prefix under which nothing but prose changes. */
export const PROSE_AREA =
  /^(?:docs?|documentation|readme|changelog|relnotes|man|l10n|typo)\b[^:]{0,60}:|^\S{1,60}\.(?:md|txt|adoc|rst):/;

/** Opens a subject that announces new work, tidying or upkeep. */
export const OTHER_WORK = opening(
  'add(?:s|ed|ing)?(?! (?:a |the )?(?:missing|forgotten))|implement(?:s|ed|ing)?|introduc(?:e[sd]?|ing)|support|creat(?:e[sd]?|ing)|new|initial|provide|teach',
  'refactor(?:s|ed|ing)?|clean(?:s|ed)?-?\\s?ups?|simplif(?:y|ies|ied)|renam(?:e[sd]?|ing)|convert(?:s|ed)?|extract|factor|split|rewrite|rework',
  'document(?:s|ed)?|describe|explain|clarify|mention|tests?|demonstrate|mark|prepare|optimi[sz]e|bump(?:s|ed)?|upgrad(?:e[sd]?|ing)',
);

/** Wording of a subject that guards against something. */
export const GUARD = words(
  "avoid(?:s|ed)?|prevent(?:s|ed)?|don'?t|do not|never|stop|ensure|make sure|guard|protect|handle|check|restore|reset|initiali[sz]e",
);

export const RELEASE =
  /^(?:(?:prepare |preparing |bump |bumped )?(?:for |to )?(?:releas(?:e|ed|ing)|version|publish)\b[^\n]{0,30}?\d\.\d|(?:[\w.-]{1,30}[ @])?v?\d{1,4}\.\d{1,4}[\w.-]{0,20}$|version packages|bumps? \S{1,100} from |(?:update|prepare) (?:the |draft )?(?:changelog|release notes))/;

/** The commonest words for a fix in other languages. */
export const FOREIGN_REPAIR = new RegExp(
  [
    String.raw`\b(?:corrig(?:e|é|ir|id[oa]s?|indo|iu|er|ée?s?|iendo)|correg(?:ir|id[oa]s?|ge)|correcci[oó]n|corre[cç][aã]o|correções|correctif|corrett[oai]|correzion[ei]`,
    'arregl(?:a|o|ar|ad[oa]s?)|solucionad[oa]|consert(?:a|o|ar|ado)|risolt[oa]|répar(?:e|er|é|ation)',
    'behoben|behebe|behebt|fehlerbehebung|korrigiert|korrektur|gefixt|repariert|opgelost|gecorrigeerd',
    String.raw`napraw(?:a|ion[oaey])|poprawk[ai]|oprav(?:a|en[oa]?)|düzelt(?:me|ildi)|perbaik(?:i|an)|rättat|korjaus|sửa lỗi)(?![a-z])`,
    'исправ|пофикс|починил|виправ|(?<![а-я])фикс(?!ир)|修复|修復|修正|不具合|バグ|버그|오류 수정',
  ].join('|'),
);
export const FOREIGN_COSMETIC =
  /tippfehler|rechtschreib|ortogra|orthograph|coquille|documenta[cçz]|literówk|опечат|документац|错别字|文档|注释|誤字|タイポ|ドキュメント|오타/;
