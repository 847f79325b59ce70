const { randomUUID } = require('node:crypto');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { SMTPServer } = require('smtp-server');
const { freePort } = require('./free-port');
const { until } = require('./until');

function decode(body, encoding) {
  if (encoding === 'base64') return Buffer.from(body, 'base64').toString();
  if (encoding !== 'quoted-printable') return body;
  const bytes = body.replaceAll('=\r\n', '').replace(/=([0-9A-F]{2})/g, (_, hex) => String.fromCharCode(`0x${hex}`));
  return Buffer.from(bytes, 'latin1').toString();
}

/** Reads a mail of one part. Header names are in lower case. */
function parseMail(raw) {
  const split = raw.indexOf('\r\n\r\n');
  const lines = raw.slice(0, split).split(/\r\n(?![ \t])/);
  const headers = Object.fromEntries(
    lines
      .map((line) => /^([^:]+):\s*(.*)$/.exec(line.replaceAll('\r\n', '')))
      .map(([, name, value]) => [name.toLowerCase(), value]),
  );
  return { headers, text: decode(raw.slice(split + 4), headers['content-transfer-encoding']).replaceAll('\r\n', '\n') };
}

const mailSettings = (port) => ({
  HOOKLINE_SMTP_URL: `smtp://127.0.0.1:${port}`,
  HOOKLINE_MAIL_FROM: 'hookline@sender.example',
});

/**
 * An SMTP server on loopback that keeps what it is sent, as `{ from, to, headers, text }`. `env` holds the settings
 * that point a service at it. After `stop()` its port refuses connections, until `start()`.
 */
async function startMailServer({ port } = {}) {
  port ??= await freePort();
  const mails = [];
  let server;

  function onData(stream, { envelope }, done) {
    const addresses = { from: envelope.mailFrom.address, to: envelope.rcptTo.map(({ address }) => address) };
    text(stream).then((raw) => {
      mails.push({ ...addresses, ...parseMail(raw) });
      done();
    }, done);
  }

  async function start() {
    server = new SMTPServer({
      disabledCommands: ['AUTH', 'STARTTLS'],
      disableReverseLookup: true,
      closeTimeout: 1,
      onData,
    });
    // A service that is killed resets its connections.
    server.on('error', () => {});
    await once(server.listen(port, '127.0.0.1'), 'listening');
  }

  const mailsTo = (address) => mails.filter(({ to }) => to.includes(address));

  await start();
  return {
    env: mailSettings(port),
    mails,
    mailsTo,
    /** Waits for the first mail to an address. */
    received: (address) => until(() => mailsTo(address)[0]),
    start,
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}

/** Contacts for a tenant, with addresses that no other has. */
function newContacts() {
  const domain = `${randomUUID()}.example`;
  return { technical: [`oncall@${domain}`], admins: [`owner@${domain}`, `finance@${domain}`] };
}

module.exports = { mailSettings, newContacts, startMailServer };
