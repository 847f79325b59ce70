const dns = require('node:dns');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { SMTPServer } = require('smtp-server');
const { createMailer } = require('../../dist/core/mail/mailer');
const { freePort } = require('../support/free-port');

const PASSWORD = 'p#ss/w@rd';
const FROM = 'Hookline <hookline@shop.example>';
const MAIL = { to: ['ops@shop.example'], subject: 'Disabled', text: '<b>x</b>', messageId: '<alert-1@hookline>' };
const REFUSALS = {
  'left@shop.example': new Error('No such mailbox'),
  'full@shop.example': Object.assign(new Error('Try later'), { responseCode: 452 }),
};
let server, mails, logins;

function mailerWith({ password = PASSWORD, port = server.server.address().port, query = '', host = '127.0.0.1' } = {}) {
  return createMailer({ smtpUrl: `smtp://me:${encodeURIComponent(password)}@${host}:${port}${query}`, from: FROM });
}

const outcome = (kind, words) => ({ kind, detail: expect.stringContaining(words) });

beforeAll(async () => {
  server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth({ password }, _, done) {
      logins++;
      done(password === PASSWORD ? null : new Error(`Not ${password}`), { user: 'me' });
    },
    onRcptTo: ({ address }, _, done) => done(REFUSALS[address]),
    async onData(stream, { envelope }, done) {
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), source: await text(stream) });
      if (!mails.at(-1).to.includes('slow@shop.example')) done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
});
beforeEach(() => void ([mails, logins] = [[], 0]));
afterEach(() => jest.restoreAllMocks());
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

test('a mail that only some recipients take is sent, and names who refused it', async () => {
  expect(await mailerWith().send({ ...MAIL, to: ['left@shop.example', ...MAIL.to] })).toEqual({
    kind: 'sent',
    detail: 'Sent to ops@shop.example. The mail server refused left@shop.example: 550 No such mailbox',
  });
  expect(mails).toMatchObject([{ to: MAIL.to }]);
});

test.each([
  [['left@shop.example'], 'refused', 'No such mailbox'],
  [['full@shop.example'], 'failed', 'Try later'],
  [['full@shop.example', 'left@shop.example'], 'failed', 'Try later'],
])('a mail to %j, which nobody takes, has %s', async (to, kind, words) => {
  expect(await mailerWith().send({ ...MAIL, to })).toEqual(outcome(kind, words));
  expect(mails).toEqual([]);
});

test('a mail that the server takes whole and is slow to confirm counts as sent', async () => {
  const mailer = mailerWith({ query: '?socketTimeout=3000' });

  expect(await mailer.send({ ...MAIL, to: ['slow@shop.example'] })).toEqual(outcome('sent', 'did not confirm'));
  expect(mails).toHaveLength(1);
});

test('the password goes to another machine without STARTTLS only if the URL asks for that', async () => {
  jest.spyOn(dns.Resolver.prototype, 'resolve4').mockImplementation((_, done) => done(null, ['127.0.0.1']));
  jest.spyOn(dns.Resolver.prototype, 'resolve6').mockImplementation((_, done) => done(null, []));
  jest.spyOn(dns, 'lookup').mockImplementation((_, { all }, done) => {
    setImmediate(done, null, all ? [{ address: '127.0.0.1', family: 4 }] : '127.0.0.1', 4);
  });
  const host = 'mail.example';

  expect(await mailerWith({ host }).send(MAIL)).toEqual(outcome('refused', '?requireTLS=false'));
  await expect(mailerWith({ host }).verify()).rejects.toThrow('It offers no STARTTLS');
  expect(logins).toBe(0);

  for (const query of ['?requireTLS=false', '?ignoreTLS=true']) {
    expect((await mailerWith({ host, query }).send(MAIL)).kind).toBe('sent');
  }
});

test('verifying signs in and sends nothing', async () => {
  await mailerWith().verify();

  await expect(mailerWith({ password: 'mis#taken' }).verify()).rejects.toThrow(/Invalid login: 535 Not \*\*\*$/);
  expect(mails).toEqual([]);
});

test('a server that is down is named, without the credentials', async () => {
  const port = await freePort();

  expect(await mailerWith({ port }).send(MAIL)).toEqual(
    outcome('failed', `Could not send mail through 127.0.0.1:${port}: connect ECONNREFUSED`),
  );
});

test("options in the URL's query apply", async () => {
  expect(await mailerWith({ query: '?requireTLS=true' }).send(MAIL)).toEqual(outcome('refused', 'STARTTLS'));
});

test.each(['mail.shop.example:587', 'https://mail.shop.example', 'smtp://me:p#ss@mail.shop.example'])(
  'the URL %s is refused by the name of its setting',
  (smtpUrl) => expect(() => createMailer({ smtpUrl, from: FROM })).toThrow('HOOKLINE_SMTP_URL must look like'),
);
