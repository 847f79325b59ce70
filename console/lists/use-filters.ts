import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';

type Values = Record<string, string | null | undefined>;

/** A path with those of `values` that are set as its query. */
export function pathWith(path: string, values: Values): string {
  const query = new URLSearchParams(Object.entries(values).filter((entry): entry is [string, string] => !!entry[1]));
  return query.size > 0 ? `${path}?${query}` : path;
}

/** Filters kept in the address, so that a view can be reloaded, shared and come back to. */
export function useFilters<Name extends string>(...names: Name[]) {
  const [, navigate] = useLocation();
  const query = new URLSearchParams(useSearch());
  const chosen = names.flatMap((name) => (query.get(name) ? [[name, query.get(name)]] : []));
  const values = Object.fromEntries(chosen) as Partial<Record<Name, string>>;

  function change(changes: Values) {
    const current = Object.fromEntries(new URLSearchParams(location.search));
    // "~" marks a whole path, which is then not decoded and joined to the router's base.
    navigate(pathWith(`~${location.pathname}`, { ...current, ...changes }), { replace: true });
  }

  return {
    values,
    anyChosen: chosen.length > 0,
    /** The props that tie a filter control to one name. */
    bind: (name: Name) => ({ value: values[name] ?? '', onChange: (value: string) => change({ [name]: value }) }),
    clear: () => change(Object.fromEntries(names.map((name) => [name, null]))),
  };
}
