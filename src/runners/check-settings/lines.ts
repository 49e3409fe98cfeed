/* Settings files of any syntax, read by line: each line with the keys, sections and elements that it stands under. */
import { isSample, isVendored } from '../../project/roles.js';

export interface SettingLine {
  line: number;
  /** Trimmed, without its comment, and with the lines that continue it. */
  text: string;
  /** The lines that it is indented under, outermost first, after its section's heading. */
  parents: SettingLine[];
}

const settingsFile =
  /(?:^|\/)(?:package\.json|composer\.json|deno\.jsonc?|(?:jest|vite|vitest|playwright|cypress|karma|ava|nyc|wdio)[\w.-]*\.(?:config|conf|workspace)[\w.]*|jest[\w.-]*\.json|jasmine\.json|\.(?:mocha|nyc|c8|coverage|tap)rc[\w.]*|mocha\.opts|pyproject\.toml|\.?pytest\.(?:ini|toml)|tox\.(?:ini|toml)|setup\.cfg|conftest\.py|noxfile\.py|pom\.xml|testng\.xml|[\w-]+\.gradle(?:\.kts)?|Cargo\.toml|\.?(?:nextest|tarpaulin)\.toml|\.rspec|\.simplecov|(?:spec|test|rails)_helper\.rb|Rakefile|phpunit[\w.]*\.xml[\w.]*|phpunit\.dist\.xml|[\w.-]+\.(?:csproj|runsettings)|Directory\.Build\.props|\.?codecov\.ya?ml|\.testcoverage\.ya?ml|maven\.config)$/;
const scriptFile =
  /(?:^|\/)(?:(?:GNU)?[mM]akefile|[\w-]+\.mk|[jJ]ustfile|Taskfile\.ya?ml|Jenkinsfile|[\w.-]*(?:test|check|ci|cover|build|verify)[\w.-]*\.(?:sh|ps1)|\.gitlab-ci\.yml|\.travis\.yml|\.?appveyor\.yml|(?:azure|bitbucket)-pipelines\.yml)$|^\.(?:github\/(?:workflows|actions)|circleci|buildkite)\/.*\.ya?ml$|^scripts?\/(?:test|ci)\w*$/;

/** A file that says how tests are run, or what they must reach. */
export function setsUpChecks(path: string): boolean {
  return !isSample(path) && !isVendored(path) && (settingsFile.test(path) || scriptFile.test(path));
}

export function readLines(path: string, content: string): SettingLine[] {
  const hasSections = /\.(?:toml|ini|cfg)$|coveragerc$/.test(path);
  const blank = (comment: string): string => comment.replace(/.+/g, '');
  const text = content.replace(/<!--[^]*?(?:-->|$)|(?<=\n[ \t]{0,40})\/\*[^]*?(?:\*\/|$)/g, blank);
  const lines: SettingLine[] = [];
  const open: { indent: number; line: SettingLine }[] = [];
  for (const [index, written] of text.split('\n').entries()) {
    const code = written.slice(0, 2000).replace(/(?:^|\s)(?:#|\/\/).*|^;.*/, '');
    const previous = lines.at(-1);
    if (code.trim() === '') continue;
    if (previous?.text.endsWith('\\') && previous.text.length < 2000) {
      previous.text = previous.text.slice(0, -1) + code.trim();
      continue;
    }
    // In YAML, the items of a list may stand at the indentation of their key.
    const isItem = /^\s*- /.test(code);
    const indent = hasSections && code.startsWith('[') ? -1 : code.search(/\S/) + (isItem ? 0.5 : 0);
    while ((open.at(-1)?.indent ?? -2) >= indent) open.pop();
    const line = { line: index + 1, text: code.trim(), parents: open.slice(-10).map((parent) => parent.line) };
    lines.push(line);
    open.push({ indent, line });
  }
  return lines;
}
