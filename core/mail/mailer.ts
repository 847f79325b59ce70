import { unescape } from 'node:querystring';
import type { Transporter } from 'nodemailer';
import { Deadline } from '../destinations/network/deadline';

export interface Mail {
  to: string[];
  subject: string;
  text: string;
  /** The same on every try of one mail, so that a mailbox can drop a duplicate. */
  messageId: string;
}

/** Both calls end within 20 seconds, and throw an error that gives the cause and never the password. */
export interface Mailer {
  /** Sends plain text. It succeeds if the server takes the mail for at least one recipient. */
  send(mail: Mail): Promise<void>;
  /** Connects and signs in, and sends nothing. */
  verify(): Promise<void>;
}

const LIMIT_MS = 20_000;
/** nodemailer's own limits run to minutes. It reads options from the URL's query, where the operator's win. */
const STEP_LIMITS_MS = { dnsTimeout: 5000, connectionTimeout: 10_000, greetingTimeout: 10_000, socketTimeout: 15_000 };

export function createMailer({ smtpUrl, from }: { smtpUrl: string; from: string }): Mailer {
  const url = parseSmtpUrl(smtpUrl);
  let transporter: Transporter | undefined;

  async function withServer(action: string, use: (transporter: Transporter) => Promise<unknown>): Promise<void> {
    // Loaded at first use: most runs of the server send no mail, and every start would pay for it.
    transporter ??= (require('nodemailer') as typeof import('nodemailer')).createTransport(url.href);
    const deadline = new Deadline(LIMIT_MS);
    try {
      await deadline.race(use(transporter), () => new Error(`it took over ${LIMIT_MS / 1000} seconds`));
    } catch (error) {
      // The original is not kept as `cause`: a server's refusal may repeat what it was sent.
      throw new Error(`Could not ${action} ${url.host}: ${withoutPassword((error as Error).message, url)}`);
    } finally {
      deadline.cancel();
    }
  }

  return {
    send: ({ to, subject, text, messageId }) =>
      withServer('send mail through', (server) =>
        server.sendMail({
          from,
          // As objects, so that each is one recipient whatever punctuation it holds.
          to: to.map((address) => ({ name: '', address })),
          subject,
          text,
          messageId,
          headers: { 'Auto-Submitted': 'auto-generated' },
        }),
      ),
    verify: () => withServer('use the mail server', (server) => server.verify()),
  };
}

function parseSmtpUrl(text: string): URL {
  if (!/^\s*smtps?:\/\/[^/\s]/i.test(text) || !URL.canParse(text)) {
    throw new Error('HOOKLINE_SMTP_URL must look like smtp://user:password@host:587, its password percent-encoded');
  }
  const url = new URL(text);
  for (const [name, limitMs] of Object.entries(STEP_LIMITS_MS)) {
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(limitMs));
  }
  return url;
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
