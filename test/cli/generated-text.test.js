const fs = require('node:fs');
const path = require('node:path');
const { launch, newFolder } = require('./run-cli');

const generate = (...args) =>
  launch(process.execPath, [path.join(__dirname, '../../scripts/generate.js'), ...args]).ended;

test("the docs' generated parts and the client's types are current", async () => {
  expect(await generate('--check')).toEqual({ code: 0, stdout: '', stderr: '' });
});

test('a stale part fails the check, and is written afresh without it', async () => {
  const page = path.join(newFolder(), 'page.md');
  fs.writeFileSync(page, '# Page\n\n<!-- generated:settings -->\n\nOld.\n\n<!-- /generated -->\n\nKept.\n');
  expect(await generate('--check', page)).toMatchObject({ code: 1, stderr: expect.stringContaining('is stale') });
  await generate(page);
  expect(fs.readFileSync(page, 'utf8')).toMatch(/^# Page\n[^]*-->\n\n\| Setting[^]*HOOKLINE_PORT[^]*-->\n\nKept\.\n$/);
});
