{{- range $role := list "api" "worker" }}
{{- $values := index $.Values $role }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "hookline.name" $ }}-{{ $role }}
  labels:
    {{- include "hookline.labels" $ | nindent 4 }}
spec:
  replicas: {{ $values.replicas }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      {{- include "hookline.selectorLabels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  template:
    metadata:
      labels:
        {{- include "hookline.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $role }}
      annotations: {{ toJson $values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      # A Service named "hookline" would otherwise set HOOKLINE_PORT and others.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ $.Values.terminationGracePeriodSeconds }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      nodeSelector: {{ toJson $values.nodeSelector }}
      tolerations: {{ toJson $values.tolerations }}
      affinity: {{ toJson $values.affinity }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "hookline.selectorLabels" $ | nindent 14 }}
              app.kubernetes.io/component: {{ $role }}
      volumes: {{ toJson $.Values.extraVolumes }}
      containers:
        - name: {{ $role }}
          image: "{{ required "Set image.repository to where you pushed Hookline's image." $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [{{ $role }}]
          ports:
            - { name: http, containerPort: 8070 }
          envFrom:
            - secretRef:
                name: {{ required "Set existingSecret to the name of the Secret with Hookline's keys." $.Values.existingSecret | quote }}
          env:
            {{- include "hookline.settings" $ | trim | nindent 12 }}
            {{- if eq $role "worker" }}
            # A worker has no need of the Secret's admin key.
            - { name: HOOKLINE_ADMIN_KEY, value: '' }
            {{- end }}
            {{- with $.Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts: {{ toJson $.Values.extraVolumeMounts }}
          resources: {{ toJson $values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          # Up to half an hour, since the first process of a new release migrates the store before it responds.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 360
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          {{- if eq $role "api" }}
          # Not /readyz: that fails while Temporal is down, when the API must go on accepting events.
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          # The Service goes on sending requests for a moment after the pod is told to stop.
          lifecycle:
            preStop:
              exec: { command: [sleep, '5'] }
          {{- else }}
          # A rollout stops at a new worker that cannot reach the store or Temporal.
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          {{- end }}
{{- end }}
