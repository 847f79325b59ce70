const { describeKinds } = require('./destination-kinds');

const code = (text) => `\`${text}\``;

function rowsOf(fields, prefix = '') {
  return fields.flatMap(({ name, title, description, control, isRequired, holdsPassword, choices, fields: inner }) => {
    const notes = [
      `${title}.`,
      choices && `One of ${choices.map(code).join(', ')}.`,
      description,
      control === 'secret' && `Shown as ${code('***')}.`,
      holdsPassword && `Its password is shown as ${code('***')}.`,
    ];
    const required = isRequired ? (prefix ? `With ${code(prefix.slice(0, -1))}` : 'Yes') : 'No';
    const row = `| ${code(prefix + name)} | ${required} | ${notes.filter(Boolean).join(' ')} |`;
    return [row, ...rowsOf(inner ?? [], `${prefix}${name}.`)];
  });
}

function section({ type, title, description, fields }) {
  const table = ['| Field | Required | Meaning |', '| --- | --- | --- |', ...rowsOf(fields)].join('\n');
  return `### ${title}: ${code(type)}\n\n${description}\n\n${fields.length > 0 ? table : 'It has no fields.'}`;
}

module.exports = () => describeKinds().map(section).join('\n\n');
