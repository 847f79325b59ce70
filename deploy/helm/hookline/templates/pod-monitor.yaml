{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "hookline.name" . }}
  labels:
    {{- include "hookline.labels" . | nindent 4 }}
    {{- with .Values.podMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "hookline.selectorLabels" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      authorization:
        credentials:
          name: {{ required "Set podMonitor.keySecret.name to a Secret with a monitor key." .Values.podMonitor.keySecret.name | quote }}
          key: {{ .Values.podMonitor.keySecret.key | quote }}
{{- end }}
