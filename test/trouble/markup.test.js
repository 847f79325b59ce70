const { useCheckedScenarios } = require('../api/checked-scenarios');
const { THREE_QUICK_ATTEMPTS } = require('../api/short-policies');

const MARKUP = '<b>x</b> [y](z) `';

/** The text of every payload in a history, which is where its summaries, inputs and results are. */
function textsIn(value) {
  if (value instanceof Uint8Array) return [Buffer.from(value).toString()];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** What Markdown would still read as markup: all but the code spans. */
const outsideCode = (markdown) => markdown.replace(/(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g, '');

const scenario = useCheckedScenarios();

test.concurrent("markup in a type and an answer is text in the API and in Temporal's summaries", async () => {
  const answer = (_, response) => void response.writeHead(500, MARKUP, { 'x-note': MARKUP }).end(MARKUP);
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers: [answer, 200] });
  const delivery = await s.deliver({ type: MARKUP });
  expect(delivery.event_type).toBe(MARKUP);
  expect(delivery.attempts[0]).toMatchObject({ response_headers: { 'x-note': MARKUP }, response_body: MARKUP });
  expect(JSON.parse(s.receiver.requests[0].body).type).toBe(MARKUP);

  const workflow = scenario.service.temporal().workflow.getHandle(delivery.workflow_id);
  await workflow.result();
  const { events } = await workflow.fetchHistory();
  const summaries = events.flatMap((event) => textsIn(event.userMetadata)).join('\n');
  expect(summaries).toContain('<b>x</b>');
  expect(outsideCode(summaries)).not.toMatch(/<b>|\]\(/);
  expect(textsIn(events.slice(1)).join()).not.toContain('<b>');
});

test.concurrent('markup and line breaks in a description are plain text in the mail', async () => {
  const to = 'markup@shop.example';
  const description = `${MARKUP}\r\nBcc: other@shop.example`;
  const s = await scenario({
    tenant: { name: description, contacts: { technical: [to] } },
    endpoint: { description },
  });
  await s.api.post(`${s.path}/disable`);
  const mail = await scenario.mail.received(to);
  expect(mail).toMatchObject({ to: [to], text: expect.stringContaining(MARKUP) });
  expect(mail.headers['content-type']).toMatch(/^text\/plain/);
  expect(mail.headers).not.toHaveProperty('bcc');
});
