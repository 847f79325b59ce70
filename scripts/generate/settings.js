const { SETTING_TABLE } = require('../../dist/runtime/settings/setting-table');

module.exports = () =>
  [
    '| Setting | Default | Meaning |',
    '| --- | --- | --- |',
    ...Object.entries(SETTING_TABLE).map(
      ([name, { fallback, unset, meaning }]) => `| \`${name}\` | ${unset ?? `\`${fallback}\``} | ${meaning} |`,
    ),
  ].join('\n');
