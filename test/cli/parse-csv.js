/** The rows of a text in the form of RFC 4180, each a list of its cells. */
function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r\n)/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end !== ',') rows.push([]);
  }
  return rows.slice(0, -1);
}

/** The rows after the first, as objects with the first's cells for keys. */
function csvRecords(text) {
  const [names, ...rows] = parseCsv(text);
  return rows.map((cells) => Object.fromEntries(cells.map((cell, at) => [names[at], cell])));
}

module.exports = { csvRecords, parseCsv };
