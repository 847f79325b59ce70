import type { ReactNode } from 'react';
import { Icon, type IconName } from './icon';

export type Tone = 'success' | 'warning' | 'danger' | 'info' | 'neutral';

export function Badge({ tone, icon, children }: { tone: Tone; icon?: IconName; children: ReactNode }) {
  return (
    <span className={`badge ${tone}`}>
      {icon && <Icon name={icon} />}
      {children}
    </span>
  );
}

/** Short literal values, such as event types or scopes. */
export function Chips({ values }: { values: string[] }) {
  return (
    <span className="chips">
      {values.map((value, index) => (
        <code key={index}>{value}</code>
      ))}
    </span>
  );
}
