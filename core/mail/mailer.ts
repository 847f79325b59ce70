import { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import type { Transporter } from 'nodemailer';
import { Deadline } from '../destinations/network/deadline';
import { parseSmtpUrl } from './smtp-url';

export interface Mail {
  to: string[];
  subject: string;
  text: string;
  /** The same on every try of one mail, so that a mailbox can drop a duplicate. */
  messageId: string;
}

/** What came of one try. */
export interface MailOutcome {
  /** `sent`: at least one recipient may have it, so it must not be sent again. `refused`: for good. `failed`: try again. */
  kind: 'sent' | 'refused' | 'failed';
  /** In sentences, with any refusal in the server's own words. It never holds the password. */
  detail: string;
}

/** Both calls end within 30 seconds. */
export interface Mailer {
  /** Sends plain text. */
  send(mail: Mail): Promise<MailOutcome>;
  /** Connects and signs in, and sends nothing. Throws an error that gives the cause, and never the password. */
  verify(): Promise<void>;
}

/** What nodemailer adds to its errors. */
interface SmtpError extends Error {
  code?: string;
  response?: string;
  responseCode?: number;
  recipient?: string;
}

const LIMIT_MS = 30_000;
const MAX_CAUSE_LENGTH = 500;

export function createMailer({ smtpUrl, from }: { smtpUrl: string; from: string }): Mailer {
  const url = parseSmtpUrl(smtpUrl);
  const quoted = (text: string) => withoutPassword(text, url).replaceAll('\0', '').slice(0, MAX_CAUSE_LENGTH);

  /** The socket is ours so that it can be closed: a mail that was given up on must not go out afterwards. */
  async function withServer<Result>(use: (server: Transporter) => Promise<Result>): Promise<Result> {
    // Loaded at first use: most runs of the server send no mail, and every start would pay for it.
    const { createTransport } = require('nodemailer') as typeof import('nodemailer');
    const socket = new Socket();
    const deadline = new Deadline(LIMIT_MS);
    const timeout = () => Object.assign(new Error(`it took over ${LIMIT_MS / 1000} seconds`), { code: 'ETIMEDOUT' });
    try {
      return await deadline.race(use(createTransport({ url: url.href, socket })), timeout);
    } finally {
      deadline.cancel();
      if (deadline.expired) socket.destroy();
    }
  }

  function causeOf({ code, message, responseCode }: SmtpError): string {
    const lacksTls = code === 'ETLS' && responseCode !== undefined;
    const advice = 'It offers no STARTTLS. Use smtps://, or add ?requireTLS=false to HOOKLINE_SMTP_URL to do without.';
    return lacksTls ? `${quoted(message)}. ${advice}` : quoted(message);
  }

  async function send({ to, subject, text, messageId }: Mail): Promise<MailOutcome> {
    let isHandedOver = false;
    try {
      const { accepted = [], rejectedErrors = [] } = await withServer((server) => {
        // The message is read only once the server has asked for it.
        server.use('stream', ({ message }, done) => {
          message.processFunc((stream) => stream.once('end', () => (isHandedOver = true)));
          done();
        });
        // As objects, so that each is one recipient whatever punctuation it holds.
        const recipients = to.map((address) => ({ name: '', address }));
        const headers = { 'Auto-Submitted': 'auto-generated' };
        return server.sendMail({ from, to: recipients, subject, text, messageId, headers });
      });
      const refusals = (rejectedErrors as SmtpError[]).map(
        ({ recipient, response = '' }) => ` The mail server refused ${recipient}: ${quoted(response)}`,
      );
      return { kind: 'sent', detail: `Sent to ${accepted.join(', ')}.${refusals.join('')}` };
    } catch (error) {
      const { code, responseCode = 0 } = error as SmtpError;
      if (isHandedOver && code === 'ETIMEDOUT') {
        const detail = 'The mail server took the whole mail, but did not confirm it in time. It is not sent again.';
        return { kind: 'sent', detail };
      }
      const detail = `Could not send mail through ${url.host}: ${causeOf(error as SmtpError)}`;
      // RFC 5321, section 4.2.1: after a 5xx the same request is not to be repeated.
      return { kind: responseCode >= 500 ? 'refused' : 'failed', detail };
    }
  }

  async function verify(): Promise<void> {
    await withServer((server) => server.verify()).catch((error: SmtpError) => {
      // The original is not kept as `cause`: a server's refusal may repeat what it was sent.
      throw new Error(`Could not use the mail server ${url.host}: ${causeOf(error)}`);
    });
  }

  return { send, verify };
}

/** In each form in which it is written or sent: in the URL, as text, and for AUTH PLAIN and AUTH LOGIN. */
function withoutPassword(message: string, url: URL): string {
  if (!url.password) return message;
  const password = unescape(url.password);
  const sent = [`\0${unescape(url.username)}\0${password}`, password].map((text) =>
    Buffer.from(text).toString('base64'),
  );
  return [...sent, url.password, password].reduce((text, form) => text.replaceAll(form, '***'), message);
}
