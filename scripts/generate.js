// Writes the text that is made from the code: the client's types and wires, the console's kinds of destination,
// and each part of a Markdown page that stands between
// <!-- generated:NAME --> and <!-- /generated -->, which is what the function in scripts/generate/NAME.js gives.
// usage: node scripts/generate.js [--check] [file ...]      (--check writes nothing, and fails on stale text)
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const prettier = require('prettier');

const WHOLE_FILES = {
  'client/api-types.ts': () => require('./openapi').apiTypes(),
  'client/verify-named-wires.ts': () => require('./generate/named-wires')(),
  'console/endpoint-form/destination-kinds.ts': () => require('./generate/destination-kinds').consoleSource(),
};
const PART = /^(<!-- generated:([\w-]+) -->)[^]*?^(<!-- \/generated -->)/gm;

const pagesIn = (folder) =>
  fs.readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? [path.join(folder, name)] : []));

async function withPartsFilled(page) {
  const parts = new Map();
  for (const [, , name] of page.matchAll(PART)) parts.set(name, await require(`./generate/${name}`)());
  return page.replace(PART, (_, opening, name, closing) => `${opening}\n\n${parts.get(name).trim()}\n\n${closing}`);
}

/** Null for a page with no generated part. */
async function currentText(file, text) {
  if (!WHOLE_FILES[file] && text.search(PART) < 0) return null;
  const made = await (WHOLE_FILES[file] ?? withPartsFilled)(text);
  return prettier.format(made, { ...(await prettier.resolveConfig(file)), filepath: file });
}

async function main() {
  const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true });
  const root = path.join(__dirname, '..');
  const named = positionals.map((file) => path.relative(root, file));
  process.chdir(root);
  for (const file of named.length > 0 ? named : [...pagesIn('.'), ...pagesIn('docs'), ...Object.keys(WHOLE_FILES)]) {
    const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
    const current = await currentText(file, text);
    if (current === null || current === text) continue;
    if (values.check) process.exitCode = 1;
    else fs.writeFileSync(file, current);
    console.error(values.check ? `${file} is stale: run \`npm run generate\`.` : `Wrote ${file}`);
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
