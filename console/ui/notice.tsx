import type { ReactNode } from 'react';
import type { Tone } from './badge';
import { Icon, type IconName } from './icon';

const ICONS: Record<Tone, IconName> = {
  success: 'check',
  warning: 'warning',
  danger: 'warning',
  info: 'info',
  neutral: 'info',
};

/** Something that the reader should know, with what they can do about it. */
export function Notice(props: { tone: Tone; title: ReactNode; actions?: ReactNode; children?: ReactNode }) {
  return (
    <div className={`notice ${props.tone}`}>
      <Icon name={ICONS[props.tone]} />
      <div className="notice-text">
        <strong>{props.title}</strong>
        {props.children}
      </div>
      {props.actions && <div className="actions">{props.actions}</div>}
    </div>
  );
}
