{{/* The prefix of every object's name. It leaves room for "-worker" within 63 characters. */}}
{{- define "hookline.name" -}}
{{- ternary .Release.Name (printf "%s-hookline" .Release.Name) (contains "hookline" .Release.Name) | trunc 56 | trimSuffix "-" -}}
{{- end -}}

{{- define "hookline.selectorLabels" -}}
app.kubernetes.io/name: hookline
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "hookline.labels" -}}
{{ include "hookline.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The plain settings of both roles, as entries of `env`. */}}
{{- define "hookline.settings" -}}
{{- $fixed := dict "HOOKLINE_HOST" "0.0.0.0" "HOOKLINE_PORT" "8070" "TEMPORAL_NAMESPACE" .Values.temporal.namespace -}}
{{- $_ := set $fixed "TEMPORAL_ADDRESS" (required "Set temporal.address to your Temporal cluster's host:port." .Values.temporal.address) -}}
{{- range $name, $value := .Values.settings -}}
{{- if hasKey $fixed $name -}}
{{- fail (printf "The chart sets %s: remove it from settings, and use temporal.* or service.port." $name) -}}
{{- end -}}
{{- if regexMatch "^DATABASE_URL$|_KEY$|_SECRET$|_KEY_DATA$" $name -}}
{{- fail (printf "%s is a secret: put it in the Secret that existingSecret names, not in settings." $name) -}}
{{- end -}}
{{- end -}}
{{- range $name, $value := merge $fixed .Values.settings }}
- name: {{ $name }}
  {{- /* As JSON, a large number is not written with an exponent. Kubernetes would expand "$(NAME)", and reads "$$" as "$". */}}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | replace "$" "$$" | quote }}
{{- end }}
{{- end -}}
