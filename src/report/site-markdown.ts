/*
 * A saved report often lies under docs/, where a site generator reads more into Markdown than GitHub does. Docusaurus
 * evaluates `{…}`, `<` and lines that begin with `import`; VitePress evaluates `{{…}}`, and includes files at `<<<` and
 * from comments; and Jekyll evaluates `{{` and `{%` everywhere, even in code. Its kramdown also makes a table of any line
 * with a `|`, and ends a code span at the first backtick.
 */
import type { Nodes, Parent, RootContent } from 'mdast';

const liveInCode = /\{(?=[{%])|<(?=!--)/g;

/** Rewrites the tree in place, so that it builds in those generators and reads the same on GitHub. */
export function makeSafeForSites(parent: Parent): void {
  parent.children = parent.children.flatMap((node, index) =>
    safeNodes(node, parent.type === 'paragraph' && index === 0),
  );
}

function safeNodes(node: RootContent, startsParagraph: boolean): RootContent[] {
  switch (node.type) {
    case 'text': {
      const live = startsParagraph ? /([{<|]|^[ie](?=[mx]port\s)|^:)/ : /([{<|])/;
      return node.value
        .split(live)
        .map((part, index): RootContent => (index % 2 === 1 ? html(entities(part)) : { type: 'text', value: part }))
        .filter((part) => !('value' in part) || part.value !== '');
    }
    case 'inlineCode':
      if (node.value.search(liveInCode) === -1 && !/[|`]/.test(node.value)) return [node];
      // A code span cannot hold an entity. An element can, but an address inside it would become a link.
      if (!/\S@\S+\.|:\/\/|www\./i.test(node.value)) return [html(`<code>${entities(node.value)}</code>`)];
      return [spaced({ ...node, value: node.value.replaceAll('`', "'").replaceAll('|', '¦') })];
    case 'code':
      return [spaced(node)];
    case 'html': {
      const summary = /^<details><summary>(.*)<\/summary>$/.exec(node.value)?.[1];
      if (summary === undefined) return [node];
      // MDX reads a summary as Markdown, and stops at an address that it cannot parse.
      const inert = summary.replace(/[{[*_~`\\]/g, entities).replace(/www(?=\.)|:(?=\/\/)/gi, '$& ');
      return [html(`<details markdown="1">\n<summary>${inert}</summary>`)];
    }
    default:
      if ('children' in node) makeSafeForSites(node);
      return [node];
  }
}

function spaced<Code extends Extract<Nodes, { value: string }>>(node: Code): Code {
  return { ...node, value: node.value.replace(liveInCode, '$& ') };
}

function entities(text: string): string {
  return text.replace(/^[ie]$|[!-/:-@[-`{-~]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function html(value: string): RootContent {
  return { type: 'html', value };
}
