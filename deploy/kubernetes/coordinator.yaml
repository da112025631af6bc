apiVersion: apps/v1
kind: Deployment
metadata:
  name: coordinator
spec:
  # One leads and one stands by.
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: coordinator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: coordinator}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8420"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: coordinator}
      containers:
        - name: coordinator
          image: outflank
          args:
            - coordinator
            - --nats=nats://nats-0.nats:4222,nats://nats-1.nats:4222,nats://nats-2.nats:4222
            - --creds=/etc/outflank/admin.creds
            - --admin-token-file=/etc/outflank/admin.creds
            - --replicas=3
            - --http=0.0.0.0:8420
            - --allow-plaintext
            - --log-format=json
          ports:
            - {name: http, containerPort: 8420}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: creds, mountPath: /etc/outflank, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: creds
          secret: {secretName: admin, defaultMode: 0440}
        # Uploads to a contest wait here.
        - name: tmp
          emptyDir: {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: coordinator
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: coordinator}
