const { createProgram } = require('../../dist/cli/program');

const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);
const asText = (text) => text.replace(/[*<|]/g, '\\$&');

function examplesOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help.split('Examples:\n')[1]?.trimEnd().replace(/^ +/gm, '');
}

function sectionOf(command) {
  const help = command.createHelp();
  const own = command.options.filter((option) => option.helpGroupHeading !== 'Common options:');
  const rows = [
    ...command.registeredArguments.map((argument) => [argument.name(), help.argumentDescription(argument)]),
    ...own.map((option) => [option.flags, help.optionDescription(option)]),
  ].map(([term, meaning]) => `- \`${term}\`: ${asText(meaning)}`);
  const examples = examplesOf(command);
  return [
    `### \`${help.commandUsage(command).replace(' [options]', '')}\``,
    asText(command.description()),
    rows.join('\n'),
    examples && `\`\`\`sh\n${examples}\n\`\`\``,
  ];
}

module.exports = () => leavesOf(createProgram()).flatMap(sectionOf).filter(Boolean).join('\n\n');
