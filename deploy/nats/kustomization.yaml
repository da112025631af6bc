# Lends nats.conf to ../kubernetes, which may read no file outside itself.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: nats
    files: [nats.conf]
