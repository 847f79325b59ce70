import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { policiesQuery } from '../api/queries';
import { Options, SelectField } from '../forms/fields';
import { pathWith } from '../lists/use-filters';

/** Chooses a policy by name. With `none`, it also offers a blank choice under that label. */
export function PolicyField(props: { name: string; label: string; initial?: string | null; none?: string }) {
  const stored = useQuery(policiesQuery).data?.map((policy) => policy.name) ?? [];
  // The present choice is an option before the others have loaded, so that it stays chosen.
  const names = props.initial ? [props.initial, ...stored] : stored;
  return (
    <SelectField name={props.name} label={props.label} defaultValue={props.initial ?? ''}>
      {props.none && <option value="">{props.none}</option>}
      <Options labels={Object.fromEntries(names.map((name) => [name, name]))} />
    </SelectField>
  );
}

export function PolicyLink({ name }: { name: string }) {
  return <Link href={pathWith('/policies', { name })}>{name}</Link>;
}
