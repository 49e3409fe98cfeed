/* Edits to pytest's settings in INI and TOML files, which keep the comments and layout. */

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
