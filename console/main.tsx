import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/cache';
import { BrandOfCaller } from './branding/brand';
import { PublicCatalog } from './event-types/public-catalog';
import { ShownOnce } from './forms/shown-once';
import { ignoreSecondClicks } from './forms/single-clicks';
import { wasOpenedAt } from './session/base-path';
import { Session } from './session/session';
import { Routes } from './shell/routes';
import './styles/theme.css';
import './styles/shell.css';
import './styles/page.css';
import './styles/controls.css';
import './styles/filters.css';
import './styles/table.css';
import './styles/overlays.css';
import './styles/figures.css';
import './styles/transformation.css';

ignoreSecondClicks();

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={queryClient}>
    {wasOpenedAt('/catalog') ? (
      <PublicCatalog />
    ) : (
      <Session>
        <BrandOfCaller>
          <Routes />
        </BrandOfCaller>
      </Session>
    )}
    <ShownOnce />
  </QueryClientProvider>,
);
