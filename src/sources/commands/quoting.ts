/** The command with these arguments added, each of which the shell will pass on as one word, unchanged. */
export function withArguments(command: string, args: readonly string[], platform = process.platform): string {
  return [command.trim(), ...args.map(platform === 'win32' ? quoteForCmd : quoteForSh)].join(' ');
}

/** The same arguments alone, to put anywhere in a command. */
export function quoteArguments(args: readonly string[]): string {
  return withArguments('', args).trim();
}

export function quoteForSh(word: string): string {
  // The words may be printed, and a runner's log obeys `##[`.
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`).replaceAll('##[', "##''[")}'`;
}

/** Quotes for the program's own parser first, then hides every special character from cmd.exe. */
function quoteForCmd(word: string): string {
  if (/^[\w@+=:./\\-]+$/.test(word)) return word;
  const escaped = word
    .replace(/[\r\n]/g, ' ')
    .replace(/(?<!\\)(\\*)("|$)/g, (_, slashes: string, quote: string) => `${slashes}${slashes}${quote && '\\"'}`);
  return `"${escaped}"`.replace(/[()[\]%!^"`<>&|;, *?]/g, '^$&');
}
