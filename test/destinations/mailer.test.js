const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { SMTPServer } = require('smtp-server');
const { createMailer } = require('../../dist/core/mail/mailer');
const { freePort } = require('../support/free-port');

const PASSWORD = 'p#ss/w@rd';
const FROM = 'Hookline <hookline@shop.example>';
const MAIL = { to: ['ops@shop.example'], subject: 'Disabled', text: '<b>x</b>', messageId: '<alert-1@hookline>' };
let server, mails;

function mailerWith({ password = PASSWORD, port = server.server.address().port, query = '' } = {}) {
  return createMailer({ smtpUrl: `smtp://me:${encodeURIComponent(password)}@127.0.0.1:${port}${query}`, from: FROM });
}

beforeAll(async () => {
  server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onAuth: ({ password }, _, done) =>
      done(password === PASSWORD ? null : new Error(`Not ${password}`), { user: 'me' }),
    onRcptTo: ({ address }, _, done) => done(address.startsWith('left') ? new Error('No such mailbox') : null),
    async onData(stream, { envelope }, done) {
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), source: await text(stream) });
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
});
beforeEach(() => void (mails = []));
afterAll(() => new Promise((resolve) => server.close(resolve)));

test('a mail arrives as plain text, under the id that it was given', async () => {
  await mailerWith().send(MAIL);

  expect(mails).toMatchObject([{ to: MAIL.to }]);
  for (const part of [`From: ${FROM}`, 'Message-ID: <alert-1@hookline>', 'Content-Type: text/plain', '<b>x</b>']) {
    expect(mails[0].source).toMatch(part);
  }
});

test('a line break in the subject adds no header', async () => {
  await mailerWith().send({ ...MAIL, subject: 'Disabled\r\nBcc: other@shop.example' });

  expect(mails[0].to).toEqual(MAIL.to);
  expect(mails[0].source).not.toMatch(/^Bcc:/m);
});

test('it is sent if any recipient is taken, and fails with the reason if none is', async () => {
  await mailerWith().send({ ...MAIL, to: ['left@shop.example', ...MAIL.to] });

  await expect(mailerWith().send({ ...MAIL, to: ['left@shop.example'] })).rejects.toThrow('No such mailbox');
  expect(mails).toMatchObject([{ to: MAIL.to }]);
});

test('verifying signs in and sends nothing', async () => {
  await mailerWith().verify();

  await expect(mailerWith({ password: 'mis#taken' }).verify()).rejects.toThrow(/Invalid login: 535 Not \*\*\*$/);
  expect(mails).toEqual([]);
});

test('a server that is down is named, without the credentials', async () => {
  const port = await freePort();

  await expect(mailerWith({ port }).send(MAIL)).rejects.toThrow(
    `Could not send mail through 127.0.0.1:${port}: connect ECONNREFUSED`,
  );
});

test("options in the URL's query apply", async () => {
  await expect(mailerWith({ query: '?requireTLS=true' }).send(MAIL)).rejects.toThrow('STARTTLS');
});

test.each(['mail.shop.example:587', 'https://mail.shop.example', 'smtp://me:p#ss@mail.shop.example'])(
  'the URL %s is refused by the name of its setting',
  (smtpUrl) => expect(() => createMailer({ smtpUrl, from: FROM })).toThrow('HOOKLINE_SMTP_URL must look like'),
);
