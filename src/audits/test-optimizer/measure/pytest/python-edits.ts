/* Small edits to Python and config files. Each gives undefined where the text is not as it expects. */

export function withFixtureScope(source: string, line: number, scope: string): string | undefined {
  const start = source.split('\n', line - 1).join('\n').length;
  const length = source.slice(start).search(/^[ \t]*(async )?def /m);
  const decorators = source.slice(start, start + Math.max(0, length));
  const keyword = `scope="${scope}"`;
  const edited = /\bscope ?=/.test(decorators)
    ? decorators.replace(/\bscope ?= ?(["'])function\1/, keyword)
    : decorators.replace(/(@(?:\w+\.)?fixture)\b(\(\)|\((\s*))?/, (_, name: string, call?: string, space?: string) =>
        call === undefined || space === undefined
          ? `${name}(${keyword})`
          : `${name}(${space}${keyword},${space || ' '}`,
      );
  return edited === decorators ? undefined : source.slice(0, start) + edited + source.slice(start + length);
}

const sleepStatement = /^([ \t]+)(await )?(?:\w+\.)?\w*sleep\([^#;\n]*\)[ \t]*(#.*)?$/;

export function isSleepStatement(source: string, line: number): boolean {
  return sleepStatement.test(source.split('\n', line)[line - 1] ?? '');
}

export function withoutSleeps(source: string, lineNumbers: readonly number[]): string {
  const lines = source.split('\n');
  const isCode = (text: string): boolean => /^\s*[^\s#]/.test(text);
  for (const number of lineNumbers.toSorted((a, b) => b - a)) {
    const [statement = '', indent = '', awaited] = sleepStatement.exec(lines[number - 1] ?? '') ?? [];
    const neighbours = [lines.slice(0, number - 1).findLast(isCode), lines.slice(number).find(isCode)];
    const [before = '', after = ''] = neighbours;
    const isAloneInBlock = /:\s*(#.*)?$/.test(before) && !after.startsWith(indent);
    // Other tasks must still get their turn.
    if (awaited) lines[number - 1] = statement.replace(/\(.*/, '(0)');
    else lines.splice(number - 1, 1, ...(isAloneInBlock ? [`${indent}pass`] : []));
  }
  return withoutUnusedImport(lines.join('\n'));
}

/** The project's linter would refuse the commit otherwise. */
function withoutUnusedImport(source: string): string {
  const [statement, name] = /^(?:import (time)|from time import sleep)\n/m.exec(source) ?? [];
  const rest = source.replace(statement ?? '', '');
  return new RegExp(`\\b${name ?? 'sleep'}\\b`).test(rest) ? source : rest.replace(/^\n+/, '');
}

export function withSleepsPatched(source: string, targets: readonly string[]): string {
  const imported = /^import (?:[\w.]+, *)*pytest *(?:[,#]|$)/m.test(source)
    ? source
    : source.replace(/^(?=import \w|from (?!__future__)[\w.]+ import )/m, 'import pytest\n');
  const patches = targets.map((target) => `    monkeypatch.setattr("${target}", lambda seconds: None)\n`);
  return `${imported.trimEnd()}\n\n\n@pytest.fixture(autouse=True)\ndef no_real_sleep(monkeypatch):\n${patches.join('')}`;
}

/** Adds words to the end of one of pytest's settings, such as `addopts`, making the setting if need be. */
export function withSetting(path: string, source: string, key: string, words: readonly string[]): string | undefined {
  const isToml = path.endsWith('.toml');
  const header = /^\[(tool[.:])?pytest(\.ini_options)?\][^\n]*\n?/m.exec(source);
  const list = words.map((word) => JSON.stringify(word)).join(', ');
  const setting = `${key} = ${isToml ? `[${list}]` : words.join(' ')}\n`;
  if (!header) {
    const title = path.endsWith('pyproject.toml')
      ? 'tool.pytest.ini_options'
      : path.endsWith('.cfg')
        ? 'tool:pytest'
        : 'pytest';
    return `${source.trim() && `${source.trimEnd()}\n\n`}[${title}]\n${setting}`;
  }
  const start = header.index + header[0].length;
  const length = source.slice(start).search(/^\[/m);
  const section = source.slice(start, length < 0 ? undefined : start + length);
  const assignment = new RegExp(`^${isToml ? '[ \\t]*' : ''}${key}[ \\t]*[=:]`, 'm').exec(section);
  if (!assignment) return `${source.slice(0, start).replace(/\n?$/, '\n')}${setting}${source.slice(start)}`;

  const valueStart = start + assignment.index + assignment[0].length;
  const value = source.slice(valueStart);
  const extended = isToml ? extendToml(value, words.join(' '), list) : extendIni(value, words.join(' '));
  return extended && source.slice(0, valueStart) + extended;
}

function extendIni(rest: string, words: string): string {
  return rest.replace(/^.*(?:(?:\n(?:[#;].*)?)*\n([ \t]+)\S.*)*/, (value, indent?: string) =>
    indent === undefined ? `${value.trimEnd()} ${words}` : `${value}\n${indent}${words}`,
  );
}

function extendToml(rest: string, words: string, list: string): string | undefined {
  const text = /^[ \t]*("""|'''|"|')(?:\\.|[^\\])*?(?=\1)/s.exec(rest)?.[0];
  if (text !== undefined) return `${text}${/\s$/.test(text) ? '' : ' '}${words}${rest.slice(text.length)}`;
  let end = 0;
  let separator = '';
  for (const { 0: token, index } of rest.matchAll(/"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|[[\]]/g)) {
    if (token === ']') return rest.slice(0, end) + separator + list + rest.slice(end);
    if (!token.startsWith('#')) [end, separator] = [index + token.length, token === '[' ? '' : ', '];
  }
  return undefined;
}
