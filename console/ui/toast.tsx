import { useEffect, useState } from 'react';
import { Icon } from './icon';

const SHOWN_FOR_MS = { success: 4_000, danger: 10_000 };

interface Message {
  text: string;
  tone: keyof typeof SHOWN_FOR_MS;
}

let display: (message: Message) => void = () => {};

/** Says how an action ended, in place of what was said before. */
export const showToast = (text: string, tone: Message['tone'] = 'success') => display({ text, tone });

export function Toast() {
  const [message, setMessage] = useState<Message>();
  useEffect(() => {
    display = setMessage;
    if (!message) return;
    const timer = setTimeout(() => setMessage(undefined), SHOWN_FOR_MS[message.tone]);
    return () => clearTimeout(timer);
  }, [message]);

  return (
    <div role="status" className="toast-place">
      {message && (
        <p className="toast">
          <Icon name={message.tone === 'success' ? 'check' : 'warning'} />
          {message.text}
        </p>
      )}
    </div>
  );
}
