import { Component, type ReactNode } from 'react';
import { Notice } from '../ui/notice';

/**
 * Keeps a page that cannot be drawn from blanking the whole application. The likely cause is an upgrade under an open
 * tab, whose scripts the server no longer has.
 */
export class PageBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    const reload = (
      <button className="button" onClick={() => location.reload()}>
        Reload
      </button>
    );
    return (
      <div role="alert">
        <Notice tone="danger" title="This page could not be shown" actions={reload}>
          <p>{error.message}</p>
        </Notice>
      </div>
    );
  }
}
