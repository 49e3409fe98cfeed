/* Takes a `go test` or gotestsum command apart, so that its packages can be replaced and its flags kept. */

export interface GoCommand {
  /** All that comes before the program, such as `CGO_ENABLED=0 `. */
  before: string;
  /** `go test`, or gotestsum with its own flags and `--`. */
  program: string[];
  /** As the shell is given them, with their quotes. */
  flags: string[];
  packages: string[];
  /** What follows the packages, up to `-args`. */
  laterFlags: string[];
  /** From `-args` on. */
  rest: string[];
}

const shellWord = /(?:\$\([^)]*\)|`[^`]*`|"[^"]*"|'[^']*'|\\.|[^\s"'])+/g;
const takesValue =
  /^--?(?:C|p|o|asmflags|bench|benchtime|blockprofile(?:rate)?|buildmode|compiler|count|covermode|coverpkg|coverprofile|cpu|cpuprofile|exec|fuzz|fuzzminimizetime|fuzztime|gccgoflags|gcflags|installsuffix|ldflags|list|memprofile(?:rate)?|mod|modfile|mutexprofile(?:fraction)?|outputdir|overlay|parallel|pgo|pkgdir|run|shuffle|skip|tags|timeout|toolexec|trace|vet)$/;

/** Undefined where the command starts Go through a script. */
export function parseGoCommand(line: string): GoCommand | undefined {
  const start = [...line.matchAll(/[^\s"']*(?:\bgo(?:\.exe)? +test|gotestsum\S*)(?=\s|$)/g)].at(-1);
  if (!start) return undefined;
  const words: string[] = line.slice(start.index).match(shellWord) ?? [];
  const isGotestsum = start[0].includes('gotestsum');
  if (isGotestsum && !words.includes('--')) {
    const named = words.findIndex((word) => /^\.(?:\/|$)/.test(word) && !/\.(?:xml|json)$/.test(word));
    words.splice(named < 0 ? words.length : named, 0, '--', ...(named < 0 ? ['./...'] : []));
  }
  const program = words.splice(0, isGotestsum ? words.indexOf('--') + 1 : 2);
  const rest = words.splice(firstOr(words, (word) => /^--?args$|^\d?[<>&]/.test(word)));
  const isFlag = (word: string, place: number): boolean =>
    word.startsWith('-') || takesValue.test(words[place - 1] ?? '');
  const flags = words.splice(
    0,
    firstOr(words, (word, place) => !isFlag(word, place)),
  );
  const laterFlags = words.splice(firstOr(words, (word) => word.startsWith('-')));
  return { before: line.slice(0, start.index), program, flags, packages: words, laterFlags, rest };
}

/** The flags that decide which packages a pattern matches, for `go list`. */
export function listFlags({ flags, laterFlags }: GoCommand): string[] {
  const all = [...flags, ...laterFlags];
  const deciding = /^--?(?:C|tags|mod|modfile|race)(?:=|$)/;
  return all.filter((word, place) => {
    const previous = all[place - 1] ?? '';
    return deciding.test(word) || (deciding.test(previous) && takesValue.test(previous));
  });
}

function firstOr(words: readonly string[], matches: (word: string, place: number) => boolean): number {
  const place = words.findIndex(matches);
  return place < 0 ? words.length : place;
}
