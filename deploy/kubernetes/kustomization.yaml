apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml

images:
  - name: mingbai
    newName: registry.example.com/mingbai
    newTag: 0.1.0

# Where the replicas get their model. A change here rolls them.
configMapGenerator:
  - name: mingbai-endpoints
    files: [endpoints.yml]
  - name: mingbai-settings
    envs:
      - model-server.env # or s3.env
