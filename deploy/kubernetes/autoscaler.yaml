# The metric comes from prometheus-adapter, with ../prometheus/adapter.yml.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
  minReplicas: 1
  maxReplicas: 20
  metrics:
    - type: External
      external:
        metric: {name: outflank_backlog_games}
        # A worker for every 200 games that are left.
        target: {type: AverageValue, averageValue: "200"}
