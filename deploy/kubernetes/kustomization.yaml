# Three NATS nodes, two coordinators, and workers that follow the backlog.
# docs/deploy.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: outflank

resources:
  - ../nats
  - namespace.yaml
  - nats.yaml
  - coordinator.yaml
  - worker.yaml
  - autoscaler.yaml

images:
  # Where you pushed the image.
  - {name: outflank, newName: registry.example.org/outflank, newTag: v0.1.0}

configMapGenerator:
  - {name: nats, behavior: merge, files: [cluster.conf]}

secretGenerator:
  - {name: nats, envs: [secrets/nats.env]}
  - {name: admin, files: [secrets/admin.creds]}
  - {name: worker, files: [secrets/worker.creds]}
