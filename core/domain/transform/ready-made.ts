// Scripts that users copy and adapt. Each keeps an event's text from being read as markup, a link or a mention, and
// stays within the sizes that its service takes.

const FIELDS = String.raw`
// The payload's first fields, as [name, text].
function fieldsOf(payload, most) {
  const isObject =
    Object.prototype.toString.call(payload) === '[object Object]';
  return Object.entries(isObject ? payload : { data: payload })
    .slice(0, most)
    .map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]);
}

// Never empty, and never ends in half of a character.
function cut(text, most) {
  const shown = text.trim() || '-';
  return shown.length <= most
    ? shown
    : shown.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '') + '…';
}
`;

const SLACK = String.raw`function handler(webhook) {
  // Slack reads no markup and no mention in plain_text.
  const plain = (text, most) => ({
    type: 'plain_text',
    text: cut(text, most),
    emoji: false,
  });
  const fields = fieldsOf(webhook.payload, 10).map(([name, text]) =>
    plain(name + ': ' + text, 2000),
  );
  webhook.payload = {
    // Shown in notifications.
    text: webhook.eventType
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;'),
    mrkdwn: false,
    blocks: [
      { type: 'header', text: plain(webhook.eventType, 150) },
      ...(fields.length > 0 ? [{ type: 'section', fields }] : []),
      { type: 'context', elements: [plain(webhook.id, 200)] },
    ],
  };
  return webhook;
}
${FIELDS}`;

const TEAMS = String.raw`function handler(webhook) {
  // Teams reads Markdown in a TextBlock or a FactSet, and none in a TextRun.
  const run = (text, style) => ({ type: 'TextRun', text, ...style });
  const line = (...inlines) => ({ type: 'RichTextBlock', inlines });
  const fields = fieldsOf(webhook.payload, 15).map(([name, text]) =>
    line(run(cut(name, 60) + ': ', { weight: 'Bolder' }), run(cut(text, 400))),
  );
  const card = {
    type: 'AdaptiveCard',
    version: '1.4',
    body: [
      line(run(webhook.eventType, { size: 'Large', weight: 'Bolder' })),
      ...fields,
      line(run(webhook.id, { isSubtle: true })),
    ],
  };
  webhook.payload = {
    type: 'message',
    attachments: [
      { contentType: 'application/vnd.microsoft.card.adaptive', content: card },
    ],
  };
  return webhook;
}
${FIELDS}`;

const DISCORD = String.raw`function handler(webhook) {
  // A backslash keeps Discord from reading a character as Markdown. It can double the length.
  const plain = (text, most) =>
    cut(text, most).replace(
      /[\\*_~\x60|<>[\]()#@:]|^ *-/gm,
      (mark) => '\\' + mark.trim(),
    );
  const fields = fieldsOf(webhook.payload, 10).map(([name, text]) => ({
    name: plain(name, 40),
    value: plain(text, 230),
  }));
  webhook.payload = {
    embeds: [
      {
        title: plain(webhook.eventType, 128),
        fields,
        footer: { text: webhook.id },
        timestamp: webhook.occurredAt,
      },
    ],
    allowed_mentions: { parse: [] },
  };
  return webhook;
}
${FIELDS}`;

const CLOUDEVENTS = `function handler(webhook) {
  webhook.headers['Content-Type'] = 'application/cloudevents+json; charset=utf-8';
  webhook.payload = {
    specversion: '1.0',
    id: webhook.id,
    // A URI that names the sender.
    source: '/webhooks',
    type: webhook.eventType,
    time: webhook.occurredAt,
    datacontenttype: 'application/json',
    data: webhook.payload,
  };
  return webhook;
}
`;

export const READY_MADE_SCRIPTS = [
  { id: 'slack', name: 'Slack', description: "A message for a Slack app's incoming webhook.", transform: SLACK },
  { id: 'teams', name: 'Microsoft Teams', description: 'An Adaptive Card for a Teams workflow.', transform: TEAMS },
  { id: 'discord', name: 'Discord', description: "An embed for a Discord channel's webhook.", transform: DISCORD },
  {
    id: 'cloudevents',
    name: 'CloudEvents',
    description: 'CloudEvents 1.0, in structured mode.',
    transform: CLOUDEVENTS,
  },
];
