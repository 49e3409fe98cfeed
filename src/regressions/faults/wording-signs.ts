import { memoize } from 'es-toolkit';
import type { Category, CategorySign } from './categories.js';

/** Phrases of error texts and commit messages, as regular expressions over lower-case text with single spaces. */
interface Wording {
  /** Names the fault. */
  sure: string[];
  likely: string[];
  /** Only tips the balance. */
  hint: string[];
}

const strengths: Record<keyof Wording, number> = { sure: 0.92, likely: 0.72, hint: 0.4 };

const nothing = '(?:null|nil|none|undefined|nullptr|nullish)';
const someWords = String.raw`(?:\S{1,40} ){0,3}`;
const handle = '(?:handl(?:e|es|ing)|catch(?:es|ing)?)';
const resource =
  '(?:files?|sockets?|connections?|streams?|handles?|descriptors?|fds?|timers?|listeners?|memory|buffers?|resources?|cursors?|sessions?|transports?)';

const wordings: Partial<Record<Category, Wording>> = {
  null_undefined_access: {
    sure: [
      `cannot (?:read|set|destructure) propert(?:y|ies) ${someWords}of ${someWords}${nothing}`,
      `${nothing} is not an object`,
      'cannot convert undefined or null',
      'nonetype',
      'null ?(?:pointer|reference)(?: ?exception)?|npe',
      `${nothing}[ -](?:pointer|ptr|deref\\w*|check\\w*|guard\\w*|access|safe\\w*)`,
      `(?:guard\\w*|check\\w*|protect\\w*) (?:against|for) ${someWords}${nothing}`,
      `(?:method|function|property) ${someWords}(?:for|on) ${nothing}`,
      'on a .?none.? value|optional chaining',
    ],
    likely: [
      `(?:is|are|was|be|being|on|with|when|if|handle|handles|handling|guard|of|for) (?:an? |the )?.?${nothing}(?! (?:behaviou?r|reference|symbol|terminat|byte|char|of))`,
      'keyerror|unboundlocalerror|referenceerror|uninitiali[sz]ed|is not defined|dereferenc\\w+',
    ],
    hint: [
      `${nothing}(?![ -](?:behaviou?r|reference|symbol|terminat|byte|char|of))`,
      'segfault|segmentation fault|sigsegv|attributeerror|(?:handle|tolerate|guard|on|when|with) (?:an? |the )?(?:missing|absent|unset)',
    ],
  },
  type_mismatch: {
    sure: [
      'type (?:mismatch|confusion|coercion)|mismatched types|(?:wrong|incorrect|incompatible|invalid) (?:\\w{1,20} )?types?',
      'is not assignable to|classcastexception|cannot be cast|unsupported operand type|can only concatenate',
      'expected (?:an? )?(?:type )?.?(?:string|str|number|int|integer|float|boolean|bool|array|list|object|dict|bytes).{0,30}(?:got|received|found)',
      'must be (?:of type|an? instance of)|must be \\w{1,12}, not \\w{1,20}|err_invalid_arg_type|bytes-like object',
    ],
    likely: [
      'is not (?:a function|iterable|callable|subscriptable|a constructor|json serializable)|type errors?',
      'typings?|type (?:definitions?|annotations?|hints?|declarations?|signatures?|inference)|\\(types?\\)|^types?|d\\.ts|mypy|return type',
      'coerc\\w+|stringif\\w+|cast(?:s|ing)?|non-?(?:string|numeric|integer|array)|signedness|endian\\w*|byte order',
      '(?:as|to) (?:an? )?(?:string|str|number|int|integer|float|boolean|bytes)|unicode(?:en|de)codeerror',
    ],
    hint: ['typeerror|(?<!content[ -]|mime[ -]|media[ -])types?|typescript|nan|unsigned|expected .{1,60} but got'],
  },
  off_by_one: {
    sure: [
      'off[ -]by[ -](?:one|1|two)|fence-?post',
      'index(?:error| ?out ?of ?(?:bounds|range)\\w*)|arrayindexoutofbounds\\w*|out[ -]of[ -]bounds?|slice bounds',
    ],
    likely: [
      '(?:buffer|heap|stack-buffer)[ -](?:over|under)(?:flow|run|read)|one too (?:many|few)|past the end',
      `(?:skip\\w*|miss\\w*|drop\\w*|omit\\w*|includ\\w*|los\\w*) (?:the )?(?:last|first|final) ${someWords}(?:item|element|row|page|line|entry|byte|character)s?`,
      '(?:loop|upper|lower|array) (?:bounds?|limit)|boundary (?:condition|check|error)',
    ],
    hint: ['boundary|inclusive|out of range|rangeerror|overrun'],
  },
  race_condition: {
    sure: [
      'races?|racy|racing|dead ?lock\\w*|toctou|thread[ -]?(?:un)?safe\\w*|concurrentmodification\\w*|concurrent map \\w+',
    ],
    likely: [
      'concurren\\w+|mutex|missing (?:await|lock)|reentran\\w+|simultaneous\\w*|flak(?:y|iness)|intermittent\\w*|timing',
    ],
    hint: ['lock(?:s|ing)?|atomic\\w*|await|synchroni[sz]\\w+|threads?|timed out|hangs?'],
  },
  missing_validation: {
    sure: [
      '(?:missing|add|adds|added|lack of|no) (?:\\w{1,20} )?validation|validation ?error|unvalidated|input validation',
    ],
    likely: [
      'validate[sd]?|saniti[sz]\\w+|disallow\\w*|forbid\\w*|injection|xss|ssrf|(?:path|directory) traversal|prototype pollution',
      `(?:reject|refuse|check|prevent|ignore|detect)\\w{0,3} ${someWords}(?:invalid|malformed|negative|empty|illegal|bad|oversized)`,
      '(?:bounds?|length|range|size|sanity|input|missing) check\\w*|(?:division|divide) by zero|zerodivisionerror',
    ],
    hint: ['validat\\w+|escap(?:e|es|ing)|cve-\\d+|invalid|malformed|rejects?|valueerror|illegalargument\\w*'],
  },
  logic_error: {
    sure: [
      'logic(?:al)? (?:error|bug|flaw)|(?:inverted|reversed|wrong|incorrect) (?:condition|logic|comparison|operator|formula)',
    ],
    likely: ['(?:mis)?calculat\\w+|infinite (?:loop|recursion)|precedence|rounding|inverted|swapped|logic'],
    hint: ['wrong\\w*|incorrect\\w*|correctly|assertion ?(?:failed)?error|expected|preserve|respect|honou?r'],
  },
  resource_leak: {
    sure: [
      `(?:mem|memory|resource|fd|descriptor|socket|connection|handle|goroutine|listener|file|reference|refcount)s?[ -]?leak\\w*|leak\\w* ${someWords}${resource}`,
      'too many open files|emfile|resourcewarning|leaksanitizer|maxlistenersexceeded\\w*|unclosed|definitely lost',
    ],
    likely: [
      'leak(?:s|ed|ing|age)?|out ?of ?memory\\w*|use[ -]after[ -]free|double[ -]free|open handles?|pool (?:is )?exhaust\\w+|(?:reference cycle|cyclic reference)s?',
      `(?:clos(?:e|es|ing)|releas(?:e|es|ing)|free|dispose|destroy|clean ?up|clear) ${someWords}${resource}`,
      '(?:not|never) (?:being )?(?:closed|freed|released|disposed)',
    ],
    hint: ['clean ?up|unref|dispose|unsubscribe'],
  },
  api_misuse: {
    sure: [
      'api (?:misuse|error|usage)|misus\\w+|unexpected keyword argument|required positional argument|positional arguments? but',
      'wrong number of arguments|(?:argument|parameter) order|err_http_headers_sent',
    ],
    likely: [
      'deprecat\\w+|(?:wrong|incorrect|correct|right|proper) (?:api|method|function|arguments?|parameters?|endpoint|call|signature|usage)',
      'nosuchmethod\\w*|was never awaited',
    ],
    hint: ['use \\S{1,40} instead of|signature'],
  },
  configuration_error: {
    sure: [
      'misconfigur\\w+|config\\w* ?(?:error|mismatch)|improperlyconfigured',
      '(?:wrong|incorrect|missing|invalid|bad) (?:\\w{1,20} )?(?:config\\w*|setting|env\\w* var\\w*)|environment variable .{1,60} not set',
    ],
    likely: [
      'tsconfig|dockerfile|makefile|cmake\\w*|github actions?|\\((?:ci|build|docker|helm|deploy|release)\\)|^ci|packaging|env(?:ironment)? var\\w*',
    ],
    hint: ['config\\w*|settings?|workflows?|ci|build'],
  },
  missing_error_handling: {
    sure: [
      'unhandled\\w*|uncaught|(?:error|exception|failure)[ -]handling|swallow\\w*|try[ /-]?(?:catch|except)',
      `${handle} ${someWords}(?:\\w{0,30}errors?|\\w{0,30}exceptions?|failures?|rejections?)`,
    ],
    likely: [
      `(?:propagate|surface|suppress|ignore|re-?raise|rethrow|forward)\\w{0,3} ${someWords}(?:\\w{0,30}errors?|\\w{0,30}exceptions?|failures?)`,
      'check\\w* (?:the |for )?(?:return (?:value|code)|errors?)|unchecked return|gracefully|silently (?:fail|ignor)\\w*',
    ],
    hint: ['error (?:path|case)|on (?:error|failure)|exceptions?|retry'],
  },
  dependency_issue: {
    sure: [
      'cannot find (?:module|package)|module ?not ?found\\w*|no module named|err_module_not_found|eresolve|noclassdeffound\\w*',
      '\\((?:deps|deps-dev|dependencies)\\)|^deps|(?:peer|missing|circular|transitive) dependenc\\w+|version conflict',
    ],
    likely: [
      'importerror|(?:bump|unpin|downgrade)(?:s|ped|ned|d)?|pin \\S{1,40} (?:to|at|version)|lock-?file|(?:upgrade|update) \\S{1,40} to v?\\d\\S{0,20}',
      '(?:update|upgrade|add|remove)\\w{0,2} (?:\\S{1,40} )?dependenc\\w+',
    ],
    hint: ['dependenc\\w+|compatib\\w+'],
  },
};

const rules = memoize(() =>
  Object.entries(wordings).map(([category, wording]) => ({
    category: category as Category,
    tiers: (['sure', 'likely', 'hint'] as const).map((tier) => ({
      strength: strengths[tier],
      pattern: new RegExp(`\\b(?:${wording[tier].join('|')})(?!\\w)`),
    })),
  })),
);

const longestText = 1500;

/** The strongest sign of each category in a text. `trust` scales them, for text that may stray from the fault. */
export function wordingSigns(text: string, trust = 1): CategorySign[] {
  const tidy = text.slice(0, longestText).toLowerCase().replace(/\s+/g, ' ').trim();
  if (tidy === '') return [];
  return rules().flatMap(({ category, tiers }) => {
    for (const { strength, pattern } of tiers) {
      const [words] = pattern.exec(tidy) ?? [];
      if (words !== undefined) return { category, strength: strength * trust, evidence: `says "${words}"` };
    }
    return [];
  });
}
