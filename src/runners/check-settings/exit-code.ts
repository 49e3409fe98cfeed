/* Whether the exit code of a command in a script, Makefile or workflow can fail the build. */
import type { SettingLine } from './lines.js';

const fallback = /\|\| *(?:true|:|exit 0|echo|\/bin\/true)(?![\w-])(?!.*\bexit [1$])|; *(?:true|exit 0)\b|[^&>]&"?,?$/;
const lenientOption =
  /maven\.test\.failure\.ignore(?!=false)|testFailureIgnore=true| -fn\b|--(?:fail-never|ignore-exit-code|failure-exit-code[= ]0|ignore-run-fail|dangerouslyIgnoreUnhandledErrors)/;
const pipe = /(?<!\|)\| *(?:tee|cat|tail|head)\b[^|]*$/;

/**
 * Finds the line that drops the exit code of a command: its own, or another of its script. `rest` is what follows the
 * program's name.
 */
export function exitCodeLossFinder(
  path: string,
  text: string,
  lines: readonly SettingLine[],
): (line: SettingLine, rest: string) => SettingLine | undefined {
  const [isScript, isWorkflow] = [path.endsWith('.sh'), path.startsWith('.github/workflows/')];
  // Other CI services, and a step that names its shell, set `pipefail`.
  const pipesDropIt =
    (isScript || isWorkflow || /(?:package\.json|[mM]akefile)$/.test(path)) &&
    !/pipefail|PIPESTATUS|\bshell:|windows/i.test(text);
  const stopsAtStart = isWorkflow || /^#!.* -\w*e/.test(text);
  const readsIt = /\$\?|PIPESTATUS|\btrap\b.*\bERR\b/.test(text);

  return (line, rest) => {
    const hasPrefix =
      /^@?-@?[\w$.]/.test(line.text) || (path.endsWith('tox.ini') && /^(?:commands *= *)?- /.test(line.text));
    if (hasPrefix || fallback.test(rest) || lenientOption.test(rest) || (pipesDropIt && pipe.test(rest))) return line;
    if (path.endsWith('package.json')) return /^[^&|]*; *\w/.test(rest) && !rest.includes('$?') ? line : undefined;
    const step = line.parents.findLast((parent) => /\brun: *\|/.test(parent.text));
    if (readsIt || !(isScript || (isWorkflow && step)) || /^(?:if|exec)\b|\|\||&&/.test(line.text)) return undefined;
    return nextWithoutErrexit(line, step ? lines.filter(({ parents }) => parents.includes(step)) : lines, stopsAtStart);
  };
}

/** Without `set -e`, a script has the exit code of its last command. */
function nextWithoutErrexit(
  line: SettingLine,
  script: readonly SettingLine[],
  stopsAtStart: boolean,
): SettingLine | undefined {
  const index = script.indexOf(line);
  const setting = script.slice(0, index).findLast(({ text }) => /^set (?:.* )?[-+](?:\w*e|o errexit)/.test(text));
  if (setting ? !/\+(?:\w*e|o errexit)/.test(setting.text) : stopsAtStart) return undefined;
  const next = script[index + 1];
  // The end of a block passes the code on, and so does an `exit` or a `return` without one.
  return next && !/^(?:fi|el(?:se|if)|done|esac|;;|[})]|(?:exit|return)$)(?!\w)/.test(next.text)
    ? (setting ?? next)
    : undefined;
}
