apiVersion: v1
kind: Service
metadata:
  name: {{ include "hookline.name" . }}
  labels:
    {{- include "hookline.labels" . | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: http }
  selector:
    {{- include "hookline.selectorLabels" . | nindent 4 }}
    app.kubernetes.io/component: api
