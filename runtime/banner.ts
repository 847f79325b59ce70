interface Started {
  url: string;
  temporalUiUrl: string | null;
  adminKeyFile: string | null;
}

function forShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** What a person needs after a start. It says where the admin key is and never what: terminals end up in logs. */
export function banner({ url, temporalUiUrl, adminKeyFile }: Started): string {
  const key = adminKeyFile ? `$(cat ${forShell(adminKeyFile)})` : '$HOOKLINE_ADMIN_KEY';
  return [
    '',
    'Hookline is running.',
    '',
    `  Console        ${url}`,
    `  API reference  ${url}/docs`,
    ...(temporalUiUrl ? [`  Temporal's UI  ${temporalUiUrl}`] : []),
    `  Admin key      in ${adminKeyFile ?? 'HOOKLINE_ADMIN_KEY'}`,
    '',
    `  curl -H "Authorization: Bearer ${key}" ${forShell(`${url}/v1/webhook-endpoints`)}`,
    '',
  ].join('\n');
}
