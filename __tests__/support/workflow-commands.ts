export interface WorkflowCommand {
  command: string;
  properties: Record<string, string>;
  message: string;
}

const unescape = (text: string, codes: RegExp) => text.replace(codes, decodeURIComponent);

/** Every line of a log that the runner would obey, whether or not it was meant as a command. */
export function parseCommands(log: string) {
  const commands: WorkflowCommand[] = [];
  let resumeWith: string | undefined;
  for (const line of log.split(/\r\n|\r|\n/)) {
    const modern = /^\s*::([^\s:]+)(?: (.*?))?::(.*)$/s.exec(line);
    const match = modern ?? /##\[([^\s\]]+)(?: ([^\]]*))?\](.*)$/s.exec(line);
    if (!match) continue;
    const [, command, list = '', message] = match;
    if (resumeWith !== undefined) {
      if (command === resumeWith) resumeWith = undefined;
      continue;
    }
    if (command === 'stop-commands') resumeWith = message;
    const pairs = [...list.matchAll(modern ? /([^,=\s]+)=([^,]*)/g : /([^;=\s]+)=([^;]*)/g)];
    commands.push({
      command,
      properties: Object.fromEntries(pairs.map(([, name, value]) => [name, unescape(value, /%(25|0D|0A|3A|2C)/g)])),
      message: unescape(message, /%(25|0D|0A)/g),
    });
  }
  return commands;
}

/** Reads GITHUB_OUTPUT or GITHUB_ENV: lines of `name=value`, and blocks of `name<<delimiter`. */
export function parseFileCommands(text: string) {
  const values: Record<string, string> = {};
  const lines = text.split(/\r?\n/);
  for (let index = 0; index < lines.length; index++) {
    if (!lines[index]) continue;
    const [, name, operator, rest] = /^(.+?)(=|<<)(.*)$/.exec(lines[index]) ?? [];
    const end = operator === '<<' ? lines.indexOf(rest, index + 1) : index;
    if (!operator || end < 0) throw new Error(`The runner could not read this output: ${lines[index]}`);
    values[name] = operator === '=' ? rest : lines.slice(index + 1, end).join('\n');
    index = end;
  }
  return values;
}
