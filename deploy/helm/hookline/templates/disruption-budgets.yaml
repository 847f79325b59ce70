{{- range $role := list "api" "worker" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "hookline.name" $ }}-{{ $role }}
  labels:
    {{- include "hookline.labels" $ | nindent 4 }}
spec:
  maxUnavailable: {{ (index $.Values $role).maxUnavailable }}
  selector:
    matchLabels:
      {{- include "hookline.selectorLabels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
{{- end }}
