const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const PAGE = path.join(__dirname, '../docs/performance.md');

function describeMachine() {
  const cores = `${os.availableParallelism()} cores of ${os.cpus()[0].model.trim()}`;
  return `${cores}, ${Math.round(os.totalmem() / 2 ** 30)} GiB, ${os.type()} ${os.arch()}, Node ${process.versions.node}`;
}

function cellOf(value) {
  if (typeof value !== 'number') return value ?? '';
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

/** Neighbouring rows with the same columns make one table. */
function tablesOf(rows) {
  const line = (cells) => `| ${cells.join(' | ')} |\n`;
  const headOf = (row) => line(Object.keys(row));
  const lines = rows.map((row, index) => {
    const cells = line(Object.values(row).map((value) => (Number.isInteger(value) ? countOf(value) : cellOf(value))));
    if (index > 0 && headOf(row) === headOf(rows[index - 1])) return cells;
    const alignments = Object.values(row).map((value) => (typeof value === 'string' ? '---' : '--:'));
    return `\n${headOf(row)}${line(alignments)}${cells}`;
  });
  return lines.join('');
}

const countOf = (count) => count.toLocaleString('en-US');

/** A scenario's tables, with the command, the day and the machine that gave them. */
function markdownOf(name, { rows, error }, { date, machine, scale }) {
  const command = `npm run bench -- ${name}${scale === 1 ? '' : ` --scale ${scale}`}`;
  const caption = `\`${command}\`, ${date}, on ${machine}.${error ? ' The run failed before its end.' : ''}`;
  return require('prettier').format(`${tablesOf(rows)}\n${caption}`, { parser: 'markdown' });
}

/** The page shows only some scenarios, and is left as it is for the others. */
function writeSection(name, markdown) {
  const page = fs.readFileSync(PAGE, 'utf8');
  const section = new RegExp(`(<!-- measured:${name} -->)[^]*?(<!-- /measured -->)`);
  fs.writeFileSync(
    PAGE,
    page.replace(section, (_, start, end) => `${start}\n\n${markdown}\n${end}`),
  );
}

module.exports = { countOf, describeMachine, markdownOf, writeSection };
