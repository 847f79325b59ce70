const { NAMED_WIRES } = require('../../dist/core/domain/signing/wire');

const code = (text) => `\`${text}\``;
const SEPARATORS = { ' ': 'A space', ',': 'A comma' };

function row([name, { signed, key, encoding, signature = '{digest}', separator, headers }]) {
  const lines = Object.entries(headers).map(([header, template]) => code(`${header}: ${template}`));
  const between = SEPARATORS[separator] ?? 'None';
  return [code(name), code(signed), key, encoding, code(signature), between, lines.join('<br>')];
}

const HEADING = ['Wire', 'Signed text', 'Key', 'Digest', 'Signature', 'Separator', 'Headers'];

module.exports = () =>
  [HEADING, HEADING.map(() => '---'), ...Object.entries(NAMED_WIRES).map(row)]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
