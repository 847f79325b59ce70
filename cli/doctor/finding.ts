/** What one check found. With a `problem`, Hookline cannot start or cannot do its job; with a `warning` it can. */
export interface Finding {
  status: 'ok' | 'warning' | 'problem' | 'skipped';
  detail: string;
  /** Absent where `detail` already says what to do. */
  fix?: string;
}

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const skipped = (detail: string): Finding => ({ status: 'skipped', detail });
export const warning = (detail: string, fix?: string): Finding => ({ status: 'warning', detail, fix });
export const problem = (detail: string, fix?: string): Finding => ({ status: 'problem', detail, fix });
