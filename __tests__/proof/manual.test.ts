import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { globSync } from 'tinyglobby';
import { projectRoot } from '../support/bundles.js';

const pages = globSync(['*.md', 'docs/*.md', '{actions,examples}/*/README.md'], { cwd: projectRoot });
const prose = (path: string) => readFileSync(path, 'utf8').replace(/^```[^]*?^```/gm, '');

/** As GitHub makes them. */
const anchorsOf = (path: string) =>
  [...prose(path).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the manual leads to a file, and to a heading that it has', () => {
  const links = pages.flatMap((page) =>
    [...prose(join(projectRoot, page)).matchAll(/(?:\]\(|src=")(?!https?:)([^)"#\s]*)(?:#([^)\s]+))?[)"]/g)].map(
      ([, file, anchor]) => ({ page, target: file ? join(dirname(page), file) : page, anchor }),
    ),
  );
  const broken = links.filter(({ target, anchor }) => {
    const path = join(projectRoot, target);
    return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(100);
  expect(broken).toEqual([]);
});
