const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.join(__dirname, '../..');
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...fs.readdirSync(path.join(ROOT, 'docs')).map((name) => `docs/${name}`),
];

const proseOf = (file) => fs.readFileSync(file, 'utf8').replace(/^```[^]*?^```/gm, '');
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function leadsSomewhere(from, link) {
  const [target, anchor] = link.split('#');
  const file = target ? path.resolve(path.dirname(from), target) : from;
  if (!fs.existsSync(file)) return false;
  return (
    !anchor ||
    proseOf(file)
      .match(/(?<=^#+ ).*/gm)
      .map(anchorOf)
      .includes(anchor)
  );
}

test.each(PAGES.filter((page) => page.endsWith('.md')))(
  'each link in %s leads to a file and a heading that exist',
  (page) => {
    const file = path.join(ROOT, page);
    const links = proseOf(file).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];
    expect(links.filter((link) => !leadsSomewhere(file, link))).toEqual([]);
  },
);
