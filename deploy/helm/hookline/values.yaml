image:
  # Required. Build the Dockerfile at the project's root, and push it to your registry.
  repository: ''
  # The chart's appVersion if empty.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required. The name of a Secret with the keys DATABASE_URL, HOOKLINE_ENCRYPTION_KEY and HOOKLINE_ADMIN_KEY. Every key in it
# becomes a setting, so it is also the place for TEMPORAL_API_KEY, HOOKLINE_SMTP_URL and any other that holds a secret.
existingSecret: ''

temporal:
  # Required, as host:port.
  address: ''
  namespace: default

# Further settings (docs/settings.md) for both roles, such as HOOKLINE_PUBLIC_URL or OTEL_EXPORTER_OTLP_ENDPOINT.
settings: {}

# Further entries of the containers' `env`, such as one with a secretKeyRef to another Secret.
extraEnv: []

# For files that settings name, such as a private CA's certificate.
extraVolumes: []
extraVolumeMounts: []

api:
  replicas: 2
  # Its disruption budget.
  maxUnavailable: 1
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    limits: { memory: 1Gi }
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

worker:
  replicas: 2
  maxUnavailable: 1
  resources:
    requests: { cpu: 500m, memory: 512Mi }
    limits: { memory: 2Gi }
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# Longer than the longest timeout that a policy can have, so that calls in flight finish.
terminationGracePeriodSeconds: 150

service:
  type: ClusterIP
  port: 80

# A PodMonitor for the Prometheus Operator, which scrapes both roles as the job "hookline".
podMonitor:
  enabled: false
  labels: {}
  # The Secret, and its key, that hold an API key with the role `monitor`.
  keySecret: { name: '', key: key }
