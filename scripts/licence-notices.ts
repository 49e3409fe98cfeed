import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences of the packages that hold these modules. ncc's own `--license` lists the packages of one chunk only. */
export function licenceNotices(modulePaths: string[]): string {
  const packageFolders = new Set(
    modulePaths.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...packageFolders].map((packageFolder) => {
    const { name, license } = JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'));
    const files = readdirSync(packageFolder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
    const texts = files.sort().map((file) => readFileSync(join(packageFolder, file), 'utf8').trim());
    return [name, typeof license === 'string' ? license : [], texts].flat().join('\n').replaceAll('\r\n', '\n');
  });
  return `${[...new Set(notices)].sort().join('\n\n')}\n`;
}
