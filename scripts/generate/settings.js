const { SETTING_TABLE } = require('../../dist/cli/setting-table');

module.exports = () =>
  [
    '| Setting | Default | Meaning |',
    '| --- | --- | --- |',
    ...Object.entries(SETTING_TABLE).map(
      ([name, { fallback, unset, meaning }]) => `| \`${name}\` | ${unset ?? `\`${fallback}\``} | ${meaning} |`,
    ),
  ].join('\n');
