apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  # The autoscaler sets the replicas.
  selector:
    matchLabels: {app.kubernetes.io/name: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8421"}
    spec:
      # Time to finish the pairs in play.
      terminationGracePeriodSeconds: 600
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          # For engines with a build, use an image with a compiler, and add --trust.
          image: outflank
          args:
            - worker
            - --nats=nats://nats-0.nats:4222,nats://nats-1.nats:4222,nats://nats-2.nats:4222
            - --creds=/etc/outflank/worker.creds
            - --slots=2
            - --cache=/data/cache
            - --http=0.0.0.0:8421
            - --allow-plaintext
            - --log-format=json
          ports:
            - {name: http, containerPort: 8421}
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
          # A core for each slot. A CPU limit would throttle engines on the clock.
          resources:
            requests: {cpu: "2", memory: 2Gi}
            # At this limit the kernel would kill the whole container, so the worker
            # kills its largest engine just short of it.
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: creds, mountPath: /etc/outflank, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: creds
          secret: {secretName: worker, defaultMode: 0440}
        # The cache of 4 GiB, in which builds run, and HOME.
        - name: data
          emptyDir: {sizeLimit: 8Gi}
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
