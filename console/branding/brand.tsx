import { queryOptions, useQuery } from '@tanstack/react-query';
import { createContext, use, useEffect, type ReactNode } from 'react';
import { bodyOf, api } from '../api/client';
import { SETTLED_MS } from '../api/queries';
import type { Branding } from '../api/resources';
import logo from '../logo.svg';
import { useCaller } from '../session/caller';
import { inPortal } from '../session/credentials';

export type Brand = Pick<Branding, 'name' | 'logo' | 'accent_color'>;

const HOOKLINE: Brand = { name: 'Hookline', logo, accent_color: null };
const NO_BRAND: Brand = { name: null, logo: null, accent_color: null };

const BrandContext = createContext(NO_BRAND);
export const useBrand = () => use(BrandContext);

export const brandingQuery = queryOptions({
  queryKey: ['branding'],
  queryFn: () => bodyOf(api.GET('/v1/branding')),
  staleTime: SETTLED_MS,
});

/** Staff see Hookline, and customers the operator. A portal with no branding is plain, as it sits in another site. */
export function BrandOfCaller({ children }: { children: ReactNode }) {
  const { isStaff } = useCaller();
  const { data, isLoading } = useQuery({ ...brandingQuery, enabled: !isStaff });
  if (isLoading) return null;
  const operator = !isStaff && (inPortal || data?.name) ? (data ?? NO_BRAND) : null;
  return <Branded brand={operator ?? HOOKLINE}>{children}</Branded>;
}

/** Gives the pages within it a brand's name, and the whole document its colour and icon. */
export function Branded({ brand, children }: { brand: Brand; children: ReactNode }) {
  const { accent_color } = brand;
  useEffect(() => {
    const root = document.documentElement;
    root.classList.toggle('branded', accent_color !== null);
    if (!accent_color) return;
    root.style.setProperty('--accent', accent_color);
    root.style.setProperty('--on-accent', textColorOn(accent_color));
  }, [accent_color]);
  return (
    <BrandContext value={brand}>
      {brand.logo && <link rel="icon" href={brand.logo} />}
      {children}
    </BrandContext>
  );
}

export function BrandMark() {
  const brand = useBrand();
  return (
    <>
      {brand.logo && <img src={brand.logo} alt={brand.name ? '' : 'Home'} referrerPolicy="no-referrer" />}
      <span className="clip">{brand.name}</span>
    </>
  );
}

/** Black or white, whichever has more contrast with `#rrggbb` by WCAG's relative luminance. */
function textColorOn(color: string): string {
  const luminance = [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => {
    const channel = parseInt(color.slice(1 + 2 * at, 3 + 2 * at), 16) / 255;
    return sum + weight * (channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4);
  }, 0);
  return luminance > 0.179 ? '#000' : '#fff';
}
