apiVersion: v2
name: hookline
description: Hookline's API and workers, on your PostgreSQL and Temporal
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.25.0-0'
