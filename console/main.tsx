import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/cache';
import { Session } from './session/session';
import { Routes } from './shell/routes';
import { ShownOnce } from './ui/shown-once';
import { ignoreSecondClicks } from './ui/single-clicks';
import './styles/theme.css';
import './styles/shell.css';
import './styles/page.css';
import './styles/controls.css';
import './styles/filters.css';
import './styles/table.css';
import './styles/overlays.css';
import './styles/figures.css';

ignoreSecondClicks();

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={queryClient}>
    <Session>
      <Routes />
    </Session>
    <ShownOnce />
  </QueryClientProvider>,
);
